"""What lets a CPU train over a large encoder: int8 products, frozen layers and a guide."""

import shutil
from random import Random

import pytest
import torch
from fitting import assert_exported_faithfully, fitted, trainer_of
from helpers import frame_of, roles, toy_corpus
from transformers import BertConfig, BertModel, BertTokenizer

import rolecall
from rolecall.evaluation.labelling import evaluate
from rolecall.systems.one_pass.network import EncoderInput
from rolecall.systems.one_pass.train.adapter import AdaptedLinear
from rolecall.systems.one_pass.train.int8 import is_fast_here
from rolecall.systems.one_pass.train.memory import Remembered

ADAPTED = ("model.adapter_rank=4", "model.adapted_layers=[2, 2]", "model.int8_products=true")


@pytest.fixture(scope="module")
def guide(toy_encoder, toy_data, tmp_path_factory):
    fitted(toy_encoder, toy_data, out := tmp_path_factory.mktemp("guide"), epochs=15)
    return out


@pytest.fixture(scope="module")
def wide_encoder(toy_encoder, tmp_path_factory):
    folder = shutil.copytree(toy_encoder, tmp_path_factory.mktemp("wide") / "encoder")
    torch.manual_seed(1)
    config = BertConfig.from_pretrained(folder, hidden_size=96, num_hidden_layers=3)
    BertModel(config).save_pretrained(folder)
    return folder


def error(found, expected):
    return ((found - expected).norm() / expected.norm()).item()


@pytest.mark.parametrize("inputs", ["ordinary", "one huge channel", "mostly zero"])
def test_int8_products_are_close_to_float_ones_in_both_directions(inputs):
    torch.manual_seed(0)
    layer, rows, wanted = torch.nn.Linear(256, 48), torch.randn(3, 20, 256), torch.randn(3, 20, 48)
    if inputs == "one huge channel":
        rows[..., 7] += 300
    if inputs == "mostly zero":
        rows = (rows - 2).relu()
    results = []
    for int8 in (False, True):
        torch.manual_seed(1)
        adapted = AdaptedLinear(layer, 4, int8=int8)
        torch.nn.init.normal_(adapted.up, std=0.1)
        outputs = adapted(given := rows.clone().requires_grad_())
        (outputs * wanted).sum().backward()
        varying = (outputs - outputs.mean((0, 1))).detach()
        results.append((varying, given.grad, adapted.up.grad, adapted.down.grad))
    errors = [error(found, expected) for expected, found in zip(*results, strict=True)]
    assert max(errors) < 0.02
    assert (errors[0] > 1e-4) == is_fast_here()


def test_a_sentence_is_computed_once_whatever_its_padding():
    asked = []

    def compute(pieces, traits):
        asked.append(len(pieces))
        return (pieces + 10 * traits)[..., None].float()

    remembered, pieces = Remembered(compute), torch.tensor([[1, 2, 3], [4, 5, -1]])
    remembered(pieces, torch.zeros_like(pieces))
    again = remembered(torch.tensor([[4, 5], [4, 5]]), torch.tensor([[0, 0], [0, 1]]))
    assert asked == [2, 1]
    assert again[..., 0].tolist() == [[4, 5], [4, 15]]


def test_training_over_frozen_layers_computes_what_labelling_does(wide_encoder, toy_data, tmp_path):
    changes = ("model.adapter_rank=4", "model.adapted_layers=[2, 3]", "model.encoder_dropout=0")
    system = trainer_of(wide_encoder, toy_data, tmp_path, *changes).system
    words = [list(map(system.words, d.sentences[0].words)) for d in toy_corpus(9, seed=3)]
    assert len(set(map(len, words))) > 1
    for some in (words[:4], words):  # The second time, four are remembered.
        pieces = list(map(torch.from_numpy, EncoderInput.of(some, system.words.special)))
        assert error(system.encoder.train()(*pieces), system.encoder.eval()(*pieces)) < 2e-3


def test_a_guided_model_learns_at_once_and_can_be_fine_tuned(
    guide, wide_encoder, toy_data, tmp_path
):
    gentle = (*ADAPTED, "model.head_rate=1e-3")
    out, alone, tuned = (tmp_path / name for name in ("guided", "alone", "tuned"))
    system = fitted(wide_encoder, toy_data, out, *gentle, f"model.guide={guide}", epochs=2)
    fitted(wide_encoder, toy_data, alone, *gentle, epochs=2)
    dev = toy_corpus(30, seed=2)
    guided, unguided = (evaluate(rolecall.load(m), dev).scores.arguments.f1 for m in (out, alone))
    assert guided > max(90, unguided + 20)
    assert_exported_faithfully(system, out)
    assert "It was guided by the model toy" in (out / "README.md").read_text()

    still = ("training.rate_scale=0.01", "model.guide=needless")
    fitted("unused", toy_data, tuned, *gentle, *still, epochs=1, init=str(out))
    frame = frame_of(rolecall.load(tuned)("Kim fed the goat."), "fed")
    assert roles(frame) == {"ARG0": "Kim", "ARG1": "the goat"}


def test_imitation_fades_and_a_resumed_run_knows_how_far(guide, wide_encoder, toy_data, tmp_path):
    changes = (*ADAPTED, f"model.guide={guide}", "model.guided_words=300")

    def imitation(trainer):
        system = trainer.system.eval()
        lesson = system.prepare(trainer.data.train[:5], Random(0))
        pieces = {name: torch.from_numpy(values) for name, values in lesson.pieces.items()}
        return system.guide.loss(system.encoder(**pieces), pieces).item()

    trainer = trainer_of(wide_encoder, toy_data, tmp_path, *changes, epochs=1)
    assert imitation(trainer) > imitation(trainer) > 0
    trainer.fit()
    assert imitation(trainer_of(wide_encoder, toy_data, tmp_path, *changes, epochs=1)) == 0


def test_a_guide_with_other_word_pieces_is_refused(guide, wide_encoder, toy_data, tmp_path):
    other = shutil.copytree(wide_encoder, tmp_path / "other")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "else"]
    BertTokenizer(vocab={piece: n for n, piece in enumerate(pieces)}).save_pretrained(other)
    with pytest.raises(rolecall.InputError, match=r"the same word pieces.*--set model\.guide="):
        trainer_of(other, toy_data, tmp_path / "out", f"model.guide={guide}")
    changes = (f"model.guide={guide}", "model.guide=")
    assert trainer_of(other, toy_data, tmp_path / "out", *changes).system.guide is None
