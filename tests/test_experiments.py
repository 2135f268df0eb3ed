import shutil
from pathlib import Path

import pytest
from helpers import annotated, assert_refused, run, toy_corpus

import rolecall
from rolecall.experiments.catalogue import EXPERIMENTS
from rolecall.experiments.tables import heads_inside_spans
from rolecall.formats import jsonl
from rolecall.scoring.tallies import Tally

PROJECT = Path(__file__).parent.parent
TINY = [f"--set={change}" for change in ("model.layers=2", "model.width=16", "model.rate=0.02")]


@pytest.fixture(scope="module")
def finished(toy_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("experiments")
    for name in ("ewt", "masc"):
        shutil.copytree(toy_data, folder / name)
        jsonl.save(toy_corpus(20, seed=len(name)), folder / name / "test.jsonl")
    done = run("experiment", "--data", folder, *TINY, cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder, done.stdout


def test_every_experiment_writes_its_table_and_records_to_analyse(finished):
    folder, printed = finished
    for name, experiment in EXPERIMENTS.items():
        text = (folder / "runs" / f"{name}.md").read_text("utf-8")
        assert text in printed
        assert all(f"| {row.title} |" in text for row in experiment.rows)
    records = folder / "runs/highway.ewt-test.given.jsonl"
    scores = rolecall.score(folder / "ewt/test.jsonl", records)
    assert f"given | {scores['precision']:.1f} | {scores['recall']:.1f} |" in printed


def test_tables_are_rebuilt_from_the_results_alone(finished, tmp_path):
    folder, printed = finished
    again = run("experiment", "--data", folder, "--results", folder / "runs/results", cwd=tmp_path)
    assert again.stdout == printed
    assert not list(tmp_path.rglob("*.safetensors"))


def test_results_for_other_sentences_are_refused(finished, tmp_path):
    (tmp_path / "ewt").mkdir()
    jsonl.save(toy_corpus(20, seed=99), tmp_path / "ewt/test.jsonl")
    kept = finished[0] / "runs/results"
    done = run(
        "experiment", "highway-ensemble", "--data", tmp_path, "--results", kept, cwd=tmp_path
    )
    assert done.returncode == 1
    assert "made for other sentences" in done.stderr


def test_a_missing_corpus_is_named_before_any_training(tmp_path):
    assert_refused(run("experiment", "--data", tmp_path, cwd=tmp_path), "data prepare ewt")
    assert_refused(run("experiment", "highways", cwd=tmp_path), "choose from")


def test_one_head_inside_a_gold_span_is_right():
    text = "Mia sold her old bike today"
    gold = annotated(text, (1, "sell.01", ("ARG0", 0, 1), ("ARG1", 2, 5), ("ARGM-TMP", 5, 6)))
    heads = annotated(text, (1, "sell.01", ("ARG2", 0, 1), ("ARG1", 2, 3), ("ARG1", 4, 5)))
    assert heads_inside_spans(gold.sentences[0], heads.sentences[0]) == Tally(1, 2, 2)


def test_the_findings_page_is_what_the_kept_predictions_give(prepared, tmp_path):
    kept = shutil.copytree(PROJECT / "experiments/results", tmp_path / "results")
    rows = [row for experiment in EXPERIMENTS.values() for row in experiment.rows]
    assert {path.name for path in kept.iterdir()} == {f"{r.labelling.name}.json.xz" for r in rows}
    done = run("experiment", "--data", prepared, "--results", kept, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    page = (PROJECT / "docs/findings.md").read_text("utf-8")
    for name in EXPERIMENTS:
        assert (tmp_path / "runs" / f"{name}.md").read_text("utf-8") in page
