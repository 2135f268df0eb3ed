import csv
import io
import re

import pytest
from helpers import assert_refused, run
from hypothesis import given, settings
from hypothesis import strategies as st

from rolecall import InputError
from rolecall.formats.tables import spreadsheet
from rolecall.formats.tables.header import read_rows
from rolecall.source import NoText, Source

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
        "# Exported: today\n# By: Mia\n" + CLEAN,
        "Reviews, all of them, 2026\n\n" + CLEAN,
        "Exported,2026,\nBy,Mia,\n,,\n" + CLEAN,
        '"Best" reviews,,\n' + "\n" * 3 + CLEAN,
        "\n" * 30 + CLEAN,
        'id, "Review", stars\n1, "Mia sold it; then, ""sadly"",\nleft." ,5\n2,,"4" \n',
    ],
)
def test_tables_as_people_save_them(tmp_path, saved):
    assert read(tmp_path, saved) == [
        ("1", 'Mia sold it; then, "sadly",\nleft.', {"stars": "5"}),
        ("2", "", {"stars": "4"}),
    ]


def test_a_single_column_is_never_split(tmp_path):
    assert read(tmp_path, "review\nYes, it; works\n") == [(None, "Yes, it; works", {})]


def texts(tmp_path, text):
    return [text for _, text, _ in read(tmp_path, text, "text")]


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (",text,kind\n0,Mia left.,photo\n1,Tom paid.,text\n", ["Mia left.", "Tom paid."]),
        (
            "text\nMia left.\ntext\nCall, text, or write",
            ["Mia left.", "text", "Call, text, or write"],
        ),
        ("text\nCall, text, or write\n", ["Call, text, or write"]),
        ("id,text\n1,a|text|b|c\n", ["a|text|b|c"]),
        ("sep=,\n# By: Mia\ntext\nMia left.\n", ["Mia left."]),
        ("Notes\n\ntext\nMia left.\n", ["Mia left."]),
        ('id, text\n1, "Mia sold it, and left."\n', ["Mia sold it, and left."]),
        ('id,text\n1, "Stop" she said\n2, Go\n3," ""Go"""', [' "Stop" she said', " Go", ' "Go"']),
        ('id\ttext\n1\t"Stop," Mia said.\n2\tTom paid.\n', ['"Stop," Mia said.', "Tom paid."]),
        ('text\n"Stop," Mia said.\nTom paid.\n', ['"Stop," Mia said.', "Tom paid."]),
        ('id\ttext\n1\t"Go."\n2\t"Stop," I said.\n3\t"No."', ['"Go."', '"Stop," I said.', '"No."']),
        ('id\ttext\n1\t"Go."\n2\t"We sold it.\n3\tIt went.', ['"Go."', '"We sold it.', "It went."]),
        (
            "text\n" + "Hi.\n" * 30 + '"We left.\nHe said "no".',
            ["Hi."] * 30 + ['"We left.', 'He said "no".'],
        ),
        ('id\ttext\n1\t"Dear Sir,\nyes"\n2\t"Go."\n', ["Dear Sir,\nyes", "Go."]),
        ('id,text\n1,"Hello\nThanks, Mia"\n', ["Hello\nThanks, Mia"]),
        ('text\n"' + "line\n" * 30 + 'end"\n', ["line\n" * 30 + "end"]),
        ('id\ttext\tsize\n1\t"We sold it.\t24"\n', ['"We sold it.']),
        ("text\na\x1fb\n", ["a\x1fb"]),
    ],
)
def test_each_row_is_one_whole_document(tmp_path, table, expected):
    assert texts(tmp_path, table) == expected


def test_a_name_may_have_several_lines(tmp_path):
    table = '"Review\nID",text\n1,Mia sold it.\n'
    assert read(tmp_path, table, "text") == [(None, "Mia sold it.", {"Review\nID": "1"})]


