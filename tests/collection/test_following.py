"""A collection follows its folders."""

import os
import shutil
from pathlib import Path

import pytest
from helpers import call, records
from stored import column, names_here, query

import rolecall
from rolecall.collection import writing

FILES = {"docs/a.txt": "Mia sold her bike.", "docs/sub/b.md": "Lee bought a boat."}


def make(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def texts(path="facts.db"):
    return sorted(column(path, "SELECT text FROM documents"))


def test_it_has_the_records_and_the_rows_that_the_other_outputs_have(label):
    make(FILES | {"docs/c.csv": "author,text\nAnn,Sam paid $5.50 in 2031.\nBo,Kim did not go."})
    assert "3 new, 0 changed, 0 gone, 0 unchanged" in label("docs")
    assert names_here() == ["docs", "facts.db"]
    for form in ("jsonl", "events", "triples", "csv", "entities", "conllu"):
        stored = call("convert", "facts.db", "--to", form)
        assert (stored.returncode, stored.stdout) == (0, call("label", "docs", "--to", form).stdout)
    assert [d.to_dict() for d in rolecall.read("facts.db")] == records(
        call("label", "docs", "--to", "jsonl")
    )
    assert query("facts.db", "SELECT file, amount, date FROM events WHERE did = 'paid'") == [
        ("docs/c.csv", 5.5, "2031")
    ]
    assert {name.split()[0] for name in column("facts.db", "SELECT model FROM documents")} == {
        "small"
    }


def test_only_new_and_changed_files_are_labelled_and_gone_ones_leave_no_trace(label):
    make(FILES | {"docs/secret.txt": "Zorblax hid the key.", "docs/same.txt": "Bo ran."})
    label("docs")
    make({"docs/a.txt": "Mia kept her bike.", "docs/new.txt": "Kim left."})
    make({"docs/same.txt": "Bo ran."})
    Path("docs/secret.txt").unlink()
    assert "1 new, 1 changed, 1 gone, 2 unchanged" in label("docs")
    assert label.texts == ["Mia kept her bike.", "Kim left."]
    assert sorted(column("facts.db", "SELECT did FROM events")) == ["bought", "kept", "left", "ran"]
    stored = Path("facts.db").read_bytes()
    assert b"zorblax" not in stored.lower()
    assert "0 new, 0 changed, 0 gone, 4 unchanged" in label(Path("docs").resolve())
    assert Path("facts.db").read_bytes() == stored


def test_a_change_that_keeps_the_size_and_the_time_is_seen(label):
    make(FILES)
    label("docs")
    before = os.stat("docs/a.txt")  # noqa: PTH116
    make({"docs/a.txt": "Mia lent her bike."})
    os.utime("docs/a.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "1 changed" in label("docs")


@pytest.mark.parametrize("option", [["--newlines", "join"], ["--date", "2031-03-04"]])
def test_another_setting_labels_afresh(label, option):
    make(FILES)
    label("docs")
    assert "2 changed" in label("docs", *option)
    assert "2 unchanged" in label("docs", *option, "--threads", "1", "-q")
    assert texts() == sorted(FILES.values())


def test_a_model_with_other_weights_labels_afresh_though_its_version_is_the_same(label):
    make(FILES)
    config = (Path(rolecall.__file__).parent / "weights/small/config.json").read_text()
    make({"mine/config.json": config})
    label("docs")
    assert "2 unchanged" in label("docs", "--model", "mine")
    make({"mine/config.json": config.replace('"encoder.onnx": "', '"encoder.onnx": "0')})
    assert "2 changed" in label("docs", "--model", "mine")


def test_only_the_folders_that_are_named_and_readable_lose_files(label, monkeypatch):
    make(FILES | {"docs2/c.txt": "Bo ran.", "more/d.txt": "Kim left."})
    label("docs", "docs2", "more")
    everything = texts()
    shutil.rmtree("docs2")
    Path("more/d.txt").unlink()  # As a drive that is not mounted looks.
    assert "docs2" in label("docs2", status=1)
    assert "no files" in label("more", status=1)
    assert "0 gone" in label("docs")
    assert "0 gone" in label("docs/a.txt")

    def refusing(real):
        def function(path=".", **options):
            if "sub" in Path(path).parts[-2:]:
                raise PermissionError(13, "Permission denied", path)
            return real(path, **options)

        return function

    with monkeypatch.context() as patch:  # Root may read anything, so a mode would not do.
        patch.setattr(os, "scandir", refusing(os.scandir))
        patch.setattr(os, "lstat", refusing(os.lstat))
        assert "sub: Permission denied" in label("docs")
    assert texts() == everything


def test_a_missing_folder_makes_no_file(label):
    label("absent", status=1)
    assert names_here() == []


def test_a_file_that_fails_keeps_its_rows_and_bad_records_are_named_each_time(label):
    make({"docs/a.txt": "Mia left.", "docs/b.jsonl": '{"text": "Bo ran."}\n?'})
    label("docs", status=1)
    make({"docs/a.txt": "%PDF-1.4"})
    said = label("docs", status=1)
    assert ("a.txt" in said, "b.jsonl, line 2" in said) == (True, True)
    assert (label.texts, texts()) == ([], ["Bo ran.", "Mia left."])


def test_a_table_loses_its_rows_with_its_text_but_not_with_a_forgotten_option(label):
    make({"docs/a.txt": "Mia left.", "docs/b.csv": "review\nBo ran."})
    label("docs", "--column", "review")
    assert "no column 'text'" in label("docs")
    assert texts() == ["Bo ran.", "Mia left."]
    make({"docs/b.csv": "year\n2031"})
    assert "1 gone" in label("docs")


def test_mail_that_quotes_a_deleted_message_gives_it(label):
    first = "We signed the lease for the old mill on Monday."
    make({"docs/a.eml": f"From: Ann Lee <a@example.org>\nSubject: Lease\n\n{first}\n"})
    reply = f"Thank you.\n\nOn Monday, Ann Lee <a@example.org> wrote:\n> {first}\n"
    for name in "bc":
        make({f"docs/{name}.eml": f"From: Bo <b@example.org>\nSubject: Re: Lease\n\n{reply}"})
    for _ in range(2):
        label("docs")
        assert column("facts.db", "SELECT count(*) FROM events WHERE did = 'signed'") == [1]
        Path("docs/a.eml").unlink(missing_ok=True)


def test_a_stopped_run_resumes_within_a_file(label, monkeypatch):
    rows = [f"Mia sold {number} bikes." for number in range(6)]
    make({"docs/a.csv": "\n".join(["text", *rows])})
    add = writing.Writer.add

    def interrupted(writer, file, entry):
        if rows[4] in entry.document:
            raise KeyboardInterrupt
        add(writer, file, entry)

    with monkeypatch.context() as patch:
        patch.setattr(writing.Writer, "add", interrupted)
        label("docs", status=130)
    assert "1 resumed" in label("docs")
    assert (label.texts, texts()) == (rows[4:], rows)


@pytest.mark.parametrize("transfer", [shutil.move, shutil.copytree])
def test_it_can_move_or_be_copied_with_its_folder(label, transfer):
    make({f"old/{name}": text for name, text in FILES.items()} | {"old/docs/c.txt": "Bo ran."})
    label("docs", cwd="old")
    transfer("old", "new")
    Path("new/docs/c.txt").unlink()
    assert "0 new, 0 changed, 1 gone, 2 unchanged" in label("docs", cwd="new")


def test_no_fact_is_there_twice_after_it_or_its_folder_has_moved_alone(label):
    make(FILES | {"elsewhere/.keep": ""})
    label("docs")
    shutil.move("facts.db", "elsewhere")
    assert "2 unchanged" in label("../docs", cwd="elsewhere")
    shutil.move("docs", "renamed")
    assert "2 new, 0 changed, 2 gone" in label("../renamed", cwd="elsewhere")
    assert texts("elsewhere/facts.db") == sorted(FILES.values())


def test_text_that_is_typed_or_piped_again_is_there_once(label):
    for _ in range(2):
        label("--text", "Mia left.")
        label("--from", "lines", stdin=b"Bo ran.\nKim sat.")
    assert texts() == ["Bo ran.", "Kim sat.", "Mia left."]


@pytest.mark.skipif(os.name != "posix" or os.uname().sysname != "Linux", reason="any bytes")
def test_a_name_that_is_not_text_is_followed_too(label):
    make({os.fsdecode(b"docs/caf\xe9.txt"): "Mia left.", "docs/b.txt": "Bo ran."})
    label("docs")
    assert "2 unchanged" in label("docs")
    Path(os.fsdecode(b"docs/caf\xe9.txt")).unlink()
    assert "1 gone" in label("docs")


def test_a_row_deleted_in_any_tool_takes_its_facts_along(label):
    make(FILES)
    label("docs")
    query("facts.db", "DELETE FROM sources")
    tables = column("facts.db", "SELECT name FROM sqlite_master WHERE type = 'table'")
    assert {t for t in tables if query("facts.db", f"SELECT * FROM {t}")} == {
        "home",
        "sqlite_sequence",
    }
