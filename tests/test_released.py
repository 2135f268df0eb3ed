"""Programs and data from a release keep working. Add to the kept files, and never change them."""

import json
from importlib import import_module
from pathlib import Path

import msgspec
import pytest
import surface
from helpers import call, records, roles

import rolecall
from rolecall.corpora.corpus import sentences_of
from rolecall.corpora.prepare import Report
from rolecall.formats import registry

KEPT = Path(__file__).parent
RELEASES = sorted(path.name for path in (KEPT / "released").iterdir())
NEW_DEFAULTS = {
    ("load", "*trees=False"),
    ("read", "*encoding='utf-8'"),
    ("score", "*encoding='utf-8-sig'"),
}
"""Parameters whose default was changed on purpose."""


def interface_of(release):
    return json.loads((KEPT / "released" / release / "surface.json").read_text("utf-8"))


def records_of(path):
    return list(map(json.loads, path.read_bytes().splitlines()))


def extra(*values):
    return pytest.param(*values, marks=pytest.mark.extras)


def breaks(old, new):
    """The ways in which a call written for the `old` parameters could fail under the `new`."""
    positional = [parameter for parameter in old if not parameter.startswith("*")]
    moved = [was for was, now in zip(positional, new + [""] * len(old), strict=False) if was != now]
    named = [p for p in old if p[0] == "*" and {p, p[1:], f"{p.split('=')[0]}="}.isdisjoint(new)]
    required = [p for p in new if p not in old and "=" not in p and not p.startswith("**")]
    return moved + named + required


def test_breaks_are_told_from_additions():
    old = ["a", "b=1", "*c=2"]
    assert breaks(old, ["a", "b=1", "d=0", "c=2", "*e=3"]) == []
    assert breaks(old, ["a", "d=0", "b=1", "*c=3", "*e"]) == ["b=1", "*c=2", "*e"]


def test_only_what_a_page_shows_is_recorded():
    taken = ["a", "b=1", "c=2", "d=3", "*e=4", "*f=5"]
    exported = {"run": taken, "hidden": taken, "Box": taken, "Box.size": None, "Box.inner": None}
    recorded = surface.documented(exported, ["`run(x, c=0, f=0)` gives a `Box`, hidden by `size`."])
    assert recorded == {"run": ["a", "b=1", "c=2", "*f=5"], "Box": None, "Box.size": None}


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize(
    "module", ["rolecall", *(extra(f"rolecall.integrations.{n}") for n in surface.INTEGRATIONS)]
)
def test_released_names_take_the_same_calls(release, module):
    old, new = interface_of(release)[module], surface.names(import_module(module))
    assert old.keys() - new.keys() == set()
    broken = {(name, p) for name in old if old[name] for p in breaks(old[name], new[name] or [])}
    assert broken - NEW_DEFAULTS == set()


@pytest.mark.parametrize("release", RELEASES)
def test_released_commands_keep_their_flags(release):
    old, new = interface_of(release)["commands"], surface.commands()
    assert {(name, flag) for name in old for flag in old[name] if flag not in new[name]} == set()


def test_released_formats_keep_their_names():
    corpora = "jsonl conll05 conll05-words conll09 conll12 conllu conllu-universal bio".split()
    assert registry.READERS.keys() >= {"text", "lines", "csv", *corpora}
    assert registry.WRITERS.keys() >= {"pretty", "csv", "events", "html", *corpora}


@pytest.mark.extras
def test_released_routes_answer(labeler):
    from serving import serving

    with serving() as (server, _):
        assert server.post("/label", json={"text": "Go."}).json() == labeler("Go.").to_dict()
        assert server.get("/health").json().keys() >= {"model", "pending"}
        assert "/label" in server.get("/openapi.json").json()["paths"]
        assert server.get("/").headers["content-type"].startswith("text/html")


@pytest.mark.parametrize("system", ["one-pass", extra("lisa")])
def test_a_folder_of_format_version_1_labels_as_it_did(system):
    expected = json.loads((KEPT / f"format-1/{system}.json").read_text("utf-8"))
    documents = rolecall.load(KEPT / "format-1" / system).pipe(r["text"] for r in expected)
    for record, document in zip(expected, documents, strict=True):
        assert [[f.predicate.roleset, roles(f)] for f in document.frames] == record["frames"]


@pytest.mark.filterwarnings("ignore:.*(tagger|frame files)")
@pytest.mark.parametrize("models", ["format-2", "released/0.2.0/models"])  # 0.1.0 wrote the first.
@pytest.mark.parametrize(
    "system", ["one-pass", *map(extra, ["highway", "dependency-lstm", "lisa", "features"])]
)
def test_a_folder_of_format_version_2_labels_as_it_did(models, system):
    labeler = rolecall.load(KEPT / models / system)
    for record in records_of(KEPT / models / f"{system}.jsonl"):
        old = rolecall.Document.from_dict(record)
        assert old.to_dict() == record
        old.sentences[0].predicates = [frame.predicate.index for frame in old.frames]
        for then, now in zip(old.frames, labeler(old).frames, strict=True):
            assert (now.predicate.roleset, roles(now)) == (then.predicate.roleset, roles(then))
            if then.predicate.factuality is not None:
                assert now.predicate.factuality == pytest.approx(then.predicate.factuality, abs=0.2)


@pytest.mark.parametrize("release", RELEASES)
def test_released_records_open_whole_and_give_rows(release):
    path = KEPT / "released" / release / "records.jsonl"
    documents = list(rolecall.read(path))
    assert json.loads(json.dumps([one.to_dict() for one in documents])) == records_of(path)
    assert records(call("convert", path, "--to", "jsonl")) == records_of(path)
    events = {(row["who"], row["did"]) for row in rolecall.event_rows(documents)}
    assert events >= {("Mia", "picked up"), ("Lee", "paid"), ("Kim", "ran")}


@pytest.mark.extras
@pytest.mark.parametrize("release", RELEASES)
def test_a_released_prepared_corpus_opens_whole(release):
    from rolecall.training.data import DataPlan

    folder = KEPT / "released" / release / "corpus"
    data = DataPlan([folder]).load(print)
    opened = {"train": data.train, "examples": data.examples, "dev": list(sentences_of(data.dev))}
    for split, sentences in opened.items():
        stored = [
            s for record in records_of(folder / f"{split}.jsonl") for s in record["sentences"]
        ]
        assert msgspec.json.decode(msgspec.json.encode(sentences)) == stored
    assert msgspec.to_builtins(data.rolesets) == records_of(folder / "rolesets.jsonl")
    report = msgspec.json.decode((folder / "report.json").read_bytes(), type=Report)
    assert report.splits["train"].sentences == len(data.train)
