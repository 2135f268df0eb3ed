"""Carrying a document's offsets over to another text that has some of the same stretches."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from rolecall.document import Argument, Document, Mention, Particle, Predicate, Sentence, Token
from rolecall.views.outline import LINE_BREAK

Value = TypeVar("Value")


class Stretch(NamedTuple):
    start: int
    end: int
    new_start: int


class Moves:
    """The stretches are in text order. An empty one says only where a page or a cue goes on."""

    def __init__(self, stretches: Sequence[Stretch]) -> None:
        self._stretches = stretches

    def shift(self, start: int, end: int) -> int | None:
        """How far a span moves. None if it does not stay whole."""
        place = bisect_right(self._stretches, start, key=itemgetter(0)) - 1
        if place < 0 or end > (stretch := self._stretches[place]).end:
            return None
        return stretch.new_start - stretch.start

    def spans(self, spans: Iterable[Sequence[int]]) -> list[Mention]:
        shifted = ((start, end, self.shift(start, end)) for start, end in spans)
        return [[start + by, end + by] for start, end, by in shifted if by is not None]

    def document(self, old: Document, text: str, sentences: Iterable[Sentence]) -> Document:
        """A copy with the new text, and with those of `sentences` that stay whole."""
        shifts = ((sentence, self.shift(sentence.start, sentence.end)) for sentence in sentences)
        kept = [_shifted(sentence, by) for sentence, by in shifts if by is not None]
        new = replace(old, text=text, sentences=kept, extra=dict(old.extra))
        if old.entities:
            entities = (replace(e, mentions=self.spans(e.mentions)) for e in old.entities)
            new.entities = [entity for entity in entities if entity.mentions]
        if old.clusters:
            new.clusters = [cluster for cluster in map(self.spans, old.clusters) if cluster]
        if origin := old.read_from:
            pages, times = self._changes(origin.pages), self._changes(origin.times)
            headings = [(start, end) for start, end in self.spans(origin.headings)]
            new.read_from = replace(origin, pages=pages, times=times, headings=headings)
        return new

    def _changes(self, changes: Sequence[tuple[int, Value]]) -> list[tuple[int, Value]]:
        moved: list[tuple[int, Value]] = []
        for start, end, new_start in self._stretches if changes else ():
            first = bisect_right(changes, start, key=itemgetter(0))
            stop = bisect_right(changes, max(end - 1, start), key=itemgetter(0))
            for offset, value in changes[max(first - 1, 0) : stop]:
                if not moved or moved[-1][1] != value:
                    moved.append((new_start + max(offset - start, 0) if moved else 0, value))
        return moved


def _shifted(sentence: Sentence, by: int) -> Sentence:
    sentence = msgspec.convert(msgspec.to_builtins(sentence), Sentence)  # A deep copy.
    items: list[Sentence | Token | Predicate | Particle | Argument] = [sentence, *sentence.tokens]
    for frame in sentence.frames + sentence.context:
        items += [frame.predicate, *frame.predicate.particles, *frame.arguments]
    for item in items:
        item.start, item.end = item.start + by, item.end + by
    return sentence


def excerpt(document: Document, sentences: Sequence[Sentence]) -> tuple[Document, Moves]:
    """A document of these sentences alone, with none of the rest of the text."""
    gaps = (document.text[one.end : other.start] for one, other in pairwise(sentences))
    joints = [
        "",
        *(gap if not gap.strip() and not LINE_BREAK.search(gap) else "\n\n" for gap in gaps),
    ]
    parts, stretches, length = [], [], 0
    for joint, sentence in zip(joints, sentences, strict=True):
        parts += [joint, document.text[sentence.start : sentence.end]]
        stretches.append(Stretch(sentence.start, sentence.end, length + len(joint)))
        length += len(joint) + sentence.end - sentence.start
    moves = Moves(stretches)
    return moves.document(document, "".join(parts), sentences), moves
