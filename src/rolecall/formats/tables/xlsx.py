"""Excel workbooks: a document a row in, and a table out in which text is never a formula."""

import datetime
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any, BinaryIO

from rolecall.document import Document, free_name
from rolecall.formats import office
from rolecall.formats.records import DEFAULT_COLUMN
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

_WIDE_COLUMNS = dict.fromkeys(("who", "what", "others", "argument", "subject", "objects"), 36)
_WIDE_COLUMNS |= {"sentence": 80, "file": 28}


def read(source: Source, column: str = DEFAULT_COLUMN) -> Iterator[Document]:
    """Every visible sheet that has the column. If several do, each document names its own."""
    source.unit = "row"
    sheets, lacking = {}, []
    for title, rows in _sheets(source):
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


def _sheets(source: Source) -> list[tuple[str, Iterator[tuple[int, list[Any]]]]]:
    with needing_extra(source.name):
        import openpyxl
    # The library warns of each style or rule that it would lose, were it to save the file.
    warnings.filterwarnings("ignore", module="openpyxl")
    with office.opened(source, _KIND, MAX_XML_BYTES) as stream:
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    return [(s.title, _rows(source, s)) for s in book.worksheets if s.sheet_state == "visible"]


def _rows(source: Source, sheet: Any) -> Iterator[tuple[int, list[Any]]]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # Some programs state them wrongly, which would hide rows.
    width = 0
    with office.blaming(source, _KIND):
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            cells = [unescape(cell) if isinstance(cell, str) else _plain(cell) for cell in row]
            width = max(width, len(cells))  # Empty cells at a row's end are not stored.
            yield number, cells + [None] * (width - len(cells) if cells else 0)


def _plain(cell: Any) -> Any:
    if isinstance(cell, datetime.date | datetime.time | datetime.timedelta):
        return str(cell).removesuffix(" 00:00:00")
    return cell


def write_rows(header: Sequence[str], rows: Rows, stream: BinaryIO, note: Note = ignore) -> None:
    with needing_extra("writing xlsx"):
        import xlsxwriter
    with spooled(header, rows) as (types, rows), tempfile.TemporaryDirectory() as folder:
        columns = list(types)[:_MOST_COLUMNS]
        if len(columns) < len(types):
            note(f"the columns after the first {_MOST_COLUMNS:,}")
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        book = xlsxwriter.Workbook(stream, options)
        sheet = _add_sheet(book, columns)
        for count, row in enumerate(rows):
            if count and count % _ROWS_A_SHEET == 0:
                sheet = _add_sheet(book, columns)
            for place, name in enumerate(columns):
                _put(sheet, count % _ROWS_A_SHEET + 1, place, row.get(name), note)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # The OSError, such as of a full disk.


def _add_sheet(book: Any, columns: Sequence[str]) -> Any:
    sheet = book.add_worksheet()
    sheet.set_row(0, None, book.add_format({"bold": True}))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, 0, len(columns) - 1)
    for place, name in enumerate(columns):
        sheet.set_column(place, place, _WIDE_COLUMNS.get(name, min(max(len(name) + 4, 14), 36)))
        _put(sheet, 0, place, name, ignore)
    return sheet


def _put(sheet: Any, row: int, place: int, value: float | str | None, note: Note) -> None:
    if isinstance(value, str) and value:
        if len(value) > _LONGEST_CELL:
            note(f"the end of a cell of over {_LONGEST_CELL:,} characters")
            value = value[:_LONGEST_CELL]
        sheet.write_string(row, place, value)
    else:
        sheet.write(row, place, value)
