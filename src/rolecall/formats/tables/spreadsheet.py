"""CSV: a document a row in, and an argument or an event a row out."""

import csv
import io
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any, BinaryIO

from rolecall.document import MAX_CHARACTERS, Document
from rolecall.events import rows
from rolecall.formats.source import Note, Source, stop
from rolecall.views.terminal import printable

DEFAULT_COLUMN = "text"

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
_LINES_BEFORE_HEADER = 20
_RECORD_KEYS = ("text", "sentences", "tokens", "predicates", "model")
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")


def read(source: Source, column: str = DEFAULT_COLUMN) -> Iterator[Document]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))
    # A line with bad bytes cannot be skipped, since it may be the middle of a quoted cell.
    lines = (f"{line}\n" for _, line in replace(source, on_error=stop).lines(MAX_CHARACTERS))
    opening = list(islice(lines, _LINES_BEFORE_HEADER))
    if not "".join(opening).strip():
        return
    skipped, separator = _find_header(source, opening, column)
    reader = csv.reader(chain(opening[skipped:], lines), delimiter=separator, strict=True)
    source.line = skipped + 1
    try:
        header = [name.strip() for name in next(reader)]
        places = [i for i, name in enumerate(header) if name == column] or _places(header, column)
        if len(places) > 1:
            raise source.error(source.line, f"{len(places)} columns are called {column!r}")
        place, keys = places[0], _keys(header, places[0])
        source.line = skipped + reader.line_num + 1
        for cells in reader:
            if not "".join(cells).strip():
                pass
            elif len(cells) <= place or "".join(cells[len(header) :]).strip():
                cause = f"{len(cells)} cells under a header of {len(header)}"
                source.reject(source.line, f"{cause}; quote any text that has {separator!r} in it")
            else:
                cells += [""] * (len(header) - len(cells))
                extra = {key: cells[i] for i, key in keys.items() if header[i] or cells[i]}
                yield Document(cells[place], id=extra.pop("id", None), extra=extra)
            source.line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise source.error(source.line, f"{error}; check this row's quotes") from None


def _places(header: Sequence[str], column: str) -> list[int]:
    return [i for i, name in enumerate(header) if name.strip().casefold() == column.casefold()]


def _find_header(source: Source, lines: Sequence[str], column: str) -> tuple[int, str]:
    """How many lines come before the header, and the separator under which it has `column`."""
    headers = [
        (cells, number, separator)
        for number, line in enumerate(lines)
        for separator in _SEPARATORS
        for cells in csv.reader([line], delimiter=separator)
    ]
    fitting = [header for header in headers if _places(header[0], column)]
    cells, number, separator = max(fitting or headers, key=lambda h: sum(map(bool, h[0])))
    if not fitting:
        names = ", ".join(repr(name[:30]) for name in cells[:12])
        cause = f"there is no column {column!r} among {names}; name one with --column"
        raise source.error(number + 1, cause)
    return number, separator if len(cells) > 1 else _NO_SEPARATOR


def _keys(header: Sequence[str], text_place: int) -> dict[int, str]:
    """The key of each other column in a record: its name, changed only if that is taken."""
    keys: dict[int, str] = {}
    taken = set(_RECORD_KEYS)
    for place, name in enumerate(header):
        if place != text_place:
            name = name or f"column_{place + 1}"
            while name in taken:
                name = f"input_{name}"
            taken.add(keys.setdefault(place, name))
    return keys


def write_arguments(documents: Iterable[Document], stream: BinaryIO, note: Note) -> None:
    _write(documents, stream, note, rows.argument_rows, rows.ARGUMENT_COLUMNS)


def write_events(documents: Iterable[Document], stream: BinaryIO, note: Note) -> None:
    _write(documents, stream, note, rows.event_rows, rows.EVENT_COLUMNS)


def _write(
    documents: Iterable[Document],
    stream: BinaryIO,
    note: Note,
    make_rows: Callable[[Iterable[Document]], Iterator[rows.Row]],
    columns: Sequence[str],
) -> None:
    documents = iter(documents)
    first = list(islice(documents, 1))
    header = [*columns, *(rows.carried_columns(first[0], columns) if first else ())]
    on_terminal, line = stream.isatty(), io.StringIO()
    writer = csv.writer(line)

    def put(values: Iterable[Any]) -> None:
        cells = map(_cell, values)
        writer.writerow(map(printable, cells) if on_terminal else cells)
        stream.write(line.getvalue().encode())
        line.seek(0)
        line.truncate()

    if stream is not sys.stdout.buffer:  # Excel reads a file as UTF-8 only if it has this mark.
        line.write("\ufeff")
    put(header)
    for row in make_rows(chain(first, documents)):
        put([row.pop(name, None) for name in header])
        for name in row:
            note(f"the key {name!r}, which the first record lacks")


def _cell(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, dict) and all(isinstance(part, str) for part in value.values()):
        value = "; ".join(f"{name}: {part}" for name, part in value.items())
    if not isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    # An apostrophe makes a spreadsheet take what would be a formula as text.
    return f"'{value}" if _FORMULA.match(value) and not _NUMBER.fullmatch(value) else value
