"""The best constituency tree over independently scored spans, by CKY."""

import numpy as np
from numpy.typing import NDArray


def best_brackets(gains: NDArray[np.float32]) -> list[tuple[int, int]]:
    """The spans that do not cross and gain most in all, each before those inside it.

    `gains[first, stop]` is what a span earns by being a phrase. Only those above zero are taken.
    """
    count = len(gains) - 1
    best = np.maximum(gains, 0)  # Becomes the most that a span and all within it can earn.
    splits = np.zeros(best.shape, np.intp)
    for width in range(2, count + 1):
        firsts = np.arange(count - width + 1)
        middles = firsts[:, None] + np.arange(1, width)  # [spans, splits]
        inner = best[firsts[:, None], middles] + best[middles, firsts[:, None] + width]
        best[firsts, firsts + width] += inner.max(axis=1)
        splits[firsts, firsts + width] = firsts + 1 + inner.argmax(axis=1)
    brackets, waiting = [], [(0, count)]
    while waiting:
        first, stop = waiting.pop()
        if gains[first, stop] > 0:
            brackets.append((first, stop))
        if stop - first > 1:
            middle = int(splits[first, stop])
            waiting += [(middle, stop), (first, middle)]
    return brackets
