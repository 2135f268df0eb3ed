"""Inputs that have broken other labellers. The expected labels are model-labelled."""

from itertools import pairwise

import pytest
from helpers import frame_of, roles

from rolecall.document import check_document


@pytest.mark.parametrize(
    ("text", "word", "roleset", "expected"),
    [
        (
            "Alice gave Bob's mom a book yesterday.",
            "gave",
            "give.01",
            {"ARG0": "Alice", "ARG2": "Bob's mom", "ARG1": "a book", "ARGM-TMP": "yesterday"},
        ),
        ("The soup is cold.", "is", "be.01", {"ARG1": "The soup", "ARG2": "cold"}),
        ("She stopped to get stamps.", "get", "get.01", {"ARG0": "She", "ARG1": "stamps"}),
        ("Council plans new bridge", "plans", "plan.01", {"ARG0": "Council", "ARG1": "new bridge"}),
        ("My aunt runs a bakery.", "runs", "run.01", {"ARG0": "My aunt", "ARG1": "a bakery"}),
        (
            "She placed the vase on the shelf on Monday.",
            "placed",
            "place.01",
            {"ARG0": "She", "ARG1": "the vase", "ARG2": "on the shelf", "ARGM-TMP": "on Monday"},
        ),
        ("Drain pasta.", "Drain", "drain.01", {"ARG1": "pasta"}),
        ("Acme outbid Borex.", "outbid", "outbid.01", {"ARG0": "Acme", "ARG1": "Borex"}),
        (
            "The forms must be signed by Friday.",
            "signed",
            "sign.01",
            {"ARG1": "The forms", "ARGM-MOD": "must", "ARGM-TMP": "by Friday"},
        ),
        (
            "The gate was repaired yesterday.",
            "repaired",
            "repair.01",
            {"ARG1": "The gate", "ARGM-TMP": "yesterday"},
        ),
    ],
)
def test_frames(labeler, text, word, roleset, expected):
    frame = frame_of(labeler(text), word)
    assert (frame.predicate.roleset, frame.predicate.kind) == (roleset, "verb")
    assert roles(frame) == expected
    assert all(argument.description for argument in frame.arguments)


def test_a_main_verb_is_not_an_auxiliary(labeler):
    assert frame_of(labeler("She stopped to get stamps."), "stopped").predicate.kind == "verb"
    assert frame_of(labeler("The gate was repaired."), "was").predicate.kind == "auxiliary"


def test_noun_predicates_are_found_and_can_be_turned_off(labeler):
    text = "The board's approval of the loan was quick."
    frame = frame_of(labeler(text), "approval")
    assert (frame.predicate.roleset, frame.predicate.kind) == ("approve.01", "noun")
    assert roles(frame)["ARG1"] == "of the loan"
    assert [f.predicate.text for f in labeler(text, kinds=["verb"]).frames] == ["was"]


@pytest.mark.parametrize(
    ("text", "heads"),
    [
        ("My aunt runs a bakery.", {"My aunt": "aunt", "a bakery": "bakery"}),
        ("Lee spoke to the plumber.", {"Lee": "Lee", "to the plumber": "plumber"}),
    ],
)
def test_head_words(labeler, text, heads):
    sentence = labeler(text).sentences[0]
    assert {a.text: sentence.tokens[a.head].text for a in sentence.frames[0].arguments} == heads


def test_a_particle_belongs_to_its_predicate(labeler):
    frame = frame_of(labeler("Kim picked the box up."), "picked")
    assert frame.predicate.roleset.startswith("pick_up.")
    assert [(p.text, p.start, p.end) for p in frame.predicate.particles] == [("up", 19, 21)]
    assert roles(frame) == {"ARG0": "Kim", "ARG1": "the box"}


def test_given_tokens_are_not_split_again(labeler):
    frame = frame_of(labeler.label_tokens(["New York", "banned", "e-bikes", "."]), "banned")
    assert {a.role: a.tokens for a in frame.arguments} == {"ARG0": [0, 1], "ARG1": [2, 3]}


def test_text_without_a_verb_still_gets_a_result(labeler):
    texts = ["Nice weather today!", "", "Dogs bark."]
    assert [document.text for document in labeler.pipe(texts)] == texts


def test_rare_words_do_not_overflow_the_encoder(labeler):
    document = labeler("We ordered " + "zq7xv9k, " * 300 + "and then we left.")
    assert len(document.sentences[0].tokens) == 607
    assert roles(frame_of(document, "left"))["ARG0"] == "we"
    check_document(document)


def test_symbols_do_not_shift_offsets(labeler):
    document = labeler(r"We won \(^o^)/ ★★ 🎉 at the café.")
    frame = frame_of(document, "won")
    assert (frame.predicate.roleset, roles(frame)["ARG0"]) == ("win.01", "We")
    check_document(document)


def test_a_token_without_word_pieces_is_kept(labeler):
    document = labeler.label_tokens(["It", "\u200b", "works", "."])
    assert document.sentences[0].words == ["It", "\u200b", "works", "."]
    assert frame_of(document, "works").predicate.index == 2


def test_spans_are_well_formed(labeler):
    document = labeler("He rinsed the jars and stacked three of them by the sink before leaving.")
    assert len(document.frames) == 3
    for frame in document.frames:
        assert all(a.role and a.tokens[0] <= a.head < a.tokens[1] for a in frame.arguments)
        assert all(a.tokens[1] <= b.tokens[0] for a, b in pairwise(frame.arguments))
