"""Covering a sentence that is longer than the encoder's window, in time linear in its length."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple


class Window(NamedTuple):
    tokens: range
    owned: range
    """The tokens that this window centres better than any other, and so labels."""


def windows(piece_counts: Sequence[int], size: int) -> list[Window]:
    """Windows of at most `size` pieces that overlap by half. Every token has one owner."""
    count = len(piece_counts)
    if sum(piece_counts) <= size:
        return [Window(range(count), range(count))] if count else []
    before = [0, *accumulate(piece_counts)]
    spans, first = [], 0
    while True:
        stop = max(bisect_right(before, before[first] + size) - 1, first + 1)
        spans.append(range(first, stop))
        if stop == count:
            break
        first = min(max(bisect_left(before, before[first] + size // 2), first + 1), stop)
    handovers = [0, *((left.stop + right.start) // 2 for left, right in pairwise(spans)), count]
    return [
        Window(span, range(*owned)) for span, owned in zip(spans, pairwise(handovers), strict=True)
    ]
