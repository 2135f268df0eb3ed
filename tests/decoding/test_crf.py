"""The CRF's sums, against listing every well-formed sequence."""

from itertools import product

import numpy as np
import pytest

from rolecall.decoding import bio
from rolecall.decoding.crf import log_marginals

TAGS, LENGTHS = 5, np.array([4, 1, 3])


def enumerated(scores):
    paths = [p for p in product(range(TAGS), repeat=len(scores)) if bio.spans_of(p) is not None]
    places = np.arange(len(scores))
    marginals = np.zeros(scores.shape)
    for path in paths:
        marginals[places, path] += np.exp(scores[places, path].sum())
    return marginals[0].sum(), marginals / marginals[0].sum()


@pytest.fixture(params=range(5))
def scores(request):
    raw = 3 * np.random.default_rng(request.param).normal(size=(len(LENGTHS), 4, TAGS))
    return bio.log_softmax(raw.astype(np.float32))


def test_marginals_are_those_of_all_sequences(scores):
    found = np.exp(log_marginals(scores, LENGTHS))
    for row, length in enumerate(LENGTHS):
        assert found[row, :length] == pytest.approx(enumerated(scores[row, :length])[1], abs=1e-5)


@pytest.mark.extras
def test_the_partition_is_that_of_all_sequences(scores):
    import torch

    from rolecall.systems.one_pass.train.crf import log_partition

    found = log_partition(torch.tensor(scores), torch.tensor(LENGTHS)).exp().tolist()
    expected = [enumerated(scores[row, :length])[0] for row, length in enumerate(LENGTHS)]
    assert found == pytest.approx(expected, rel=1e-4)
