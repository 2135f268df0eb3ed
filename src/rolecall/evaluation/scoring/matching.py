"""When two arguments, or two senses, are the same."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal

from rolecall.document import Argument, Frame
from rolecall.roles import PREDICATE, continued_role

Unit = Literal["spans", "heads"]
Piece = tuple[str, int, int]
"""A role, with where it starts and stops."""
Key = tuple[str, tuple[tuple[int, int], ...]]
"""A whole argument: its role, and where each of its pieces starts and stops."""


def by_tokens(frame: Frame | None) -> list[Piece]:
    return [(a.role, a.tokens[0], a.tokens[1]) for a in _arguments(frame)]


def by_characters(frame: Frame | None) -> list[Piece]:
    return [(a.role, a.start, a.end) for a in _arguments(frame)]


def _arguments(frame: Frame | None) -> list[Argument]:
    return frame.arguments if frame else []


def argument_keys(pieces: Iterable[Piece], unit: Unit) -> Counter[Key]:
    """On spans, CoNLL-2005's rule: `C-X` joins the latest `X`, or starts one, and `V` is left out.

    On heads, CoNLL-2009's: every label is taken as it is, and once for each token.
    """
    if unit == "heads":
        return Counter({(role, ((start, stop),)): 1 for role, start, stop in pieces})
    joined: list[tuple[str, list[tuple[int, int]]]] = []
    latest: dict[str, list[tuple[int, int]]] = {}
    for label, start, stop in sorted(pieces, key=lambda piece: piece[1]):
        role = continued_role(label) or label
        if role != label and role in latest:
            latest[role].append((start, stop))
        else:
            latest[role] = [(start, stop)]
            joined.append((role, latest[role]))
    return Counter((role, tuple(places)) for role, places in joined if role != PREDICATE)


def sense_of(roleset: str | None) -> str:
    """CoNLL-2009's rule: the lemma before a single dot is ignored, and numbers lose their zeros."""
    parts = (roleset or "XX").split(".")
    sense = parts[1] if len(parts) == 2 and all(parts) else ".".join(parts)
    return (sense.lstrip("0") or "0") if sense.isascii() and sense.isdigit() else sense
