"""Seven corrections that use the gold spans. What each one gains shows what its errors cost."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from rolecall.evaluation.scoring.matching import Piece
from rolecall.roles import is_core

Pieces = list[Piece]
Correction = Callable[[Pieces, Pieces], Pieces]
"""From a predicate's gold and predicted spans, both in text order, to new predicted ones."""

MERGE, SPLIT = "Merge", "Split"


class Step(NamedTuple):
    name: str
    removed: Pieces
    added: Pieces
    spans: Pieces
    """All the predicted ones, after this correction."""


def in_order(pieces: Pieces) -> Pieces:
    return sorted(pieces, key=lambda piece: piece[1:])


def without(pieces: Pieces, others: Pieces) -> Pieces:
    return [piece for piece in pieces if piece not in others]


def _overlap(one: Piece, other: Piece) -> bool:
    return one[1] < other[2] and other[1] < one[2]


def _touches(piece: Piece, others: Sequence[Piece]) -> bool:
    return any(_overlap(piece, other) for other in others)


def _joined(pieces: Pieces) -> dict[tuple[int, int], tuple[Piece, Piece]]:
    """The stretches covered by two pieces that are at most one token apart."""
    return {(a[1], b[2]): (a, b) for a, b in combinations(pieces, 2) if 0 <= b[1] - a[2] <= 1}


def fix_labels(gold: Pieces, predicted: Pieces) -> Pieces:
    by_place = {piece[1:]: piece for piece in gold}
    return [p if p in gold else by_place.get(p[1:], p) for p in predicted]


def move_core_argument(gold: Pieces, predicted: Pieces) -> Pieces:
    for target in (piece for piece in gold if is_core(piece[0])):
        own = [piece for piece in predicted if piece[0] == target[0]]
        is_unique = len(own) == 1 and sum(piece[0] == target[0] for piece in gold) == 1
        if is_unique and not _touches(target, predicted):
            predicted = [target if piece in own else piece for piece in predicted]
    return predicted


def merge_spans(gold: Pieces, predicted: Pieces) -> Pieces:
    halves = _joined(without(predicted, gold))
    for target in gold:
        if pair := halves.get(target[1:]):
            predicted = [*without(predicted, list(pair)), target]
    return predicted


def split_spans(gold: Pieces, predicted: Pieces) -> Pieces:
    halves = _joined(without(gold, predicted))
    return [part for piece in predicted for part in halves.get(piece[1:], [piece])]


def fix_boundaries(gold: Pieces, predicted: Pieces) -> Pieces:
    for target in gold:
        near = [p for p in predicted if p not in gold and p[0] == target[0] and _overlap(p, target)]
        if near and target not in predicted:
            predicted = [target if piece == near[0] else piece for piece in predicted]
    return predicted


def drop_arguments(gold: Pieces, predicted: Pieces) -> Pieces:
    return [piece for piece in predicted if _touches(piece, gold)]


def add_arguments(gold: Pieces, predicted: Pieces) -> Pieces:
    return predicted + [piece for piece in gold if not _touches(piece, predicted)]


CORRECTIONS: dict[str, tuple[Correction, str]] = {
    "Fix labels": (fix_labels, "Relabel a span whose boundaries are right."),
    "Move argument": (move_core_argument, "Move a unique core argument to its gold position."),
    MERGE: (merge_spans, "Join two spans, at most a token apart, that form one gold span."),
    SPLIT: (split_spans, "Divide a span into two gold spans at most a token apart."),
    "Fix boundary": (fix_boundaries, "Snap a span to an overlapping gold span of its label."),
    "Drop": (drop_arguments, "Drop a span that overlaps no gold span."),
    "Add": (add_arguments, "Add a gold span that no predicted span overlaps."),
}
"""In the order in which they are applied, each on top of those before."""


def corrections(gold: Pieces, predicted: Pieces) -> Iterator[Step]:
    for name, (correction, _) in CORRECTIONS.items():
        if predicted == gold:
            yield Step(name, [], [], predicted)
        else:
            before, predicted = predicted, in_order(correction(gold, predicted))
            yield Step(name, without(before, predicted), without(predicted, before), predicted)
