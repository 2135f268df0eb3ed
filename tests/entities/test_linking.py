"""The rules for mentions, names and chains, on stored parses and stored probabilities."""

import numpy as np
import pytest

from rolecall.document import document_of_words
from rolecall.entities.chains import Links, resolve
from rolecall.entities.linking import Thresholds
from rolecall.entities.mentions import MentionFinder
from rolecall.entities.naming import Types
from rolecall.syntax.tree import Tree

TYPES = ["person", "organization", "place"]


def entities(*sentences, links=None, types=None, author=None):
    """Each token is word/tag/head/relation, with heads from 1. Mentions are keyed by their text.

    `links` gives a mention's antecedents with their probabilities. An unlisted type is `person`.
    """
    rows = [[token.split("/") for token in sentence.split()] for sentence in sentences]
    document = document_of_words([row[0] for row in own] for own in rows)
    document.author = author
    finder, mentions = MentionFinder(document.text), []
    for sentence, own in zip(document.sentences, rows, strict=True):
        for token, (word, tag, head, relation) in zip(sentence.tokens, own, strict=True):
            token.pos, token.head, token.relation = tag, int(head) - 1, relation
            token.lemma = {"said": "say"}.get(word)
        mentions += finder.find(sentence, Tree(sentence.tokens)).values()
    texts = [document.text[m.start : m.end] for m in mentions]
    antecedents = [
        [(texts.index(other), chance) for other, chance in (links or {}).get(text, {}).items()]
        for text in texts
    ]
    kinds = np.eye(3, dtype="f")[[TYPES.index((types or {}).get(t, "person")) for t in texts]]
    found = resolve(document, mentions, Links(antecedents, Types(TYPES, kinds)), Thresholds())
    return [(e.name, [document.text[a:b] for a, b in e.mentions]) for e in found]


def left(subject):
    """A sentence with this subject, whose own head is given as 0."""
    size = len(subject.split())
    return f"{subject.replace('/0/', f'/{size + 1}/')} left/VBD/0/root"


ANN = left("Ann/NNP/0/nsubj Lee/NNP/1/flat")
BO = left("Bo/NNP/0/nsubj Lee/NNP/1/flat")
LEE = left("Lee/NNP/0/nsubj")
ACME = left("Acme/NNP/2/compound Inc./NNP/0/nsubj")
SHE, HER, HE = (left(f"{word}/PRP/0/nsubj") for word in ("She", "her", "He"))


@pytest.mark.parametrize(
    ("subject", "name"),
    [
        ("President/NNP/2/nmod:desc Erna/NNP/0/nsubj Solberg/NNP/2/flat", "Erna Solberg"),
        ("Dr./NNP/0/nsubj Ray/NNP/1/flat", "Ray"),
        ("chief/JJ/2/amod executive/NN/3/compound Ann/NNP/0/nsubj Lee/NNP/3/flat", "Ann Lee"),
        ("The/DT/2/det Bank/NNP/0/nsubj of/IN/4/case England/NNP/2/nmod", "Bank of England"),
        ("Ann/NNP/0/nsubj Lee/NNP/1/flat of/IN/4/case Acme/NNP/1/nmod", "Ann Lee"),
        (
            "Trade/NNP/4/compound and/CC/3/cc Tax/NNP/1/conj Board/NNP/0/nsubj",
            "Trade and Tax Board",
        ),
        ("Procter/NNP/0/nsubj &/CC/3/cc Gamble/NNP/1/conj", "Procter & Gamble"),
        ("Acme/NNP/3/compound ,/,/1/punct Inc./NNP/0/nsubj", "Acme , Inc."),
        ("Ann/NNP/0/nsubj ,/,/4/punct a/DT/4/det judge/NN/1/appos", "Ann"),
    ],
)
def test_a_name_has_no_title_article_or_apposition(subject, name):
    assert entities(left(subject))[0][0] == name


def test_an_unsure_pronoun_is_left_out():
    assert entities(ANN, SHE, links={"She": {"Ann Lee": 0.9}}) == [("Ann Lee", ["Ann Lee", "She"])]
    assert entities(ANN, SHE, links={"She": {"Ann Lee": 0.1}}) == [("Ann Lee", ["Ann Lee"])]


def test_every_path_to_a_noun_counts():
    links = {"She": {"Ann Lee": 0.99}, "her": {"She": 0.45, "Ann Lee": 0.45}}
    assert entities(ANN, SHE, HER, links=links) == [("Ann Lee", ["Ann Lee", "She", "her"])]


def test_doubt_passes_down_a_chain_of_pronouns():
    links = {"She": {"Ann Lee": 0.03}, "her": {"She": 1.0}}
    assert entities(ANN, SHE, HER, links=links) == [
        ("Ann Lee", ["Ann Lee"]),
        (None, ["She", "her"]),
    ]


def test_one_person_is_not_both_he_and_she():
    links = {"She": {"Ann Lee": 0.9}, "He": {"Ann Lee": 0.9}}
    assert entities(ANN, SHE, HE, links=links) == [("Ann Lee", ["Ann Lee", "She"])]


def test_an_empty_it_gets_no_link():
    rained = "It/PRP/2/expl rained/VBD/0/root"
    assert entities(ACME, rained, links={"It": {"Acme Inc.": 0.7}}) == [
        ("Acme Inc.", ["Acme Inc."])
    ]


