"""A collection answers from its indexes what the rules would answer from its records."""

import csv
import io
import json
import sqlite3
import warnings
from contextlib import closing
from pathlib import Path

import pytest
from helpers import call
from hypothesis import given, settings
from hypothesis import strategies as st
from stored import query, save, with_entities

import rolecall
from rolecall.collection import Collection, schema
from rolecall.tables.selection import Selection
from rolecall.tables.tables import rows_of, table_rows

ODD = "Robert'); DROP TABLE events;--"
DOCUMENTS = {
    "lease.txt": (
        'Orlo Foods Ltd (the "Licensee") signed a lease on 4 March 2031. The Licensee shall pay '
        "the rent. The Licensee shall not sell the mill. Smith left in 2029.",
        ("organization", "Orlo Foods Ltd", "Licensee"),
        ("person", "Smith"),
    ),
    "news.txt": (
        "Orlo Foods bought a mill from Ann Lee for $5 million in June 2030. Smith sued Orlo Foods. "
        "International Business Machines made a decision. IBM will hire Ann Lee in 2032.",
        ("organization", "Orlo Foods"),
        ("person", "Ann Lee"),
        ("person", "Smith"),
        ("organization", "International Business Machines", "IBM"),
    ),
    "other.txt": (
        "The Licensee shall clean the yard. The Licensee may leave. "
        "International Business Machines did not pay Ann Lee.",
        ("organization", "Licensee"),
        ("organization", "International Business Machines"),
        ("person", "Ann Lee"),
    ),
}


@pytest.fixture(scope="module")
def documents(labeler):
    return [with_entities(labeler, *parts, file=name) for name, parts in DOCUMENTS.items()]


@pytest.fixture(scope="module")
def facts(documents, tmp_path_factory):
    folder = tmp_path_factory.mktemp("questions")
    save(folder / "facts.jsonl", *documents)
    assert call("convert", "facts.jsonl", "-o", "facts.db", cwd=folder).returncode == 0
    return folder / "facts.db"


def ask(path, *options):
    done = call("convert", path, *options)
    assert done.returncode == 0, done.stderr
    return list(csv.DictReader(io.StringIO(done.stdout)))


def some(*values):
    return st.none() | st.lists(st.sampled_from(values), min_size=1, max_size=2)


NAMES = some("orlo foods", "Orlo Foods Inc", "ORLO FOODS LIMITED", "the licensee", "Ann Lee", ODD)
TESTS = {
    "who": NAMES,
    "about": NAMES,
    "lemma": some("bought", "pay", "make", "decide", '"%_'),
    "roleset": some("buy.01", "SELL.01"),
    "role": some("A0", "ARG1", "ARGM-TMP"),
    "min_confidence": st.sampled_from([0.5, 0.98]),
    "happened": some("yes", "no", "future", "unsure"),
    "duty": some("must", "must not"),
    "since": st.sampled_from(["2029", "2030-06", "2030-06-15"]),
    "until": st.sampled_from(["2030-06-20", "2031", "2031-03-04"]),
}
SELECTIONS = (
    st.sets(st.sampled_from(list(TESTS)), max_size=3)
    .flatmap(lambda names: st.fixed_dictionaries({name: TESTS[name] for name in sorted(names)}))
    .map(lambda tests: Selection.of(**tests))
)


@settings(max_examples=100)
@given(SELECTIONS, st.sampled_from(["events", "events", "entities", "triples", "arguments"]))
def test_sql_gives_the_rows_that_the_records_give(facts, documents, selection, kind):
    with warnings.catch_warnings(action="ignore"):
        answered = list(rows_of(kind, Collection(facts).parts(kind, selection)))
        assert answered == list(table_rows(kind, documents, selection))


@pytest.mark.parametrize("suffix", [".db", ".jsonl"])
def test_a_partys_duties_and_a_companys_timeline(facts, suffix):
    path = facts.with_suffix(suffix)
    duties = ask(path, "--who", "Orlo Foods", "--duty", "must,must not", "--columns", "duty,did")
    assert duties == [{"duty": "must", "did": "pay"}, {"duty": "must not", "did": "sell"}]
    timeline = ask(path, "--about", "Orlo Foods Ltd", "--sort", "date")
    assert [(row["date"], row["did"], row["file"]) for row in timeline[:2]] == [
        ("2030-06", "bought", "news.txt"),
        ("2031-03-04", "signed", "lease.txt"),
    ]
    assert "sued" in [row["did"] for row in timeline if not row["date"]]


