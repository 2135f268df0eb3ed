import csv
import io

import pandas as pd
import pytest
from helpers import annotated, run

import rolecall


def event(text, *frames, **filters):
    (row,) = rolecall.event_rows(annotated(text, *frames), **filters)
    return row


def test_an_event_row():
    row = event(
        "Acme will not have bought Zed from Bo in Oslo today",
        (3, "have.01"),
        (
            4,
            "buy.01",
            ("ARG0", 0, 1),
            ("ARGM-MOD", 1, 2),
            ("ARGM-NEG", 2, 3),
            ("ARG1", 5, 6),
            ("ARG2", 6, 8),
            ("ARGM-LOC", 8, 10),
            ("ARGM-TMP", 10, 11),
        ),
    )
    assert [row[key] for key in ("who", "did", "what", "where", "when", "negated", "modal")] == [
        *("Acme", "bought", "Zed", "in Oslo", "today", True, "will")
    ]
    assert row["others"] == {"source": "from Bo"}


def test_a_light_verb_folds_into_its_noun_before_any_filter():
    row = event(
        "Lee never made a decision on it",
        (2, "make.LV", ("ARG0", 0, 1), ("ARGM-NEG", 1, 2), ("ARGM-PRR", 4, 5)),
        (4, "decide.01", ("ARGM-LVB", 2, 3), ("ARG1", 5, 7)),
        lemma="decide",
        role="ARG0",
    )
    assert (row["who"], row["did"], row["what"]) == ("Lee", "made decision", "on it")
    assert (row["roleset"], row["negated"], row["others"]) == ("decide.01", True, {})


def test_continuations_are_joined():
    frame = (3, "say.01", ("ARG1", 0, 2), ("ARG0", 2, 3), ("C-ARG1", 4, 6))
    assert event("The plan he said will work", frame)["what"] == "The plan will work"


@pytest.mark.parametrize("antecedent", [[("ARG0", 1, 3)], []])
def test_a_relative_pronoun_gives_way(antecedent):
    document = annotated(
        "Meet the firm , which grew", (5, "grow.01", *antecedent, ("R-ARG0", 4, 5))
    )
    for token, pos in zip(document.sentences[0].tokens, "VB DT NN , WDT VBD".split(), strict=True):
        token.pos = pos
    (row,) = rolecall.event_rows(document)
    assert (row["who"], row["others"]) == ("the firm", {})


def test_selecting_frames():
    document = annotated("a b c", (0, "buy.01", ("ARG0", 1, 2)), (1, "pick_up.04"), (2, "buy.05"))
    document.frames[2].predicate.confidence = 0.4

    def kept(**tests):
        return [frame.predicate.index for frame in rolecall.select(document, **tests).frames]

    assert kept(lemma="Buy") == [0, 2]
    assert kept(lemma=["pick up", "c"]) == [1, 2]
    assert kept(roleset="buy.05") == [2]
    assert kept(role="a0") == [0]
    assert kept(role=["ARG0", "ARG1"]) == []
    assert kept(lemma="buy", min_confidence=0.5) == [0]
    assert len(document.frames) == 3
    with pytest.raises(rolecall.InputError, match="from 0 to 1"):
        kept(min_confidence=90)


def test_who_acquired_what_from_the_command_line():
    text = b"Acme has acquired Zed.\nIt rained.\nThe firm that acquired Bolt grew.\n"
    filters = ("--to", "events", "--lemma", "acquire,buy", "--role", "ARG0")
    table = run("label", "--from", "lines", *filters, stdin=text).stdout
    found = [(r["document"], r["who"], r["what"]) for r in csv.DictReader(io.StringIO(table))]
    assert found == [("1", "Acme", "Zed"), ("3", "The firm", "Bolt")]
    saved = run("label", "--from", "lines", "--to", "jsonl", stdin=text).stdout
    assert run("convert", "--from", "jsonl", *filters, stdin=saved.encode()).stdout == table
    assert "rained" not in run("label", "--lemma", "acquire", stdin=text).stdout


def test_rows_fit_pandas(labeler):
    records = [{"text": "Mia sold her bike.", "id": 7, "role": "clerk"}]
    table = pd.DataFrame(rolecall.argument_rows(labeler.pipe(records)))
    assert table[["id", "role", "head", "input_role"]].values.tolist() == [
        [7, "ARG0", "Mia", "clerk"],
        [7, "ARG1", "bike", "clerk"],
    ]
