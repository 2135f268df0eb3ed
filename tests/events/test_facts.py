"""Whether an event happened, its context, and the cells that a table is grouped by."""

import copy
import json
import pickle
from pathlib import Path

import pandas as pd
import pytest
from helpers import annotated
from hypothesis import given, settings
from hypothesis import strategies as st

import rolecall
from rolecall.tables.tables import tabulate

LINES = Path(__file__).with_name("event_cases.txt").read_text("utf-8").splitlines()[1:]
CASES = [line.replace("\\n", "\n").split(" | ") for line in LINES]


@pytest.fixture(scope="module")
def labelled(labeler):
    texts = list(dict.fromkeys(text for text, _, _ in CASES))
    return dict(zip(texts, labeler.pipe(texts), strict=True))


def row_of(document, did, **filters):
    (row,) = (row for row in rolecall.event_rows(document, **filters) if row["did"] == did)
    return row


@pytest.mark.parametrize("has_scores", [True, False], ids=["model", "rules"])
@pytest.mark.parametrize(("text", "did", "cells"), CASES, ids=range(2, len(CASES) + 2))
def test_cases(labelled, text, did, cells, has_scores):
    document = copy.deepcopy(labelled[text])
    for frame in () if has_scores else document.frames:
        frame.predicate.factuality = None
    dids = {row["event"]: row["did"] for row in rolecall.event_rows(document)}
    row = row_of(document, did)
    row["parent"] = dids.get(row["parent"])
    for name, _, allowed in (cell.partition("=") for cell in cells.split("; ")):
        assert ("" if row[name] is None else str(row[name])) in allowed.split("/"), (text, name)


@pytest.mark.parametrize(
    ("text", "did", "verdicts"),
    [
        ("Acme bought Borex.", "bought", ["no", "unsure", "yes"]),
        ("Acme plans to buy Borex.", "buy", ["no", "unsure", "unsure"]),
        ("Acme refused to buy Borex.", "buy", ["no", "no", "no"]),
        ("Acme managed to buy Borex.", "buy", ["yes", "yes", "yes"]),
        ("He claims that Acme bought Borex.", "bought", ["unsure", "unsure", "unsure"]),
    ],
)
def test_the_score_counts_only_where_the_rules_leave_room(labeler, text, did, verdicts):
    document = labeler(text)
    (frame,) = (frame for frame in document.frames if frame.predicate.text == did)
    for score, verdict in zip((-3, 0, 3), verdicts, strict=True):
        frame.predicate.factuality = score
        assert row_of(document, did)["happened"] == verdict


def test_a_filter_keeps_the_context_that_it_drops(labeler):
    document = labeler("It rained. Acme refused to buy Borex, Lee said. Cadex bought Dynex.")
    row = row_of(document, "buy", lemma="buy")
    assert [row[key] for key in ("event", "parent", "happened", "speaker")] == [3, 2, "no", "Lee"]
    assert [r["did"] for r in rolecall.event_rows(document, lemma="buy", happened="YES")] == [
        "bought"
    ]
    assert [f.predicate.text for f in rolecall.select(document, happened="no").frames] == ["buy"]
    with pytest.raises(rolecall.InputError, match="yes, no or unsure, not 'maybe'"):
        rolecall.event_rows(document, happened="maybe")


@pytest.mark.parametrize(
    ("text", "dids"),
    [
        (
            "According to Lee, prices rose in towns, including Oslo, after the sale of the mill.",
            ["rose", "sale"],
        ),
        ("The court hears claims relating to the lease.", ["hears"]),
        ("How to pay the rent", []),
        ("Contact Us", []),
        ("The cap does not apply to:\n- partner fees", ["apply"]),
        ("Please read our Privacy Statement.", ["read"]),
        ("You acknowledge that:", []),
        ("You may object to the processing of your data.", ["object"]),
    ],
)
def test_what_is_no_event_has_no_row(labeler, text, dids):
    assert [row["did"] for row in rolecall.event_rows(labeler(text))] == dids


def test_clusters_name_a_pronoun(labeler):
    text = "The boss, Ann Lee, resigned. She sold the mill to him. It closed, she said."
    clusters = [[[29, 32], [0, 8], [10, 17], [66, 69]], [[38, 46], [55, 57]], [[50, 53]]]
    document = labeler({"text": text, "clusters": clusters})
    sold, closed = row_of(document, "sold"), row_of(document, "closed")
    assert (sold["who"], sold["who_name"], sold["to_whom"]) == ("She", "Ann Lee", "him")
    assert (closed["what_name"], closed["speaker"]) == ("the mill", "Ann Lee")
    assert ("Ann Lee", "sold") in {
        (row["subject"], row["relation"]) for row in rolecall.triple_rows(document)
    }


def test_a_name_is_on_one_line(labeler):
    row = row_of(labeler("The old mill by the river was bought by Acme\nand Sons."), "bought")
    assert (row["who"], row["who_name"]) == ("by Acme\nand Sons", "Acme and Sons")


