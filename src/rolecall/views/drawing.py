"""A frame laid out as spans and as arcs, where no script runs. scripts/frames.js does the same."""

from collections.abc import Iterator
from typing import NamedTuple

from rolecall.document import Argument, Frame, Sentence
from rolecall.roles import PREDICATE

_CONTEXT_TOKENS = 6
_LONGEST_GAP_SHOWN = 3


class _Run(NamedTuple):
    """Text under one role: an argument's, the predicate's `V`, or none."""

    text: str
    role: str | None = None
    argument: Argument | None = None


class _Arc(NamedTuple):
    argument: Argument
    left: int
    right: int
    """Its ends, among the words shown."""
    level: int
    points_back: bool


def runs(text: str, sentence: Sentence, frame: Frame) -> Iterator[_Run]:
    """The frame's stretch of the sentence's text. All for each frame would grow as its square."""
    predicate, tokens = frame.predicate, sentence.tokens
    own = [predicate.index, *(particle.index for particle in predicate.particles)]
    pieces: list[tuple[int, int, Argument | None]] = [(index, index + 1, None) for index in own]
    pieces += [(a.tokens[0], a.tokens[1], a) for a in frame.arguments]
    pieces.sort(key=lambda piece: piece[:2])

    def stretch(first: int, stop: int) -> str:
        return text[tokens[first].start - sentence.start : tokens[stop - 1].end - sentence.start]

    position = max(pieces[0][0] - _CONTEXT_TOKENS, 0)
    if position:
        yield _Run("…")
    for first, stop, argument in pieces:
        if first > position:
            yield _Run(stretch(position, first))
        yield _Run(stretch(first, stop), argument.role if argument else PREDICATE, argument)
        position = max(position, stop)
    end = min(position + _CONTEXT_TOKENS, len(tokens))
    # A full stop alone says nothing, and on a phone it would often take a line to itself.
    if end < len(tokens) or any(map(str.isalnum, "".join(t.text for t in tokens[position:end]))):
        yield _Run(stretch(position, end) + " …" * (end < len(tokens)))


def arcs(sentence: Sentence, frame: Frame) -> tuple[list[_Run], list[_Arc]]:
    """The words to show, with long gaps closed up, and an arc to each argument's head word."""
    index = frame.predicate.index
    heads = [a.tokens[1] - 1 if a.head is None else a.head for a in frame.arguments]
    roles = {head: a.role for head, a in zip(heads, frame.arguments, strict=True)}
    roles |= dict.fromkeys([index, *(p.index for p in frame.predicate.particles)], PREDICATE)
    words: list[_Run] = []
    column, previous = {}, min(roles) - 1
    for token in sorted(roles):
        gap = [_Run(between.text) for between in sentence.tokens[previous + 1 : token]]
        words += gap if len(gap) <= _LONGEST_GAP_SHOWN else [_Run("…"), gap[-1]]
        column[token], previous = len(words), token
        words.append(_Run(sentence.tokens[token].text, roles[token]))
    lines, levels = [], {True: 0, False: 0}
    for head, argument in sorted(
        zip(heads, frame.arguments, strict=True), key=lambda p: abs(p[0] - index)
    ):
        levels[head < index] += 1
        left, right = sorted((column[head], column[index]))
        lines.append(_Arc(argument, left, right, levels[head < index], head < index))
    return words, lines
