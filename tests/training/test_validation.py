"""When dev is scored, which weights are kept, and when a run stops."""

import pytest
import torch
from helpers import toy_corpus
from tiny import save, trainer_of

import rolecall
from rolecall.training import trainer as trainer_module
from rolecall.training.data import DataPlan
from rolecall.training.publish import History
from rolecall.training.recipe import load_recipe
from rolecall.training.trainer import Trainer


def test_a_long_schedule_is_scored_each_epoch_and_stops_when_dev_does(toy_data, tmp_path):
    changes = ("training.epochs=500", "training.patience=2")
    trainer = trainer_of("highway", toy_data, tmp_path, *changes)
    trainer.fit()
    epochs, scores = zip(*((s.epoch, s.f1) for s in trainer.state.history), strict=True)
    assert epochs == tuple(range(1, len(epochs) + 1))
    assert scores.index(max(scores)) == len(scores) - 3
    assert trainer_of("highway", toy_data, tmp_path, *changes).state.progress == 1


def test_a_separate_detector_keeps_its_own_best_epoch(toy_data, tmp_path, monkeypatch):
    trainer = trainer_of("highway", toy_data, tmp_path, "training.epochs=2")
    trainer.system.finds_predicates, trainer.system.detector_weights = True, ("network.detector",)
    weights, answers = [], trainer_module.answers

    def worse_at_finding_and_better_at_roles(annotator, gold, *, given):
        weights.append({name: w.clone() for name, w in trainer.system.state_dict().items()})
        found, is_first_epoch = answers(annotator, gold, given=given), len(weights) <= 2
        for sentence, (_, truth) in zip(found, gold, strict=True):
            sentence.frames = [] if given == is_first_epoch else truth.frames
        return found

    monkeypatch.setattr(trainer_module, "answers", worse_at_finding_and_better_at_roles)
    trainer.fit()
    assert (History.of(trainer).dev_f1, History.of(trainer).predicate_f1) == ([0, 100], [100, 0])
    first, last = weights[0], weights[-1]
    detector = {name: w for name, w in first.items() if name.startswith("network.detector")}
    assert any(not torch.equal(w, last[name]) for name, w in detector.items())
    torch.testing.assert_close(trainer.system.state_dict(), last | detector)


def test_a_run_from_before_a_setting_existed_resumes(toy_data, tmp_path):
    trainer = trainer_of("highway", toy_data, tmp_path, "training.epochs=1")
    del trainer.state.settings["training"]["patience"]
    trainer.fit()
    assert trainer_of("highway", toy_data, tmp_path, "training.epochs=1").state.progress == 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("trainng.epochs=1", "`trainng`; choose from card, .*training"),
        ("model.layer=2", r"`layer` in \[model\]; choose from .*layers"),
        ("model.decoding.x=1", r"`x` in \[model.decoding\]; choose from .*window"),
        ("fine_tuning.noise.speach=0", r"in \[fine_tuning.noise\]; choose from .*speech"),
    ],
)
def test_an_unknown_key_is_refused_with_the_valid_ones(change, cause):
    with pytest.raises(rolecall.InputError, match=cause):
        load_recipe("small", changes=[change])


def test_an_unknown_preset_is_refused_with_the_valid_ones():
    with pytest.raises(rolecall.InputError, match="choose from cpu, paper"):
        load_recipe("highway", "papr")


def test_parses_give_the_training_sentences_their_trees(tmp_path):
    documents = toy_corpus(6, seed=0)
    spans, trees = save(documents, tmp_path / "a.bio"), save(documents, tmp_path / "a.conllu")
    with pytest.raises(rolecall.InputError, match="tree"):
        Trainer(load_recipe("lisa"), DataPlan([spans]), tmp_path)
    for limit in (None, 4):
        train = DataPlan([spans], parses=[trees], limit=limit).load(print).train
        found = [[(t.head, t.relation) for t in sentence.tokens] for sentence in train]
        wanted = [[(t.head, t.relation) for t in d.sentences[0].tokens] for d in documents]
        assert found == wanted[:limit]
    with pytest.raises(rolecall.InputError, match=r"a\.conllu.*left over"):
        DataPlan([save(documents[:5], tmp_path / "b.bio")], parses=[trees]).load(print)
    with pytest.raises(rolecall.InputError, match="once for each --data"):
        DataPlan([spans, spans], parses=[trees]).load(print)
