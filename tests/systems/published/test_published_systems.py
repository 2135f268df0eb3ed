"""What every published system must do, and then what is particular to each."""

import json
import math
import pickle
from random import Random

import numpy as np
import pytest
import spacy
import torch
from helpers import annotated, assert_refused, frame_of, records, roles, run, toy_corpus
from tiny import save, train, trainer_of

import rolecall
from rolecall.decoding import bio
from rolecall.document import check_document
from rolecall.formats.documents import jsonl
from rolecall.runtime import annotator
from rolecall.runtime.annotator import Options
from rolecall.systems.published.base import Query
from rolecall.training.data import DataPlan
from rolecall.training.recipe import BUNDLED, load_recipe
from rolecall.training.trainer import Trainer

PUBLISHED = sorted(
    p.stem
    for p in BUNDLED.glob("*.toml")
    if load_recipe(p.stem).system not in ("one-pass", "coreference")
)
TEXT = "Kim picked the goat up today."


@pytest.mark.parametrize("name", PUBLISHED)
def test_train_save_load_label(models, name):
    (record,) = records(run("label", "--model", models[name], "--text", TEXT, "--to", "jsonl"))
    frame = frame_of(rolecall.Document.from_dict(record), "picked")
    thing = "goat" if name == "dependency-lstm" else "the goat"
    assert roles(frame) == {"ARG0": "Kim", "ARG1": thing, "ARGM-TMP": "today"}
    assert frame.predicate.lemma == "pick"


@pytest.mark.parametrize("name", PUBLISHED)
def test_odd_input_and_given_predicates(models, name):
    labeler = rolecall.load(models[name])
    assert not labeler("").frames
    assert not labeler.label_tokens(["Kim", "fed", "it"], predicates=[]).frames
    assert not labeler(TEXT, kinds=["noun"]).frames
    long = labeler.label_tokens(["Kim", "fed", "the", "goat", "."] * 150, predicates=[1, 376, 749])
    check_document(long)
    assert [frame.predicate.index for frame in long.frames] == [1, 376, 749]


@pytest.mark.parametrize("name", PUBLISHED)
def test_it_works_in_spacy(models, name):
    nlp = spacy.blank("en")
    nlp.add_pipe("rolecall", config={"model": str(models[name])})
    assert nlp(TEXT)._.frames[0].arguments[0].text == "Kim"


@pytest.mark.parametrize("name", ["dependency-lstm", "highway"])
def test_padding_changes_nothing(toy_data, tmp_path, name):
    system = trainer_of(name, toy_data, tmp_path).system.eval()
    sentences = sorted((d.sentences[0] for d in toy_corpus(9, 0)), key=lambda s: len(s.tokens))
    short, long = (Query.of(system.instances(sentences[i])[0]) for i in (0, -1))
    assert len(short.tokens) < len(long.tokens)
    score = system.network.tag_scores if name == "highway" else lambda q: system.network(q)[0]
    torch.testing.assert_close(score([long, short])[1:, : len(short.tokens)], score([short]))
    together = system.loss([long.sentence, short.sentence], Random(0))
    apart = sum(system.loss([query.sentence], Random(0)) for query in (long, short))
    torch.testing.assert_close(together, apart)


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("dependency-lstm", {"layers": 4, "width": 512}),
        ("highway", {"layers": 8, "width": 300}),
        ("lisa", {"layers": 12, "head_width": 25, "syntax": True}),
        ("sa", {"layers": 12, "feed_forward_width": 800, "syntax": False}),
        ("features", {"identifier_cutoff": 4, "classifier_cutoff": 6}),
    ],
)
def test_the_paper_preset_takes_training_steps(toy_data, tmp_path, name, sizes):
    trainer = Trainer(load_recipe(name, "paper"), DataPlan([toy_data], limit=30), tmp_path)
    system = trainer.system
    assert {key: getattr(system.settings, key) for key in sizes} == sizes
    before = {key: weight.clone() for key, weight in system.named_parameters()}
    batch = [i for sentence in trainer.data.train for i in system.instances(sentence)]
    for _ in range(2):  # A scorer that starts at zero passes no gradient down until it has moved.
        assert math.isfinite(trainer._step(batch, 0.5))
    for key, weight in system.named_parameters():
        assert torch.equal(weight, before[key]) != weight.requires_grad, key


