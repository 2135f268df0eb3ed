"""A chain's name and type, from its mentions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rolecall.entities.features import Floats
from rolecall.entities.mentions import Mention
from rolecall.lang.en import referring

PERSON, ORGANIZATION = "person", "organization"


class Types(NamedTuple):
    names: Sequence[str]
    """Empty if the head learned none."""
    probabilities: Floats  # [mentions, types]

    def known(self, name: str) -> str | None:
        return name if name in self.names else None

    def with_hints(self, mentions: Sequence[Mention]) -> "Types":
        """A legal form, or a phrase such as "an Acme spokesman", tells of an organization."""
        if ORGANIZATION not in self.names:
            return self
        odds = [_odds_of_body(m) if m.form == "name" else 1 for m in mentions]
        probabilities = self.probabilities.copy()
        probabilities[:, self.names.index(ORGANIZATION)] *= odds
        probabilities /= probabilities.sum(axis=1, keepdims=True)
        return Types(self.names, probabilities)

    def best(self) -> list[str | None]:
        numbers = self.probabilities.argmax(axis=1).tolist()
        return [self.names[number] if self.names else None for number in numbers]

    def chances(self, name: str) -> Floats:
        """For each mention, of its having this type."""
        if name not in self.names:
            return np.zeros(len(self.probabilities), np.float32)
        return self.probabilities[:, self.names.index(name)]

    def of(self, members: Sequence[int], mentions: Sequence[Mention]) -> str | None:
        if not (self.names and members):
            return None
        own = [mentions[index] for index in members]
        if ORGANIZATION in self.names and any(is_the_company(m) or legal_form(m) for m in own):
            return ORGANIZATION
        # A full name tells more than its short forms do.
        weights = [len(m.words) if m.form == "name" else 1 for m in own]
        totals = np.dot(weights, self.probabilities.take(members, axis=0))
        if PERSON in self.names and any(m.key == referring.IT for m in own if m.form == "pronoun"):
            totals[self.names.index(PERSON)] = 0
        return self.names[int(totals.argmax())]


def _odds_of_body(name: Mention) -> int:
    if legal_form(name):
        return 1000
    if len(name.words) > 1 and (
        name.key in referring.INSTITUTIONS or name.key in referring.COMPANIES
    ):
        return 20
    is_before = name.relation in ("compound", "nmod:poss")
    return 5 if is_before and name.modifies in referring.PARTS_OF_BODIES else 1


def is_the_company(mention: Mention) -> bool:
    is_one = mention.form == "noun" and mention.tag == "NN" and mention.opener == referring.ARTICLE
    return is_one and mention.key in referring.COMPANIES


def ending(name: Mention) -> str:
    """The last word of a name of several, which may be a legal form or a suffix such as "Jr."."""
    return name.name.partition(" ")[2].rpartition(" ")[2].rstrip(".").lower()


def legal_form(mention: Mention) -> str | None:
    return referring.LEGAL_FORMS.get(ending(mention)) if mention.form == "name" else None


def fullness(name: Mention) -> tuple[bool, int, bool, bool]:
    """Of two names with as many words, one that is all in one case is the worse."""
    is_own = name.key not in referring.OFFICES
    is_cased = not (name.name.isupper() or name.name.islower())
    return is_own, len(name.words), legal_form(name) is not None, is_cased


def is_indefinite(mention: Mention) -> bool:
    return mention.opener in referring.INDEFINITE


def name_of(mentions: Sequence[Mention]) -> str | None:
    """The fullest proper name, or else the first noun phrase."""
    if names := [mention for mention in mentions if mention.form == "name"]:
        return max(names, key=fullness).name
    return next((mention.name for mention in mentions if mention.form in ("noun", "group")), None)
