import json
from itertools import product

import numpy as np
import pytest
from helpers import annotated, assert_refused, run

import rolecall
from rolecall.evaluation.scoring.tallies import Tally
from rolecall.evaluation.significance import bootstrap_interval, paired_test
from rolecall.formats.documents import jsonl

PROPS = "- (A0*)\nrun (V*)\n- (A1*\n- *)\n\n-\n-\n\n"


def test_every_official_case(archives):
    cases = archives.parent / "scoring" / "cases"
    expected = json.loads((cases / "expected.json").read_text())
    assert sorted(map(len, expected.values())) == [18, 18]
    for form, named in expected.items():
        for name, figures in named.items():
            files = [cases / form / f"{name}.{side}" for side in ("gold", "pred")]
            found = rolecall.score(*files, format=form)
            assert {key: found[key] for key in figures} == figures, (form, name)


def score_props(tmp_path, gold, predicted, *flags, form="conll05"):
    (tmp_path / "gold").write_bytes(gold.encode())
    (tmp_path / "pred").write_bytes(predicted.encode())
    return run("score", "gold", "pred", "--format", form, *flags, cwd=tmp_path)


def test_the_scripts_quirks_are_not_copied(tmp_path):
    row = "1 a a a X X _ _ 0 0 R R Y a.01 A0"
    done = score_props(
        tmp_path, f"{row}\n\n\n\n{row}", f"{row}\n\n{row[:-1]}1\n\n\n", "--json", form="conll09"
    )
    figures = json.loads(done.stdout)
    assert (figures["sentences"], figures["gold_arguments"], figures["exact_match"]) == (2, 2, 50)
    doubled = json.loads(score_props(tmp_path, PROPS + "\n" + PROPS, PROPS * 2, "--json").stdout)
    assert doubled["correct"] == 4


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        (PROPS * 2, "pred, line 9: this sentence has no counterpart, since gold ends after 2"),
        ("", "gold, line 1: this sentence has no counterpart, since pred ends after 0"),
        (
            PROPS.replace("\n-\n-", "\n-"),
            "pred, line 6: the sentence has 1 tokens, but 2 at gold, line 6",
        ),
        ("Just some words.\n", "pred, line 1"),
    ],
)
def test_files_that_do_not_line_up_are_refused(tmp_path, predicted, message):
    assert_refused(score_props(tmp_path, PROPS, predicted), message)


def test_other_words_are_refused():
    with pytest.raises(rolecall.InputError, match="sentence 1: token 2 is 'c', but 'b'"):
        rolecall.score([annotated("a b")], [annotated("A c")])


def corpora():
    gold = annotated("a b c d", (1, "b.01", ("ARG0", 0, 1), ("ARG1", 2, 4)))
    predicted = annotated(
        "a b c d", (1, "b.02", ("ARG0", 0, 1), ("ARG1", 3, 4)), (2, "c.01", ("ARG2", 3, 4))
    )
    gold.extra["genre"], gold.frames[0].predicate.kind = "news", "noun"
    gold.frames[0].arguments[1].head = 3
    return [gold], [predicted]


def test_breakdowns_and_the_strict_score():
    figures = rolecall.score(*corpora())
    assert (figures["f1"], figures["strict"]["f1"], figures["roleset_accuracy"]) == (50, 40, 0)
    assert {role: row["f1"] for role, row in figures["by_role"].items()} == {"ARG0": 100, "ARG1": 0}
    assert figures["by_kind"] == {"noun": Tally(1, 1, 1).to_dict()}
    assert figures["by_genre"] == {"news": Tally(1, 1, 1).to_dict()}
    assert figures["predicates"] == Tally(1, 1, 0).to_dict()
    assert "unit:spans|senses:ignored" in figures["signature"]
    strict = rolecall.score(*corpora(), strict=True)
    assert strict["f1"] == 40
    assert "false-predicates:penalised" in strict["signature"]


def test_spans_can_be_scored_on_heads():
    figures = rolecall.score(*corpora(), unit="heads")
    assert figures["arguments"] == Tally(2, 1, 0).to_dict()
    assert (figures["correct"], figures["senses"]["f1"]) == (2, 0)


def test_the_paired_test_agrees_with_enumeration():
    random = np.random.default_rng(0)
    first, second = random.integers(0, 4, (2, 8, 3))
    first[:, 0] += 1

    def gap(swapped):
        ours, theirs = np.where(swapped, second.T, first.T), np.where(swapped, first.T, second.T)
        return abs(Tally(*ours.sum(axis=1)).f1 - Tally(*theirs.sum(axis=1)).f1)

    exact = np.mean([gap(swaps) >= gap([False] * 8) - 1e-9 for swaps in product([0, 1], repeat=8)])
    assert paired_test(first.ravel(), second.ravel(), 20_000, 0) == pytest.approx(exact, abs=0.01)
    assert paired_test(first.ravel(), first.ravel(), 100, 0) == 1


def test_the_interval_is_that_of_a_proportion_where_f1_is_one():
    counts = [1, 0, 0] * 300 + [0, 1, 1] * 100
    margin = 100 * 1.96 * (0.75 * 0.25 / 400) ** 0.5
    assert bootstrap_interval(counts, 3000, 0) == pytest.approx([75 - margin, 75 + margin], abs=0.4)
    assert bootstrap_interval(counts, 50, 0, minus=counts) == [0, 0]


def test_the_command_compares_systems_repeatably(tmp_path):
    gold, predicted = corpora()
    jsonl.save(gold * 30, tmp_path / "gold.jsonl")
    jsonl.save(predicted * 15 + gold * 15, tmp_path / "worse.jsonl")
    command = ("score", "gold.jsonl", "gold.jsonl", "--compare", "worse.jsonl", "--bootstrap", 500)
    table = run(*command, cwd=tmp_path).stdout
    assert "other system's 75.00: +25.00" in table
    assert "p = 0.0020" in table
    assert table == run(*command, cwd=tmp_path).stdout