@pytest.mark.parametrize("name", PUBLISHED)
def test_bfloat16_can_be_asked_for_on_any_processor(toy_data, tmp_path, name):
    losses = []
    for precision in ("float32", "bfloat16"):
        trainer = trainer_of(
            name, toy_data, tmp_path / precision, f"training.precision={precision}"
        )
        batch = [one for s in trainer.data.train[:4] for one in trainer.system.instances(s)]
        losses.append(trainer._step(batch, 0.5))
    assert losses[0] > 0
    assert losses[1] == pytest.approx(losses[0], rel=0.05)


def test_a_changed_preset_or_setting_does_not_resume(models, toy_data):
    with pytest.raises(rolecall.InputError, match=r"another model\.highway"):
        trainer_of("highway", toy_data, models["highway"], "model.highway=false")


@pytest.mark.parametrize(
    ("preset", "change", "cause"),
    [
        ("papr", "seed=1", "choose from cpu, paper"),
        ("cpu", "model.layer=2", "unknown field `layer`"),
        ("cpu", "model.layers", "KEY=VALUE"),
        ("cpu", "model.layers=many", "Expected `int`"),
    ],
)
def test_a_bad_preset_or_setting_is_explained(preset, change, cause):
    with pytest.raises(rolecall.InputError, match=cause):
        load_recipe("highway", preset, [change])


@pytest.mark.parametrize("head", ["", "\ufeff", "2 3\r\n"])
def test_vectors_are_read_as_people_save_them(toy_data, tmp_path, head):
    (path := tmp_path / "vectors.txt").write_bytes(
        f"{head}Goat 1 2 3 \r\n\r\nyak\t4\t5\t6".encode()
    )
    changes = (f"model.vectors={path}", "model.vector_width=3")
    system = trainer_of("highway", toy_data, tmp_path, *changes).system
    numbers = torch.tensor([system.vocabulary.words.index(word) for word in ("goat", "yak")])
    assert system.network.words(numbers).tolist() == [[1, 2, 3], [4, 5, 6]]


@pytest.mark.parametrize("name", PUBLISHED)
def test_vectors_of_the_wrong_width_are_refused(toy_data, tmp_path, name):
    (path := tmp_path / "vectors.txt").write_text("goat 1 2 3\n")
    with pytest.raises(rolecall.InputError, match=r"vectors.txt, line 1: a vector of 3 values"):
        trainer_of(name, toy_data, tmp_path, f"model.vectors={path}")


def test_a_corpus_that_lacks_what_the_system_needs_is_refused(tmp_path):
    untagged = save(toy_corpus(5, seed=0), tmp_path / "untagged.bio")
    with pytest.raises(rolecall.InputError, match="dependency-lstm needs"):
        trainer_of("dependency-lstm", untagged, tmp_path)
    for name in ("lisa", "features"):
        with pytest.raises(rolecall.InputError, match=f"{name} needs"):
            trainer_of(name, untagged, tmp_path)
    treeless = toy_corpus(5, seed=0)
    for document in treeless:
        document.sentences[0].heads_only = True
        for token in document.sentences[0].tokens:
            token.head = token.relation = None
    with pytest.raises(rolecall.InputError, match="highway needs"):
        trainer_of("highway", save(treeless, tmp_path / "treeless.jsonl"), tmp_path)


def conll09(gold, predicted):
    rows = zip(["Kim", "fed", "the", "goat", "."], gold, predicted, strict=True)
    return "".join(
        f"{n}\t{word}\t{g[0]}\t{p[0]}\t{g[1]}\t{p[1]}\t_\t_\t_\t_\t_\t_\t"
        + ("Y\tfeed.01\t_\n" if word == "fed" else "_\t_\t_\n")
        for n, (word, g, p) in enumerate(rows, 1)
    )


