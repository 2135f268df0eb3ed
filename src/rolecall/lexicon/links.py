"""What ships of each roleset: its aliases, function tags and links to VerbNet and FrameNet."""

import gzip
from collections import Counter
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

import msgspec

from rolecall.files import replacing

PATH = Path(__file__).with_name("links.json.gz")


class RoleLinks(msgspec.Struct, array_like=True):
    function: str
    """PropBank's tag for the kind of role, such as GOL for a goal."""
    meaning: str
    """A key of `descriptions.MEANINGS`, or empty where the role's number says all we know."""
    verbnet: dict[str, str]
    """The role in each VerbNet class."""
    framenet: dict[str, str]
    """The element in each FrameNet frame."""

    @property
    def thematic(self) -> str | None:
        return _commonest(self.verbnet)

    @property
    def element(self) -> str | None:
        return _commonest(self.framenet)


class Links(msgspec.Struct, array_like=True):
    aliases: list[str]
    verbnet: list[str]
    framenet: list[str]
    roles: dict[str, RoleLinks]


def _commonest(names: Mapping[str, str]) -> str | None:
    return Counter(names.values()).most_common(1)[0][0] if names else None


@cache
def _table() -> dict[str, msgspec.Raw]:
    """Entries stay undecoded until they are asked for, which keeps the first result quick."""
    return msgspec.json.decode(gzip.decompress(PATH.read_bytes()), type=dict[str, msgspec.Raw])


@lru_cache(maxsize=1 << 14)
def links_of(roleset: str | None) -> Links:
    """Empty for a roleset that the frame files lack."""
    entry = _table().get(roleset or "")
    return Links([], [], [], {}) if entry is None else msgspec.json.decode(entry, type=Links)


@cache
def rolesets_by_alias() -> dict[str, list[str]]:
    """A phrase is also listed under its first word: "pick_up" under "pick"."""
    found: dict[str, list[str]] = {}
    for roleset in _table():
        aliases = [roleset.rpartition(".")[0], *links_of(roleset).aliases]
        for key in {key for alias in aliases for key in (alias, alias.partition("_")[0])}:
            found.setdefault(key, []).append(roleset)
    return found


def save_links(table: Mapping[str, Links], path: Path) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(gzip.compress(msgspec.json.encode(table), mtime=0))
