"""Rewritten training sentences keep true labels."""

from random import Random

import pytest
from helpers import annotated, roles

from rolecall.corpora.corpus import sentences_of
from rolecall.document import Document, check_document
from rolecall.formats.documents import jsonl
from rolecall.training.constructions import recast


def rewritings(document, pos):
    (sentence,) = document.sentences
    for token, tag in zip(sentence.tokens, pos.split(), strict=True):
        token.pos, token.lemma = tag, "be" if token.text == "was" else token.text
    sentence.frames[0].predicate.kind = "verb"
    sentence.frames[0].predicate.factuality = 1
    return [recast(sentence, Random(seed)) for seed in range(40)]


def test_a_clause_becomes_a_terse_command_or_a_bare_one_or_gets_a_far_subject():
    frame = (2, "empty.01", ("ARG0", 0, 2), ("ARG1", 3, 5))
    made = rewritings(annotated("The men emptied the tank .", frame), "DT NNS VBD DT NN .")
    commands = [s for s in made if s.words[:2] == ["Empty", "tank"]]
    assert commands and all(roles(s.frames[0]) == {"ARG1": "tank"} for s in commands)
    made = [s for s in made if s.frames[0].predicate.factuality in (None, 1)]
    bare = [s for s in made if s.words[1:2] == ["emptied"]]
    assert bare
    for sentence in bare:
        doer, _, thing, _ = sentence.words
        assert roles(sentence.frames[0]) == {"ARG0": doer, "ARG1": thing}
    others = [s.frames[0] for s in made if s not in commands + bare]
    assert others
    for frame in others:
        subject, aside, thing = frame.arguments
        assert (subject.text, thing.text, aside.role[:4]) == ("The men", "the tank", "ARGM")
        assert frame.predicate.index > 8


def test_a_denied_clause_did_not_happen():
    frame = (2, "empty.01", ("ARG0", 0, 2), ("ARG1", 3, 5))
    made = rewritings(annotated("The men emptied the tank .", frame), "DT NNS VBD DT NN .")
    denials = {"no", "nobody", "none", "neither", "not"}
    verdicts = {
        (
            not denials.isdisjoint(map(str.lower, s.words)),
            (s.frames[0].predicate.factuality or 0) < 0,
        )
        for s in made
    }
    assert verdicts == {(True, True), (False, False)}


@pytest.mark.parametrize(("verb", "role"), [("send", "ARG2"), ("buy", "ARG4")])
def test_a_dative_gets_the_role_of_its_roleset(verb, role):
    frame = (1, f"{verb}.01", ("ARG0", 0, 1), ("ARG1", 2, 4))
    for sentence in rewritings(annotated(f"We {verb} a card today", frame), "PRP VBP DT NN NN"):
        found = roles(sentence.frames[0])
        assert " ".join(sentence.words) == f"We {verb} {found[role]} {found['ARG1']} ."


def test_a_passive_gets_a_by_phrase_that_is_no_doer():
    frame = (2, "paint.01", ("ARG1", 0, 1))
    made = rewritings(annotated("It was painted .", frame), "PRP VBD VBN .")
    added = {(a.role, a.text.split()[0]) for s in made for a in s.frames[0].arguments[1:]}
    assert added == {("ARGM-TMP", "by"), ("ARGM-LOC", "by")}


def test_real_sentences_stay_well_formed(prepared):
    random, changed = Random(0), 0
    for sentence in list(sentences_of(jsonl.load(prepared / "ewt" / "train.jsonl")))[::4]:
        if (made := recast(sentence, random)) is not sentence:
            changed += 1
            check_document(Document(" ".join(made.words), [made]))
    assert changed > 500
