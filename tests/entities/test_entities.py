"""Entities from the default model."""

import json
import shutil

import pytest

import rolecall
from rolecall.entities.features import BLOCK
from rolecall.runtime.coreference import FILES
from rolecall.runtime.folder import BUNDLED, CONFIG

NEWS = "Norvale cut 300 jobs. The firm said it would close a plant."


def chains(document):
    return {e.name: [document.text[a:b] for a, b in e.mentions] for e in document.entities}


def test_a_name_a_description_and_a_pronoun_are_one_entity(labeler):
    document = labeler(NEWS)
    assert chains(document) == {"Norvale": ["Norvale", "The firm", "it"]}
    assert document.entities[0].type == "organization"


@pytest.mark.parametrize(
    "parties",
    [
        'Acme Inc. ("Licensee") and Bo Ray ("Licensor")',
        "Acme Inc., a Delaware corporation with offices in Denver (the “Licensee”), and Bo Ray, "
        "of Leeds (hereinafter called “Licensor”)",
    ],
)
def test_a_defined_term_is_its_party(labeler, parties):
    found = chains(labeler(f"This lease is between {parties}. Licensee shall pay the Licensor."))
    assert found["Acme Inc."][-1] == "Licensee"
    assert found["Bo Ray"][-1] == "the Licensor"


def test_a_speaker_is_not_one_of_those_spoken_of(labeler):
    found = chains(labeler("Acme bought Borex, the minister said."))
    assert not any("the minister" in mentions for mentions in found.values())


def test_a_term_for_a_thing_is_not_the_name_before_it(labeler):
    text = 'Bo may use the tools of Acme Inc. (the "Software"). The Software is free.'
    assert chains(labeler(text))["Acme Inc."] == ["Acme Inc."]


def test_entities_are_the_same_in_any_batch(labeler):
    others = ["Ann Lee sold her mill. She left.", "", "Go!"] * 20
    together = list(labeler.pipe([*others, NEWS, *others]))
    assert together[len(others)].entities == labeler(NEWS).entities
    assert together[0].entities == together[-3].entities == labeler(others[0]).entities


def test_a_chain_holds_across_blocks_and_the_windows_of_a_long_sentence(labeler):
    filler = "Rain hit " + "roofs, " * (BLOCK // 4) + "and walls. "
    text = f"Erna Solberg spoke. {filler * 5}Solberg said that she would stay."
    assert chains(labeler(text))["Erna Solberg"] == ["Erna Solberg", "Solberg", "she"]


def test_clusters_take_the_place_of_the_links(labeler):
    text = "Dr. Ann Lee met Bo Ray. She sold the mill, and it pleased him."
    spans = [[text.index(part), text.index(part) + len(part)] for part in ("Bo Ray", "She")]
    verb = [[text.index(part), text.index(part) + len(part)] for part in ("sold", "it")]
    titled = [[0, 11], [len(text) - 4, len(text) - 1]]
    found = labeler({"text": text, "clusters": [spans[::-1], verb, titled]}).entities
    assert [(e.name, e.mentions) for e in found] == [
        ("Bo Ray", spans),
        (None, verb),
        ("Ann Lee", titled),
    ]
    assert found[0].type == "person"


def test_trees_and_entities_can_each_be_left_out(labeler):
    bare = rolecall.load(trees=False, threads=1)(NEWS)
    assert bare.entities == labeler(NEWS).entities
    assert {token.head for sentence in bare.sentences for token in sentence.tokens} == {None}
    plain = rolecall.load(entities=False, threads=1)(labeler(NEWS))
    assert "entities" not in plain.to_dict()
    assert plain.sentences == labeler(NEWS).sentences


def test_a_tree_in_the_input_is_kept(labeler):
    document = labeler("Mia sold it.")
    for token in document.sentences[0].tokens:
        token.head, token.relation = -1, "own"
    assert {token.relation for token in labeler(document).sentences[0].tokens} == {"own"}


def test_a_model_with_no_head_gives_entities_only_for_clusters(tmp_path):
    folder = shutil.copytree(BUNDLED / "small", tmp_path / "old", ignore=lambda *_: FILES)
    config = json.loads((folder / CONFIG).read_text())
    config["sha256"] = {file: v for file, v in config["sha256"].items() if file not in FILES}
    (folder / CONFIG).write_text(json.dumps(config))
    old = rolecall.load(folder, threads=1)
    assert old(NEWS).entities is None
    assert chains(old({"text": NEWS, "clusters": [[[0, 7], [36, 38]]]})) == {
        "Norvale": ["Norvale", "it"]
    }
