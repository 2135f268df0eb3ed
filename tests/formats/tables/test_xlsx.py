import datetime
import io

import openpyxl
import pytest
import xlsxwriter
from office_files import saved, workbook

from rolecall import InputError
from rolecall.formats.tables import xlsx
from rolecall.source import Source


def read(tmp_path, data, **options):
    (tmp_path / "a.xlsx").write_bytes(data)
    return [(d.id, d.text, d.extra) for d in xlsx.read(Source(tmp_path / "a.xlsx", **options))]


def test_a_workbooks_rows_are_documents(tmp_path):
    day = datetime.datetime(2024, 5, 1)
    rows = [["Sales in May"], [], ["id", "Text", "day"], [7, "Mia_x000D_\nleft.", day], [], [8]]
    book = workbook(May=rows, Sums=[["total"], [2]], June=[["text"], [12]], Old=[["text"], ["No"]])
    book["Old"].sheet_state = "hidden"
    with pytest.warns(match="a.xlsx, sheet 'Sums', row 1: there is no column 'text' among 'total'"):
        found = read(tmp_path, saved(book))
    assert found == [
        (7, "Mia\r\nleft.", {"day": "2024-05-01", "sheet": "May"}),
        (8, "", {"day": None, "sheet": "May"}),
        (None, "12", {"sheet": "June"}),
    ]


def test_escaped_emoji_and_leading_zeros_are_read_as_shown(tmp_path):
    book = workbook(A=[["text", "zip"], ["Ann won _xD83C__xDF89_ and _xD83C_ left.", 2134]])
    book["A"]["B2"].number_format = "00000"
    assert read(tmp_path, saved(book)) == [(None, "Ann won 🎉 and \ufffd left.", {"zip": "02134"})]


def with_formulas(*values):
    book = xlsxwriter.Workbook(stream := io.BytesIO())
    sheet = book.add_worksheet("A")
    sheet.write(0, 0, "text")
    for row, value in enumerate(values, 1):
        sheet.write_formula(row, 0, '="Bo " & "paid."', None, value)
    book.close()
    return stream.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        saved(workbook(A=[["text"], ["Ann left."], ['="Bo " & "paid."']])),
        with_formulas("Ann left.", 0),
    ],
    ids=["nothing saved", "0 saved"],
)
def test_a_text_formula_with_no_saved_value_is_named(tmp_path, data):
    with pytest.raises(InputError, match="sheet 'A', row 3: cell A3 is a formula with no saved"):
        read(tmp_path, data)
    faults = []
    assert read(tmp_path, data, on_error=faults.append) == [(None, "Ann left.", {})]
    assert len(faults) == 1


def test_other_formulas_give_their_value_or_themselves(tmp_path):
    assert read(tmp_path, with_formulas("Bo paid.")) == [(None, "Bo paid.", {})]
    with pytest.warns(match="cell B2 is a formula"):
        found = read(tmp_path, saved(workbook(A=[["text", "sum"], ["Bo paid.", "=1+2"]])))
    assert found == [(None, "Bo paid.", {"sum": "=1+2"})]


def test_a_written_workbook_is_ready_to_read():
    dates = ["2031-03-04", "2031-03-04T09:14Z", "2031-03", "1859-09-17", None]
    rows = [
        {"who": "=Ann", "date": date, "amount": 1200000, "sentence": "word " * 60} for date in dates
    ]
    xlsx.write_rows(list(rows[0]), rows, stream := io.BytesIO())
    sheet = openpyxl.load_workbook(stream).active
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", "A1:D6")
    assert [cell.value for cell in sheet["B"][1:]] == [
        datetime.datetime(2031, 3, 4),
        datetime.datetime(2031, 3, 4, 9, 14),
        *dates[2:],
    ]
    assert sheet["B3"].number_format == 'yyyy-mm-dd hh:mm "UTC"'
    assert (sheet["A2"].data_type, sheet["C2"].value, sheet["C2"].data_type) == ("s", 1200000, "n")
    widths = [sheet.column_dimensions[letter].width for letter in "ABD"]
    assert widths[0] < 10 < widths[1] < 25 < widths[2] < 110
