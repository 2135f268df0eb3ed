"""The words by which English names things and refers back to them."""

import tomllib
from pathlib import Path

_WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def _listed(key: str) -> frozenset[str]:
    return frozenset(_WORDS[key].split())


TITLES, SUFFIXES, JOINERS = _listed("titles"), _listed("suffixes"), _listed("joiners")
LEGAL_FORMS, INDEFINITE = _listed("legal_forms"), _listed("indefinite")
SPEECH_VERBS = _listed("speech_verbs")
CONJUNCTION: str = _WORDS["conjunction"]
PRONOUNS: dict[str, str] = {
    form: subject for subject, forms in _WORDS["pronouns"].items() for form in forms.split()
}
"""The subject form of each personal pronoun."""
SPEAKER, SPEAKERS, HEARER, HE, SHE, IT, THEY = _WORDS["pronouns"]
