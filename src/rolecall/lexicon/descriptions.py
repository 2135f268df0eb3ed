"""Roles in plain words."""

from collections.abc import Iterable

from rolecall.files import data_folder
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
_PREFIXES = {"C-": "{}, continued", "R-": "refers to: {}"}


class Descriptions:
    """A roleset's own words for its numbered roles where they are known, or general ones."""

    def __init__(self, rolesets: Iterable[Roleset] = ()) -> None:
        self._specific = {
            (roleset.id, role.role): role.description
            for roleset in rolesets
            for role in roleset.roles
            if not role.role.startswith("ARGM")
        }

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
        return self._specific.get((roleset or "", role)) or GENERAL.get(role, "other role")
