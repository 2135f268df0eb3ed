"""Excel workbooks: a document a row in, and a table out in which text is never a formula."""

import datetime
import re
import tempfile
import warnings
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import chain, islice, repeat
from typing import Any, BinaryIO

from rolecall.document import Document, free_name, is_iso_date
from rolecall.formats import office
from rolecall.formats.records import DEFAULT_COLUMN, places_of
from rolecall.formats.tables.cells import cell_text
from rolecall.formats.tables.header import read_rows
from rolecall.formats.tables.spool import Rows, spooled
from rolecall.source import Note, NoText, Source, ignore, needing_extra

MAX_XML_BYTES = 250_000_000
"""Rows stream, but a workbook's strings are all held in memory."""

_KIND = "workbook"

# Excel's own limits.
_ROWS_A_SHEET = 1_048_575
_LONGEST_CELL = 32_767
_MOST_COLUMNS = 16_384
_FIRST_DAY = datetime.datetime(1900, 3, 1)  # Its calendar has a 29 February 1900, and no 1899.

_FORMULA_TAG = re.compile(rb"<(?:\w+:)?f[ />]")
_RESAVE = "open the workbook in a spreadsheet program and save it"

_ROWS_MEASURED = 500
_WIDEST, _WIDEST_SENTENCE, _LONGEST_NUMBER = 36, 100, 16
_DATE_COLUMNS = ("date", "input_date")
_MOMENT = re.compile(
    r"\d{4}-\d\d-\d\d(?:[T ](?P<minute>\d\d:\d\d)(?P<second>:\d\d)?(?P<zone>Z|[+-]\d\d:\d\d)?)?"
)


def read(source: Source, column: str = DEFAULT_COLUMN) -> Iterator[Document]:
    """Every visible sheet that has the column. If several do, each document names its own."""
    source.unit = "row"
    sheets, lacking = {}, []
    for title, rows in _sheets(source, column):
        source.part = f"sheet {title!r}"
        documents = read_rows(source, rows, column)
        try:
            if first := list(islice(documents, 1)):
                sheets[title] = source.line, chain(first, documents)
        except NoText as error:
            lacking.append(error)
    if lacking and not sheets:
        raise lacking[0]
    for lack in lacking:
        warnings.warn(f"skipped {lack}", stacklevel=1)
    for title, (line, remaining) in sheets.items():
        source.part, source.line = f"sheet {title!r}", line
        for document in remaining:
            if len(sheets) > 1:
                document.extra[free_name("sheet", document.extra)] = title
            yield document


def _sheets(source: Source, column: str) -> list[tuple[str, Iterator[tuple[int, list[Any]]]]]:
    with needing_extra(source.name):
        import openpyxl
    # The library warns of each style or rule that it would lose, were it to save the file.
    warnings.filterwarnings("ignore", module="openpyxl")
    load = partial(openpyxl.load_workbook, read_only=True, keep_links=False)
    with office.opened(source, _KIND, MAX_XML_BYTES) as stream:
        # It gives either the saved values or the formulas, and a second reading doubles the time.
        formulas = load(stream) if _has_formulas(stream) else None
        values = load(stream, data_only=True)
    return [
        (s.title, _rows(source, s, formulas and formulas[s.title], column))
        for s in values.worksheets
        if s.sheet_state == "visible"
    ]


def _has_formulas(stream: BinaryIO) -> bool:
    with zipfile.ZipFile(stream) as archive:
        for name in archive.namelist():
            if name.endswith(".xml") and _FORMULA_TAG.search(archive.read(name)):
                return True
    return False


def _rows(
    source: Source, sheet: Any, formulas: Any, column: str
) -> Iterator[tuple[int, list[Any]]]:
    width, has_warned = 0, False
    text_places: list[int] = []
    with office.blaming(source, _KIND):
        twins = _all_rows(formulas) if formulas else repeat(())
        for number, (row, twin) in enumerate(zip(_all_rows(sheet), twins, strict=False), 1):
            cells = list(map(_plain, row))
            text_places = text_places or places_of(map(cell_text, cells), column)
            for place, (cell, formula) in enumerate(zip(row, twin, strict=False)):
                if not _is_unsaved(cell, formula, is_text=place in text_places):
                    continue
                cause = f"cell {formula.coordinate} is a formula with no saved value; {_RESAVE}"
                if place in text_places:
                    source.reject(number, cause)
                    break
                cells[place] = str(getattr(formula.value, "text", formula.value))
                if not has_warned:
                    has_warned = True
                    warnings.warn(f"{source.error(number, cause)}", stacklevel=1)
            else:
                width = max(width, len(cells))  # Empty cells at a row's end are not stored.
                yield number, cells + [None] * (width - len(cells) if cells else 0)


