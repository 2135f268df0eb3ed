import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from helpers import annotated, assert_refused, run, toy_corpus
from tiny import SIZES

import rolecall
from rolecall.evaluation.scoring.tallies import Tally
from rolecall.experiments.catalogue import EXPERIMENTS
from rolecall.experiments.results import Result
from rolecall.experiments.tables import heads_inside_spans
from rolecall.formats.documents import jsonl
from rolecall.formats.inputs import Inputs

PROJECT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def finished(toy_data, toy_encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("experiments")
    for name in ("ewt", "masc"):
        shutil.copytree(toy_data, folder / name)
        jsonl.save(toy_corpus(20, seed=len(name)), folder / name / "test.jsonl")
    sizes = [f"{name}:{change}" for name in SIZES for change in SIZES[name].split()]
    sizes += [f"{name}-contextual:model.encoder={toy_encoder}" for name in ("lisa", "sa")]
    changes = [f"--set={change}" for change in ("training.epochs=3", *sizes)]
    done = run("experiment", "--data", folder, *changes, cwd=folder)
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


def test_each_source_of_trees_is_scored_as_the_one_used(finished):
    gold = list(Inputs([finished[0] / "ewt/test.jsonl"], "jsonl"))

    def scores(name):
        return Result.load(finished[0] / f"runs/results/{name}-trees.json.xz", gold).trees

    assert scores("lisa.ewt-test.predicted.gold") == {"UAS": 100, "LAS": 100}
    # The toy grammar's relations are not all those that the default model gives.
    assert 50 < scores("lisa.ewt-test.predicted.bundled")["LAS"] < 100
    assert scores("features.ewt-test.given.gold") == {"Brackets": 100, "Pruning recall": 100}


def test_the_systems_are_plotted_and_analysed_together(finished):
    titles = [row.title.replace("`", "") for row in EXPERIMENTS["systems"].rows]
    picture = ElementTree.parse(finished[0] / "runs/systems.svg").getroot()
    assert set(titles) <= {text.text for text in picture.findall("{*}text")}
    report = (finished[0] / "runs/systems.html").read_text("utf-8")
    assert all(title in report for title in titles[:-1])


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
    names = {f"{labelling.name}.json.xz" for row in rows for labelling in row.labellings}
    assert {path.name for path in kept.iterdir()} == names
    done = run("experiment", "--data", prepared, "--results", kept, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    page = (PROJECT / "docs/findings.md").read_text("utf-8")
    for name in EXPERIMENTS:
        assert (tmp_path / "runs" / f"{name}.md").read_text("utf-8") in page
    assert (tmp_path / "runs/systems.svg").read_bytes() == (
        PROJECT / "docs/systems.svg"
    ).read_bytes()