def test_markup_stays_out_of_cells():
    text = "Mia sold her [red](http://a.b) bike"
    words = ["Mia", "sold", "her", "red", "bike"]
    tokens = [rolecall.Token(w, text.index(w), text.index(w) + len(w)) for w in words]
    frame = rolecall.Frame(
        rolecall.Predicate(1, "sold", 4, 8), [rolecall.Argument("ARG1", text[9:], 9, 35, [2, 5])]
    )
    (row,) = rolecall.event_rows(
        rolecall.Document(text, [rolecall.Sentence(0, 35, tokens, [frame])])
    )
    assert (row["what"], row["sentence"]) == ("her red bike", "Mia sold her red bike")


def test_a_missing_argument_is_taken_from_beside_the_verb_at_a_lower_confidence(labeler):
    document = labeler("The firm bought a mill.")
    (frame,) = document.frames
    frame.arguments, frame.predicate.confidence = [], 1.0
    row = row_of(document, "bought")
    assert (row["who"], row["what"], row["confidence"]) == ("The firm", "a mill", 0.25)
    assert frame.arguments == []
    frame.predicate.confidence = None  # A person's frame.
    assert row_of(document, "bought")["what"] is None


def test_an_argument_cut_short_gets_its_noun(labeler):
    document = labeler("The firm sold its old mill.")
    (frame,) = document.frames
    frame.arguments[-1] = rolecall.Argument("ARG1", "its", 14, 17, [3, 4])
    assert row_of(document, "sold")["what"] == "its old mill"


def test_new_columns_follow_the_inputs_and_the_first_document_names_them():
    first, second = (annotated("Mia left", (1, "leave.11", ("ARG0", 0, 1))) for _ in range(2))
    first.extra, second.extra = {"speaker": "A", "who": "B"}, {"duty": "C"}
    header, rows = tabulate("events", [first, second])
    one, two = rows
    assert header[14:19] == ["sentence", "speaker", "input_who", "event", "parent"]
    assert list(one) == header
    assert (one["speaker"], one["event_speaker"]) == ("A", None)
    assert (two["input_duty"], two["duty"], two["event_speaker"]) == ("C", None, None)


@pytest.mark.parametrize("text", ["Mia sold her bike.", "Mia sold it to Omar. Dogs bark."])
@pytest.mark.parametrize(
    "make", [rolecall.event_rows, rolecall.triple_rows, rolecall.argument_rows]
)
def test_rows_go_through_pandas(labeler, tmp_path, make, text):
    rows = list(make(labeler(text)))
    table = pd.DataFrame(rows + pickle.loads(pickle.dumps(rows))).drop_duplicates()
    table.to_parquet(tmp_path / "rows.parquet")
    assert len(pd.read_parquet(tmp_path / "rows.parquet")) == len(rows) > 0


def test_no_others_is_still_an_empty_dict(labeler):
    others = row_of(labeler("Mia sold her bike."), "sold")["others"]
    assert isinstance(others, dict)
    assert (others, dict(others), list(others.items()), json.dumps(others)) == ({}, {}, [], "{}")
    assert not others
    assert not (others != {})  # noqa: SIM202


def test_rows_of_spacy_documents(labeler):
    import spacy

    import rolecall.integrations.spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("rolecall")
    text = "Acme refused to buy Borex."
    for make in (rolecall.event_rows, rolecall.triple_rows, rolecall.argument_rows):
        assert list(make(nlp(text))) == list(make([nlp(text)])) == list(make(labeler(text)))
    with pytest.raises(rolecall.InputError, match="not str; label it first"):
        list(rolecall.event_rows([text]))


WORDS = """if/IN not/RB no/DT must/MD to/TO :/: ,/, ;/, ?/. "/`` (/-LRB- )/-RRB- and/CC nor/CC
    according/VBG said/VBD pay/VB paying/VBG paid/VBN is/VBZ has/VBZ who/WP Lee/NNP rent/NN 's/POS
    should/MD from/IN without/IN that/IN able/JJ president/NN""".split()
ROLES = "ARG0 ARG1 ARG2 C-ARG1 R-ARG0 ARGM-NEG ARGM-MOD ARGM-ADV ARGM-LVB ARGM-PRR".split()
ROLESETS = [None, "say.01", "be.01", "be.03", "fail.01", "make.LV", "go.02", "permit.01"]


@settings(max_examples=300)
@given(st.randoms(use_true_random=True))
def test_any_frames_give_rows(random):
    """Frames from files may overlap, hold each other, and have no tags."""
    words = [word.split("/") for word in random.choices(WORDS, k=random.randint(1, 12))]
    frames = []
    for index in random.sample(range(len(words)), random.randint(0, len(words))):
        edges = [
            sorted(random.sample(range(len(words) + 1), 2)) for _ in range(random.randint(0, 3))
        ]
        frames.append(
            (index, random.choice(ROLESETS), *((random.choice(ROLES), *e) for e in edges))
        )
    document = annotated(" ".join(word for word, _ in words), *frames)
    if random.random() < 0.8:
        for token, (_, tag) in zip(document.sentences[0].tokens, words, strict=True):
            token.pos = tag
        for frame in document.frames:
            frame.predicate.confidence = 0.9
    before = document.to_dict()
    rows = list(rolecall.event_rows(document))
    assert [row["event"] for row in rows] == list(range(1, len(rows) + 1))
    assert all(row["parent"] != row["event"] for row in rows)
    assert all(row["relation"] for row in rolecall.triple_rows(document))
    assert document.to_dict() == before
