"""The words by which English names things and refers back to them. The TOML file explains each."""

import tomllib
from pathlib import Path

_WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def _listed(key: str) -> frozenset[str]:
    return frozenset(_WORDS[key].split())


def _inverted(table: str) -> dict[str, str]:
    return {word: key for key, words in _WORDS[table].items() for word in words.split()}


TITLES, SUFFIXES, OFFICES = _listed("titles"), _listed("suffixes"), _listed("offices")
NAME_OPENERS, JOINERS = _listed("name_openers"), _listed("joiners")
NAME_PREPOSITIONS = _listed("name_prepositions")
LEGAL_FORMS: dict[str, str] = {form: own for own in _WORDS["legal_forms"] for form in own.split()}
"""Two spellings of one form have the same value."""
COMPANIES, INSTITUTIONS = _listed("companies"), _listed("institutions")
PARTS_OF_BODIES = _listed("parts_of_bodies")
PARTIES, PARTY_OPENERS = _listed("parties"), _listed("party_openers")
SPEECH_VERBS, AVOWALS = _listed("speech_verbs"), _listed("avowals")

DEFINITE, INDEFINITE = _listed("definite"), _listed("indefinite")
ARTICLE: str = _WORDS["article"]
NEGATION: str = _WORDS["negation"]
CONJUNCTION: str = _WORDS["conjunction"]

PRONOUNS = _inverted("pronouns")
"""The subject form of each personal pronoun."""
SPEAKER, _, _, HE, SHE, IT, THEY = _WORDS["pronouns"]
REFLEXIVE_ENDINGS = tuple(_listed("reflexive_endings"))
GENDERS, GIVEN_NAMES = _inverted("genders"), _inverted("given_names")
