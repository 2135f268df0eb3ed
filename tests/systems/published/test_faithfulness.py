"""Where a published system could quietly differ from its paper, or from what was trained."""

import json
import shutil
import warnings
from random import Random

import pytest
import torch
from helpers import toy_corpus
from tiny import save, trainer_of

import rolecall
from rolecall.document import ROOT
from rolecall.evaluation.labelling import evaluate
from rolecall.lexicon.rolesets import FILE_NAME, Alias, Role, Roleset, save_rolesets
from rolecall.syntax.dependencies import depths
from rolecall.syntax.from_constituents import with_dependencies
from rolecall.systems.published.highway.cell import HighwayLayer
from rolecall.systems.published.vectors import UNKNOWN, WordTable


def edited(model, folder, change):
    """A copy of a model folder, with `change` made to its settings."""
    copy = shutil.copytree(model, folder / "copy", ignore=shutil.ignore_patterns("checkpoints"))
    config = json.loads((copy / "config.json").read_bytes())
    change(config["settings"])
    (copy / "config.json").write_text(json.dumps(config))
    return copy


def warnings_on_loading(model):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        rolecall.load(model)
    return " ".join(str(warning.message) for warning in caught)


@pytest.mark.parametrize("name", ["dependency-lstm", "highway", "lisa", "features"])
def test_the_unknown_word_is_trained_without_word_dropout(toy_data, tmp_path, name):
    trainer = trainer_of(name, toy_data, tmp_path, "model.word_dropout=0")
    system = trainer.system.train()
    tables = [m.trained for m in system.modules() if isinstance(m, WordTable)]
    # Sentences of one length, so that no padding stands in for the unknown word.
    batch = [i for s in trainer.data.train if len(s.tokens) == 6 for i in system.instances(s)]
    for weight in system.parameters():  # Some scorers start at zero, and pass no gradient down.
        torch.nn.init.normal_(weight, std=0.1)
    system.loss(batch, Random(0)).backward()
    assert all(table.grad[UNKNOWN].any() for table in tables if table.requires_grad)


def test_a_word_with_a_pretrained_vector_does_not_stand_in_for_the_unknown_one(toy_data, tmp_path):
    (path := tmp_path / "vectors.txt").write_text("up 1 2 3\n")
    changes = ("model.word_dropout=0", f"model.vectors={path}", "model.vector_width=3")
    for vectors, is_dropped in ((changes[:1], True), (changes, False)):
        numbering = trainer_of("highway", toy_data, tmp_path, *vectors).system.network.numbering
        assert (numbering.kept[numbering.numbers["up"]] < 1) == is_dropped


def test_training_words_with_no_pretrained_vector_get_the_one_that_unseen_words_get(
    toy_data, tmp_path
):
    (path := tmp_path / "vectors.txt").write_text("goat 1 2 3\n")
    changes = (f"model.vectors={path}", "model.vector_width=3")
    network = trainer_of("dependency-lstm", toy_data, tmp_path, *changes).system.network
    (vectors,) = network.pretrained(network.word_numbering.of_words([["goat", "bike", "yak"]]))
    assert vectors.tolist() == [[1, 2, 3], [0, 0, 0], [0, 0, 0]]


@pytest.mark.parametrize("composed", [True, False])
def test_only_the_composed_classifier_reads_the_lemma(toy_data, tmp_path, composed):
    system = trainer_of("dependency-lstm", toy_data, tmp_path, f"model.composed={composed}".lower())
    states = torch.randn(1, 4, 48)
    first, second = (
        system.system.network.classifier(states, states[:, 1], torch.tensor([lemma]))
        for lemma in (2, 3)
    )
    assert torch.equal(first, second) != composed


@pytest.mark.parametrize(("start", "deviation"), [("xavier", 0.1), ("normal", 0.01)])
def test_the_controls_for_orthonormal_weights(start, deviation):
    layer = HighwayLayer(100, 100, 0, highway=True, start=start)
    assert layer.recurrent.std().item() == pytest.approx(deviation, rel=0.05)


