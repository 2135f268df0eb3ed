"""The public row functions, on documents from anywhere."""

import pandas as pd
import pytest
from helpers import annotated
from msgspec.structs import replace

import rolecall
from rolecall.rows import with_trees

SOLD = (1, "sell.01", ("ARG0", 0, 1), ("ARG1", 2, 4), ("ARG3", 4, 7), ("ARGM-TMP", 7, 9))
TEXT = "Mia sold her bike for 40 euros in 2004 ."


def test_the_answer_comes_first_and_the_inputs_columns_give_way(labeler):
    record = {
        "text": "Mia sold her bike.",
        "id": 7,
        "date": "2031",
        "who": "me",
        "input_who": "you",
    }
    (row,) = rolecall.event_rows(labeler(record))
    names = list(row)
    assert names[:6] == ["who_name", "did", "what_name", "happened", "duty", "date"]
    places = [names.index(name) for name in ("amount", "sentence", "file", "id", "roleset")]
    assert places == sorted(places)
    assert (row["who"], row["date"]) == ("Mia", None)
    assert (row["input_date"], row["input_who"], row["input_input_who"]) == ("2031", "you", "me")


def test_rows_fit_pandas(labeler):
    records = [{"text": "Mia sold her bike.", "id": 7, "role": "clerk"}]
    table = pd.DataFrame(rolecall.argument_rows(labeler.pipe(records)))
    assert table[["id", "role", "head", "input_role"]].values.tolist() == [
        [7, "ARG0", "Mia", "clerk"],
        [7, "ARG1", "bike", "clerk"],
    ]


def test_a_gold_document_gives_rows_and_stays_as_it_was():
    document = annotated(TEXT, SOLD)
    record = document.to_dict()
    (row,) = rolecall.event_rows(document)
    cells = [row[key] for key in ("who_name", "did", "happened", "date", "amount", "unit")]
    assert cells == ["Mia", "sold", "yes", "2004", 40, "EUR"]
    assert document.to_dict() == record


def test_a_tree_of_another_scheme_gives_way_to_ours():
    document = annotated(TEXT, SOLD)
    for index, token in enumerate(document.sentences[0].tokens):
        token.pos, token.head, token.relation = (
            ("VERB", -1, "ROOT") if index == 1 else ("X", 1, "DEP")
        )
    (parsed,) = with_trees([document])
    tokens = parsed.sentences[0].tokens
    assert (tokens[0].relation, tokens[1].pos, parsed.frames) == ("nsubj", "VBD", document.frames)


def test_a_record_that_an_earlier_release_filtered_has_its_facts_back():
    document = rolecall.load(trees=False, entities=False, threads=1)("Dunn denied buying the mill.")
    (sentence,) = document.sentences
    frames = [frame for frame in sentence.frames if frame.predicate.text == "buying"]
    old = replace(document, sentences=[replace(sentence, frames=frames)])
    assert [(r["did"], r["happened"]) for r in rolecall.event_rows(old)] == [("buying", "no")]


def test_documents_keep_their_order_and_those_with_trees_need_no_model(labeler):
    ready, bare = labeler("Tom paid."), annotated(TEXT, SOLD)
    found = list(with_trees([ready, bare, bare, ready]))
    assert [document is ready for document in found] == [True, False, False, True]
    assert list(with_trees([ready], labeler=object())) == [ready]


def test_a_relative_date_follows_the_records(labeler):
    document = labeler({"text": "Mia sold her bike last Tuesday.", "date": "2031-03-07"})
    assert [row["date"] for row in rolecall.event_rows(document)] == ["2031-03-04"]


def test_text_is_refused():
    with pytest.raises(rolecall.InputError, match="label it first"):
        list(rolecall.event_rows("Mia sold her bike."))
