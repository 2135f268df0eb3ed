"""Finding an entity by any of its names."""

import warnings
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from heapq import nsmallest
from operator import attrgetter

from rolecall.document import Document, Entity, Token
from rolecall.lang.en.name_keys import name_key
from rolecall.lang.en.shared_names import legal_form
from rolecall.text.broken import as_read

__all__ = [
    "PROPER_TAGS",
    "NameSearch",
    "is_called",
    "is_proper",
    "name_key",
    "names_of",
    "no_such_name",
]

PROPER_TAGS = ("NNP", "NNPS", "PROPN")
_LONGEST_NAME = 12
_NAMES_OFFERED = 3
_LEAST_LIKENESS = 0.6
_START = attrgetter("start")


def names_of(document: Document, entity: Entity) -> list[str]:
    """Its name, then each other proper name by which the text mentions it."""
    names = {name_key(entity.name): entity.name} if entity.name else {}
    for name in _proper_mentions(document, entity):
        names.setdefault(name_key(name), name)
    return list(names.values())


def is_proper(document: Document, entity: Entity) -> bool:
    """Whether its name is a proper one, as "Orlo Foods" is and "a bakery in Oslo" is not."""
    words = (entity.name or "").split()
    is_capitalised = bool(words) and not words[-1].islower()
    return is_capitalised and any(_proper_mentions(document, entity))


def _proper_mentions(document: Document, entity: Entity) -> Iterable[str]:
    for start, end in entity.mentions:
        tokens = _name_in(_tokens(document, start, end))
        if 0 < len(tokens) <= _LONGEST_NAME:
            yield as_read(document.text, tokens)


def _tokens(document: Document, start: int, end: int) -> list[Token]:
    place = bisect_left(document.sentences, start + 1, key=_START)
    tokens = document.sentences[place - 1].tokens if place else []
    return tokens[bisect_left(tokens, start, key=_START) : bisect_left(tokens, end, key=_START)]


def _name_in(tokens: list[Token]) -> list[Token]:
    """The proper name that a mention is: "Lee" of "the mayor Lee, who", none of "Lee's dog"."""
    first = stop = 0
    for index, token in enumerate(tokens):
        if token.pos in PROPER_TAGS:
            first, stop = first if stop else index, index + 1
        elif stop and token.pos in ("NN", "NNS", "NOUN"):
            return []
        elif token.pos in (",", "-LRB-", "WP", "WDT") or (
            token.pos in ("IN", "ADP") and (not stop or token.text != "of")
        ):
            break
    return tokens[first:stop]


def is_called(typed: str, names: Sequence[str]) -> bool:
    """Whether one of an entity's names is this. "Orlo Ltd" may be "Orlo", but not "Orlo Inc"."""
    if name_key(typed) not in map(name_key, names):
        return False
    forms = legal_form(typed), legal_form(names[0])
    return None in forms or forms[0] == forms[1]


class NameSearch:
    """Follows which of the names that were asked for have been met, in flat memory."""

    def __init__(self, wanted: Iterable[str]) -> None:
        self.nearest: dict[str, list[str]] = {name: [] for name in wanted}
        """For each name that has not been met, the most alike of those that have."""

    def meet(self, names: Iterable[str]) -> None:
        names = set(names)
        self.nearest = {
            name: _nearest(name, [*nearest, *names])
            for name, nearest in self.nearest.items()
            if not any(is_called(name, [other]) for other in names)
        }

    def warn(self) -> None:
        for name, nearest in self.nearest.items():
            warnings.warn(no_such_name(name, nearest), stacklevel=2)


def no_such_name(name: str, known: Iterable[str]) -> str:
    nearest = ", ".join(map(repr, _nearest(name, known)))
    return f"nobody in the documents is called {name!r}" + f"; nearest: {nearest}" * bool(nearest)


def _nearest(name: str, known: Iterable[str]) -> list[str]:
    key = name_key(name)
    matcher, words, scored = SequenceMatcher(b=key), set(key.split()), []
    for other_key, other in ((name_key(other), other) for other in set(known)):
        matcher.set_seq1(other_key)
        is_part = words <= (parts := set(other_key.split())) or parts <= words
        if is_part or matcher.quick_ratio() >= _LEAST_LIKENESS:
            scored.append((-matcher.ratio() - _LEAST_LIKENESS * is_part, other))
    return [
        other for score, other in nsmallest(_NAMES_OFFERED, scored) if -score >= _LEAST_LIKENESS
    ]
