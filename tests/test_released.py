"""Programs and data from a release keep working. Add to the kept files, and never change them."""

import json
from importlib import import_module
from pathlib import Path

import pytest
import surface
from helpers import roles

import rolecall
from rolecall.formats import registry

KEPT = Path(__file__).parent
RELEASES = {path.stem: json.loads(path.read_text("utf-8")) for path in KEPT.glob("released/*.json")}


def extra(*values):
    return pytest.param(*values, marks=pytest.mark.extras)


def breaks(old, new):
    """The ways in which a call written for the `old` parameters could fail under the `new`."""
    positional = [parameter for parameter in old if not parameter.startswith("*")]
    moved = [was for was, now in zip(positional, new + [""] * len(old), strict=False) if was != now]
    named = [p for p in old if p.startswith("*") and p not in new and p[1:] not in new]
    required = [p for p in new if p not in old and "=" not in p and not p.startswith("**")]
    return moved + named + required


def test_breaks_are_told_from_additions():
    old = ["a", "b=1", "*c=2"]
    assert breaks(old, ["a", "b=1", "d=0", "c=2", "*e=3"]) == []
    assert breaks(old, ["a", "d=0", "b=1", "*c=3", "*e"]) == ["b=1", "*c=2", "*e"]


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize(
    "module", ["rolecall", *(extra(f"rolecall.integrations.{n}") for n in surface.INTEGRATIONS)]
)
def test_released_names_take_the_same_calls(release, module):
    old, new = RELEASES[release][module], surface.names(import_module(module))
    assert old.keys() - new.keys() == set()
    assert {name: found for name in old if (found := breaks(old[name], new[name]))} == {}


@pytest.mark.parametrize("release", RELEASES)
def test_released_commands_keep_their_flags(release):
    old, new = RELEASES[release]["commands"], surface.commands()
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
@pytest.mark.parametrize(
    "system", ["one-pass", *map(extra, ["highway", "dependency-lstm", "lisa", "features"])]
)
def test_a_folder_of_format_version_2_labels_as_it_did(system):
    labeler = rolecall.load(KEPT / "format-2" / system)
    for record in map(json.loads, (KEPT / f"format-2/{system}.jsonl").read_bytes().splitlines()):
        old = rolecall.Document.from_dict(record)
        assert old.to_dict() == record
        old.sentences[0].predicates = [frame.predicate.index for frame in old.frames]
        then, now = (
            [(f.predicate.roleset, roles(f)) for f in d.frames] for d in (old, labeler(old))
        )
        assert now == then
