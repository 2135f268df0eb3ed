"""What a person sees at a terminal, and the summary of a run."""

import io
import json

import pytest
from helpers import assert_refused, call, records
from rich.cells import cell_len
from stored import with_entities

from rolecall.formats.outputs import Output
from rolecall.tables.selection import Selection

TEXT = (
    "Orlo Foods sold a mill to Ann Lee in 2031. Orlo Foods bought a very large and rather old "
    "farm near 東京東京東京東京 \x1b[2J in June 2030. Orlo Foods must pay the rent."
)


class Terminal(io.BytesIO):
    def isatty(self):
        return True


@pytest.fixture
def shown(labeler, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    monkeypatch.setenv("NO_COLOR", "1")
    document = with_entities(labeler, TEXT, ("organization", "Orlo Foods"), file="docs/deal.pdf")
    for frame in document.frames:
        frame.page = 3

    def show(name=None, **filters):
        form, stream = Output.chosen(name, None, "jsonl", Selection.of(**filters)), Terminal()
        form.write([form.piece(document)], stream, print)
        return stream.getvalue().decode().splitlines()

    return show


def test_an_answer_is_a_table_that_fits_and_names_each_rows_source(shown):
    lines = shown(who="Orlo Foods")
    assert lines[0].split() == ["date", "who", "did", "what", "duty", "happened"]
    assert lines[1].split()[:4] == ["2031", "Orlo", "Foods", "sold"]
    assert lines[1].index("sold") == lines[0].index("did")
    assert "    to: Ann Lee" in lines
    assert lines.count("    docs/deal.pdf, page 3") == 3
    assert all(cell_len(line) <= 60 and line.isprintable() for line in lines)


def test_a_question_about_dates_is_answered_in_their_order(shown):
    assert [line.split() for line in shown(since=2000, columns=["date", "did"])] == [
        ["date", "did"],
        ["2030-06", "bought"],
        ["2031", "sold"],
    ]
    assert shown(since=2040) == ["No events."]


def test_entities_are_a_table_too_and_csv_stays_csv(shown):
    assert shown("entities")[1].split()[:3] == ["Orlo", "Foods", "organization"]
    assert shown("csv")[0].count(",") > 5


def test_a_document_in_another_language_keeps_its_place_and_is_named():
    german = "Die Regierung hat gestern ein neues Gesetz beschlossen, das die Steuern senken soll."
    lines = "\n".join(json.dumps({"text": text}) for text in ("Mia left.", german * 2, "Bo ran."))
    done = call("label", "--from", "jsonl", "--to", "jsonl", stdin=lines.encode())
    assert [len(record["sentences"]) for record in records(done)] == [1, 0, 1]
    assert "standard input, line 2: in another language (de)" in done.stderr


def test_a_date_is_given_in_any_clear_spelling():
    options = "--text", "Mia left yesterday.", "--columns", "date"
    assert call("label", *options, "--date", "4 March 2031").stdout.split() == [
        "date",
        "2031-03-03",
    ]
    assert_refused(call("label", *options, "--date", "03/04/2031"), "--date needs")
    assert_refused(call("label", *options, "--to", "html"), "--columns goes with a table")
