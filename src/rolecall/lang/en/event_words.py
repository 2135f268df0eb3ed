"""The English words that the event rules read, from `event_words.toml` and `governors.toml`."""

import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple


class _Lists:
    """Each list of `event_words.toml` as an attribute. The file is read at the first use."""

    def __getattr__(self, name: str) -> frozenset[str]:
        if name not in (lists := _read("event_words")["lists"]):
            raise AttributeError(name)
        words = frozenset(word.replace("_", " ") for word in lists[name].split())
        setattr(self, name, words)
        return words


WORDS = _Lists()


class Implication(NamedTuple):
    if_so: str
    if_not: str


class Governor(NamedTuple):
    """What one word does to its complement."""

    implications: dict[str, Implication]
    """By the complement's form."""
    traits: set[str]
    """The lists under `traits` that have the word."""


def full_modal(word: str) -> str:
    """ "will" for the "wo" of "won't"."""
    return str(_read("event_words")["modals"].get(word, word))


@lru_cache(maxsize=1 << 14)
def governor(roleset: str | None, lemma: str) -> Governor:
    names = (roleset or "", (roleset or "").rpartition(".")[0], lemma)
    table = _governors()
    return next((table[name] for name in names if name in table), Governor({}, set()))


@cache
def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))


@cache
def _governors() -> dict[str, Governor]:
    data = _read("governors")
    table: dict[str, Governor] = {}

    def entries(names: str) -> list[Governor]:
        return [table.setdefault(name, Governor({}, set())) for name in names.split()]

    for group in data["implications"]:
        for entry in entries(group["names"]):
            for form in group["forms"]:  # The first group to name a word and form has them.
                entry.implications.setdefault(form, Implication(group["if_so"], group["if_not"]))
    for trait, names in data["traits"].items():
        for entry in entries(names):
            entry.traits.add(trait)
    return table
