"""Filters choose rows, and never change one."""

import csv
import datetime
import io
import json

import pytest
from helpers import annotated, call
from hypothesis import given, settings
from hypothesis import strategies as st

import rolecall
from rolecall import Document, Entity
from rolecall.document import KINDS

TEXTS = [
    "Dunn denied buying the mill. It is unlikely that Lee paid $5 million.",
    "In 2004, Ann Lee, the mayor, sold a van and a boat. Two years later she made a decision.",
    "The Tenant shall not:\n(a) keep pets; or\n(b) sublet the flat, unless the Landlord agrees.",
    '"We bought the mill on 4 March 2031," Dunn said. His refusal to sell it was risky.',
]
ROWS = (rolecall.event_rows, rolecall.triple_rows, rolecall.argument_rows)


def some(*values):
    return st.lists(st.sampled_from(values), min_size=1, max_size=3)


FILTERS = st.fixed_dictionaries(
    {},
    optional={
        "lemma": some("bought", "pay", "sell", "be", "decide", "keep", "risky", "make"),
        "role": st.sampled_from(["ARG0", "ARG1", "ARGM-TMP"]),
        "min_confidence": st.sampled_from([0.5, 0.99]),
        "happened": some("yes", "no", "future", "unsure"),
    },
) | st.sampled_from(
    [
        *({"who": "Dunn"}, {"about": "Lee"}, {"duty": "must not"}, {"roleset": "buy.01"}),
        *({"since": 2005}, {"until": "2004"}),
    ]
)


@pytest.fixture(scope="module")
def documents(labeler):
    return list(labeler.pipe(TEXTS))


def saved(document):
    return Document.from_dict(json.loads(json.dumps(document.to_dict())))


def assert_among(rows, every):
    every = list(every)
    assert [row for row in rows if row not in every] == []


@settings(max_examples=60)
@given(FILTERS, FILTERS)
def test_no_filter_changes_a_row_directly_or_through_a_record(documents, first, second):
    once = [saved(rolecall.select(document, **first)) for document in documents]
    twice = [saved(rolecall.select(document, **second)) for document in once]
    for rows in ROWS:
        assert_among(rows(documents, **first), rows(documents))
        assert_among(rows(twice), rows(once))
        assert_among(rows(once), rows(documents))
    if "role" not in first:  # An event has the roles of all its frames.
        assert list(rolecall.event_rows(once)) == list(rolecall.event_rows(documents, **first))


@pytest.mark.parametrize("trees", [True, False])
@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "auxiliary"])
def test_nor_does_a_choice_of_kinds(kind, trees):
    labeler = rolecall.load(trees=trees, threads=1)
    narrowed = [saved(labeler(text, kinds=[kind])) for text in TEXTS]
    assert {frame.predicate.kind for d in narrowed for frame in d.frames} == {kind}
    rows = list(rolecall.event_rows(narrowed))
    assert rows
    assert_among(rows, rolecall.event_rows(map(labeler, TEXTS)))


def test_a_denied_purchase_stays_denied_on_the_command_line():
    record = call("label", "-t", TEXTS[0], "--lemma", "bought", "--to", "jsonl").stdout
    table = call("convert", "--from", "jsonl", "--to", "events", stdin=record.encode()).stdout
    rows = csv.DictReader(io.StringIO(table))
    assert [(row["did"], row["happened"]) for row in rows] == [("buying", "no")]


def test_selecting_frames():
    document = annotated("a b c", (0, "buy.01", ("ARG0", 1, 2)), (1, "pick_up.04"), (2, "buy.05"))
    document.frames[2].predicate.confidence = 0.4

    def kept(**tests):
        return [frame.predicate.index for frame in rolecall.select(document, **tests).frames]

    assert kept(lemma="Buy") == kept(lemma="bought") == kept(lemma="buys") == [0, 2]
    assert kept(lemma=["picked up", "c"]) == [1, 2]
    assert kept(roleset="buy.05") == [2]
    assert kept(role="a0") == [0]
    assert kept(role=["ARG0", "ARG1"]) == []
    assert kept(lemma="buy", min_confidence=0.5) == [0]
    assert len(document.frames) == 3


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"min_confidence": 90}, "from 0 to 1"),
        ({"happened": "maybe"}, "yes, no, future or unsure, not 'maybe'"),
        ({"duty": "shall"}, "must, must not or may, not 'shall'"),
        ({"since": "03/04/2031"}, "since needs a date such as"),
        ({"until": "yesterday"}, "until needs a date such as"),
        ({"since": 2031, "until": "2030-12"}, "is after until"),
        ({"who": " "}, "empty"),
        ({"columns": ["did", "who_nam"]}, "'who_nam' is not among .* did you mean who_name"),
    ],
)
def test_a_bad_filter_is_refused(documents, filters, message):
    with pytest.raises(rolecall.InputError, match=message):
        list(rolecall.event_rows(documents, **filters))


@pytest.fixture(scope="module")
def news(labeler):
    """With entities of our own, so that no link of the model's matters."""
    text = (
        "Orlo Foods Ltd bought a mill in 2004. Orlo hired Ann Lee on 4 March 2031. "
        "It closed the mill in May 2031. Tessik and Norvale sued Orlo in 2031."
    )
    document = labeler(text)

    def entity(name, kind, *mentions):
        starts = [(text.index(around), words) for around, words in mentions]
        return Entity(name, kind, [[start, start + len(words)] for start, words in starts])

    orlo = [("Orlo F", "Orlo Foods Ltd"), ("Orlo h", "Orlo"), ("It c", "It"), ("Orlo in", "Orlo")]
    document.entities = [
        entity("Orlo Foods Ltd", "organization", *orlo),
        entity("Ann Lee", "person", ("Ann", "Ann Lee")),
    ]
    return document


@pytest.mark.parametrize(
    ("filters", "dids"),
    [
        ({"who": "Orlo Foods Ltd"}, "bought hired closed"),
        ({"who": "orlo"}, "bought hired closed"),
        ({"who": "the Orlo Foods, Limited"}, "bought hired closed"),
        ({"who": ["Ann Lee", "Norvale"]}, "sued"),
        ({"about": "Ms Ann Lee"}, "hired"),
        ({"about": "Orlo", "lemma": "sue"}, "sued"),
        ({"since": 2031}, "hired closed sued"),
        ({"since": "4 March 2031"}, "hired closed"),
        ({"until": "2031-04"}, "bought hired"),
        ({"since": datetime.date(2031, 3, 4), "until": "2031-03-04"}, "hired"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_questions(news, filters, dids):
    assert [row["did"] for row in rolecall.event_rows(news, **filters)] == dids.split()


@pytest.mark.parametrize(
    ("name", "nearest"),
    [
        ("Orlo Fods", "'Orlo Foods Ltd'"),
        ("Orlo Foods Inc", "'Orlo Foods Ltd'"),
        ("Ann", "'Ann Lee'"),
    ],
)
def test_a_name_that_matches_nothing_offers_the_nearest(news, name, nearest):
    with pytest.warns(match=f"is called '{name}'; nearest: .*{nearest}"):
        assert list(rolecall.event_rows([news, news], about=name)) == []


def test_columns_are_given_as_chosen(news):
    rows = rolecall.event_rows(news, columns=["date", "who_name"], lemma="hire")
    assert [list(row.items()) for row in rows] == [
        [("date", "2031-03-04"), ("who_name", "Orlo Foods Ltd")]
    ]
