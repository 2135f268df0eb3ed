"""Training the coreference head."""

import json
from itertools import product
from math import prod

import pytest
import torch
from helpers import assert_refused, call

import rolecall
from rolecall.systems.coreference.network import same_entity


def test_the_chance_of_one_chain_is_that_of_enumeration():
    torch.manual_seed(0)
    size = 5
    choices = torch.rand(size, size).tril()  # The diagonal stands for no antecedent.
    choices /= choices.sum(1, keepdim=True)
    expected = torch.zeros(size, size)
    for links in product(*(range(index + 1) for index in range(size))):
        roots = []
        for index, link in enumerate(links):
            roots.append(index if link == index else roots[link])
        chance = prod(choices[index, link] for index, link in enumerate(links))
        expected += chance * (torch.tensor(roots)[:, None] == torch.tensor(roots))
    assert torch.allclose(same_entity(choices.tril(-1)[None])[0], expected, atol=1e-5)


def record(first, second):
    """Against all habit, the pronoun here is always the thing that was sold."""
    text = f"{first} sold the {second}. She left."
    thing, pronoun = text.index("the "), text.index("She")
    clusters = [[[thing, pronoun - 2], [pronoun, pronoun + 3]]]
    return {"text": text, "clusters": clusters}


def test_a_head_learns_a_users_own_chains(tmp_path, labeler):
    pairs = product(("Ann", "Eve", "Mia", "Sue"), ("ship", "boat", "yacht", "ferry", "barge"))
    (data := tmp_path / "own.jsonl").write_text("\n".join(json.dumps(record(*p)) for p in pairs))
    changes = ("--set", "training.epochs=8", "--set", "training.batch_size=12")
    done = call("train", "entities", "--data", data, "-o", tmp_path / "m", "--threads", 1, *changes)
    assert "CoNLL F1: 100.0" in done.stderr.splitlines()[-1], done.stderr
    text = record("Zoe", "canoe")["text"]
    document = rolecall.load(tmp_path / "m", threads=1)(text)
    found = {e.name: (e.type, len(e.mentions)) for e in document.entities}
    assert found == {"Zoe": (None, 1), "the canoe": (None, 2)}
    assert document.sentences == labeler(text).sentences
    card = (tmp_path / "m" / "README.md").read_text()
    assert card.count("## Entities") == 1
    assert "18 documents from `own.jsonl`" in card


def test_long_and_short_documents_are_scored_together(tmp_path):
    records = [record("Ann", "ship"), record("Eve", "boat")]
    records[1]["text"] += " Rain hit the roofs." * 40
    (data := tmp_path / "own.jsonl").write_text("\n".join(map(json.dumps, records)))
    done = call("train", "entities", "--data", data, "-o", tmp_path / "m", "--threads", 1)
    assert "CoNLL F1" in done.stderr.splitlines()[-1], done.stderr


@pytest.mark.parametrize(
    ("second", "cause"),
    [({"text": "Go."}, "no chains"), ({"text": "Go.", "clusters": [[[0, 9]]]}, "outside the text")],
)
def test_a_bad_record_is_named_by_its_line(tmp_path, second, cause):
    lines = map(json.dumps, (record("Ann", "ship"), second))
    (data := tmp_path / "own.jsonl").write_text("\n".join(lines))
    done = call("train", "entities", "--data", data, "-o", tmp_path / "m")
    assert_refused(done, "own.jsonl", "2", cause)
    assert not (tmp_path / "m").exists()
