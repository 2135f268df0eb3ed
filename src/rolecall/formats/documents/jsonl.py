"""JSON Lines: one record a line."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from rolecall.document import MAX_CHARACTERS, Document, record_fields
from rolecall.errors import InputError
from rolecall.files import replacing
from rolecall.formats.records import DEFAULT_COLUMN, decode, document_of_record
from rolecall.source import Note, NoText, Source, ignore

# Frames and tokens make a labelled record some fifty times as long as its text.
MAX_LINE = 100 * MAX_CHARACTERS


def read(source: Source, column: str = DEFAULT_COLUMN) -> Iterator[Document]:
    return read_lines(source, source.lines(MAX_LINE), column)


def read_lines(source: Source, lines: Iterable[tuple[int, str]], column: str) -> Iterator[Document]:
    is_first = True
    for number, line in lines:
        if not line.strip():
            continue
        try:
            document = document_of_record(record := _decode_line(line), column)
        except InputError as error:
            # A file is of the wrong kind if it begins with no text, and faulty if it goes on so.
            if is_first and isinstance(error, NoText):
                source.on_error(source.no_text(number, error, record))
            else:
                source.reject(number, error)
        else:
            source.line, is_first = number, False
            yield document


def _decode_line(line: str) -> Any:
    try:
        return decode(line)
    except InputError as error:
        raise InputError(f"{error}; each line must be one whole JSON object") from None


def write(documents: Iterable[Document], stream: BinaryIO, note: Note = ignore) -> None:
    encode = msgspec.json.Encoder().encode
    for document in documents:
        # A book's record would be held several times over, so its sentences go one at a time.
        fields = {**record_fields(document), "sentences": ()}
        stream.write(_escape_controls(encode(fields)).removesuffix(b"]}"))
        for number, sentence in enumerate(document.sentences):
            stream.write(b"," * bool(number) + _escape_controls(encode(sentence)))
        stream.write(b"]}\n")


# JSON lets these stand raw, but terminals obey some, and `str.splitlines` breaks at others.
_CONTROLS = [0x7F, *range(0x80, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A)]
_CONTROL_BYTES = re.compile(b"|".join(chr(code).encode() for code in _CONTROLS))


def _escape_controls(line: bytes) -> bytes:
    if line.isascii() and b"\x7f" not in line:
        return line
    return _CONTROL_BYTES.sub(lambda found: b"\\u%04x" % ord(found[0].decode()), line)


def load(path: Path) -> list[Document]:
    return list(read(Source(path)))


def save(documents: Iterable[Document], path: Path) -> None:
    with replacing(path) as scratch, scratch.open("wb") as stream:
        write(documents, stream)
