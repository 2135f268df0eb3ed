"""Writing one JSON array, an item a line, as the items come."""

import io
from collections.abc import Iterable, Sequence
from typing import BinaryIO

import msgspec

from rolecall.document import Document
from rolecall.formats.documents import jsonl
from rolecall.formats.tables.spool import Rows
from rolecall.source import Note, ignore


def write_array(lines: Iterable[bytes], stream: BinaryIO) -> None:
    opening = b"[\n"
    for line in lines:
        stream.write(opening + line.rstrip())
        opening = b",\n"
    stream.write(b"[]\n" if opening == b"[\n" else b"\n]\n")


def line_of(document: Document) -> bytes:
    jsonl.write([document], line := io.BytesIO())
    return line.getvalue()


def write(documents: Iterable[Document], stream: BinaryIO, note: Note = ignore) -> None:
    write_array(map(line_of, documents), stream)


def write_rows(header: Sequence[str], rows: Rows, stream: BinaryIO, note: Note = ignore) -> None:
    write_array(map(_encode, rows), stream)


def write_row_lines(
    header: Sequence[str], rows: Rows, stream: BinaryIO, note: Note = ignore
) -> None:
    for row in rows:
        stream.write(_encode(row) + b"\n")


_encode = msgspec.json.Encoder().encode
