"""Foreign files, kills, full disks, and other programs at the same time."""

import os
import shutil
import signal
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest
from helpers import assert_refused, call
from stored import column, names_here, query, save, with_entities

from rolecall.collection import Collection, schema, writing
from rolecall.collection.entry import entry_of

TABLES = ("records", "events", "frames", "appearances", "names", "participants")
CONVERT = ("convert", "records", "-o", "facts.db")

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows cannot fork")


def document(labeler, number):
    text = f"Orlo Foods sold {number} mills. Ann Lee paid Orlo Foods. " * 4
    return with_entities(labeler, text, ("organization", "Orlo Foods"), ("person", "Ann Lee"))


def contents(path="facts.db"):
    """Each document's rows in every table, by its text."""
    assert column(path, "PRAGMA integrity_check") == ["ok"]
    assert query(path, "PRAGMA foreign_key_check") == []
    found = query(path, "SELECT document, text FROM documents")
    assert len(found) == len(dict(map(reversed, found)))
    without_number = ", ".join(["did", "who_name", "sentence", "event"])
    return {
        text: [
            query(path, f"SELECT {without_number} FROM events WHERE document = ?", number),
            *(column(path, f"SELECT count(*) FROM {t} WHERE document = ?", number) for t in TABLES),
        ]
        for number, text in found
    }


@pytest.fixture(params=["new", "changed"])
def update(request, labeler, monkeypatch):
    """Gives a function that starts an update afresh, and one that checks how far it came."""
    monkeypatch.setattr(writing, "_SECONDS_BETWEEN_COMMITS", 0)
    before = {}
    if request.param == "changed":
        for name, number in (("a", 1), ("b", 2), ("gone", 3)):
            save(f"records/{name}.jsonl", document(labeler, number))
        assert call(*CONVERT).returncode == 0
        before = contents()
        shutil.copy("facts.db", "before.db")
        Path("records/gone.jsonl").unlink()
    save("records/b.jsonl", *(document(labeler, number) for number in (4, 5, 6)))
    save("records/c.jsonl", document(labeler, 7))
    assert call(*CONVERT).returncode == 0
    after = contents()

    def start():
        Path("facts.db").unlink()
        if before:
            shutil.copy("before.db", "facts.db")

    def check():
        found = contents() if Path("facts.db").exists() else {}
        assert found.items() <= (before | after).items()
        assert call(*CONVERT).returncode == 0
        assert contents() == after
        return frozenset(found)

    return start, check


def in_a_child(prepare):
    """The command's status, or its signal as a negative number. Its message goes to a file."""
    if (child := os.fork()) == 0:
        status = 99
        try:
            prepare()
            done = call(*CONVERT)
            Path("said").write_text(done.stderr)
            status = done.returncode
        finally:
            os._exit(status)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


@needs_fork
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_kill_at_any_statement_leaves_whole_documents_and_the_next_run_finishes(update):
    start, check = update
    connect, states = sqlite3.connect, set()

    def die_at(moment):
        statements = count()

        def trace(_):
            if next(statements) == moment:
                os.kill(os.getpid(), signal.SIGKILL)

        def traced(*arguments, **options):
            (connection := connect(*arguments, **options)).set_trace_callback(trace)
            return connection

        sqlite3.connect = traced

    for moment in count(0, 11):
        start()
        status = in_a_child(lambda moment=moment: die_at(moment))
        states.add(check())
        if status != -signal.SIGKILL:
            break
    assert (status, moment > 150, len(states) >= 4) == (0, True, True)


@needs_fork
@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("is_fatal", [False, True], ids=["an error", "killed while writing"])
def test_a_full_disk_at_any_size_leaves_whole_documents(update, is_fatal):
    import resource

    start, check = update
    states = set()

    def limit(size):
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL if is_fatal else signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    for size in count(1000, 34_567):
        start()
        status = in_a_child(lambda size=size: limit(size))
        states.add(check())
        if status == 0:
            break
        assert status == (-signal.SIGXFSZ if is_fatal else 1)
        assert is_fatal or Path("said").read_text().startswith("rolecall: facts.db: d")
    assert len(states) >= 3


