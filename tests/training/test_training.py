import json
import re
import subprocess
import sys
from random import Random

import msgspec
import numpy as np
import pytest
import torch
from helpers import assert_refused, frame_of, roles, run, toy_corpus, write_recipe

import rolecall
from rolecall.document import Document, check_document
from rolecall.runtime.folder import ModelFolder
from rolecall.systems.common.layers import PaddedBiLSTM
from rolecall.systems.one_pass.network import EncoderInput, Query, RoleInput
from rolecall.systems.one_pass.onnx_network import OnnxNetwork
from rolecall.training import trainer as trainer_module
from rolecall.training.data import DataPlan
from rolecall.training.noise import add_noise
from rolecall.training.publish import publish
from rolecall.training.recipe import Noise, Recipe, Schedule, load_recipe
from rolecall.training.rewriting import NewWord, rewrite
from rolecall.training.trainer import Observer, Trainer, rate_factor


@pytest.fixture(scope="module")
def trained(toy_recipe, toy_data, tmp_path_factory):
    out = tmp_path_factory.mktemp("model")
    trainer = Trainer(load_recipe(str(toy_recipe)), DataPlan([toy_data]), out)
    trainer.fit()
    publish(trainer, out)
    return trainer, out


def test_train_save_load_label(trained):
    document = rolecall.load(trained[1], trees=True)("Kim picked the goat up today.")
    frame = frame_of(document, "picked")
    assert (frame.predicate.roleset, frame.predicate.lemma) == ("pick_up.04", "pick")
    assert roles(frame) == {"ARG0": "Kim", "ARG1": "the goat", "ARGM-TMP": "today"}
    assert [argument.head for argument in frame.arguments] == [0, 3, 5]
    assert document.sentences[0].tokens[2].head == 3
    assert "120 training sentences" in (trained[1] / "README.md").read_text()


def test_the_int8_graphs_agree_with_pytorch(trained):
    system, exported = trained[0].system, OnnxNetwork(ModelFolder.find(trained[1]))
    sentences = ["Kim picked the goat up .", "Mia fed her bike ."]
    words = [list(map(system.words, sentence.split())) for sentence in sentences]
    batch = EncoderInput.of(words, system.words.special)
    pick = system.vocabulary.inventory.candidates(["pick"])
    queries = RoleInput.of([Query(1, 0, 6, pick), Query(7, 6, 5, pick[:1])])
    states = system.encode(batch).states

    def outputs(network):
        senses, tags, heads = network.label(states, queries)
        unpadded = [senses[0], tags[0], tags[1, :5], heads[0], heads[1, :5]]
        return [*network.encode(batch), *unpadded, *network.parse(states[:6])]

    for expected, found in zip(outputs(system), outputs(exported), strict=True):
        assert np.linalg.norm(found - expected) < 0.05 * np.linalg.norm(expected)


def test_packed_sentences_get_exactly_the_states_that_they_get_alone(trained):
    system, exported = trained[0].system, OnnxNetwork(ModelFolder.find(trained[1]))
    words = [list(map(system.words, d.sentences[0].words)) for d in toy_corpus(30, seed=3)]
    batches = [EncoderInput.of(some, system.words.special) for some in (words, *zip(words))]
    together, *alone = (exported.encode(batch).states for batch in batches)
    assert 4 < len(batches[0].packed()["groups"]) < 30
    np.testing.assert_array_equal(together, np.concatenate(alone))


def test_a_run_that_is_stopped_resumes_to_the_same_weights(
    toy_encoder, toy_data, tmp_path, monkeypatch
):
    recipe = load_recipe(str(write_recipe(tmp_path / "short.toml", toy_encoder, epochs=2)))
    straight = Trainer(recipe, DataPlan([toy_data]), tmp_path / "straight")
    straight.fit()

    def interrupt(progress, _):
        if progress > 0.7:
            raise KeyboardInterrupt

    monkeypatch.setattr(trainer_module, "_CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        Trainer(
            recipe, DataPlan([toy_data]), tmp_path / "stopped", observer=Observer(step=interrupt)
        ).fit()
    resumed = Trainer(recipe, DataPlan([toy_data]), tmp_path / "stopped")
    assert 0.7 < resumed.state.progress < 1
    resumed.fit()
    assert resumed.state.history == straight.state.history
    torch.testing.assert_close(
        resumed.system.state_dict(), straight.system.state_dict(), rtol=0, atol=0
    )


def test_resuming_with_other_settings_is_refused(trained, toy_encoder, toy_data, tmp_path):
    longer = load_recipe(str(write_recipe(tmp_path / "longer.toml", toy_encoder, epochs=13)))
    with pytest.raises(rolecall.InputError, match=r"another training\.epochs"):
        Trainer(longer, DataPlan([toy_data]), trained[1])
    with pytest.raises(rolecall.InputError, match="another --data, --limit"):
        Trainer(trained[0].recipe, DataPlan([toy_data], limit=50), trained[1])


def test_the_command_fits_a_time_limit_and_leaves_a_usable_model(toy_recipe, toy_data, tmp_path):
    done = run(
        "train",
        toy_recipe,
        "--data",
        toy_data,
        "--out",
        tmp_path,
        "--limit",
        20,
        "--max-minutes",
        0.1,
    )
    assert done.returncode == 0, done.stderr
    assert "20 training sentences" in (tmp_path / "README.md").read_text()
    scored = run("evaluate", toy_data / "dev.jsonl", "--model", tmp_path, "--limit", 20, "--json")
    assert f"is {json.loads(scored.stdout)['f1']:.2f}." in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="the workers are forked")
