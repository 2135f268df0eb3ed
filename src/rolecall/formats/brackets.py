"""The bracket columns of CoNLL files: `(ARG0*`, `*`, `*)` for roles and `(S(NP*` for trees."""

import re
from collections.abc import Sequence

from rolecall.document import Frame, Token, make_argument, make_predicate
from rolecall.errors import InputError

Span = tuple[str, int, int]
"""A label, its first token and the token after its last."""

_CELL = re.compile(r"((?:\([^()*]+)*)\*((?:[^()*]*\))*)")


class BracketError(InputError):
    """A fault in a bracket column. `row` counts from the sentence's first token."""

    def __init__(self, cause: str, row: int = 0) -> None:
        super().__init__(cause)
        self.row = row


def read_spans(cells: Sequence[str]) -> list[Span]:
    """The spans of one column, each before those nested in it."""
    spans: list[Span] = []
    unclosed: list[int] = []
    for row, cell in enumerate(cells):
        if cell == "*":
            continue
        if not (parts := _CELL.fullmatch(cell)):
            raise BracketError(f"{cell[:40]!r} is not a bracket cell such as (ARG0* or *)", row)
        for label in parts[1].split("(")[1:]:
            unclosed.append(len(spans))
            spans.append((label, row, row))
        for closing in parts[2].split(")")[:-1]:
            if not unclosed:
                raise BracketError("a bracket closes, but none is open", row)
            position = unclosed.pop()
            label, first, _ = spans[position]
            if closing and closing != label:
                raise BracketError(f"{closing} closes, but {label} is open", row)
            spans[position] = (label, first, row + 1)
    if unclosed:
        label, first, _ = spans[unclosed[-1]]
        raise BracketError(f"{label} opens and is never closed", first)
    return spans


def frame_of_spans(
    text: str, tokens: Sequence[Token], index: int, roleset: str | None, spans: Sequence[Span]
) -> Frame:
    """A frame in which the other tokens of the `V` and `C-V` spans are particles."""
    particles, arguments = [], []
    for role, first, stop in spans:
        if role in ("V", "C-V"):
            particles += [i for i in range(first, stop) if i != index]
        else:
            arguments.append(make_argument(text, tokens, role, first, stop))
    return Frame(make_predicate(tokens, index, roleset, particles), arguments)
