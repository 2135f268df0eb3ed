"""Constrained A* decoding, against enumeration."""

import math
from itertools import product

import numpy as np
import pytest

import rolecall
from rolecall.decoding import bio
from rolecall.decoding.astar import ConstrainedDecoder, Penalties

ROLES = ["ARG0", "C-ARG0", "R-ARG0"]
HARD = Penalties(*[math.inf] * 5)


def violations(spans, phrases, roles=ROLES):
    """How often the unique, continuation, reference and syntax constraints are broken."""
    names = [roles[label] for label, _, _ in spans]
    return (
        sum(name in names[:i] for i, name in enumerate(names) if name in ("ARG0", "ARG1")),
        sum(name[2:] not in names[:i] for i, name in enumerate(names) if name[:2] == "C-"),
        sum(name[2:] not in names for name in names if name[:2] == "R-"),
        sum(stop - first > 1 and (first, stop) not in phrases for _, first, stop in spans),
    )


def cost(tags, phrases, penalties):
    spans = bio.lenient_spans_of(tags)
    counts = (sum(tags[first] % 2 == 0 for _, first, _ in spans), *violations(spans, phrases))
    return sum(
        n * penalty for n, penalty in zip(counts, vars(penalties).values(), strict=True) if n
    )


@pytest.mark.parametrize(
    "penalties",
    [
        Penalties(),
        Penalties(bio=0),
        Penalties(unique=math.inf, continuation=math.inf),
        Penalties(reference=math.inf),
        Penalties(syntax=math.inf),
        Penalties(0.9, 0.7, 1.1, 0.6, 0.8),
        HARD,
    ],
)
def test_it_finds_the_best_sequence_after_penalties(penalties):
    random, decode = np.random.default_rng(0), ConstrainedDecoder(ROLES, penalties)
    for length, phrases in [(1, []), (2, []), (3, [(1, 3)]), (4, [(0, 2)]), (5, [(0, 3), (1, 3)])]:
        every = np.array(list(product(range(7), repeat=length)))
        costs = np.array([cost(tags, phrases, penalties) for tags in every.tolist()])
        for _ in range(40):
            scores = random.normal(size=(length, 7)).astype(np.float32)
            best = every[(scores[np.arange(length), every].sum(axis=1) - costs).argmax()]
            assert decode(scores, phrases) == bio.lenient_spans_of(best.tolist())


def test_a_stray_inside_tag_begins_a_span():
    assert bio.lenient_spans_of([2, 2, 4, 0, 4, 3]) == [(0, 0, 2), (1, 2, 3), (1, 4, 5), (1, 5, 6)]


def test_on_a_long_sentence_the_search_stops_and_hard_constraints_still_hold(monkeypatch):
    roles = [*ROLES, "ARG1", "C-ARG1", "R-ARG1", "ARGM-TMP"]
    decode, steps = ConstrainedDecoder(roles, HARD), []
    extend = decode._extend
    monkeypatch.setattr(decode, "_extend", lambda *given: steps.append(1) or extend(*given))
    scores = np.random.default_rng(0).normal(size=(1000, 15)).astype(np.float32)
    phrases = [(first, first + 2) for first in range(0, 998, 3)]
    spans = decode(scores, phrases)
    assert 10_000 < len(steps) <= 30_000
    assert spans
    assert violations(spans, phrases, roles) == (0, 0, 0, 0)


@pytest.mark.parametrize("given", [{"uniq": 1}, {"syntax": -1}, {"bio": math.nan}])
def test_a_bad_constraint_is_refused(given):
    with pytest.raises(rolecall.InputError, match=next(iter(given))):
        rolecall.load(constraints=given)