def test_a_surname_joins_the_one_person_who_has_it_before_or_after():
    assert entities(LEE, ANN, LEE) == [("Ann Lee", ["Lee", "Ann Lee", "Lee"])]


def test_a_surname_that_two_share_is_left_to_the_head():
    assert [name for name, _ in entities(ANN, BO, LEE)] == ["Ann Lee", "Bo Lee", "Lee"]
    assert entities(ANN, BO, LEE, links={"Lee": {"Bo Lee": 0.9}})[1][1] == ["Bo Lee", "Lee"]


@pytest.mark.parametrize(
    "other",
    [
        (left("Mr./NNP/2/nmod:desc Lee/NNP/0/nsubj"), left("Mrs./NNP/2/nmod:desc Lee/NNP/0/nsubj")),
        (ACME, left("Acme/NNP/2/compound Ltd./NNP/0/nsubj")),
        (left("Boston/NNP/2/compound University/NNP/0/nsubj"), left("Boston/NNP/0/nsubj")),
    ],
)
def test_like_names_of_two_things_stay_apart(other):
    types = {"Boston University": "organization", "Boston": "place"}
    assert len(entities(*other, types=types)) == 2


def test_an_acronym_joins_its_name():
    whole = left("World/NNP/2/compound Health/NNP/3/compound Organization/NNP/0/nsubj")
    ((name, mentions),) = entities(whole, left("WHO/NNP/0/nsubj"))
    assert (name, mentions[1]) == ("World Health Organization", "WHO")


def test_a_description_with_no_proper_name_is_named_by_its_first_phrase():
    first = left("A/DT/2/det maker/NN/0/nsubj of/IN/4/case toys/NNS/2/nmod")
    found = entities(first, left("It/PRP/0/nsubj"), links={"It": {"A maker of toys": 0.9}})
    assert found == [("A maker of toys", ["A maker of toys", "It"])]


QUOTED = "“/``/3/punct I/PRP/3/nsubj quit/VBD/6/ccomp ”/''/3/punct Ann/NNP/6/nsubj said/VBD/0/root"


def test_i_is_the_speaker_in_a_quotation_and_the_author_outside():
    found = entities(QUOTED, left("I/PRP/0/nsubj"), author="Bo Ray")
    assert found == [("Ann", ["I", "Ann"]), ("Bo Ray", ["I"])]


def test_i_has_no_name_where_no_author_is_known():
    assert entities(left("I/PRP/0/nsubj"), left("I/PRP/0/nsubj")) == [(None, ["I", "I"])]


def test_the_author_is_the_one_who_signs():
    found = entities(left("I/PRP/0/nsubj"), "Ann/NNP/0/root", author="Ann Lee")
    assert found == [("Ann Lee", ["I", "Ann"])]


def test_an_office_in_apposition_takes_its_holders_name():
    both = left(
        "The/DT/3/det Prime/NNP/3/compound Minister/NNP/0/nsubj ,/,/5/punct Ann/NNP/3/appos"
    )
    assert entities(both) == [("Ann", ["The Prime Minister", "Ann"])]


FIRM = left("The/DT/2/det firm/NN/0/nsubj")
BODIES = dict.fromkeys(("Acme Inc.", "Borex", "The firm", "the firm"), "organization")


def test_the_firm_is_the_one_company_that_stands_out():
    assert entities(ACME, FIRM, types=BODIES) == [("Acme Inc.", ["Acme Inc.", "The firm"])]
    both = left("Acme/NNP/2/compound Inc./NNP/4/nsubj Borex/NNP/0/nsubj")
    sued = "Borex/NNP/2/nsubj sued/VBD/0/root the/DT/4/det firm/NN/2/obj"
    assert all(len(mentions) == 1 for _, mentions in entities(both, FIRM, types=BODIES))
    assert entities(sued, types=BODIES) == [("Borex", ["Borex"])]


def test_an_object_is_its_own_subject_only_if_reflexive():
    links = {word: {"Ann": 0.9} for word in ("her", "herself")}
    hurt = "Ann/NNP/2/nsubj hurt/VBD/0/root {}/PRP/2/obj".format
    assert entities(hurt("her"), links=links) == [("Ann", ["Ann"])]
    assert entities(hurt("herself"), links=links) == [("Ann", ["Ann", "herself"])]


def test_a_noun_that_adds_to_a_phrase_is_not_renamed_after_it():
    first, second = (left(f"the/DT/3/det {w}/JJ/3/amod fee/NN/0/nsubj") for w in ("old", "new"))
    assert entities(first, second, links={"the new fee": {"the old fee": 0.9}}) == []


def test_a_given_name_weighs_against_the_other_pronoun():
    links = {"He": {"Ann Lee": 0.6, "Bo Lee": 0.3}}
    assert entities(BO, ANN, HE, links=links)[0] == ("Bo Lee", ["Bo Lee", "He"])


def test_two_who_hold_one_office_are_two():
    held = "{}/NNP/0/nsubj ,/,/3/punct President/NNP/1/appos".format
    assert [name for name, _ in entities(left(held("Ann")), left(held("Bo")))] == ["Ann", "Bo"]


def test_two_names_side_by_side_are_two():
    found = entities("On/IN/2/case Monday/NNP/4/obl Ann/NNP/4/nsubj left/VBD/0/root")
    assert [name for name, _ in found] == ["Monday", "Ann"]
