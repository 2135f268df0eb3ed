"""Marginals of a CRF whose only transitions are BIO's own: an inside tag continues its label."""

import numpy as np
from numpy.typing import NDArray

from rolecall.decoding.bio import OUTSIDE, Scores

_TINY = 1e-30


def log_marginals(scores: Scores, lengths: NDArray[np.int64]) -> Scores:
    """Each token's log-probabilities over all well-formed sequences, by forward-backward.

    `scores` [rows, tokens, tags] are log-probabilities of each token alone. Any tag may come
    before O or a beginning, so a step costs tags, not tags squared.
    """
    odds = np.exp(scores.swapaxes(0, 1), dtype=np.float64)  # [tokens, rows, tags]
    padding = np.arange(len(odds))[:, None] >= lengths
    odds[padding] = np.arange(odds.shape[2]) == OUTSIDE
    outside, begin, inside = odds[:, :, :1], odds[:, :, 1::2], odds[:, :, 2::2]
    free = outside + begin.sum(axis=2, keepdims=True) + _TINY
    is_open = np.zeros_like(begin)  # The chance that each label's span reaches the token before.
    for step in range(len(odds)):
        continued = is_open[step] * inside[step]
        total = free[step] + continued.sum(axis=1, keepdims=True)
        odds[step] /= total
        if step + 1 < len(odds):
            is_open[step + 1] = begin[step] + continued / total
    # The weight of all that follows a token: after any tag, and the more after each label's.
    after_any, more = np.ones_like(free[0]), np.zeros_like(begin[0])
    for step in reversed(range(len(odds))):
        outside[step] *= after_any
        begin[step] *= after_any + more
        more = inside[step] * (after_any + more)
        inside[step] = is_open[step] * more
        after_any = outside[step] + begin[step].sum(axis=1, keepdims=True)
    return np.log(odds.swapaxes(0, 1) + _TINY).astype(np.float32)
