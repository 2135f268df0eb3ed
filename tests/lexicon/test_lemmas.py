"""A predicate's lemma is a real word. The expected lemmas are model-labelled."""

import pytest
from helpers import frame_of

from rolecall.lexicon.word_forms import true_lemma


@pytest.mark.parametrize(
    ("text", "word", "lemma"),
    [
        ("The choir sang a hymn.", "sang", "sing"),
        ("The bank lent them money.", "lent", "lend"),
        ("A wasp stung the child.", "stung", "sting"),
        ("The widow wept quietly.", "wept", "weep"),
        ("The crew dug a trench.", "dug", "dig"),
        ("She wove a basket.", "wove", "weave"),
        ("The dog tore her dress.", "tore", "tear"),
        ("She forgave her brother.", "forgave", "forgive"),
        ("The city undertook a review.", "undertook", "undertake"),
        ("They rebuilt the pier.", "rebuilt", "rebuild"),
        ("The hero slew the giant.", "slew", "slay"),
        ("The wall withstood the flood.", "withstood", "withstand"),
        ("The deer leapt the fence.", "leapt", "leap"),
        ("They misunderstood the rule.", "misunderstood", "misunderstand"),
        ("The council ap-\nproved the budget.", "ap-\nproved", "approve"),
        ("Police investi-\ngated the theft.", "investi-\ngated", "investigate"),
        ("The board dis-\napproved the offer.", "dis-\napproved", "disapprove"),
    ],
)
def test_a_verb_gets_its_lemma_and_a_roleset_of_that_name(labeler, text, word, lemma):
    predicate = frame_of(labeler(text), word).predicate
    assert (predicate.lemma, predicate.roleset.partition(".")[0]) == (lemma, lemma)


@pytest.mark.parametrize(
    ("form", "guess", "lemma"),
    [
        ("cratered", "cratere", "crater"),
        ("outbid", "outbi", "outbid"),
        ("overbraised", "overbrais", "overbraise"),
        ("outswam", "outswa", "outswim"),
        ("goin", "g", "go"),
        ("zorbled", "zorble", "zorble"),
        ("zorbang", "zorba", "zorbang"),
    ],
)
def test_a_verb_outside_the_inventory_gets_no_invented_lemma(form, guess, lemma):
    assert true_lemma(form, "verb", guess) == lemma
