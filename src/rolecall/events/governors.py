"""Looking words up in `governors.toml`."""

import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from rolecall.document import Predicate


class Implication(NamedTuple):
    if_so: str
    if_not: str


class Governor(NamedTuple):
    """What one word does to its complement."""

    implications: dict[str, Implication]
    """By the complement's form."""
    traits: set[str]
    """The lists under `speech` and `duties` that have the word."""

    @property
    def reports(self) -> bool:
        """Whether a finite clause under it is someone's words."""
        return "reports" in self.traits or "reports clauses" in self.traits


@cache
def _table() -> dict[str, Governor]:
    data = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    table: dict[str, Governor] = {}

    def entries(names: str) -> list[Governor]:
        return [table.setdefault(name, Governor({}, set())) for name in names.split()]

    for group in data["implications"]:
        for governor in entries(group["names"]):
            for form in group["forms"]:  # The first group to name a word and form has them.
                governor.implications.setdefault(form, Implication(group["if_so"], group["if_not"]))
    for trait, names in (data["speech"] | data["duties"]).items():
        for governor in entries(names):
            governor.traits.add(trait)
    return table


def governor_of(predicate: Predicate) -> Governor:
    return _look_up(predicate.roleset or "", predicate.lemma or "")


@lru_cache(maxsize=1 << 14)
def _look_up(roleset: str, lemma: str) -> Governor:
    names = (roleset, roleset.rpartition(".")[0], lemma.lower())
    return next((_table()[name] for name in names if name in _table()), Governor({}, set()))