def test_a_short_name_finds_the_full_one_in_other_documents_but_a_role_does_not(facts):
    assert [row["did"] for row in ask(facts, "--who", "IBM")][-2:] == ["hire", "pay"]
    assert "bought" not in [row["did"] for row in ask(facts, "--who", "Licensee")]


@pytest.mark.parametrize("suffix", [".db", ".jsonl"])
def test_a_name_that_matches_nothing_gets_the_nearest(facts, suffix):
    done = call("convert", facts.with_suffix(suffix), "--who", "Orla Fods", "--about", ODD)
    assert len(done.stdout.splitlines()) == 1
    assert "'Orla Fods'; nearest: 'Orlo Foods" in done.stderr
    assert "DROP TABLE" in done.stderr


def test_the_view_and_the_command_list_the_same_entities(facts):
    listed = ask(facts, "--to", "entities")
    assert sorted((row["name"], row["documents"]) for row in listed) == [
        ("Ann Lee", "2"),
        ("International Business Machines", "2"),
        ("Licensee", "1"),
        ("Orlo Foods Ltd", "2"),
        ("Smith", "1"),
        ("Smith", "1"),
    ]
    assert listed[0]["other_names"] == "Licensee; Orlo Foods"
    names = "name", "type", "mentions", "events", "documents"
    viewed = query(facts, f"SELECT {', '.join(names)} FROM entities")
    assert sorted(tuple(map(str, row)) for row in viewed) == sorted(
        tuple(map(row.get, names)) for row in listed
    )


def test_the_view_keeps_two_companies_of_one_name_apart(labeler):
    names = ["Orlo Foods Ltd", "Orlo Foods Limited", "Orlo Foods Inc", "Orlo Foods"]
    save("a.jsonl", *(with_entities(labeler, f"{n} paid.", ("organization", n)) for n in names))
    call("convert", "a.jsonl", "-o", "a.db")
    assert query("a.db", "SELECT name, documents FROM entities ORDER BY name") == [
        ("Orlo Foods", 1),
        ("Orlo Foods Inc", 1),
        ("Orlo Foods Limited", 2),
    ]


def test_python_asks_the_same_and_reads_no_record_for_it(facts, documents):
    Path("bare.db").write_bytes(facts.read_bytes())
    query("bare.db", "DELETE FROM records")
    rows = list(rolecall.event_rows(rolecall.read("bare.db"), who="Orlo Foods", since=2031))
    assert [row["did"] for row in rows] == ["signed"]
    assert list(rolecall.entity_rows(rolecall.read("bare.db"))) == list(
        rolecall.entity_rows(documents)
    )


def test_the_page_gets_each_events_entities(facts):
    entities, events = Collection(facts).event_index(["did", "lemmas"])
    ((_, lemmas, doers, participants),) = (event for event in events if event[0] == "bought")
    assert json.loads(lemmas) == ["buy"]
    assert [entities[place]["name"] for place in doers] == ["Orlo Foods Ltd"]
    assert [entities[place]["name"] for place in participants] == ["Orlo Foods Ltd", "Ann Lee"]


def test_a_file_of_version_1_opens_whole_and_new_files_have_its_schema(facts):
    with closing(sqlite3.connect("old.db")) as connection:
        connection.executescript(Path(__file__).with_name("version_1.sql").read_text("utf-8"))
    (row,) = ask("old.db", "--who", "ORLO FOODS", "--since", "2031", "--lemma", "bought")
    assert (row["who_name"], row["amount"], row["file"]) == ("Orlo Foods Ltd", "5", "a.txt")
    (document,) = rolecall.read("old.db")
    assert (document.frames[0].predicate.text, document.entities[0].name) == (
        "bought",
        "Orlo Foods Ltd",
    )
    layout = "SELECT name, sql FROM sqlite_master ORDER BY name"
    assert schema.VERSION > 1 or query("old.db", layout) == query(facts, layout)
