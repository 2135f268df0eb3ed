"""Training on a user's own files, from scratch and from a trained model."""

import re

import pytest
from helpers import assert_refused, frame_of, roles, run, toy_corpus
from tiny import save

import rolecall
from rolecall.corpora.corpus import fingerprint, sentences_of
from rolecall.document import Entity
from rolecall.formats.documents import jsonl
from rolecall.runtime.annotator import Options
from rolecall.runtime.folder import ModelFolder
from rolecall.systems.one_pass.train.labels import bracket_labels, mention_labels
from rolecall.systems.one_pass.vocabulary import Decoding
from rolecall.training.batches import epoch_batches
from rolecall.training.data import DataPlan
from rolecall.training.fine_tuning import bundled_text, with_own_replay
from rolecall.training.publish import publish
from rolecall.training.recipe import load_recipe
from rolecall.training.report import compare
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


def test_a_treebank_without_frames_teaches_trees_and_mentions_but_no_predicates(toy_data, tmp_path):
    (document,) = toy_corpus(1, seed=5)
    (sentence,) = document.sentences
    sentence.frames = []
    document.entities = [Entity(None, "person", [[0, sentence.tokens[0].end]])]
    jsonl.save([document], treebank := tmp_path / "treebank.jsonl")
    taught = DataPlan([toy_data, treebank]).load(print).train[-1]
    assert taught.partial
    assert mention_labels(taught)[:2] == ["@person", ""]
    assert bracket_labels(taught)[0] == [None] * len(taught.tokens)
    with pytest.raises(rolecall.InputError, match="no sentence has a labelled frame"):
        DataPlan([treebank]).load(print)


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
    document = labeler.engine.prepare(text)
    for job in system.annotator().plan(
        [(text, s) for s in document.sentences], Options(trees=True)
    ):
        job()
    assert document.sentences[0].tokens == expected.sentences[0].tokens
    for found, wanted in zip(document.frames, expected.frames, strict=True):
        assert (found.predicate.roleset, roles(found)) == (wanted.predicate.roleset, roles(wanted))
        assert found.predicate.confidence == pytest.approx(wanted.predicate.confidence, abs=0.1)


def test_one_command_teaches_a_new_role_and_a_missed_predicate_offline(
    labeler, tmp_path, monkeypatch
):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    lines = [
        f"{who} {verb} lines with {fluid} ||| B-ARG0 B-V B-ARG1 B-FLUID I-FLUID"
        for who, verb in (("Nurses", "flush"), ("We", "rinsed"), ("Staff", "prime"))
        for fluid in ("saline", "water", "heparin", "dextrose")
    ] + [
        f"{who} c/o {what} ||| B-ARG0 B-V B-ARG1"
        for who in ("Pt", "Resident", "Mother")
        for what in ("nausea", "pain", "cramps", "fever")
    ]
    (tmp_path / "mine.bio").write_text("\n".join(lines))
    done = run("train", "small", "--init", "small", "--data", "mine.bio", "-o", "m", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    tuned, card = rolecall.load(tmp_path / "m"), (tmp_path / "m/README.md").read_text()
    assert tuned.model.name == "small-tuned"
    assert roles(frame_of(tuned("Vets flush tubes with saline"), "flush"))["FLUID"] == "with saline"
    fresh = ["Father", "c/o", "nausea"]
    assert 1 not in [frame.predicate.index for frame in labeler.label_tokens(fresh).frames]
    assert roles(frame_of(tuned.label_tokens(fresh), "c/o")) == {"ARG0": "Father", "ARG1": "nausea"}
    for shown in (done.stderr, card):
        assert re.search(r"\| Taught +\| 24 .*\| 0 -> 24 ", shown)
        assert float(re.search(r"Other text.*100.0 -> (\S+)", shown)[1]) > 92
    assert "CC BY-SA" not in card
    old, new = (ModelFolder.find(model).settings(Decoding) for model in ("small", tmp_path / "m"))
    assert new == old
    old, new = (frame_of(one("Mia sold her bike yesterday."), "sold") for one in (labeler, tuned))
    assert (new.predicate.roleset, roles(new)) == (old.predicate.roleset, roles(old))
    assert new.predicate.factuality == pytest.approx(old.predicate.factuality, abs=0.5)


def test_fine_tuning_holds_none_of_a_few_dozen_corrections_out(tmp_path):
    few, many = (save(toy_corpus(n, seed=3), tmp_path / f"{n}.jsonl") for n in (100, 300))
    data = DataPlan([few]).load(print, fine_tuning=True)
    assert (len(data.train), data.has_dev) == (100, False)
    assert DataPlan([many]).load(print, fine_tuning=True).has_dev


def test_the_report_has_held_out_sentences_and_names_what_was_not_learned(labeler, tmp_path):
    right, wrong, held_out = labeler.pipe(["Mia sold her bike.", "Lee left.", "Kim fed the goat."])
    wrong.frames[0].predicate.roleset = "leave.99"
    files = (
        save([right, wrong], tmp_path / "a.jsonl"),
        save([held_out, right], tmp_path / "b.jsonl"),
    )
    start = ModelFolder.find("small")
    lines = compare(start, start.path, DataPlan(files[:1], dev=files[1]).load(print)).lines()
    taught, held, *_ = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines[2:])
    assert taught == ["Taught", "2", "100.0 -> 100.0", "100.0 -> 100.0", "1 -> 1"]
    assert held[:2] == ["Held out", "1"]
    assert lines[-1] == "Not learned: Lee left ."


def test_a_corrected_sentence_is_not_replayed_with_its_old_labels(labeler, tmp_path):
    replayed, unseen = bundled_text("en")
    assert {d.text for d in replayed}.isdisjoint(d.text for d in unseen)
    data = DataPlan([save([labeler(replayed[0].text)], tmp_path / "a.jsonl")]).load(print)
    replay = with_own_replay(data, ModelFolder.find("small"), "cpu", tmp_path).replay
    assert len(replay) > 400
    assert data.train[0].words not in [sentence.words for sentence in replay]
    assert bundled_text("de") == ([], [])
