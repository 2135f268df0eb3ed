from itertools import combinations, product

import numpy as np
import pytest
from helpers import annotated, run, toy_corpus

import rolecall
from rolecall.decoding.chart import best_brackets
from rolecall.decoding.ilp import NULL, RoleIlp
from rolecall.document import Constituent
from rolecall.syntax.phrases import leaves_of
from rolecall.systems.published.features.candidates import Features

ROLES = ["ARG0", "ARG1", "ARGM-TMP", "C-ARG1", "R-ARG0"]
SPANS = [(0, 2), (2, 5), (3, 5), (6, 7)]


def parsed():
    sentence = annotated("The bike was sold to Kim , sadly").sentences[0]
    for token, pos in zip(sentence.tokens, "DT NN VBD VBN IN NNP , RB".split(), strict=True):
        token.pos = pos
    sentence.tokens[3].lemma = "sell"
    phrases = [("S", 0, 8), ("NP", 0, 2), ("VP", 2, 6), ("VP", 3, 6), ("PP", 4, 6), ("NP", 5, 6)]
    sentence.constituents = [Constituent(label, list(span)) for label, *span in phrases]
    return sentence


def test_pruning_and_the_classic_features():
    sentence = parsed()
    describe = Features(sentence.tokens, leaves_of(sentence)[3])
    found = [" ".join(sentence.words[node.first : node.stop]) for node in describe.candidates]
    assert found == ["The bike", "was", "to Kim", "to", "Kim", "sadly"]
    assert {
        "path=NP↑S↓VP↓VP↓VBN",
        "rule=VP→VBN PP",
        "voice, position, phrase=passive before NP",
        "head=bike",
        "governor=S",
        "lemma, frame=sell [NP] v",
    } <= set(describe(describe.candidates[0]))
    assert {"head=to", "content=kim"} <= set(describe(describe.candidates[2]))


def test_crossing_constituents_are_refused():
    sentence = parsed()
    sentence.constituents.append(Constituent("XP", [1, 3]))
    with pytest.raises(rolecall.InputError, match="'bike was' crosses"):
        leaves_of(sentence)


def is_allowed(labels, absent):
    chosen = [(span, ROLES[label]) for span, label in zip(SPANS, labels, strict=True) if label >= 0]
    roles = [role for _, role in chosen]
    return (
        all(left[1] <= right[0] for (left, _), (right, _) in combinations(chosen, 2))
        and roles.count("ARG0") < 2
        and roles.count("ARG1") < 2
        and ("R-ARG0" not in roles or "ARG0" in roles)
        and ("C-ARG1" not in roles or "ARG1" in roles[: roles.index("C-ARG1")])
        and absent.isdisjoint(labels)
    )


@pytest.mark.parametrize("absent", [set(), {0}])
def test_the_ilp_against_enumeration(absent):
    random, infer = np.random.default_rng(0), RoleIlp(ROLES)
    every = [ls for ls in product(range(NULL, len(ROLES)), repeat=4) if is_allowed(ls, absent)]
    for _ in range(150):
        probabilities = random.dirichlet([0.5] * 6, size=4).astype(np.float32)
        best = probabilities[range(4), np.array(every)].sum(axis=1).max()
        labels, is_optimal = infer(SPANS, probabilities, absent, 60)
        assert is_optimal
        assert is_allowed(labels, absent)
        assert probabilities[range(4), labels].sum() == pytest.approx(best, abs=1e-5)


def test_out_of_time_the_constraints_still_hold_and_it_says_so():
    random, infer = np.random.default_rng(0), RoleIlp(ROLES)
    results = [infer(SPANS, random.dirichlet([0.5] * 6, size=4), set(), 1e-9) for _ in range(40)]
    assert all(is_allowed(labels, set()) for labels, _ in results)
    assert not all(is_optimal for _, is_optimal in results)


def test_the_chart_against_enumeration():
    random, spans = np.random.default_rng(0), list(combinations(range(5), 2))
    trees = [
        chosen
        for count in range(8)
        for chosen in combinations(spans, count)
        if not any(a[0] < b[0] < a[1] < b[1] for a, b in combinations(chosen, 2))
    ]
    for _ in range(50):
        gains = random.normal(size=(5, 5)).astype(np.float32)
        best = max(trees, key=lambda tree: sum(gains[span] for span in tree))
        assert best_brackets(gains) == sorted(best, key=lambda span: (span[0], -span[1]))


def test_it_uses_the_inputs_tree_unless_told_to_predict_one(models):
    (document,) = toy_corpus(1, seed=0)
    sentence = document.sentences[0]
    gold, sentence.constituents = sentence.constituents, sentence.constituents[:1]
    assert [2, 4] not in [
        a.tokens for a in rolecall.load(models["features"])(document).frames[0].arguments
    ]
    own = rolecall.load(models["features"], syntax="own")(document)
    assert own.sentences[0].constituents == gold
    assert [2, 4] in [argument.tokens for argument in own.frames[0].arguments]
    with pytest.raises(rolecall.InputError, match="has none"):
        rolecall.load(models["features"], syntax="input")("Kim fed it.")


def test_explain_shows_the_deciding_features(models):
    done = run("explain", "Kim fed the goat.", "--model", models["features"], "--most", 3)
    lines = done.stdout.splitlines()
    assert (lines[0], len(lines)) == ("fed", 9), done.stderr
    assert lines[1].startswith("  ARG0, rather than ")
    assert float(lines[2].split()[0]) > 0
