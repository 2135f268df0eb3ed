import json
from itertools import permutations

import pytest
from helpers import assert_refused, call
from hypothesis import given
from hypothesis import strategies as st

import rolecall
from rolecall.decoding.assignment import best_assignment
from rolecall.document import Document, Entity
from rolecall.evaluation.scoring.coreference import ChainScores

TEXT = "Ann met Eve, and she left."
ANN, EVE, SHE = [0, 3], [8, 11], [17, 20]


def test_chains_are_scored_as_in_the_worked_example_of_pradhan_et_al():
    scores = ChainScores()
    scores.add([set("abc"), set("defg")], [set("ab"), set("cd"), set("fghi")])
    assert scores.muc.f1 == pytest.approx(40)
    assert scores.b_cubed.f1 == pytest.approx(200 / (12 / 5 + 2))
    assert scores.ceaf_e.f1 == pytest.approx(52)


@given(st.dictionaries(st.tuples(*[st.integers(0, 4)] * 2), st.integers(1, 9)))
def test_the_assignment_is_the_best_of_all(weights):
    pairs = best_assignment(weights)
    assert len({row for row, _ in pairs}) == len({column for _, column in pairs}) == len(pairs)
    every = (sum(weights.get(p, 0) for p in enumerate(order)) for order in permutations(range(5)))
    assert sum(map(weights.get, pairs)) == max(every)


def gap(*chains):
    entities = [Entity(None, None, list(chain)) for chain in chains]
    return Document(TEXT, entities=entities, extra={"pronoun": SHE})


def test_gap_counts_both_names_of_each_pronoun():
    systems = [gap([ANN, SHE]), gap([EVE, SHE]), gap([ANN])]
    figures = rolecall.score([gap([ANN, SHE], [EVE])] * 3, systems)["coreference"]
    assert figures["gap_f1"] == figures["gap_feminine_f1"] == 40  # One right of two, and of three.
    assert figures["gap_masculine_f1"] is figures["conll_f1"] is None


def test_mentions_match_by_their_heads_and_names_must_come_from_the_chain(labeler):
    text = "The old mill closed. Ann sold it."
    gold, predicted = labeler(text), labeler(text)
    gold.entities = [Entity(None, "place", [[0, 12], [30, 32]]), Entity(None, "person", [[21, 24]])]
    predicted.entities = [Entity("mill", None, [[8, 12], [30, 32]])]
    figures = rolecall.score([gold], [predicted])["coreference"]
    assert (figures["conll_f1"], figures["pronouns_right"], figures["names_found"]) == (100, 100, 0)
    predicted.entities = [Entity("Ann", "person", [[21, 24], [30, 32]])]
    figures = rolecall.score([gold], [predicted])["coreference"]
    assert (figures["pronouns_named"], figures["pronouns_right"]) == (100, 0)
    assert figures["name_types"] == 100


def test_the_commands_take_records_with_only_text_and_clusters(tmp_path):
    gold = {"text": "Ann Lee resigned. She sold a mill.", "clusters": [[[0, 7], [18, 21]]]}
    (path := tmp_path / "gold.jsonl").write_text(json.dumps(gold))
    done = call("evaluate", path, "--json", "--threads", 1)
    assert json.loads(done.stdout)["coreference"]["conll_f1"] == 100
    (other := tmp_path / "other.jsonl").write_text(json.dumps(gold | {"clusters": []}))
    assert "CoNLL F1                  0.00" in call("score", path, other).stdout
    other.write_text(json.dumps(gold | {"text": gold["text"].upper()}))
    assert_refused(call("score", path, other), "other.jsonl", "not that of")
