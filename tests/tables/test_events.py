"""Event rows through the public functions, with the default model."""

import csv
import io
import pickle

import pandas as pd
import pytest
from helpers import annotated, call

import rolecall


def test_an_event_row():
    roles = [("ARG0", 0, 1), ("ARGM-MOD", 1, 2), ("ARGM-NEG", 2, 3), ("ARG1", 5, 6), ("ARG2", 6, 8)]
    roles += [("ARGM-LOC", 8, 10), ("ARGM-TMP", 10, 11)]
    text = "Acme will not have bought Zed from Bo in Oslo today"
    (row,) = rolecall.event_rows(annotated(text, (3, "have.01"), (4, "buy.01", *roles)))
    cells = [row[key] for key in ("who", "did", "what", "where", "when", "negated", "modal")]
    assert cells == ["Acme", "bought", "Zed", "in Oslo", "today", True, "will"]
    assert row["others"] == {"source": "from Bo"}


def test_a_light_verb_folds_into_its_noun_before_any_filter():
    document = annotated(
        "Lee never made a decision on it",
        (2, "make.LV", ("ARG0", 0, 1), ("ARGM-NEG", 1, 2), ("ARGM-PRR", 4, 5)),
        (4, "decide.01", ("ARGM-LVB", 2, 3), ("ARG1", 5, 7)),
    )
    (row,) = rolecall.event_rows(document, lemma="decide")
    assert (row["who"], row["did"], row["what"]) == ("Lee", "made decision", "a decision on it")
    assert (row["roleset"], row["negated"], row["others"]) == ("decide.01", True, None)


def test_continuations_are_joined():
    frame = (3, "say.01", ("ARG1", 0, 2), ("ARG0", 2, 3), ("C-ARG1", 4, 6))
    (row,) = rolecall.event_rows(annotated("The plan he said will work", frame))
    assert row["what"] == "The plan will work"


@pytest.mark.parametrize("antecedent", [[("ARG0", 1, 3)], []])
def test_a_relative_pronoun_gives_way(antecedent):
    frame = (5, "grow.01", *antecedent, ("R-ARG0", 4, 5))
    (row,) = rolecall.event_rows(annotated("Meet the firm , which grew", frame))
    assert (row["who"], row["others"]) == ("the firm", None)


def test_who_acquired_what_from_the_command_line():
    text = b"Acme has acquired Zed.\nIt rained.\nThe firm that acquired Bolt grew.\n"
    filters = ("--to", "events", "--lemma", "acquire,buy", "--role", "ARG0")
    table = call("label", "--from", "lines", *filters, stdin=text).stdout
    found = [(r["document"], r["who"], r["what"]) for r in csv.DictReader(io.StringIO(table))]
    assert found == [("1", "Acme", "Zed"), ("3", "The firm", "Bolt")]
    saved = call("label", "--from", "lines", "--to", "jsonl", stdin=text).stdout
    assert call("convert", "--from", "jsonl", *filters, stdin=saved.encode()).stdout == table


def test_clusters_name_a_pronoun(labeler):
    text = "The boss, Ann Lee, resigned. She sold the mill to him. It closed, she said."
    clusters = [[[29, 32], [0, 8], [10, 17], [66, 69]], [[38, 46], [55, 57]], [[50, 53]]]
    rows = {r["did"]: r for r in rolecall.event_rows(labeler({"text": text, "clusters": clusters}))}
    assert [rows["sold"][key] for key in ("who", "who_name", "to_whom")] == [
        "She",
        "Ann Lee",
        "him",
    ]
    assert (rows["closed"]["what_name"], rows["closed"]["speaker"]) == ("the mill", "Ann Lee")


@pytest.mark.parametrize(
    "make", [rolecall.event_rows, rolecall.triple_rows, rolecall.argument_rows]
)
def test_rows_go_through_pandas(labeler, tmp_path, make):
    rows = list(make(labeler("Mia sold it to Omar. Dogs bark.")))
    table = pd.DataFrame(rows + pickle.loads(pickle.dumps(rows))).drop_duplicates()
    table.to_parquet(tmp_path / "rows.parquet")
    assert len(pd.read_parquet(tmp_path / "rows.parquet")) == len(rows) > 0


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


@pytest.mark.parametrize(
    ("text", "did", "cell"),
    [
        ("The lease began in May.", "began", "what"),
        ("The gate opened at noon.", "opened", "what"),
        ("The tenant agreed on Monday.", "agreed", "who"),
    ],
)
def test_a_subject_that_the_frame_lacks_takes_its_role_from_the_verb(labeler, text, did, cell):
    document = labeler(text)
    for frame in document.frames:
        frame.arguments = []
    (row,) = rolecall.event_rows(document)
    assert row[cell] == text.partition(f" {did}")[0]


def test_a_list_finishes_the_whole_phrase_though_the_frame_lacks_it(labeler):
    document = labeler("We do not allow posts on the forum that:\n* insult other users.")
    document.frames[1].arguments = []
    rows = {row["did"]: row for row in rolecall.event_rows(document)}
    assert rows["insult"]["who"] == "posts on the forum"


def test_a_verb_with_a_subject_is_a_clause_whatever_its_relation(labeler):
    document = labeler("The tenant paid rent.")
    verb, noun = document.sentences[0].tokens[2:4]
    (verb.head, verb.relation), (noun.head, noun.relation) = (3, "amod"), (-1, "root")
    verb.pos = "VBN"
    assert [row["did"] for row in rolecall.event_rows(document)] == ["paid"]
