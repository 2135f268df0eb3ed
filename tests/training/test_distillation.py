import json
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import torch
from helpers import annotated, frame_of, roles, run, toy_corpus
from transformers import BertConfig, BertModel

import rolecall
from rolecall.corpora.corpus import HeldOut
from rolecall.document import document_of_words
from rolecall.formats.documents import jsonl
from rolecall.runtime.annotator import TagScores
from rolecall.runtime.folder import ModelFolder
from rolecall.systems.common.soft_labels import SoftLabels, SoftTags, soft_tags_key
from rolecall.systems.one_pass.train.pruning import keep_layers, keep_neurons
from rolecall.systems.one_pass.train.targets import RoleTargets
from rolecall.training.data import DataPlan
from rolecall.training.recipe import load_recipe
from rolecall.training.teaching import Teacher
from rolecall.training.trainer import Trainer
from rolecall.training.uncertainty import least_certain

PASSIVE = "The goat was sold by Kim."


def test_a_pruned_student_learns_from_text_that_only_the_teacher_labelled(
    toy_recipe, toy_data, tmp_path
):
    start = tmp_path / "start"
    assert run("train", toy_recipe, "--data", toy_data, "--out", start).returncode == 0
    names, things = ("Mia", "Lee", "Kim"), ("bike", "cats", "goat")
    lines = [f"The {thing} was sold by {name}." for name in names for thing in things]
    held_out = toy_corpus(30, seed=2)[0].text
    (text := tmp_path / "text.txt").write_text("\n\n".join([*lines, held_out.upper()]))
    wanted = roles(frame_of(rolecall.load()(PASSIVE), "sold"))
    assert wanted["ARG1"] == "The goat"
    assert wanted not in map(roles, rolecall.load(start)(PASSIVE).frames)

    changes = ["teaching.share=1", "model.layers=1", "model.feed_forward_width=48"]
    command = ["train", toy_recipe, "--init", start, "--teacher", "small", "--unlabelled", text]
    command += ["--data", toy_data, "--out", tmp_path / "out", *(f"--set={c}" for c in changes)]
    done = run(*command)
    assert done.returncode == 0, done.stderr
    assert "Left out 1 unlabelled" in done.stderr
    assert "9 sentences model-labelled" in (tmp_path / "out/README.md").read_text()
    sizes = json.loads((tmp_path / "out/encoder.json").read_text())
    assert (sizes["num_hidden_layers"], sizes["intermediate_size"]) == (1, 48)
    assert roles(frame_of(rolecall.load(tmp_path / "out")(PASSIVE), "sold")) == wanted
    assert "The teacher has read" in done.stderr
    assert "The teacher has read" not in run(*command).stderr


def test_a_teacher_and_a_recipe_for_one_need_each_other(toy_recipe, toy_data, tmp_path):
    start = partial(Trainer, plan=DataPlan([toy_data]), out=tmp_path)
    with pytest.raises(rolecall.InputError, match="--teacher base"):
        start(load_recipe("distilled"))
    with pytest.raises(rolecall.InputError, match=r"\[teaching\]"):
        start(load_recipe(str(toy_recipe)), teacher=Teacher(["small"], 1, "cpu"))
    with pytest.raises(rolecall.InputError, match="add --init"):
        start(load_recipe(str(toy_recipe), changes=["model.layers=1"]))
    with pytest.raises(rolecall.InputError, match="needs a student"):
        start(
            load_recipe("distilled", changes=["teaching.choose=doubted"]),
            teacher=Teacher(["small"], 1, "cpu"),
        )


def test_an_ensemble_of_one_model_twice_teaches_what_that_model_does(toy_data, tmp_path):
    data = DataPlan([toy_data], limit=5).load(print)
    one, two = (
        Teacher(["small"] * count, 1, "cpu").teach(data, tmp_path, print).soft_labels.tags
        for count in (1, 2)
    )
    assert one.keys() == two.keys() == {soft_tags_key(sentence, 1) for sentence in data.train}
    for key, soft in one.items():
        np.testing.assert_allclose(soft.arrays()[1], two[key].arrays()[1], atol=2e-3)


def test_the_teacher_reads_no_more_text_than_it_is_asked_to(toy_data, tmp_path):
    data = DataPlan([toy_data], limit=5).load(print)
    text = document_of_words([["Kim", "sold", str(n), "goats"] for n in range(20)]).sentences
    taught = Teacher(["small"], 1, "cpu").teach(replace(data, unlabelled=text), tmp_path, print, 7)
    assert len({sentence.words[2] for sentence in taught.soft_labels.sentences}) == 7


