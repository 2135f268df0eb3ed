"""Chains that people marked, in a corpus or in a record's `clusters`."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from rolecall.document import Document, Entity, Sentence
from rolecall.syntax.tree import Tree

PRONOUN, PARTIAL = "pronoun", "partial_entities"
"""Keys of a record: its one labelled pronoun, as in GAP, and whether some chains are left out."""


def marked_entities(document: Document) -> list[Entity] | None:
    if document.clusters is None:
        return document.entities
    return [Entity(None, None, sorted(cluster)) for cluster in document.clusters if cluster]


class TokenFinder:
    """Finds the tokens of a stretch of text."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self._sentences = sentences
        self._ends = [sentence.end for sentence in sentences]
        self._trees: dict[int, Tree] = {}

    def tree(self, number: int) -> Tree:
        if number not in self._trees:
            self._trees[number] = Tree(self._sentences[number].tokens)
        return self._trees[number]

    def find(self, start: int, end: int) -> tuple[int, int, int] | None:
        """The first sentence that the stretch touches, and the range of its tokens there."""
        if (number := bisect_right(self._ends, start)) == len(self._ends):
            return None
        tokens = token_range(self._sentences[number], start, end)
        return tokens and (number, *tokens)


def token_range(sentence: Sentence, start: int, end: int) -> tuple[int, int] | None:
    """The sentence's tokens that a stretch of text touches, if any."""
    first = bisect_right(sentence.tokens, start, key=lambda token: token.end)
    stop = bisect_left(sentence.tokens, end, key=lambda token: token.start)
    return (first, stop) if first < stop else None
