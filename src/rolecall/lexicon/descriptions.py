"""Roles in plain words."""

from collections.abc import Iterable
from functools import lru_cache

import msgspec

from rolecall.document import Frame
from rolecall.files import data_folder
from rolecall.lexicon.links import links_of, rolesets_by_alias
from rolecall.lexicon.rolesets import FILE_NAME, Roleset, load_rolesets

GENERAL = {
    "ARG0": "doer or cause",
    "ARG1": "thing affected or described",
    "ARG2": "recipient, instrument or attribute",
    "ARG3": "starting point or beneficiary",
    "ARG4": "end point",
    "ARG5": "direction or further participant",
    "ARGA": "one who makes another act",
    "ARG1-DSP": "what is said",
    "ARGM-ADJ": "what kind",
    "ARGM-ADV": "circumstance or comment",
    "ARGM-CAU": "why",
    "ARGM-COM": "with whom",
    "ARGM-CXN": "comparison or degree",
    "ARGM-DIR": "which way",
    "ARGM-DIS": "link or address",
    "ARGM-DSP": "what is said",
    "ARGM-EXT": "how much",
    "ARGM-GOL": "to or for whom or what",
    "ARGM-LOC": "where",
    "ARGM-LVB": "light verb",
    "ARGM-MNR": "how",
    "ARGM-MOD": "modal",
    "ARGM-NEG": "negation",
    "ARGM-PNC": "what for",
    "ARGM-PRD": "in what state",
    "ARGM-PRP": "what for",
    "ARGM-PRR": "the event itself",
    "ARGM-REC": "itself or each other",
    "ARGM-TMP": "when",
}
MEANINGS = {
    "action": "action or state of affairs",
    "amount": "amount",
    "attribute": "attribute or state",
    "beneficiary": "for whom",
    "destination": "where to",
    "doer": "one who acts",
    "end": "end point",
    "experiencer": "one who feels or perceives",
    "goal": "goal or target",
    "instrument": "instrument or means",
    "material": "what it is made from",
    "origin": "where from",
    "other thing": "second thing",
    "partner": "other party",
    "path": "path",
    "place": "place",
    "price": "price or money",
    "purpose": "purpose",
    "reason": "reason",
    "recipient": "recipient",
    "result": "result",
    "source": "source",
    "start": "starting point",
    "stimulus": "what is perceived or reacted to",
    "thing": "thing or action involved",
    "time": "time",
    "topic": "topic or content",
}
"""Plain words for what a numbered role is in its roleset."""

_PREFIXES = {"C-": "{}, continued", "R-": "refers to: {}"}


class SenseRole(msgspec.Struct):
    role: str
    description: str
    function: str
    thematic: str | None
    element: str | None
    """In FrameNet."""


class Sense(msgspec.Struct):
    """A roleset, for a person to choose. `name` is PropBank's, if the frame files are prepared."""

    id: str
    name: str | None
    aliases: list[str]
    verbnet: list[str]
    framenet: list[str]
    roles: list[SenseRole]


class Descriptions:
    """PropBank's words for a roleset's numbered roles where the user has them, or else ours."""

    def __init__(self, rolesets: Iterable[Roleset] = ()) -> None:
        self._names: dict[str, str] = {}
        self._specific: dict[tuple[str | None, str], str] = {}
        for roleset in rolesets:
            self._names[roleset.id] = roleset.name
            for role in roleset.roles:
                if not role.role.startswith("ARGM"):
                    self._specific[roleset.id, role.role] = role.description

    @classmethod
    def from_data_folder(cls) -> "Descriptions":
        """With the frame files, if the user has prepared them, alone or along with EWT."""
        for corpus in ("frames", "ewt"):
            if (path := data_folder() / corpus / FILE_NAME).is_file():
                return cls(load_rolesets(path))
        return cls()

    def describe(self, roleset: str | None, role: str) -> str:
        if template := _PREFIXES.get(role[:2]):
            return template.format(self.describe(roleset, role[2:]))
        return self._specific.get((roleset, role)) or _plain(roleset, role)

    def fill(self, frame: Frame) -> None:
        """Set all that follows from the frame's roleset and roles, in place."""
        predicate = frame.predicate
        links = links_of(predicate.roleset)
        predicate.verbnet, predicate.framenet = [*links.verbnet], [*links.framenet]
        for argument in frame.arguments:
            argument.description = self.describe(predicate.roleset, argument.role)
            argument.thematic = _thematic(predicate.roleset, argument.role)

    def senses(self, lemma: str) -> list[Sense]:
        """The rolesets that a lemma can evoke: "sale" finds sell.01, and "pick" pick_up.04."""
        senses = []
        for roleset in sorted(rolesets_by_alias().get("_".join(lemma.lower().split()), ())):
            links = links_of(roleset)
            roles = [
                SenseRole(role, self.describe(roleset, role), r.function, r.thematic, r.element)
                for role, r in links.roles.items()
            ]
            name = self._names.get(roleset)
            senses.append(Sense(roleset, name, links.aliases, links.verbnet, links.framenet, roles))
        return senses


def meaning_of(roleset: str | None, role: str) -> str:
    """What a numbered role is in its roleset: a key of `MEANINGS`, or empty."""
    found = links_of(roleset).roles.get(role)
    return found.meaning if found else ""


def _plain(roleset: str | None, role: str) -> str:
    return MEANINGS.get(meaning_of(roleset, role)) or GENERAL.get(role, "other role")


@lru_cache(maxsize=1 << 15)
def _thematic(roleset: str | None, role: str) -> str | None:
    found = links_of(roleset).roles.get(role.removeprefix("R-").removeprefix("C-"))
    return found.thematic if found else None