def test_the_teacher_reads_what_the_student_doubts_and_the_student_is_asked_once(
    toy_data, tmp_path
):
    data = DataPlan([toy_data], limit=5).load(print)
    garbled = "Saw to of gave , by which left for put over".split()
    plain = [["Kim", "bought", str(n), "goats", "."] for n in range(2, 9)]
    data = replace(data, unlabelled=document_of_words([*plain, garbled, ["Hi"]]).sentences)
    teach = partial(Teacher(["small"], 1, "cpu").teach, data, tmp_path)
    said, student = [], ModelFolder.find("small")
    taught = teach(said.append, 1, student).soft_labels.sentences
    assert [sentence.words for sentence in taught] == [garbled]
    assert len(teach(said.append, 3, student).soft_labels.sentences) == 3
    assert sum("The student is reading 8 " in line for line in said) == 1
    assert sum("The teacher has read 0 " in line for line in said) == 1  # The gold sentences.


@pytest.mark.parametrize("count", [1, 50, 249, 250, 400])
def test_a_stretch_of_strange_text_gets_only_its_share_of_the_teacher(count):
    uncertainties = [place % 100 + 1000 * (place < 100) for place in range(250)]
    chosen = least_certain(uncertainties, count)
    assert len(set(chosen)) == len(chosen) == min(count, 250)
    strange = sorted(place for place in chosen if place < 100)
    assert strange == list(range(100 - min(count * 100 // 250, 100), 100))


def test_unlabelled_text_loses_the_test_sets_sentences(toy_data, tmp_path):
    for split in ("train", "dev"):
        (tmp_path / f"{split}.jsonl").write_bytes((toy_data / f"{split}.jsonl").read_bytes())
    jsonl.save([annotated("Dogs bark loudly .", (1, "bark.01"))], tmp_path / "test.jsonl")
    (tmp_path / "text.txt").write_text("Dogs bark loudly! Cats purr.")
    data = DataPlan([tmp_path], unlabelled=[tmp_path / "text.txt"]).load(print)
    assert [sentence.words for sentence in data.unlabelled] == [["Cats", "purr", "."]]


def test_a_long_run_of_shared_words_counts_as_held_out():
    test, longer, other = document_of_words(
        text.split() for text in ("a b c d e f g h i", "x B c , d e f g h i y", "a b c d e f g x")
    ).sentences
    assert longer in HeldOut([test])
    assert other not in HeldOut([test])


@pytest.mark.parametrize(("beside_gold", "share"), [(True, 0.5), (False, 1)])
def test_targets_mix_gold_with_the_teacher_in_the_students_own_tags(beside_gold, share):
    sentence = annotated("Mia left", (1, "leave.01", ("ARG0", 0, 1))).sentences[0]
    odds = np.full((2, 7), 1e-9, np.float32)  # O, then two tags each for V, ARG1 and ARG0.
    odds[0, [0, 3, 5]], odds[1, 1] = (0.25, 0.25, 0.5), 1
    soft = SoftTags.of(TagScores(0, np.log(odds)), beside_gold=beside_gold)
    soft_labels = SoftLabels(["V", "ARG1", "ARG0"], [], {soft_tags_key(sentence, 1): soft})
    (tags,), (shares,) = RoleTargets(["V", "ARG0"], soft_labels)(
        [(sentence, sentence.frames[0])], 3
    )
    targets = [np.bincount(*token, minlength=5) for token in zip(tags, shares, strict=True)]
    expected = [[share / 4, 0, 0, 1 - share / 2, 0], [0, 1, 0, 0, 0], [0] * 5]
    np.testing.assert_allclose(targets, expected, atol=1e-3)


@torch.no_grad()
def bert_with_idle_parts():
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2}
    config = BertConfig(vocab_size=50, intermediate_size=24, initializer_range=0.3, **sizes)
    bert = BertModel(config, add_pooling_layer=False).eval()
    for layer in bert.encoder.layer:
        layer.output.dense.weight[:, ::2] = 0
    for dense in (bert.encoder.layer[1].output.dense, bert.encoder.layer[1].attention.output.dense):
        dense.weight.zero_()
    return bert


def test_pruning_takes_the_parts_that_do_nothing():
    bert, pieces = bert_with_idle_parts(), torch.randint(50, (40, 9))
    before, layers = bert(pieces).last_hidden_state.detach(), list(bert.encoder.layer)
    keep_layers(bert, 2, [lambda: (bert(pieces).last_hidden_state - before).square().sum()])
    assert list(bert.encoder.layer) == [layers[0], layers[2]]
    keep_neurons(bert, 12, [lambda: bert(pieces).last_hidden_state[:, :, 0].sum()])
    assert layers[0].output.dense.weight.shape == (16, 12)
    assert (bert(pieces).last_hidden_state - before).norm() < 0.05 * before.norm()
