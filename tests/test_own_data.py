"""Training on a user's own files, from scratch and from a trained model."""

import pytest
from helpers import assert_refused, frame_of, roles, run, toy_corpus
from tiny import save

import rolecall
from rolecall.corpora.corpus import fingerprint, sentences_of
from rolecall.labeler import unlabelled
from rolecall.runtime.annotator import Options
from rolecall.training.batches import epoch_batches
from rolecall.training.data import DataPlan
from rolecall.training.publish import publish
from rolecall.training.recipe import load_recipe
from rolecall.training.trainer import Trainer


@pytest.mark.parametrize("name", ["mine.bio", "mine.conll09"])
def test_training_on_spans_or_heads_gives_spans(toy_recipe, tmp_path, name):
    plan = DataPlan([save(toy_corpus(80, seed=1), tmp_path / name)])
    trainer = Trainer(load_recipe(str(toy_recipe)), plan, tmp_path)
    trainer.fit()
    assert publish(trainer, tmp_path).scores.arguments.f1 > 90
    frame = frame_of(rolecall.load(tmp_path)("Kim fed the goat."), "fed")
    assert roles(frame) == {"ARG0": "Kim", "ARG1": "the goat"}


def test_own_data_mixes_with_a_corpus_and_holds_out_its_own_dev(toy_recipe, toy_data, tmp_path):
    mine = save(toy_corpus(100, seed=3), tmp_path / "mine.conllu")
    alone = DataPlan([mine], replay=toy_data).load(print)
    held_out = list(sentences_of(alone.dev))
    assert 0 < len(held_out) == 100 - len(alone.train) < 30
    assert set(map(fingerprint, held_out)).isdisjoint(map(fingerprint, alone.train))
    trainer = Trainer(load_recipe(str(toy_recipe)), DataPlan([mine], replay=toy_data), tmp_path)
    batches = epoch_batches(alone, trainer.recipe, 0, trainer.system)
    assert sum(map(len, batches)) == len(alone.train) + 120
    mixed = DataPlan([mine, toy_data]).load(print)
    assert (len(mixed.train), len(mixed.dev)) == (len(alone.train) + 120, len(held_out) + 30)


def test_a_folder_with_a_test_file_is_not_trained_on_whole(tmp_path):
    for name in ("de-train.conllu", "de-test.conllu"):
        save(toy_corpus(2, seed=0), tmp_path / name)
    with pytest.raises(rolecall.InputError, match="has dev or test files"):
        DataPlan([tmp_path]).load(print)


def test_a_bad_row_is_named_before_any_training(tmp_path):
    (tmp_path / "mine.bio").write_text("Nurses\tB-ARG0\nflush\tB-V\nlines\tI-ARG1\n")
    done = run("train", "small", "--init", "small", "--data", "mine.bio", cwd=tmp_path)
    assert_refused(done, "mine.bio, line 3", "I-ARG1 has no B-ARG1")


def test_the_bundled_model_turns_back_into_floats(labeler, tmp_path):
    text = "Kim picked the box up yesterday. The board's approval of the loan was quick."
    expected = labeler(text)
    plan = DataPlan([save([expected], tmp_path / "one.jsonl")])
    system = Trainer(load_recipe("small"), plan, tmp_path, init="small").system.eval()
    document = unlabelled(text)
    for job in system.annotator().plan([(text, s) for s in document.sentences], Options()):
        job()
    assert document.sentences[0].tokens == expected.sentences[0].tokens
    for found, wanted in zip(document.frames, expected.frames, strict=True):
        assert (found.predicate.roleset, roles(found)) == (wanted.predicate.roleset, roles(wanted))
        assert found.predicate.confidence == pytest.approx(wanted.predicate.confidence, abs=0.1)


def test_one_command_teaches_the_bundled_model_a_new_role_offline(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    lines = ["Nurses flush lines\tB-ARG0 B-V B-ARG1"] + [
        f"{who} {verb} lines with {fluid} ||| B-ARG0 B-V B-ARG1 B-FLUID I-FLUID"
        for who in ("Nurses", "Doctors", "We", "They", "Staff", "Students", "Medics", "You")
        for verb in ("flush", "flushed", "rinse", "rinsed", "prime", "clean")
        for fluid in ("saline", "water", "heparin", "dextrose")
    ]
    (tmp_path / "mine.bio").write_text("\n".join(lines))
    done = run(
        "train", "small", "--init", "small", "--data", "mine.bio", "--out", "m", cwd=tmp_path
    )
    assert done.returncode == 0, done.stderr
    tuned = rolecall.load(tmp_path / "m")
    assert tuned.model.name == "small-tuned"
    assert roles(frame_of(tuned("Vets flush tubes with saline"), "flush"))["FLUID"] == "with saline"
    kept = frame_of(tuned("Mia sold her bike yesterday."), "sold")
    assert (kept.predicate.roleset, roles(kept)["ARGM-TMP"]) == ("sell.01", "yesterday")