@pytest.mark.parametrize("predicted", [("yak", "XX"), ("_", "_")])
def test_gold_tags_never_reach_the_dependency_labeller(models, tmp_path, predicted):
    path = tmp_path / "input.conll09"
    path.write_text(conll09([("gold", "GOLD")] * 5, [predicted] * 5))
    arguments = ["label", path, "-m", models["dependency-lstm"], "--predicates", "given"]
    (record,) = records(run(*arguments, "--to", "jsonl"))
    token = record["sentences"][0]["tokens"][1]
    assert (token["lemma"], token["pos"]) == (predicted if "XX" in predicted else ("feed", "VBD"))


def test_the_dependency_labeller_reads_and_writes_conll09_with_the_inputs_own_tags(tmp_path):
    gold = save(toy_corpus(80, seed=1), tmp_path / "gold.conll09")
    model = train("dependency-lstm", gold, tmp_path, "model.tagger=input")
    out = tmp_path / "predicted.conll09"
    assert run("label", gold, "-m", model, "--predicates", "given", "-o", out).returncode == 0
    assert rolecall.score(gold, out)["f1"] > 95
    with pytest.raises(rolecall.InputError, match="needs input with parts of speech"):
        rolecall.load(model)(TEXT)


def test_an_ensemble_is_the_product_of_its_experts(toy_data, tmp_path):
    weak = ("training.epochs=1", "training.decay_epochs=0", "model.rate=0.01")
    pair = [train("highway", toy_data, tmp_path / seed, f"seed={seed}", *weak) for seed in "12"]
    record = {"tokens": ["Kim", "fed", "the", "goat", "."], "predicates": [1]}
    opinions = []
    for model in pair:
        (sentence,) = rolecall.Document.from_dict(record).sentences
        options = Options(on_tags=lambda *heard: opinions.append(np.exp(heard[2].tags)))
        member = rolecall.load(model).engine.annotator
        annotator.run(member, [(" ".join(record["tokens"]), sentence)], options)
    product = np.sqrt(opinions[0] * opinions[1])
    product /= product.sum(axis=1, keepdims=True)
    argument = rolecall.load(pair)(record).frames[0].arguments[0]
    span = (member.bio_roles.index(argument.role), *argument.tokens)
    assert argument.confidence == pytest.approx(bio.confidence(np.log(product), span), abs=6e-4)
    assert all(
        abs(bio.confidence(one, span) - argument.confidence) > 2e-3 for one in np.log(opinions)
    )
    again = pickle.loads(pickle.dumps(rolecall.load(pair)))  # As a worker process gets it.
    assert again.model.name == "highway+highway"


def test_members_that_cannot_form_an_ensemble_are_refused(models):
    with pytest.raises(rolecall.ModelError, match="have different labels"):
        rolecall.load(["small", models["highway"]])
    with pytest.raises(rolecall.ModelError, match="gives no BIO tags"):
        rolecall.load(models["dependency-lstm"], constraints={"unique": 1})


def test_the_default_model_is_unchanged_by_an_ensemble_with_itself(labeler):
    text = "Mia picked the old bike up yesterday, and sold it to a man who wanted it."
    twice = rolecall.load(["small", "small"], constraints={"unique": math.inf})
    for ours, theirs in zip(labeler(text).frames, twice(text).frames, strict=True):
        assert ours.predicate == theirs.predicate
        assert [(a.role, a.tokens, a.head) for a in ours.arguments] == [
            (a.role, a.tokens, a.head) for a in theirs.arguments
        ]


def test_the_syntax_constraint_follows_the_inputs_tree(tmp_path):
    document = annotated("Mia sold her old bike .", (1, "sell.01", ("ARG1", 2, 5)))
    sentence = document.sentences[0]
    sentence.constituents = [rolecall.document.Constituent("S", [0, 6])]
    jsonl.save([document], path := tmp_path / "flat.jsonl")
    for constraint, correct in (("syntax", 0), ("syntax=0.001", 1)):
        done = run("evaluate", path, "--constraint", constraint, "--json")
        assert json.loads(done.stdout)["correct"] == correct
    assert_refused(run("label", "-t", TEXT, "--constraint", "syntax"), "needs constituency trees")
