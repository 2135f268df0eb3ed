"""Telling from their words whether two proper names are of one thing, however far apart."""

from collections import defaultdict
from dataclasses import dataclass, replace

from rolecall.entities.features import initials
from rolecall.entities.mentions import Mention, name_words
from rolecall.entities.naming import (
    ORGANIZATION,
    PERSON,
    ending,
    fullness,
    is_indefinite,
    legal_form,
)
from rolecall.lang.en import referring

_MOST_NAMESAKES = 12
"""Only the latest chains with a word are compared, which keeps the time linear."""


@dataclass(slots=True, eq=False)
class Chain:
    first: Mention | None = None
    """Its first noun phrase."""
    name: Mention | None = None
    """The fullest so far."""
    type: str | None = None
    """That name's."""
    pronoun: str | None = None


class Names:
    """The names that a document has given so far."""

    def __init__(self) -> None:
        self._terms: dict[tuple[str, ...], Chain] = {}
        self._exact: dict[tuple[str, ...], Chain] = {}
        self._by_word: defaultdict[str, list[Chain]] = defaultdict(list)

    def as_name(self, mention: Mention) -> Mention | None:
        """A noun that opens a sentence is a name if the text has had it as one: "Customer pays"."""
        if mention.form != "noun":
            return mention if mention.form == "name" else None
        own = mention.name.split()[bool(mention.opener) :]
        if not own or not own[-1][0].isupper() or is_indefinite(mention):
            return None
        words = name_words([word.lower() for word in own])
        if words not in self._terms and words not in self._exact:
            return None
        return replace(mention, form="name", name=" ".join(own), words=words, key=words[-1])

    def define(self, term: str, chain: Chain) -> None:
        self._terms[name_words(term.lower().split())] = chain

    def find(self, name: str) -> Chain | None:
        """The one person of this name, or of a short form of it."""
        words = name_words(name.lower().split() or [name])
        if words in self._exact:
            return self._exact[words]
        short = {self._exact.get((word,)) for word in (words[0], words[-1])}
        found = [c for c in short if c and c.name and len(c.name.words) == 1 and c.type == PERSON]
        return found[0] if len(found) == 1 else None

    def candidates(self, mention: Mention, kind: str | None) -> tuple[list[Chain], list[Chain]]:
        """The chains that the words are enough to join, and those that they only allow."""
        words = mention.words
        if words in self._terms:
            return [self._terms[words]], []
        keys = (words[0], mention.key, initials(words))
        same = self._exact.get(words)
        near = dict.fromkeys([same, *(c for key in keys for c in self._by_word.get(key, ()))])
        sure: list[Chain] = []
        possible: list[Chain] = []
        for chain in near:
            if chain is None or chain.name is None or _conflict(mention, chain, chain.name):
                continue
            short, long = sorted((mention, chain.name), key=lambda name: len(name.words))
            if chain is same or short.words == long.words or _is_acronym(short, long):
                sure.append(chain)
            elif _is_within(short.words, long.words):
                begins = long.words[: len(short.words)] == short.words
                is_person = long.is_personal and PERSON in (kind, chain.type)
                if is_person and chain.pronoun != referring.IT:
                    is_sure = kind == chain.type and (begins or short.key == long.key)
                    (sure if is_sure else possible).append(chain)
                # "Acme Maps" after "Acme" is something else, unless the first was a headline.
                elif short is mention or short.sentence == 0:
                    is_sure = begins and short is mention and kind == chain.type == ORGANIZATION
                    (sure if is_sure else possible).append(chain)
        # A thing that has just this name comes before those that could be shortened to it.
        if same and same in sure and same.name and same.name.words == words and same.type != PERSON:
            return [same], []
        return sure, possible

    def add(self, mention: Mention, kind: str | None, chain: Chain) -> None:
        chain.pronoun = referring.GENDERS.get(mention.opener, chain.pronoun)
        if mention.words in self._terms:
            return
        self._exact[mention.words] = chain
        if chain.name is None or fullness(mention) > fullness(chain.name):
            chain.name, chain.type = mention, kind
            for key in {mention.words[0], mention.key, initials(mention.words)} - {""}:
                if chain not in (namesakes := self._by_word[key]):
                    namesakes[:] = [*namesakes, chain][-_MOST_NAMESAKES:]


def _conflict(mention: Mention, chain: Chain, name: Mention) -> bool:
    """Mr. and Mrs. Ray are two, and so are Acme Inc. and Acme Ltd., or Ray Jr. and Ray Sr."""
    pronoun = referring.GENDERS.get(mention.opener)
    if pronoun and chain.pronoun not in (None, pronoun):
        return True
    if mention.name == name.name:
        return False
    forms, endings = {legal_form(mention), legal_form(name)}, {ending(mention), ending(name)}
    return len(forms - {None}) > 1 or len(endings & referring.SUFFIXES) > 1


def _is_acronym(short: Mention, long: Mention) -> bool:
    letters = short.words[0].replace(".", "")
    return len(short.words) == 1 and short.name.isupper() and letters == initials(long.words)


def _is_within(short: tuple[str, ...], long: tuple[str, ...]) -> bool:
    rest = iter(long)
    return all(word in rest for word in short)