@pytest.mark.filterwarnings("ignore:.*(fork|worker processes)")
def test_batches_prepared_by_workers_teach_the_same(toy_recipe, toy_data, tmp_path, monkeypatch):
    recipe, weights = load_recipe(str(toy_recipe), changes=["training.epochs=2"]), []
    for workers in (0, 2):
        monkeypatch.setattr(trainer_module, "workers_for", lambda *_, count=workers: count)
        trainer = Trainer(recipe, DataPlan([toy_data]), tmp_path / str(workers))
        trainer.fit()
        weights.append(trainer.system.state_dict())
    torch.testing.assert_close(*weights, rtol=0, atol=0)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
def test_training_on_cuda(toy_recipe, toy_data, tmp_path):
    trainer = Trainer(load_recipe(str(toy_recipe)), DataPlan([toy_data]), tmp_path, device="cuda")
    trainer.fit()
    assert publish(trainer, tmp_path).scores.arguments.f1 > 95


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("head_rate", "head_rat", "unknown field `head_rat`"),
        ("speech", "speach", "unknown field `speach`"),
        ("epochs = 30", "epochs = 0", ">= 1"),
        ("[training]", "[training", "line 16"),
        ('"one-pass"', '"two-pass"', "no system 'two-pass'"),
    ],
)
def test_a_bad_recipe_is_explained(toy_recipe, tmp_path, old, new, cause):
    (tmp_path / "bad.toml").write_text(toy_recipe.read_text().replace(old, new))
    with pytest.raises(rolecall.InputError, match=f"bad.toml: .*{re.escape(cause)}"):
        load_recipe(str(tmp_path / "bad.toml"))


@pytest.mark.parametrize(
    ("model", "name", "changes"),
    [
        ("small", "distilled", []),
        ("base", "base", ["model.guide=base", "training.epochs=4"]),
        ("large", "large", []),
        ("multilingual", "multilingual taught", []),
    ],
)
def test_a_bundled_recipe_is_the_one_that_made_each_bundled_model(model, name, changes):
    stored = (ModelFolder.find(model).path / "recipe.json").read_bytes()
    recipes = load_recipe(*name.split(), changes=changes), msgspec.json.decode(stored, type=Recipe)
    for recipe in recipes:
        recipe.model, recipe.fine_tuning = msgspec.to_builtins(recipe.settings()), None
    assert recipes[0] == recipes[1]


def test_a_missing_extra_names_its_install_command():
    program = "import sys; sys.modules['torch'] = None; from rolecall.cli import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", program, "train", "small"], capture_output=True, text=True
    )
    assert_refused(done, 'pip install ".[train]"')


def test_the_rate_rises_holds_and_falls():
    schedule = Schedule(epochs=10, batch_size=1, warmup_epochs=1, decay_epochs=4)
    factors = [rate_factor(schedule, progress) for progress in (0.05, 0.3, 0.6, 0.8, 1)]
    assert factors == pytest.approx([0.5, 1, 1, 0.5, 0])


@pytest.mark.parametrize("rounded", [False, True])
def test_padding_reaches_neither_direction_of_the_lstm(monkeypatch, rounded):
    # Rounded in float32, since bfloat16's own error could hide a leak.
    monkeypatch.setattr(
        "rolecall.systems.common.layers._compiles_each_shape",
        lambda layer: rounded and layer.training,
    )
    torch.manual_seed(0)
    lstm, inputs = PaddedBiLSTM(4, 3), torch.randn(2, 5, 4)
    alone = lstm.eval()(inputs[1:, :3], torch.tensor([3]))
    torch.testing.assert_close(lstm.train()(inputs, torch.tensor([5, 3]))[1:, :3], alone)


@pytest.mark.parametrize(("bfloat16", "computed"), [(False, (2, 5)), (True, (8, 6))])
def test_the_lstm_rounds_its_shapes_only_in_bfloat16(bfloat16, computed):
    torch.manual_seed(0)
    lstm, inputs, shapes = PaddedBiLSTM(4, 3), torch.randn(2, 5, 4), []
    alone = lstm.eval()(inputs[1:, :3], torch.tensor([3]))
    lstm.forwards.register_forward_pre_hook(lambda _, given: shapes.append(given[0].shape[:2]))
    with torch.autocast("cpu", torch.bfloat16, bfloat16):
        padded = lstm.train()(inputs, torch.tensor([5, 3])).float()
    torch.testing.assert_close(padded[1:, :3], alone, rtol=0, atol=0.01 if bfloat16 else 1e-5)
    assert shapes == [computed]
    padded.sum().backward()
    assert all(weight.grad.any() for weight in lstm.parameters())


def test_rewriting_carries_labels_over():
    sentence = toy_corpus(1, seed=0)[0].sentences[0]
    rewritten = rewrite(sentence, [NewWord("uh", "UH"), 0, 1, 3], str.upper)
    subject, _, _, thing = sentence.words[:4]
    assert roles(rewritten.frames[0]) == {"ARG0": subject.upper(), "ARG1": thing.upper()}
    assert [argument.head for argument in rewritten.frames[0].arguments] == [1, 3]
    assert [token.head for token in rewritten.tokens] == [None, 2, -1, 2]
    assert rewrite(sentence, [0, 2, 3], str) is sentence


def test_every_kind_of_noise_leaves_a_consistent_sentence():
    random = Random(0)
    for document in toy_corpus(100, seed=0):
        noisy = add_noise(document.sentences[0], Noise(0.2, 0.2, 0.2, 0.2, 0.2), random)
        assert noisy is not document.sentences[0]
        check_document(Document(" ".join(noisy.words), [noisy]))
