"""The decoders, against enumeration."""

from itertools import product

import numpy as np
import pytest

from rolecall.decoding import bio
from rolecall.decoding.mst import best_tree
from rolecall.decoding.relations import Relations
from rolecall.document import ROOT


def is_well_formed(tags):
    before = (0, *tags)
    return all(t == 0 or t % 2 or before[i] in (t - 1, t) for i, t in enumerate(tags))


def total(scores, tags):
    return sum(float(scores[position, tag]) for position, tag in enumerate(tags))


@pytest.mark.parametrize("unique", [(), (0,), (0, 1)])
def test_bio_decoding_finds_the_best_allowed_sequence(unique):
    random = np.random.default_rng(0)
    for length in [1, 2, 3, 4, 5] * 12:
        scores = random.normal(size=(length, 5)).astype(np.float32)
        allowed = [
            tags
            for tags in product(range(5), repeat=length)
            if is_well_formed(tags) and all(tags.count(2 * label + 1) < 2 for label in unique)
        ]
        best = max(allowed, key=lambda tags: total(scores, tags))
        assert bio.tags_of(bio.decode(scores, unique), length) == list(best)


def test_spans_and_tags_convert_exactly_when_well_formed():
    for tags in product(range(5), repeat=4):
        spans = bio.spans_of(tags)
        assert (spans is not None) == is_well_formed(tags)
        assert spans is None or bio.tags_of(spans, 4) == list(tags)


def test_constraints_hold_after_the_search_is_cut_short():
    scores = np.random.default_rng(1).normal(size=(200, 13)).astype(np.float32)
    labels = [label for label, _, _ in bio.decode(scores, range(6), max_branches=2)]
    assert labels
    assert len(labels) == len(set(labels))


def is_tree(heads):
    def reaches_root(node):
        for _ in heads:
            node = ROOT if node == ROOT else heads[node]
        return node == ROOT

    return heads.count(ROOT) == 1 and all(map(reaches_root, range(len(heads))))


@pytest.mark.parametrize("length", [1, 2, 3, 4, 5])
def test_best_tree_is_the_best_with_one_root(length):
    random = np.random.default_rng(length)
    trees = [h for h in product([ROOT, *range(length)], repeat=length) if is_tree(h)]
    for _ in range(25):
        arcs = random.normal(size=(length, length)).astype(np.float32)
        scores = [total(arcs, [i if h == ROOT else h for i, h in enumerate(t)]) for t in trees]
        assert best_tree(arcs) == list(trees[np.argmax(scores)])


@pytest.mark.parametrize(
    ("heads", "expected"),
    [
        ([3, 3, 3, ROOT], ["obj", "nsubj:pass", "obl", "obl"]),
        ([3, 0, 3, ROOT], ["nsubj", "nsubj:pass", "obj", "obl"]),
    ],
)
def test_a_head_has_one_subject_and_one_object(heads, expected):
    names = ["nsubj", "nsubj:pass", "obj", "obl"]
    scores = np.array([[5, 4.5, 3, 0], [0, 9, 1, 0], [0, 0, 2, 1.9], [0, 0, 0, 1]], np.float32)
    assert Relations(names).best(scores, heads) == expected


def test_viterbi_with_transitions_finds_the_best_well_formed_sequence():
    random = np.random.default_rng(0)
    for length in [1, 2, 3, 4] * 15:
        scores = random.normal(size=(length, 5)).astype(np.float32)
        steps = random.normal(size=(5, 5)).astype(np.float32)
        every = list(filter(is_well_formed, product(range(5), repeat=length)))
        totals = [total(scores, tags) + steps[tags[1:], tags[:-1]].sum() for tags in every]
        found = bio.viterbi_with_transitions(scores, steps)
        assert bio.tags_of(found, length) == list(every[np.argmax(totals)])
