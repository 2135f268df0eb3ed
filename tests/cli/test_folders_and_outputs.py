"""Folders of mixed files in, the format that a name says out, and files replaced with care."""

import csv
import gzip
import io
import json
import os
import re
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import openpyxl
import pyarrow.parquet
import pytest
from helpers import COMMAND, assert_refused, call
from office_files import saved, word
from pdfs import lines, pdf

from rolecall.cli import label as label_command
from rolecall.files import replacing
from rolecall.formats.inputs import read
from rolecall.formats.tables import xlsx


@pytest.fixture
def command(labeler, monkeypatch, tmp_path):
    """`rolecall label`, in an empty folder and with the model loaded already."""
    monkeypatch.setattr(label_command, "load", lambda *_, **__: labeler)
    monkeypatch.chdir(tmp_path)
    return partial(call, "label")


@pytest.fixture
def label(command):
    """Gives the messages of a run that succeeds."""

    def run(*arguments):
        done = command(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stderr

    return run


def make(files):
    for name, content in files.items():
        (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)


def table(name):
    """A file's rows, by a reader of the kind that its name says."""
    if name.endswith(".parquet"):
        return pyarrow.parquet.read_table(name).to_pylist()
    if name.endswith(".xlsx"):
        header, *rows = openpyxl.load_workbook(name).active.values
        return [dict(zip(header, row, strict=True)) for row in rows]
    with (gzip.open if name.endswith(".gz") else open)(name, "rt", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file, delimiter="\t" if ".tsv" in name else ","))


def test_a_folder_of_mixed_files_becomes_one_spreadsheet(label):
    make(
        {
            "in/a.txt": "Mia sold her bike.",
            "in/b.csv": "author,text\nAnn,Sam fixed it.",
            "in/c.html": "<nav>We love you</nav><p>Lee wrote a book.",
            "in/sub/d.pdf": pdf([b"", lines(["Kim bought a boat."])]),
            "in/sub/e.docx": saved(word("Tom signed the lease.")),
            "in/sub/f.md.gz": gzip.compress(b"Ann **opened** a shop."),
            "in/sub/~$e.docx": "A lock",
            "in/c_files/logo.png": b"\x89PNG\r\n\x1a\n\0\0",
            "in/c_files/menu.js": "open(menu)",
            "in/sums.csv": "year,total\n2024,7",
        }
    )
    Path("in/loop").symlink_to("loop")
    Path("in/up").symlink_to("..")
    said = label("in", "--to", "events", "-o", "out.xlsx")
    assert [(r["file"], r["page"], r["who"], r["author"]) for r in table("out.xlsx")] == [
        ("in/a.txt", None, "Mia", None),
        ("in/b.csv", None, "Sam", "Ann"),
        ("in/c.html", None, "Lee", None),
        ("in/sub/d.pdf", 2, "Kim", None),
        ("in/sub/e.docx", None, "Tom", None),
        ("in/sub/f.md.gz", None, "Ann", None),
    ]
    assert "read 6 files, skipped 6" in said
    for reason in (
        *("~$e.docx: hidden", "logo.png: a picture", "menu.js: a kind of file", "loop: a broken"),
        *("up: a link to a folder", "sums.csv: there is no column 'text' among 'year', 'total'"),
    ):
        assert reason in said


@pytest.mark.parametrize("output", ["out.csv", "out.parquet"])
@pytest.mark.parametrize("name", ["a.csv", "z.csv"])
def test_one_column_names_the_file_though_a_table_has_a_column_called_file(label, name, output):
    make({"in/m.txt": "Mia left.", f"in/{name}": "file,text\nx.txt,Sam left."})
    label("in", "--to", "events", "-o", output)
    mia, sam = sorted(table(output), key=lambda row: row["who"])
    (column,) = (key for key, value in mia.items() if value == "in/m.txt" and key != "id")
    assert sam[column] == f"in/{name}"
    assert "x.txt" in sam.values()


def test_earlier_output_is_not_read_back(label):
    make({"in/a.csv": "description\nMia sold it."})
    names = ["x.csv", "x.jsonl", "x.jsonl.gz", "x.html", "x.txt", "x.xlsx", "x.parquet", "x.bio"]
    for name in [*names, "x.bio"]:
        said = label("in", "--column", "description", "-o", f"in/{name}")
        assert "read 1 file," in said
    assert "skipped 8" in said
    assert "x.bio: this run's output" in said


@pytest.mark.parametrize("notes", [["a.md"], ["a.md", "b.txt"]])
def test_an_earlier_corpus_is_not_read_back_but_another_is(label, notes):
    make({f"in/{name}": "Mia *didn't* sell it. Bo paid." for name in notes})
    for ending in ("conllu", "conllup", "conll05", "conll09", "conll12", "bio", "csv"):
        said = label("in", "-o", f"in/x.{ending}")
        assert f"read {len(notes)} file" in said
    assert "skipped 6" in said
    label("--text", "Kim left.", "-o", "in/y.conllu")
    assert f"read {len(notes) + 1} files, skipped 7" in label("in", "-o", "out.csv")


