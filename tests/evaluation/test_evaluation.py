import json

from helpers import annotated, assert_refused, run

import rolecall
from rolecall.evaluation.labelling import evaluate
from rolecall.evaluation.scoring.offsets import TextScores
from rolecall.evaluation.scoring.tallies import Tally
from rolecall.formats.documents import jsonl

WORDS = "a b c d e f"


def scored(gold, predicted):
    scores = TextScores()
    scores.add(annotated(WORDS, *gold).frames, annotated(WORDS, *predicted).frames)
    return scores


def test_a_false_predicate_costs_precision_and_a_missed_one_recall():
    right = (1, "b.01", ("ARG0", 0, 1))
    scores = scored(
        [right, (3, "d.01", ("ARG1", 4, 5))], [right, (5, "f.01", ("ARG0", 0, 1), ("ARG1", 2, 3))]
    )
    assert scores.arguments == Tally(correct=1, excess=2, missed=1)
    assert scores.predicates == Tally(correct=1, excess=1, missed=1)
    assert round(scores.arguments.f1, 2) == 40


def test_a_continued_argument_counts_once_and_needs_every_piece():
    whole = (2, "c.01", ("ARG1", 0, 2), ("C-ARG1", 3, 5))
    assert scored([whole], [whole]).arguments == Tally(1, 0, 0)
    assert scored([whole], [whole[:3]]).arguments == Tally(0, 1, 1)


def test_a_wrong_sense_costs_no_argument():
    scores = scored([(1, "b.01", ("ARG0", 0, 1))], [(1, "b.02", ("ARG0", 0, 1))])
    assert (scores.arguments.f1, scores.rolesets.value) == (100, 0)


def gold_corpus():
    return [
        annotated("Mia sold it and left .", (1, "sell.01", ("ARG0", 0, 1), ("ARG1", 2, 3))),
        annotated("Lee bought it .", (1, "buy.01", ("ARG0", 0, 1), ("ARG4", 2, 3))),
    ]


def test_each_way_of_evaluating(labeler):
    assert evaluate(labeler, gold_corpus()).scores.arguments == Tally(3, 1, 1)
    for start in ("tokens", "sentences", "documents"):
        scores = evaluate(labeler, gold_corpus(), "predicted", start).scores
        assert (scores.arguments, scores.predicates) == (Tally(3, 2, 1), Tally(2, 1, 0))


def test_the_command(tmp_path):
    path = tmp_path / "gold.jsonl"
    jsonl.save(gold_corpus(), path)
    figures = json.loads(run("evaluate", path, "--json").stdout)
    assert (figures["f1"], figures["roleset_accuracy"], figures["sentences"]) == (75, 100, 2)
    assert json.loads(run("evaluate", path, "--json", "--limit", 1).stdout)["f1"] == 100
    table = run("evaluate", path, "--predicates", "predicted").stdout
    assert ["Arguments", "60.00", "75.00", "66.67"] in [
        line.split()[:4] for line in table.splitlines()
    ]


def test_a_file_without_gold_frames_is_refused_not_scored_as_zero(tmp_path):
    (tmp_path / "raw.jsonl").write_text('{"text": "Dogs bark."}')
    assert_refused(run("evaluate", tmp_path / "raw.jsonl"), "raw.jsonl", "no gold frames")


def test_a_predicate_that_partial_gold_lacks_is_not_false():
    right, other = (1, "b.01", ("ARG0", 0, 1)), (3, "d.01", ("ARG1", 4, 5))
    gold, predicted = annotated(WORDS, right), annotated(WORDS, right, other)
    for partial, precision in ((False, 50), (True, 100)):
        gold.sentences[0].partial = partial
        scores = TextScores()
        scores.add_sentences(WORDS, gold.sentences, predicted.sentences)
        assert scores.arguments.to_dict()["precision"] == precision
        assert rolecall.score([gold], [predicted], strict=True)["precision"] == precision


def test_a_missed_predicate_is_perfect_only_to_the_official_script():
    gold, nothing = [annotated(WORDS, (1, "b.01"))], [annotated(WORDS)]
    assert scored([(1, "b.01")], []).perfect.value == 0
    assert rolecall.score(gold, nothing, strict=True)["perfect"] == 0
    assert rolecall.score(gold, nothing)["perfect"] == 100