@pytest.mark.parametrize("kind", ["text", "sqlite", "later"])
def test_a_file_that_is_not_ours_or_is_of_a_later_version_is_left_untouched(label, kind):
    if kind == "text":
        Path("facts.db").write_text("precious")
    elif kind == "sqlite":
        query("facts.db", "PRAGMA journal_mode = WAL")
        query("facts.db", "CREATE TABLE events (name)")
    else:
        label("--text", "Mia left.")
        query("facts.db", f"PRAGMA user_version = {schema.VERSION + 1}")
    before = Path("facts.db").read_bytes()
    cause = "upgrade rolecall" if kind == "later" else "not a collection"
    assert cause in label("--text", "Bo ran.", status=1)
    assert_refused(call("convert", "facts.db", "--who", "Mia"), "facts.db", cause)
    assert (Path("facts.db").read_bytes(), names_here()) == (before, ["facts.db"])


def test_it_can_lie_among_the_records_that_it_is_made_from(labeler):
    save("records/a.jsonl", document(labeler, 1))
    for change in ("1 new", "1 unchanged"):
        assert change in call("convert", "records", "-o", "records/facts.db").stderr


def test_damage_gets_a_message(label):
    label("--text", "Mia left.")
    query("facts.db", "UPDATE records SET record = x'00'")
    assert_refused(call("convert", "facts.db", "--to", "jsonl"), "document 1 is damaged")
    os.truncate("facts.db", 5000)
    assert_refused(call("convert", "facts.db"), "facts.db: ")
    assert "facts.db: " in label("--text", "Bo ran.", status=1)


def test_the_log_of_a_deleted_collection_does_not_enter_a_new_one(label, labeler, monkeypatch):
    monkeypatch.setattr(writing, "_SECONDS_BETWEEN_COMMITS", 0)
    with writing.writing(Path("old.db"), {}) as writer:
        writer.follow([])
        writer.wants(None)
        writer.add(None, entry_of(document(labeler, 1)))
        writer.finish(None)
        shutil.copy("old.db-wal", "facts.db-wal")
    label("--text", "Bo ran.")
    assert list(contents()) == ["Bo ran."]


def test_a_second_writer_is_told_and_readers_see_whole_documents(label, labeler, monkeypatch):
    monkeypatch.setattr(writing, "_SECONDS_BETWEEN_COMMITS", 0)
    first, second = document(labeler, 1), document(labeler, 2)
    with writing.writing(Path("facts.db"), {}) as writer:
        writer.follow([])
        writer.wants(None)
        writer.add(None, entry_of(first))
        writer.add(None, entry_of(second))
        assert "another run is writing" in label("--text", "Bo ran.", status=1)
        assert column("facts.db", "SELECT text FROM documents") == [first.text]
        reading = iter(Collection("facts.db"))
        assert next(reading).text == first.text
        writer.finish(None)
    assert list(reading) == []
    assert list(contents()) == [first.text, second.text]


def test_a_program_that_holds_the_file_gets_the_writer_a_clear_message(label, monkeypatch):
    monkeypatch.setattr(schema, "SECONDS_TO_WAIT", 0.01)
    label("--text", "Mia left.")
    with closing(sqlite3.connect("facts.db")) as tool:
        tool.execute("BEGIN IMMEDIATE")
        assert "another program holds" in label("--text", "Bo ran.", status=1)
    assert list(contents()) == ["Mia left."]


def test_a_collection_is_whole_and_never_its_own_input(label):
    assert "keeps every event" in label("--text", "Mia left.", "--who", "Mia", status=1)
    label("--text", "Mia left.")
    assert "both the input and the output" in label("facts.db", status=1)
    assert_refused(call("convert", "facts.db", "-o", "facts.db"), "both the input and the output")
    assert_refused(call("label", "--text", "Hi", "-o", "absent/facts.db"), "absent/facts.db")
    assert names_here() == ["facts.db"]
