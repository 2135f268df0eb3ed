"""A model's card says only what is known of its run."""

import json
import shutil
from types import SimpleNamespace

import pytest
from helpers import toy_corpus
from tiny import save

from rolecall.runtime.folder import ModelFolder
from rolecall.training.card import known_card
from rolecall.training.data import DataPlan
from rolecall.training.publish import publish
from rolecall.training.recipe import BUNDLED, Card, load_recipe
from rolecall.training.trainer import Trainer


def prepared(folder, corpus):
    (folder := folder / f"some-{corpus}").mkdir()
    (folder / "report.json").write_text(json.dumps({"corpus": corpus}))
    return folder


def card_of(recipe, plan, *parents):
    """Without a trainer's system, whose encoder would be a download."""
    data = SimpleNamespace(fine_tuning=False)
    return known_card(
        SimpleNamespace(recipe=recipe, plan=plan, data=data, start=None, parents=parents)
    )


@pytest.mark.parametrize("name", ["small", "base", "distilled", "large", "multilingual"])
def test_a_bundled_recipes_claims_hold_only_for_its_own_data_and_encoder(name, tmp_path):
    ewt, text, conll = (prepared(tmp_path, c) for c in ("ewt", "masc-text", "conll05"))
    recipe, mine = load_recipe(name), tmp_path / "mine.bio"
    assert (
        card_of(recipe, DataPlan([ewt], unlabelled=[text]), ModelFolder.find("base")) == recipe.card
    )
    assert "CC BY-SA" in recipe.card.licence
    others = [DataPlan([mine]), DataPlan([ewt, mine]), DataPlan([ewt, conll])]
    for plan in [*others, DataPlan([ewt], unlabelled=[mine]), DataPlan([ewt], replay=mine)]:
        assert card_of(recipe, plan) == Card()
    assert card_of(load_recipe(name, changes=["model.encoder=mine"]), DataPlan([ewt])) == Card()
    assert card_of(recipe, DataPlan([ewt]), SimpleNamespace(path=tmp_path)) == Card()


def test_a_copied_recipe_on_own_data_keeps_only_the_users_words(toy_encoder, tmp_path):
    copy = shutil.copy(BUNDLED / "small.toml", tmp_path / "copy.toml")
    changes = [f"model.encoder={toy_encoder}", "training.epochs=1", "card.licence=Ours alone."]
    plan = DataPlan([save(toy_corpus(5, seed=0), tmp_path / "mine.bio")])
    trainer = Trainer(load_recipe(str(copy), changes=changes), plan, tmp_path)
    trainer.fit()
    publish(trainer, tmp_path)
    card = (tmp_path / "README.md").read_text()
    assert "5 training sentences from `mine.bio`." in card
    assert "Ours alone." in card
    assert "Scores on its training data" in card
    assert str(tmp_path) not in card
    for claim in ("Treebank", "CC BY-SA", "English", "e5-small"):
        assert claim not in card + (tmp_path / "recipe.json").read_text()
