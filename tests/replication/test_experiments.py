import json
import lzma
import re
import shutil
import statistics
from pathlib import Path
from xml.etree import ElementTree

import pytest
from helpers import annotated, assert_refused, call, roles, toy_corpus
from tiny import SIZES, save

import rolecall
from rolecall.cli.experiment import experiment as experiment_command
from rolecall.evaluation.scoring.tallies import Tally
from rolecall.formats.documents import jsonl
from rolecall.formats.inputs import Inputs
from rolecall.replication.catalogue import EXPERIMENTS
from rolecall.replication.corpora import Corpus
from rolecall.replication.measures import heads_inside_spans
from rolecall.replication.planning import Planner
from rolecall.replication.recipes import Recipes
from rolecall.replication.results import Result
from rolecall.replication.running import LISTING, listed_in
from rolecall.replication.trees import as_own_heads
from rolecall.runtime.folder import ModelFolder

PROJECT = Path(__file__).parents[2]
TINY = ["training.epochs=2", *(f"{n}:{change}" for n in SIZES for change in SIZES[n].split())]


@pytest.fixture(scope="module")
def finished(toy_data, toy_encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("experiments")
    for name in ("ewt", "masc"):
        shutil.copytree(toy_data, folder / name)
        jsonl.save(toy_corpus(20, seed=len(name)), folder / name / "test.jsonl")
    encoders = [f"{name}-contextual:model.encoder={toy_encoder}" for name in ("lisa", "sa")]
    changes = [f"--set={change}" for change in (*TINY, *encoders)]
    done = call("experiment", "--data", folder, "--seeds", 1, *changes, cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder, done.stdout


def planned(data, names=(), corpus=None, preset="cpu", seeds=None):
    return Planner(Corpus.find(data, corpus), preset, seeds).plan(names, print)


def recipes_of(name, *changes, vectors=None, **options):
    (experiment,) = planned(Path(), [name], **options).values()
    runs = {run.name: run for one in experiment.labellings for run in one.all_runs}
    return {name: Recipes(changes, vectors).of(run) for name, run in runs.items()}


def own_corpus(folder, form):
    (folder := folder / "mine").mkdir()
    for seed, split in enumerate(("train", "dev", "test")):
        save(toy_corpus(40 if split == "train" else 10, seed), folder / f"{split}.{form}")
    return folder


def in_process(folder, name, **options):
    """The experiment's tables."""
    experiment_command([name], folder / "results", folder / "runs", **options)
    return (folder / "runs" / f"{name}.md").read_text("utf-8")


def test_every_experiment_writes_its_table_and_records_to_analyse(finished):
    folder, printed = finished
    for name, experiment in planned(folder).items():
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
    kept = ["--results", folder / "runs/results", "--seeds", 1]
    again = call("experiment", "--data", folder, *kept, cwd=tmp_path)
    assert again.stdout == printed
    assert not list(tmp_path.rglob("*.safetensors"))


def test_results_for_other_sentences_are_refused(finished, tmp_path):
    (tmp_path / "ewt").mkdir()
    jsonl.save(toy_corpus(20, seed=99), tmp_path / "ewt/test.jsonl")
    kept = finished[0] / "runs/results"
    done = call(
        "experiment", "highway-ensemble", "--data", tmp_path, "--results", kept, cwd=tmp_path
    )
    assert done.returncode == 1
    assert "made for other sentences" in done.stderr


def test_a_missing_corpus_is_named_before_any_training(tmp_path):
    assert_refused(call("experiment", "--data", tmp_path, cwd=tmp_path), "data prepare ewt")
    assert_refused(call("experiment", "highways", cwd=tmp_path), "choose from")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"preset": "papr"}, "choose from cpu, paper"),
        ({"changes": ["training.epoch=1"]}, "choose from .*epochs"),
        ({"changes": ["model.reach=0"]}, "highway.*choose from .*layers"),
        ({"changes": ["lsa:model.layers=8"]}, "choose from .*lisa-contextual"),
        ({"changes": ["features:model.layers=8"]}, "choose from .*parser_layers"),
        ({"vectors": Path("nowhere.txt")}, "no such file of vectors"),
        ({"corpus": Path("conll05")}, "conll05 is not a folder"),
    ],
)
def test_bad_input_is_refused_before_any_training(finished, tmp_path, options, cause):
    names = ["lisa-static", "highway-ensemble"]
    with pytest.raises(rolecall.InputError, match=cause):
        experiment_command(names, tmp_path / "results", tmp_path / "runs", finished[0], **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("options", [{"changes": [*TINY, "training.epochs=4"]}, {"seeds": 2}])
def test_a_table_never_mixes_or_ignores_settings(finished, tmp_path, options):
    folder = finished[0]
    with pytest.raises(rolecall.InputError, match=r"made with another .*training\.epochs"):
        experiment_command(["lisa-static"], folder / "runs/results", tmp_path, folder, **options)


def test_set_overrides_an_experiments_schedule_but_not_what_it_ablates():
    changes = ("training.epochs=1", "model.layers=3", "model.dropout=0.3")
    recipes = recipes_of("highway-ablations", *changes, seeds=1).values()
    assert {(recipe.training.epochs, recipe.model["layers"]) for recipe in recipes} == {(1, 3)}
    assert [recipe.model["dropout"] for recipe in recipes] == [0.3, 0.3, 0, 0.3]


def test_no_two_members_or_repeats_share_a_seed():
    assert [r.seed for r in recipes_of("highway-ensemble", "seed=7").values()] == [7, 8]
    assert sorted(r.seed for r in recipes_of("highway-ensemble", seeds=3).values()) == [*range(6)]


def test_the_paper_preset_takes_no_shortcuts():
    recipes = recipes_of("highway-ablations", preset="paper", seeds=1)
    assert {(r.model["layers"], r.training.epochs) for r in recipes.values()} == {(8, 500)}
    assert len(recipes_of("highway-ensemble", preset="paper")) == 5
    assert "highway-paper" in recipes
    cpu, paper = recipes_of("dependency-paper", vectors=Path("vectors.txt")).values()
    assert (cpu.model["width"], paper.model["width"], paper.training.patience) == (160, 512, 3)
    assert paper.model["sense_vector_width"] == paper.settings().vector_width


def test_several_seeds_give_the_mean_and_deviation_on_a_conll09_corpus(tmp_path):
    corpus = own_corpus(tmp_path, "conll09")
    changes = [*TINY, "model.tagger=input", "training.decay_epochs=0"]
    text = in_process(tmp_path, "dependency-breakdown", corpus=corpus, seeds=2, changes=changes)
    records = sorted((tmp_path / "runs").glob("*.jsonl"))
    scores = [rolecall.score(corpus / "test.conll09", path) for path in records]
    alone, with_senses = [s["arguments"]["f1"] for s in scores], [s["f1"] for s in scores]
    assert len(set(alone)) == 2
    for cell, f1 in zip(text.splitlines()[2].split("|")[4:6], (alone, with_senses), strict=True):
        expected = [statistics.mean(f1), statistics.stdev(f1)]
        assert list(map(float, cell.split("±"))) == pytest.approx(expected, abs=0.06)


def test_lisas_experiment_runs_on_constituents_alone(tmp_path):
    corpus = own_corpus(tmp_path, "conll12")
    table = in_process(tmp_path, "lisa-static", corpus=corpus, changes=TINY)
    header, *_, gold_trees = table.splitlines()
    assert header.endswith("| UAS |")
    assert gold_trees.endswith("| 100.0 |")


def test_what_a_corpus_cannot_serve_is_refused_by_name_and_otherwise_left_out(tmp_path):
    corpus = own_corpus(tmp_path, "conll09")
    assert set(planned(tmp_path, corpus=Path("mine"))) == {
        f"dependency-{name}" for name in ("paper", "breakdown", "ablations", "classifier")
    }
    for name, cause in (("dependency-domains", "a test-ood file"), ("lisa-static", "spans")):
        with pytest.raises(rolecall.InputError, match=f"{name} needs {cause}"):
            planned(tmp_path, [name], corpus)
    shutil.copy(corpus / "test.conll09", corpus / "test-ood.conll09")
    assert planned(tmp_path, ["dependency-domains"], corpus)


def test_one_head_inside_a_gold_span_is_right():
    text = "Mia sold her old bike today"
    gold = annotated(text, (1, "sell.01", ("ARG0", 0, 1), ("ARG1", 2, 5), ("ARGM-TMP", 5, 6)))
    heads = annotated(text, (1, "sell.01", ("ARG2", 0, 1), ("ARG1", 2, 3), ("ARG1", 4, 5)))
    assert heads_inside_spans(gold.sentences[0], heads.sentences[0]) == Tally(1, 2, 2)


def test_spans_become_heads_through_the_systems_own_tree_and_never_the_gold_one():
    (document,) = toy_corpus(1, seed=0)
    (sentence,) = document.sentences
    sentence.frames[0].arguments[1].head = None
    determiner, noun = sentence.tokens[2:4]
    determiner.head, noun.head = 1, 2
    for by_dependencies, head in ((True, determiner), (False, noun)):
        (cut,) = as_own_heads([document], by_dependencies=by_dependencies)
        assert roles(cut.frames[0])["ARG1"] == head.text


def test_a_change_out_of_domain_is_set_against_the_same_change_in_domain(finished):
    lines = (finished[0] / "runs/dependency-syntax.md").read_text("utf-8").splitlines()
    rows = [line.replace("−", "-").split("|") for line in lines]
    at_home, away = (
        next(r for r in rows if f"{place}, inside: `lisa`" in r[1]) for place in ("test", "MASC")
    )
    first, second, difference = (float(cell.split()[0]) for cell in (at_home[5], *away[5:7]))
    assert difference == pytest.approx(second - first, abs=0.16)


def test_the_findings_page_is_what_the_kept_predictions_give(prepared, tmp_path):
    kept = shutil.copytree(PROJECT / "experiments/results", tmp_path / "results")
    listed = planned(prepared, listed_in(kept))
    names = {f"{one.name}.json.xz" for table in listed.values() for one in table.labellings}
    assert {path.name for path in kept.iterdir()} == {*names, LISTING}
    done = call("experiment", "--data", prepared, "--results", kept, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    page = (PROJECT / "docs/findings.md").read_text("utf-8")
    sections = dict(re.findall(r"(?ms)^### `([\w-]+)`\n(.*?)(?=^#|\Z)", page))
    assert {*sections, *re.findall(r"`([\w-]+)`", page)} >= listed.keys() >= sections.keys()
    for name, section in sections.items():
        made = table_rows((tmp_path / "runs" / f"{name}.md").read_text("utf-8"))
        assert (shown := table_rows(section))
        assert [row for row in shown if not any(row <= whole for whole in made)] == []


def table_rows(text):
    """Each as its pairs of column and cell. The page leaves out some rows, cells and intervals."""
    rows = []
    for table in re.findall(r"(?m)(?:^\|.*\n)+", text):
        rows_of_cells = (line.split("|")[1:-1] for line in table.splitlines())
        header, _, *lines = (list(map(str.strip, cells)) for cells in rows_of_cells)
        for line in lines:
            cells = {column: cell for column, cell in zip(header, line, strict=True) if cell}
            rows.append({*cells.items(), *((c, v.split(" (")[0]) for c, v in cells.items())})
    return rows


@pytest.mark.parametrize("name", ["small", "base"])
def test_the_table_of_systems_has_the_bundled_models_of_today(name):
    paths = list(PROJECT.glob(f"experiments/results/{name}.*"))
    results = [json.loads(lzma.decompress(path.read_bytes())) for path in paths]
    versions = {result["trainings"][0]["recipe"]["version"] for result in results}
    assert versions == {ModelFolder.find(name).config.version}
