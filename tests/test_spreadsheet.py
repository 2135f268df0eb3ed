import csv

import pytest
from helpers import assert_refused, run

from rolecall import InputError
from rolecall.formats.source import Source
from rolecall.formats.tables import spreadsheet

CLEAN = 'id,Review,stars\n1,"Mia sold it; then, ""sadly"",\nleft.",5\n2,,4\n'


def read(tmp_path, text, column="Review"):
    (tmp_path / "a.csv").write_bytes(text.encode())
    return [(d.id, d.text, d.extra) for d in spreadsheet.read(Source(tmp_path / "a.csv"), column)]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n").rstrip(),
        'id;review;stars\n1;"Mia sold it; then, ""sadly"",\nleft.";5\n;;\n2;;4\n',
        "Reviews, 2026\n\nid\t REVIEW \tstars\t\n"
        '1\t"Mia sold it; then, ""sadly"",\nleft."\t5\t\n2\t\t4',
        "sep=,\n" + CLEAN,
    ],
)
def test_tables_as_people_save_them(tmp_path, saved):
    assert read(tmp_path, saved) == [
        ("1", 'Mia sold it; then, "sadly",\nleft.', {"stars": "5"}),
        ("2", "", {"stars": "4"}),
    ]


def test_a_single_column_is_never_split(tmp_path):
    assert read(tmp_path, "review\nYes, it; works\n") == [(None, "Yes, it; works", {})]


def test_no_column_is_lost_to_a_clash_of_names(tmp_path):
    ((_, _, extra),) = read(tmp_path, "Review,text,a,a,\nHi,1,2,3,4\n")
    assert extra == {"input_text": "1", "a": "2", "input_a": "3", "column_5": "4"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "a;b\n1;2\n",
            "line 1: there is no column 'Review' among 'a', 'b'; name one with --column",
        ),
        (CLEAN + "3,Yes, it works,2\n", "line 5: 4 cells under a header of 3"),
        (CLEAN + '3,"Never closed,2\n4,Hi,1\n', "line 5: unexpected end of data"),
        ("Review,Review\na,b\n", "line 1: 2 columns are called 'Review'"),
    ],
)
def test_a_bad_table_is_explained(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_other_columns_are_kept_and_formulas_stay_text(tmp_path):
    (tmp_path / "in.csv").write_text("=n;body;change\n@me;=Mia sold it.;-1.5\n")
    done = run("label", "in.csv", "--column", "body", "-o", "out.csv", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["role"], row["head"]) for row in rows] == [("ARG0", "Mia"), ("ARG1", "it")]
    assert [rows[0][key] for key in ("'=n", "sentence", "change")] == [
        "'@me",
        "'=Mia sold it.",
        "-1.5",
    ]


def test_column_needs_a_table():
    assert_refused(run("label", "--text", "Hi", "--column", "a"), "--column goes with CSV")