def test_a_folder_of_labelled_records_alone_is_read_and_keeps_its_files_names(label):
    make({"in/a.pdf": pdf([lines(["Kim paid."])]), "done/.keep": ""})
    label("in", "-o", "done/a.jsonl")
    label("done", "--to", "events", "-o", "again.csv")
    assert [(row["file"], row["page"]) for row in table("again.csv")] == [("in/a.pdf", "1")]


def test_past_a_bad_file_the_rest_is_written_and_the_run_fails(command):
    make({"in/a.pdf": "%PDF-1.4", "in/b.txt": "Mia left.", "in/c.jsonl": '{"text": "Bo ran."}\n?'})
    assert_refused(command("in", "-o", "out.csv", "--on-error", "stop"), "a.pdf: the PDF is cut")
    assert not Path("out.csv").exists()
    for options, status in (([], 1), (["--on-error", "skip"], 0)):
        done = command("in", "-o", "out.csv", *options)
        assert done.returncode == status
        assert [row["file"] for row in table("out.csv")] == ["in/b.txt", "in/c.jsonl"]
        for part in ("a.pdf: the PDF is cut", "c.jsonl, line 2", "read 2 files, skipped 1"):
            assert part in done.stderr
        Path("out.csv").unlink()


def test_a_run_that_reads_nothing_leaves_the_earlier_output(command):
    make({"in/a.pdf": "%PDF-1.4", "in/b.docx": "?", "out.csv": "precious"})
    done = command("in", "-o", "out.csv")
    assert (done.returncode, Path("out.csv").read_text()) == (1, "precious")
    assert ("a.pdf" in done.stderr, "b.docx" in done.stderr) == (True, True)


@pytest.mark.parametrize("name", ["reviews.csv", "notes.txt", "sums.csv"])
def test_a_users_own_file_in_the_folder_is_never_the_output(command, name):
    own = {"reviews.csv": "text\nSam left.", "notes.txt": "Bo paid.", "sums.csv": "year\n2031"}
    make({"in/a.txt": "Mia left.", f"in/{name}": own[name]})
    assert_refused(command("in", "--to", "events", "-o", f"in/{name}"), name)
    assert Path("in", name).read_text() == own[name]


@pytest.mark.parametrize(
    "options",
    [
        ["--to", "events", "-o", "in/x.csv"],
        ["--to", "entities", "-o", "in/x.xlsx"],
        ["--to", "events", "-o", "in/x.json"],
        ["--columns", "who_name,did", "-o", "in/x.csv"],
        ["-o", "in/x.json"],
        ["-o", "in/x.db"],
    ],
)
def test_the_same_command_can_be_run_twice(label, options):
    make({"in/a.txt": "Mia Lund sold her bike."})
    label("in", *options)
    assert re.search("read 1 file,|1 unchanged", label("in", *options))


def test_the_trees_file_is_not_replaced_by_the_output(command):
    make({"trees.conllu": "precious"})
    done = command("--text", "Hi", "--parses", "trees.conllu", "-o", "trees.conllu")
    assert_refused(done, "both the input and the output")


def test_a_folder_with_nothing_to_read_is_an_error(command):
    make({"tables/a.csv": "body\nHi", "pictures/a.png": b"\0"})
    assert_refused(command("tables"), "no column 'text' among 'body'")
    assert_refused(command("pictures"), "no files to read")


def test_python_reads_a_folder_and_warns_of_what_it_skips(tmp_path):
    make({tmp_path / "a.md": "Mia left.", tmp_path / "b.pdf": "?", tmp_path / "c.png": b"\0"})
    errors = []
    with pytest.warns(match="read 1 file, skipped 2"):
        (document,) = read(tmp_path, on_error=errors.append)
    assert document.read_from.file == str(tmp_path / "a.md")
    assert [str(error) for error in errors] == [f"{tmp_path / 'b.pdf'}: this is not a PDF file"]


@pytest.mark.parametrize("name", ["x.tsv", "x.csv.gz", "x.tsv.gz", "x.xlsx", "x.parquet"])
def test_a_table_is_written_as_its_name_says(label, name):
    label("--text", "Mia sold it, twice.", "-o", name)
    assert (table(name)[1]["argument"], str(table(name)[1]["start"])) == ("it", "9")
    label("--text", "Mia sold it, twice.", "--to", "events", "-o", name)
    assert [(row["who"], row["sentence"]) for row in table(name)] == [
        ("Mia", "Mia sold it, twice.")
    ]
    label("--text", "", "-o", name)
    assert table(name) == []


def test_records_can_be_packed_and_read_again(label):
    label("--text", "Mia sold it.", "-o", "x.jsonl.gz")
    record = json.loads(gzip.decompress(Path("x.jsonl.gz").read_bytes()))
    assert [document.to_dict() for document in read("x.jsonl.gz")] == [record]