@pytest.mark.parametrize(
    ("table", "names"),
    [
        (
            "id,body,type\n1,Mia left.,image\n2,Tom paid.,text\n3,Go.,video\n",
            "'id', 'body', 'type'",
        ),
        (",body,type\n0,Tom paid.,text\n", "'', 'body', 'type'"),
        ("id,body,\n1,Tom paid.,text\n", "'id', 'body'"),
        ("id,body,type\n\n1,Tom paid.,text\n\n", "'id', 'body', 'type'"),
        ("id,body,tags\n1,Tom paid.,photo|text|video\n", "'id', 'body', 'tags'"),
        ("body;type\n1;Yes, it works;text\n", "'body', 'type'"),
        ("body\nYes, it works\ntext\nTom paid.\n", "'body'"),
    ],
)
def test_a_cell_is_never_taken_for_the_header(tmp_path, table, names):
    with pytest.raises(NoText, match=f"line 1: there is no column 'text' among {names}; name"):
        texts(tmp_path, table)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('id\ttext\n1\t"We sold it.\n2\tTom paid.\n3\tIt is 24"\n4\tGo.', "line 2: .* on line 4"),
        ('text\tn\n"We sold it.\tx\nIt is 24"\ty\n', "line 2: a quote opens here"),
        ('text\tn\nIt is\t"big\n24"\t""\n', "line 2: a quote opens here"),
        ('id,text\n7,"We sold it.\n8,It is 24"\n', "line 2: a quote opens here"),
        ('id,text\n1,"Stop," Mia said.\n', "line 2: text follows a closing quote"),
        ('text\n"Two\nlines"\n"Stop," Mia said.\n', "line 4: text follows a closing quote"),
        ("Text\nid,text\n1,Go.\n", "line 1: either this line or line 2 is the header"),
        ("Notes\ntext\nGo.\n", "if the header is line 2, delete the lines above it"),
    ],
)
def test_what_can_be_read_in_two_ways_is_refused(tmp_path, table, message):
    with pytest.raises(InputError, match=message):
        texts(tmp_path, table)


def test_rows_may_have_cells_of_any_type(tmp_path):
    rows = [[None, None], ["Sales", None], ["id", "Text", 2026], [1, 2.5, True], [2, None, None]]
    documents = read_rows(Source(tmp_path), enumerate(rows, 1))
    assert [(d.id, d.text, d.extra) for d in documents] == [
        (1, "2.5", {"2026": True}),
        (2, "", {"2026": None}),
    ]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("tables")


def phrases(*pieces):
    parts = st.lists(st.sampled_from(["a", "text", "1", " ", '"', *pieces]), min_size=1, max_size=6)
    return parts.map("".join).filter(str.strip)


@st.composite
def tables(draw, cell, names=("text", "n", "kind"), narrowest=1):
    header = draw(st.permutations(names[: draw(st.integers(narrowest, 3))]))
    row = st.lists(cell, min_size=len(header), max_size=len(header))
    row = row.filter(lambda cells: "".join(cells).strip())  # An empty row is no record.
    return [header, *draw(st.lists(row, min_size=1, max_size=5))]


def written(table, separator, quoting=csv.QUOTE_MINIMAL):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator, quoting=quoting).writerows(table)
    return stream.getvalue()


def cells_read(folder, text, header):
    return [
        [({"text": t} | extra)[name] for name in header]
        for _, t, extra in read(folder, text, "text")
    ]


SEPARATORS = st.sampled_from(",;\t|")
AMBIGUOUS = r"line \d+: (a quote opens here|either this line)"


@settings(max_examples=120)
@given(tables(phrases(*",;\t|\n")), SEPARATORS, st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_a_quoted_table_reads_back_or_is_called_ambiguous(folder, table, separator, quoting):
    try:
        assert cells_read(folder, written(table, separator, quoting), table[0]) == table[1:]
    except InputError as error:
        assert re.search(AMBIGUOUS, str(error))


@settings(max_examples=120)
@given(tables(phrases(","), narrowest=2))
def test_no_row_of_an_unquoted_table_is_lost_or_merged(folder, table):
    def bare(rows):
        """Nothing can show whether quotes around a whole cell are its own."""
        cells = ([cell.replace('"', "").strip() for cell in row] for row in rows)
        return [row for row in cells if any(row)]

    try:
        found = cells_read(folder, "\n".join(map("\t".join, table)), table[0])
    except InputError as error:
        assert re.search(r"line \d+: ", str(error))
    else:
        assert bare(found) == bare(table[1:])


@settings(max_examples=80)
@given(tables(phrases(*",;\t|\n"), ("body", "n", "kind"), narrowest=2), SEPARATORS)
def test_a_table_without_the_column_is_always_refused(folder, table, separator):
    with pytest.raises(NoText):
        texts(folder, written(table, separator))


def test_tabs_separate_what_is_written_with_them():
    stream = io.BytesIO()
    row = {"a": "x, y\tz", "b": ("p", "q"), "c": ["p"], "d": -1e-05, "e": True, "f": -3, "g": None}
    spreadsheet.write_rows(list(row), [row], stream, separator="\t")
    line = stream.getvalue().decode().splitlines()[1]
    assert line == '"x, y\tz"\tp; q\t"[""p""]"\t-1e-05\ttrue\t-3\t'


def test_no_column_is_lost_to_a_clash_of_names(tmp_path):
    ((_, _, extra),) = read(tmp_path, "Review,text,a,a,\nHi,1,2,3,4\n")
    assert extra == {"input_text": "1", "a": "2", "input_a": "3", "column_5": "4"}
    ((_, _, extra),) = read(tmp_path, "Review" + ",a" * 999 + "\nHi\n")
    assert len(extra) == 999
    assert max(extra, key=len) == "input_input_a"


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
