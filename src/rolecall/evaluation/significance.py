"""How sure a score is, and whether two systems differ, from counts for each sentence."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

_CELLS_AT_ONCE = 2_000_000


def _f1(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    """F1 along the last axis, which holds correct, excess and missed."""
    doubled = 2 * counts[..., 0]
    return 100 * doubled / np.maximum(doubled + counts[..., 1] + counts[..., 2], 1)


def _by_sentence(counts: Sequence[int]) -> NDArray[np.float64]:
    return np.asarray(counts, np.float64).reshape(-1, 3)  # [sentences, 3]


def _rounds(samples: int, sentences: int) -> Iterator[int]:
    step = max(_CELLS_AT_ONCE // sentences, 1)
    return (min(step, samples - done) for done in range(0, samples, step))


def bootstrap(
    counts: Sequence[int], samples: int, seed: int, minus: Sequence[int] | None = None
) -> NDArray[np.float64]:
    """F1 on each resample of the sentences, or its lead there over the system `minus`."""
    systems = [_by_sentence(system) for system in (counts, minus) if system is not None]
    random, size, scores = np.random.default_rng(seed), len(systems[0]), []
    for _ in range(samples):
        weights = np.bincount(random.integers(size, size=size), minlength=size).astype(np.float64)
        first, *others = (float(_f1(weights @ system)) for system in systems)
        scores.append(first - sum(others))
    return np.array(scores)


def middle_95(scores: NDArray[np.float64]) -> list[float]:
    return [round(float(bound), 2) for bound in np.percentile(scores, [2.5, 97.5])]


def bootstrap_interval(
    counts: Sequence[int], samples: int, seed: int, minus: Sequence[int] | None = None
) -> list[float]:
    return middle_95(bootstrap(counts, samples, seed, minus))


def paired_test(first: Sequence[int], second: Sequence[int], samples: int, seed: int) -> float:
    """The two-sided p-value of the difference in F1, by swapping sentences at random."""
    ours, theirs = _by_sentence(first), _by_sentence(second)
    our_total, their_total = ours.sum(axis=0), theirs.sum(axis=0)
    observed = abs(_f1(our_total) - _f1(their_total))
    random, as_large = np.random.default_rng(seed), 0
    for rows in _rounds(samples, len(ours)):
        moved = (random.random((rows, len(ours))) < 0.5) @ (theirs - ours)  # [rows, 3]
        differences = abs(_f1(our_total + moved) - _f1(their_total - moved))
        as_large += int((differences >= observed - 1e-9).sum())
    return (as_large + 1) / (samples + 1)
