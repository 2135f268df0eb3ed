"""JSON Lines: one record a line."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import msgspec

from rolecall.document import MAX_CHARACTERS, Document, check_length, record_fields
from rolecall.errors import InputError
from rolecall.files import replacing
from rolecall.formats.source import Note, Source, ignore

# Frames and tokens make a labelled record some fifty times as long as its text.
_MAX_LINE = 100 * MAX_CHARACTERS


def read(source: Source) -> Iterator[Document]:
    for number, line in source.lines(_MAX_LINE):
        if not line.strip():
            continue
        try:
            document = _parse(line)
        except InputError as error:
            source.reject(number, error)
        else:
            source.line = number
            yield document


def _parse(line: str) -> Document:
    try:
        record = msgspec.json.decode(line)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{error}; each line must be one whole JSON object") from None
    if not isinstance(record, dict):
        raise InputError('a record must be a JSON object, such as {"text": "..."}')
    if isinstance(tokens := record.get("tokens"), list):  # Refuse before building millions.
        check_length(len(tokens) - 1 + sum(len(t) for t in tokens if isinstance(t, str)))
    document = Document.from_dict(record)
    check_length(len(document.text))
    return document


def write(documents: Iterable[Document], stream: BinaryIO, note: Note = ignore) -> None:
    encoder = msgspec.json.Encoder()
    for document in documents:
        stream.write(_escape_controls(encoder.encode(record_fields(document))))
        stream.write(b"\n")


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
