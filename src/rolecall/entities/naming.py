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

    def best(self) -> list[str | None]:
        numbers = self.probabilities.argmax(axis=1).tolist()
        return [self.names[number] if self.names else None for number in numbers]

    def of(self, members: Sequence[int], mentions: Sequence[Mention]) -> str | None:
        if not (self.names and members):
            return None
        if ORGANIZATION in self.names and any(legal_form(mentions[index]) for index in members):
            return ORGANIZATION
        return self.names[int(np.add.reduce(self.probabilities.take(members, axis=0)).argmax())]


def ending(name: Mention) -> str:
    """The last word of a name of several, which may be a legal form or a suffix such as "Jr."."""
    return name.name.partition(" ")[2].rpartition(" ")[2].rstrip(".").lower()


def legal_form(mention: Mention) -> str | None:
    return referring.LEGAL_FORMS.get(ending(mention)) if mention.form == "name" else None


def fullness(name: Mention) -> tuple[int, bool, bool]:
    """Of two names with as many words, one in a heading's capitals is the worse."""
    return len(name.words), legal_form(name) is not None, not name.name.isupper()


def is_indefinite(mention: Mention) -> bool:
    return mention.opener in referring.INDEFINITE


def name_of(mentions: Sequence[Mention]) -> str | None:
    """The fullest proper name, or else the first noun phrase."""
    if names := [mention for mention in mentions if mention.form == "name"]:
        return max(names, key=fullness).name
    return next((mention.name for mention in mentions if mention.form in ("noun", "group")), None)
