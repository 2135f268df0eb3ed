"""PropBank's rolesets, as `rolecall data prepare` stores them."""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from rolecall.files import replacing
from rolecall.source import Source

FILE_NAME = "rolesets.jsonl"


class Alias(msgspec.Struct, gc=False):
    """A lemma that evokes a roleset. `pos` is PropBank's letter: v, n, j and a few rare ones."""

    lemma: str
    pos: str


class Role(msgspec.Struct, gc=False):
    """`function` is PropBank's tag for the kind of role, such as PAG for an agent."""

    role: str
    function: str
    description: str


class Roleset(msgspec.Struct):
    id: str
    name: str
    aliases: list[Alias]
    roles: list[Role]


def load_rolesets(path: Path) -> list[Roleset]:
    source, decoder, rolesets = Source(path, encoding="utf-8"), msgspec.json.Decoder(Roleset), []
    for number, line in source.lines(1 << 20):
        try:
            if line.strip():
                rolesets.append(decoder.decode(line))
        except msgspec.DecodeError as error:
            cause = f"{error}; run `rolecall data prepare frames` again"
            raise source.error(number, cause) from None
    return rolesets


def save_rolesets(rolesets: Iterable[Roleset], path: Path) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(msgspec.json.Encoder().encode_lines(rolesets))
