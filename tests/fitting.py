"""Training a toy one-pass model, and checking its export."""

import numpy as np
from helpers import toy_corpus, write_recipe

from rolecall.runtime.folder import ModelFolder
from rolecall.systems.one_pass.network import EncoderInput
from rolecall.systems.one_pass.onnx_network import OnnxNetwork
from rolecall.training.data import DataPlan
from rolecall.training.publish import publish
from rolecall.training.recipe import load_recipe
from rolecall.training.trainer import Trainer


def trainer_of(encoder, data, out, *changes, epochs=30, init=None):
    out.mkdir(exist_ok=True)
    recipe = load_recipe(str(write_recipe(out / "toy.toml", encoder, epochs)), changes=changes)
    return Trainer(recipe, DataPlan([data]), out, init=init)


def fitted(encoder, data, out, *changes, **options):
    trainer = trainer_of(encoder, data, out, *changes, **options)
    trainer.fit()
    publish(trainer, out)
    return trainer.system


def assert_exported_faithfully(system, folder):
    words = [list(map(system.words, d.sentences[0].words[:5])) for d in toy_corpus(9, seed=3)]
    exported = OnnxNetwork(ModelFolder.find(folder))
    for some in (words[:1], [w for w in words if all(len(word.pieces) == 1 for word in w)]):
        batch = EncoderInput.of(some, system.words.special)
        expected, found = system.encode(batch).states, exported.encode(batch).states
        assert np.linalg.norm(found - expected) < 0.05 * np.linalg.norm(expected)
