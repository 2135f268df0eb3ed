"""The bracket columns of CoNLL files: `(ARG0*`, `*`, `*)` for roles and `(S(NP*` for trees."""

import re
from collections.abc import Iterable, Sequence

from rolecall.document import Constituent, Frame, Sentence, Token, make_argument, make_predicate
from rolecall.errors import RowError
from rolecall.roles import CONTINUATION, PREDICATE
from rolecall.source import Note

Span = tuple[str, int, int]
"""A label, its first token and the token after its last."""

PARTICLE = f"{CONTINUATION}{PREDICATE}"
PREDICATE_ROLES = (PREDICATE, PARTICLE)
"""The labels of a predicate's own tokens."""

_CELL = re.compile(r"((?:\([^()*]+)*)\*((?:[^()*]*\))*)")
_NOT_IN_LABEL = re.compile(r"[\s\0()*]")


def read_spans(cells: Sequence[str]) -> list[Span]:
    """The spans of one column, each before those nested in it."""
    spans: list[Span] = []
    unclosed: list[int] = []
    for row, cell in enumerate(cells):
        if cell == "*":
            continue
        if not (parts := _CELL.fullmatch(cell)):
            raise RowError(f"{cell[:40]!r} is not a bracket cell such as (ARG0* or *)", row)
        for label in parts[1].split("(")[1:]:
            unclosed.append(len(spans))
            spans.append((label, row, row))
        for closing in parts[2].split(")")[:-1]:
            if not unclosed:
                raise RowError("a bracket closes, but none is open", row)
            position = unclosed.pop()
            label, first, _ = spans[position]
            if closing and closing != label:
                raise RowError(f"{closing} closes, but {label} is open", row)
            spans[position] = (label, first, row + 1)
    if unclosed:
        label, first, _ = spans[unclosed[-1]]
        raise RowError(f"{label} opens and is never closed", first)
    return spans


def is_bracket_cell(cell: str) -> bool:
    return cell == "*" or _CELL.fullmatch(cell) is not None


def write_spans(spans: Iterable[Span], length: int) -> list[str]:
    """The column for spans that come each before those nested in it."""
    opening, closing = [""] * length, [""] * length
    for label, first, stop in spans:
        opening[first] += f"({_NOT_IN_LABEL.sub('_', label) or '_'}"
        closing[stop - 1] += ")"
    return [f"{left}*{right}" for left, right in zip(opening, closing, strict=True)]


def read_tree(cells: Sequence[str]) -> list[Constituent]:
    return [Constituent(label, [first, stop]) for label, first, stop in read_spans(cells)]


def write_tree(sentence: Sentence) -> list[str]:
    spans = ((phrase.label, phrase.tokens[0], phrase.tokens[1]) for phrase in sentence.constituents)
    return write_spans(spans, len(sentence.tokens))


def spans_of_frame(frame: Frame, note: Note) -> list[Span]:
    """A frame's spans in order, the predicate's included, with none overlapping another."""
    index = frame.predicate.index
    particles = {particle.index for particle in frame.predicate.particles}
    stop = index + 1
    while stop in particles:
        stop += 1
    spans = [(PREDICATE, index, stop)]
    spans += [(PARTICLE, i, i + 1) for i in particles if not index <= i < stop]
    taken = particles | {index}
    for argument in frame.arguments:
        covered = range(*argument.tokens)
        if taken.isdisjoint(covered):
            taken.update(covered)
            spans.append((argument.role, covered.start, covered.stop))
        else:
            note("arguments that overlap another or their predicate")
    return sorted(spans, key=lambda span: span[1])


def frame_of_spans(
    text: str, tokens: Sequence[Token], index: int, roleset: str | None, spans: Sequence[Span]
) -> Frame:
    """A frame in which the other tokens of the `V` and `C-V` spans are particles."""
    particles, arguments = [], []
    for role, first, stop in spans:
        if role in PREDICATE_ROLES:
            particles += [i for i in range(first, stop) if i != index]
        else:
            arguments.append(make_argument(text, tokens, role, first, stop))
    return Frame(make_predicate(tokens, index, roleset, particles), arguments)
