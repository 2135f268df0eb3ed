"""Preparing the CoNLL corpora, from made-up files laid out like the real ones."""

import gzip

import pytest
from helpers import roles

from rolecall import InputError
from rolecall.corpora import licensed
from rolecall.corpora.prepare import prepare
from rolecall.formats.documents import jsonl


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(text.encode()) if path.suffix == ".gz" else text.encode())


def assert_prepared(name, folder, splits):
    report = prepare(name, folder, folder / "out", print)
    assert {split: counts.predicates for split, counts in report.splits.items()} == splits
    (frame,) = jsonl.load(folder / "out" / "test.jsonl")[0].frames
    assert (frame.predicate.roleset, roles(frame)) == ("run.02", {"ARG0": "Kim"})


def test_conll05(tmp_path):
    columns = {
        "words": "Kim\nran\n\n",
        "synt.cha": "NNP (S1(NP*)\nVBD (VP*))\n\n",
        "senses": "-\n02\n\n",
        "props": "- (A0*)\nrun (V*)\n\n",
    }
    release = tmp_path / "conll05st-release"
    for section in (
        "train/{0}/train.02",
        "train/{0}/train.03",
        "devel/{0}/devel.24",
        "test.wsj/{0}/test.wsj",
    ):
        for kind, text in columns.items():
            put(release / f"{section}.{{0}}.gz".format(kind), text)
    assert_prepared("conll05", tmp_path, {"train": 2, "dev": 1, "test": 1})
    put(release / "devel/words/devel.24.words.gz", "Kim\n\n")
    with pytest.raises(
        InputError, match=r"devel\.24\.words\.gz, line 2: its sentences do not line"
    ):
        prepare("conll05", tmp_path, tmp_path / "out", print)


def test_conll05_prefers_gold_trees_under_the_tasks_own_names(tmp_path):
    words, gold, props = "Kim\nran\n\n", "NNP (SINV(NP*)\nVBD (VP*))\n\n", "- (A0*)\nrun (V*)\n\n"
    files = {
        "train/words/train.02.words": words,
        "train/synt/train.02.synt.wsj": gold,
        "train/synt.cha/train.02.synt.cha": gold.replace("SINV", "S1"),
        "train/props/train.02.props": props,
        "devel/words/devel.24.words": words,
        "devel/words/devel.24.synt.wsj": gold,
        "devel/props/devel.24.props": props,
        "test.wsj/words/test.wsj.23.words": words,
        "test.wsj/synt/test.wsj.23.synt": gold,
        "test.wsj/props/test.wsj.props": props,
        "test.brown/words/test.brown.words": words * 2,
        "test.brown/synt/test.brown.01.synt": gold,
        "test.brown/synt/test.brown.02.synt": gold,
        "test.brown/props/test.brown.props": props * 2,
    }
    for name, text in files.items():
        put(tmp_path / f"{name}.gz", text)
    documents = [d for split in licensed.conll05(tmp_path).splits.values() for d in split]
    assert [d.sentences[0].constituents[0].label for d in documents] == ["SINV"] * 5


def test_conll09(tmp_path):
    text = "1 Kim _ _ _ _ _ _ 2 2 S S _ _ A0\n2 ran _ _ _ _ _ _ 0 0 R R Y run.02 _\n"
    for name in (
        "English-train",
        "English-development",
        "evaluation-English",
        "evaluation-English-ood",
    ):
        put(tmp_path / f"CoNLL2009-ST-{name}.txt", text)
    assert_prepared("conll09", tmp_path, {"train": 1, "dev": 1, "test": 1, "test-ood": 1})


def test_conll12(tmp_path):
    text = "nw/a 0 0 Kim NNP (TOP* - - - - * (ARG0*) -\nnw/a 0 1 ran VBD *) run 02 - - * (V*) -\n\n"
    for part, copies in (("train", 1), ("development", 1), ("conll-2012-test", 1), ("test", 5)):
        put(tmp_path / f"data/{part}/data/english/annotations/nw/00/a.v4_gold_conll", text * copies)
    assert_prepared("conll12", tmp_path, {"train": 1, "dev": 1, "test": 1})


def test_they_cannot_be_downloaded(tmp_path):
    with pytest.raises(InputError, match=r"licensed .* --from"):
        prepare("conll12", None, tmp_path, print)
    with pytest.raises(InputError, match="for the train set"):
        prepare("conll09", tmp_path, tmp_path, print)