@pytest.mark.parametrize("count", [0, 1, 3])
def test_a_json_file_is_one_array_which_reads_back(label, count):
    make({"a.txt": "Mia sold it.\n" * count})
    label("a.txt", "--from", "lines", "-o", "x.json")
    found = json.loads(Path("x.json").read_text())
    assert [record["text"] for record in found] == ["Mia sold it."] * count
    assert [document.to_dict() for document in read("x.json")] == found
    label("a.txt", "--from", "lines", "--to", "events", "-o", "x.json")
    assert [row["did"] for row in json.loads(Path("x.json").read_text())] == ["sold"] * count
    label("a.txt", "--from", "lines", "--columns", "did,who", "-o", "x.jsonl")
    assert Path("x.jsonl").read_text() == '{"did":"sold","who":"Mia"}\n' * count


@pytest.mark.parametrize(
    "arguments", [["x.pdf"], ["x.xls"], ["x.xlsx", "--to", "jsonl"], ["x.db", "--to", "html"]]
)
def test_a_name_that_would_lie_is_refused(command, arguments):
    assert_refused(command("--text", "Hi", "-o", *arguments), arguments[0])
    assert not Path(arguments[0]).exists()


def test_text_stays_text_in_a_workbook():
    texts = ["=1+1", "{=A1}", "+1", "007", "http://example.com", "<r><t>x</t></r>", " a "]
    notes, stream = [], io.BytesIO()
    rows = [{"=a": value} for value in [*texts, 10**18, "x" * 40_000]]
    xlsx.write_rows(["=a"], rows, stream, notes.append)
    cells = openpyxl.load_workbook(stream).active["A"]
    assert [cell.value for cell in cells] == ["=a", *texts, str(10**18), "x" * 32_767]
    assert {cell.data_type for cell in cells} == {"s"}
    assert notes == ["the end of a cell of over 32,767 characters"]


def test_rows_that_a_sheet_cannot_hold_go_on_to_the_next(monkeypatch):
    monkeypatch.setattr(xlsx, "_ROWS_A_SHEET", 2)
    xlsx.write_rows(["n"], [{"n": n} for n in range(3)], stream := io.BytesIO())
    sheets = [list(sheet.values) for sheet in openpyxl.load_workbook(stream)]
    assert sheets == [[("n",), (0,), (1,)], [("n",), (2,)]]


def test_a_parquet_column_takes_the_type_that_holds_all_its_values(label):
    records = [{"a": 1, "b": 1, "c": True}, {"a": 0.5, "b": "x", "c": None}]
    make({"in.json": json.dumps([record | {"text": "Mia left."} for record in records])})
    label("in.json", "-o", "x.parquet")
    assert [[row[key] for key in "abc"] for row in table("x.parquet")] == [
        [1.0, "1", True],
        [0.5, "x", None],
    ]


def test_writing_to_a_descriptor_adds_to_a_log(label):
    Path("log").write_text("Earlier\n")
    with Path("log").open("a") as log:
        label("--text", "Hi", "-o", f"/dev/fd/{log.fileno()}")
        command = [*COMMAND, "convert", "--from", "jsonl", "-o", "/dev/stdout"]
        subprocess.run(command, input=b'{"text": "Last"}', stdout=log, check=True)
    first, second, *_, last = Path("log").read_text().splitlines()
    assert (first, second, json.loads(last)["text"]) == ("Earlier", "Hi", "Last")


def test_a_link_that_loops_gets_the_systems_message(command):
    Path("loop").symlink_to("loop")
    assert_refused(command("--text", "Hi", "-o", "loop"), "loop: ", "symbolic links")
    assert_refused(command("loop"), "loop: ", "symbolic links")


def test_a_replaced_file_keeps_its_owner_and_mode(tmp_path):
    (path := tmp_path / "a").write_text("old")
    owner = (1234, 5678) if os.getuid() == 0 else (os.getuid(), os.getgroups()[-1])
    os.chown(path, *owner)
    path.chmod(0o640)
    with replacing(path) as scratch:
        scratch.write_text("new")
    after = path.stat()
    assert (path.read_text(), after.st_uid, after.st_gid) == ("new", *owner)
    assert after.st_mode & 0o777 == 0o640


def test_sigterm_leaves_no_scratch_file(tmp_path):
    (tmp_path / "a").write_text("old")
    program = (
        "import signal, pathlib, rolecall.files as f\n"
        "with f.replacing(pathlib.Path('a')), f.replacing(pathlib.Path('b')):\n"
        "    signal.raise_signal(signal.SIGTERM)"
    )
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path)
    assert done.returncode == -signal.SIGTERM
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a", "old")]


def test_filters_and_triples_reach_every_kind_of_table(label):
    text = "Mia sold a bike. Lee failed to sell a boat."
    label("--text", text, "--to", "events", "--lemma", "sell", "--happened", "no", "-o", "x.xlsx")
    assert [row["what"] for row in table("x.xlsx")] == ["a boat"]
    label("--text", text, "--to", "triples", "--happened", "yes", "-o", "x.parquet")
    assert (table("x.parquet")[0]["subject"], table("x.parquet")[0]["objects"]) == ("Mia", "a bike")