@pytest.mark.parametrize("name", ["dependency-lstm", "features"])
def test_another_version_of_the_tagger_is_named_on_loading(models, labeler, tmp_path, name):
    settings = json.loads((models[name] / "config.json").read_bytes())["settings"]
    assert settings["tagger_version"] == labeler.model.version
    assert "tagger" not in warnings_on_loading(models[name])
    older = edited(models[name], tmp_path, lambda settings: settings.update(tagger_version="0"))
    said = warnings_on_loading(older)
    assert f"version 0 of the tagger small, and this is version {labeler.model.version}" in said


def test_a_folder_that_records_no_version_had_the_second_small_at_most(models, labeler, tmp_path):
    old = edited(models["features"], tmp_path, lambda settings: settings.pop("tagger_version"))
    assert ("version 2 or earlier" in warnings_on_loading(old)) == (labeler.model.version != "2")


def test_the_ilp_answers_to_its_stored_name(models, toy_data, tmp_path):
    stored = {"program": False, "seconds": 1.0}
    old = edited(models["features"], tmp_path, lambda settings: settings.update(decoding=stored))
    assert not rolecall.load(old).engine.annotator._settings.decoding.ilp
    trainer = trainer_of("features", toy_data, tmp_path, "model.decoding.program=false")
    assert not trainer.system.settings.decoding.ilp


def test_the_ilp_says_when_it_has_no_frame_files(models, tmp_path):
    assert "has no frame files" in warnings_on_loading(models["features"])
    unwanted = edited(
        models["features"], tmp_path, lambda s: s["decoding"].update(frame_files=False)
    )
    assert "frame files" not in warnings_on_loading(unwanted)


def test_prepared_frame_files_serve_a_corpus_that_has_none(toy_data, tmp_path, monkeypatch):
    monkeypatch.setenv("ROLECALL_DATA", str(tmp_path))
    (tmp_path / "frames").mkdir()
    feed = Roleset("feed.01", "", [Alias("feed", "v")], [Role("ARG0", "PAG", "")])
    save_rolesets([feed], tmp_path / "frames" / FILE_NAME)
    assert trainer_of("features", toy_data, tmp_path).system.vocabulary.frames == {"feed": ["ARG0"]}


@pytest.mark.parametrize(
    ("name", "syntax", "signed"),
    [
        ("features", None, "trees:gold|tags:gold"),
        ("features", "own", "trees:own|tags:TAGGER"),
        ("dependency-lstm", None, "trees:none|tags:TAGGER"),
        ("lisa", "input", "trees:gold|tags:own"),
    ],
)
def test_the_signature_says_whose_trees_and_tags_were_used(models, labeler, name, syntax, signed):
    scores = evaluate(rolecall.load(models[name], syntax=syntax), toy_corpus(2, seed=0)).to_dict()
    assert signed.replace("TAGGER", f"small-{labeler.model.version}") in scores["signature"]


def without_dependencies(documents):
    for document in documents:
        for token in document.sentences[0].tokens:
            token.head = token.relation = None
    return documents


def test_dependencies_from_constituents():
    pairs = zip(toy_corpus(20, seed=3), without_dependencies(toy_corpus(20, seed=3)), strict=True)
    for gold, bare in ((a.sentences[0], b.sentences[0]) for a, b in pairs):
        tokens = with_dependencies(bare).tokens
        assert [token.head for token in tokens] == [token.head for token in gold.tokens]
        assert [token.relation for token in tokens[:4]] == ["NP", "root", "DT", "NP"]
        assert with_dependencies(gold) is gold


def test_any_constituents_give_a_tree():
    random = Random(0)
    for document in without_dependencies(toy_corpus(100, seed=4)):
        (sentence,) = document.sentences
        sentence.constituents = [p for p in sentence.constituents if random.random() < 0.8]
        for phrase in sentence.constituents:
            phrase.label = random.choice(["S", "NP", "VP", "PP", "SBAR", "X"])
        if sentence.constituents:
            tokens = with_dependencies(sentence).tokens
            assert [token.head for token in tokens].count(ROOT) == depths(tokens).count(0) == 1


def test_lisa_trains_on_a_corpus_with_constituents_alone(tmp_path):
    corpus = save(toy_corpus(20, seed=1), tmp_path / "train.conll12")
    trainer = trainer_of("lisa", corpus, tmp_path, "training.epochs=1")
    trainer.fit()
    assert {"NP", "DT"} <= set(trainer.system.vocabulary.relations)
