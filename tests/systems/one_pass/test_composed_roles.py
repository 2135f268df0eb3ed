"""Numbered roles' weights that depend on the roleset, in training, exported and read back."""

import shutil

import numpy as np
import torch

from rolecall.decoding import bio
from rolecall.lexicon import rolesets
from rolecall.lexicon.rolesets import Alias, Role, Roleset
from rolecall.runtime.folder import ModelFolder
from rolecall.systems.one_pass.network import EncoderInput, Query, RoleInput
from rolecall.systems.one_pass.onnx_network import OnnxNetwork
from rolecall.training.data import DataPlan
from rolecall.training.publish import publish
from rolecall.training.recipe import load_recipe
from rolecall.training.trainer import Trainer

LEXICON = [
    Roleset(f"{lemma}.01", lemma, [Alias(lemma, "v")], [Role("ARG1", function, "")])
    for lemma, function in [("sell", "PPT"), ("feed", "GOL")]
]


def test_composed_weights_reach_only_numbered_roles_and_outlive_the_lexicon(
    toy_recipe, toy_data, tmp_path
):
    data, out = shutil.copytree(toy_data, tmp_path / "data"), tmp_path / "model"
    rolesets.save_rolesets(LEXICON, data / rolesets.FILE_NAME)
    trainer = Trainer(
        load_recipe(str(toy_recipe), changes=["training.epochs=1"]), DataPlan([data]), out
    )
    trainer.fit()
    system = trainer.system
    words = [list(map(system.words, ["Kim", verb, "the", "goat", "."])) for verb in ("sold", "fed")]
    states = system.encode(EncoderInput.of(words, system.words.special)).states
    sell, feed = (system.vocabulary.inventory.candidates([lemma]) for lemma in ("sell", "feed"))
    queries = RoleInput.of([Query(1, 0, 5, sell), Query(6, 5, 5, feed)])

    def tags(network):
        return network.label(states, queries).tag_scores

    before = tags(system)
    torch.nn.init.normal_(system.roles.composed.weights.weight, std=3)  # To outweigh the rest.
    expected = tags(system)
    begins = [bio.begin_tag(system.vocabulary.roles.index(role)) for role in ("ARG0", "ARG1")]
    changed = (expected != before).any(axis=(0, 1)).nonzero()[0]
    assert set(changed) == {tag for begin in begins for tag in (begin, begin + 1)}

    publish(trainer, out)
    plain = load_recipe(str(toy_recipe), changes=["model.composed_roles=false"])
    restored = Trainer(plain, DataPlan([toy_data]), tmp_path / "next", init=str(out)).system.eval()
    for network in (OnnxNetwork(ModelFolder.find(out)), restored):
        assert np.linalg.norm(tags(network) - expected) < 0.05 * np.linalg.norm(expected)
    restored.roles.composed.functions.zero_()
    assert np.linalg.norm(tags(restored) - expected) > 0.2 * np.linalg.norm(expected)
