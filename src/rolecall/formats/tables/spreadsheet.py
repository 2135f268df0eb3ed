"""CSV and TSV: a document a row in, and rows out that no spreadsheet takes for formulas."""

import csv
import io
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, BinaryIO

from rolecall.document import Document
from rolecall.formats.records import DEFAULT_COLUMN
from rolecall.formats.tables.cells import cell_text
from rolecall.formats.tables.delimited import split_table
from rolecall.formats.tables.header import read_rows
from rolecall.source import Note, Source, ignore
from rolecall.views.terminal import printable

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")


def read(source: Source, column: str = DEFAULT_COLUMN) -> Iterator[Document]:
    separator, rows = split_table(source, column)
    yield from read_rows(source, rows, column, f"; quote any text that has {separator!r} in it")


def write_rows(
    header: Sequence[str],
    rows: Iterable[Mapping[str, Any]],
    stream: BinaryIO,
    note: Note = ignore,
    separator: str = ",",
) -> None:
    on_terminal, line = stream.isatty(), io.StringIO()
    writer = csv.writer(line, delimiter=separator)

    def put(values: Iterable[Any]) -> None:
        cells = map(_cell, values)
        writer.writerow(map(printable, cells) if on_terminal else cells)
        stream.write(line.getvalue().encode())
        line.seek(0)
        line.truncate()

    # Excel reads a file as UTF-8 only if it has this mark.
    if stream is not getattr(sys.stdout, "buffer", None):
        line.write("\ufeff")
    put(header)
    known = set(header)
    for row in rows:
        put(map(row.get, header))
        for name in sorted(row.keys() - known):
            note(f"the key {name!r}, which the first record lacks")


def _cell(value: Any) -> str:
    text = cell_text(value)
    if not text or text[0].isalnum() or isinstance(value, float):
        return text
    # An apostrophe makes a spreadsheet take what would be a formula as text.
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
