"""The words by which English names things and refers back to them."""

import tomllib
from pathlib import Path

_WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def _listed(key: str) -> frozenset[str]:
    return frozenset(_WORDS[key].split())


TITLES, SUFFIXES, JOINERS = _listed("titles"), _listed("suffixes"), _listed("joiners")
INDEFINITE, SPEECH_VERBS = _listed("indefinite"), _listed("speech_verbs")
PARTIES, PARTY_OPENERS = _listed("parties"), _listed("party_openers")
DEFINITE, OFFICES = _listed("definite"), _listed("offices")
COMPANIES, INSTITUTIONS = _listed("companies"), _listed("institutions")
PARTS_OF_BODIES = _listed("parts_of_bodies")
AVOWALS = _listed("avowals")
NAME_PREPOSITIONS = _listed("name_prepositions")
LEGAL_FORMS: dict[str, str] = {
    form: forms for forms in _WORDS["legal_forms"] for form in forms.split()
}
"""Two spellings of one form have the same value."""
GENDERS: dict[str, str] = {
    word: pronoun for pronoun, own in _WORDS["genders"].items() for word in own.split()
}
REFLEXIVE_ENDINGS = tuple(_listed("reflexive_endings"))
ARTICLE: str = _WORDS["article"]
NEGATION: str = _WORDS["negation"]
CONJUNCTION: str = _WORDS["conjunction"]
PRONOUNS: dict[str, str] = {
    form: subject for subject, forms in _WORDS["pronouns"].items() for form in forms.split()
}
"""The subject form of each personal pronoun."""
SPEAKER, SPEAKERS, HEARER, HE, SHE, IT, THEY = _WORDS["pronouns"]