def _all_rows(sheet: Any) -> Any:
    sheet.reset_dimensions()  # Some programs state them wrongly, which would hide rows.
    return sheet.iter_rows()


def _is_unsaved(cell: Any, formula: Any, *, is_text: bool) -> bool:
    """Programs that cannot calculate save nothing, or 0. A saved empty text has its own type."""
    is_missing = cell.value is None and cell.data_type != "str"
    return formula.data_type == "f" and (is_missing or (is_text and cell.value == 0))


def _plain(cell: Any) -> Any:
    from openpyxl.utils.escape import unescape

    value = cell.value
    if isinstance(value, str):  # An emoji is escaped as the two halves that UTF-16 gives it.
        return unescape(value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return str(value).removesuffix(" 00:00:00")
    if type(value) is int and re.fullmatch("00+", cell.number_format):  # Such as a postcode.
        return str(value).zfill(len(cell.number_format))
    return value


def write_rows(header: Sequence[str], rows: Rows, stream: BinaryIO, note: Note = ignore) -> None:
    with needing_extra("writing xlsx"):
        import xlsxwriter
    with spooled(header, rows) as (types, rows), tempfile.TemporaryDirectory() as folder:
        columns = list(types)[:_MOST_COLUMNS]
        if len(columns) < len(types):
            note(f"the columns after the first {_MOST_COLUMNS:,}")
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        book, remaining = xlsxwriter.Workbook(stream, options), iter(rows)
        style = cache(lambda pattern: book.add_format({"num_format": pattern}))
        sample = list(islice(remaining, _ROWS_MEASURED))
        widths = {name: _width(name, sample) for name in columns}
        sheet, line = _add_sheet(book, widths), 0
        for row in chain(sample, remaining):
            if line == _ROWS_A_SHEET:
                sheet, line = _add_sheet(book, widths), 0
            line += 1
            for place, name in enumerate(columns):
                value, pattern = _typed(name, row.get(name), note)
                if isinstance(value, str):
                    sheet.write_string(line, place, value)
                elif value is not None:
                    sheet.write(line, place, value, pattern and style(pattern))
        for sheet in book.worksheets():
            sheet.autofilter(0, 0, sheet.dim_rowmax, len(columns) - 1)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # The OSError, such as of a full disk.


def _width(name: str, sample: Rows) -> int:
    """Enough for nine cells in ten, and for the name with its filter's button."""
    lengths = sorted(len(cell_text(row[name])) for row in sample if name in row)
    usual = lengths[len(lengths) * 9 // 10] if lengths else 0
    if name == "amount" or name in _DATE_COLUMNS:  # Excel shows one that does not fit as "###".
        usual = max([_LONGEST_NUMBER, *lengths])
    return min(max(len(name) + 4, usual + 2), _WIDEST_SENTENCE if name == "sentence" else _WIDEST)


def _add_sheet(book: Any, widths: Mapping[str, int]) -> Any:
    sheet = book.add_worksheet()
    heading = book.add_format({"bold": True, "bottom": 1, "bg_color": "#EEEEEE"})
    sheet.freeze_panes(1, 0)
    for place, (name, width) in enumerate(widths.items()):
        sheet.set_column(place, place, width)
        sheet.write_string(0, place, name[:_LONGEST_CELL], heading)
    return sheet


def _typed(column: str, value: Any, note: Note) -> tuple[Any, str | None]:
    """A cell's value and number format. A year or a month stays text, since it is no day."""
    if column == "amount" and type(value) is int:
        return value, "#,##0"
    if not isinstance(value, str):
        return value, None
    if column in _DATE_COLUMNS and (found := _MOMENT.fullmatch(value)) and is_iso_date(value):
        clock = " hh:mm" * bool(found["minute"]) + ":ss" * bool(found["second"])
        zone = f' "{found["zone"].replace("Z", "UTC")}"' if found["zone"] else ""
        moment = datetime.datetime.fromisoformat(value).replace(tzinfo=None)  # Excel has no zones.
        if moment >= _FIRST_DAY:
            return moment, f"yyyy-mm-dd{clock}{zone}"
    if len(value) > _LONGEST_CELL:
        note(f"the end of a cell of over {_LONGEST_CELL:,} characters")
    return value[:_LONGEST_CELL] or None, None
