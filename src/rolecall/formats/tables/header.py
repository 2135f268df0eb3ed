"""A table's rows as documents, whichever kind of file they come from."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile, islice
from typing import Any

from rolecall.document import Document, free_name
from rolecall.errors import InputError
from rolecall.formats.records import (
    DEFAULT_COLUMN,
    TEXT_KEYS,
    document_of_record,
    lack_of,
    places_of,
)
from rolecall.formats.tables.cells import cell_text
from rolecall.source import Source

Rows = Sequence[tuple[int, list[str]]]
"""The number and the cells of each of a table's first rows."""

OPENING_ROWS = 20
"""How far down the header may be."""


def read_rows(
    source: Source,
    rows: Iterable[tuple[int, Sequence[Any]]],
    column: str = DEFAULT_COLUMN,
    advice: str = "",
) -> Iterator[Document]:
    """A document for each numbered row under the header. `advice` is for a row that is ragged."""
    rows = dropwhile(lambda row: _is_empty(row[1]), rows)
    opening = []
    for number, cells in islice(rows, OPENING_ROWS):
        opening.append((number, list(map(cell_text, cells))))
        if places_of(opening[-1][1], column):
            break
    if not opening:
        return
    if find_header(opening, column) is None:
        raise no_header(source, opening, column)
    source.line, header = opening[-1][0], [name.strip() for name in opening[-1][1]]
    place, *others = places_of(header, column)
    if others:
        raise source.error(source.line, f"{len(others) + 1} columns are called {column!r}")
    keys = _keys(header, place)
    for source.line, cells in rows:
        if _is_empty(cells):
            continue
        try:
            if len(cells) <= place or not _is_empty(cells[len(header) :]):
                raise InputError(f"{len(cells)} cells under a header of {len(header)}{advice}")
            cells = [*cells, *[""] * (len(header) - len(cells))]
            record = {key: cells[i] for i, key in keys.items() if header[i] or cell_text(cells[i])}
            document = document_of_record(record | {"text": cell_text(cells[place])})
        except InputError as error:
            source.reject(source.line, error)
        else:
            yield document


def find_header(rows: Rows, column: str) -> int | None:
    """The first row that names `column`, if nothing but titles stand above it.

    Otherwise the name is a mere cell, and to take its row for the header would lose those above.
    """
    index = next((i for i, (_, cells) in enumerate(rows) if places_of(cells, column)), None)
    if index is None:
        return None
    header = rows[index][1]
    above = [cells for _, cells in rows[:index] if width(cells) and not _is_remark(cells)]
    if width(header) == 1 and len(above) > 1:
        return None
    is_set_off = index > 0 and not width(rows[index - 1][1])
    for cells in above:
        # Any one of these can be true of a table's own rows.
        if (width(cells) < width(header)) + _is_prose(cells, header) + is_set_off < 2:
            return None
    return index


def likeliest_header(rows: Rows) -> tuple[int, list[str]]:
    """In a table that lacks the column, the first row of separate names, or else the first."""
    filled = [row for row in rows if width(row[1])] or rows
    return next((row for row in filled if has_separate_cells(row[1])), filled[0])


def no_header(source: Source, rows: Rows, column: str) -> InputError:
    number, names = likeliest_header(rows)
    cause = lack_of("column", column, [name.strip() for name in names[: width(names)]])
    if later := next((n for n, cells in rows if places_of(cells, column)), None):
        cause += f", or if the header is line {later}, delete the lines above it"
    return source.no_text(number, cause, names)


def width(cells: Sequence[str]) -> int:
    """How many cells there are, less the empty ones with which a spreadsheet pads a row."""
    return max((place for place, cell in enumerate(cells, 1) if cell.strip()), default=0)


def has_separate_cells(cells: Sequence[str]) -> bool:
    """False for one cell, and for a phrase that was split at its commas."""
    return any(cell[:1].strip() for cell in cells[1:])


def _is_remark(cells: Sequence[str]) -> bool:
    """A comment, or the line by which Excel is told the separator."""
    return width(cells) == 1 and cells[0].startswith(("# ", "sep="))


def _is_prose(cells: Sequence[str], header: Sequence[str]) -> bool:
    if sum(bool(cell.strip()) for cell in cells) == 1:
        return True
    return has_separate_cells(header) and not has_separate_cells(cells)


def _is_empty(cells: Sequence[Any]) -> bool:
    return not any(cell_text(cell).strip() for cell in cells)


def _keys(header: Sequence[str], text_place: int) -> dict[int, str]:
    """The key of each other column in a record: its name, changed only if that is taken."""
    keys: dict[int, str] = {}
    taken = {*TEXT_KEYS, "model"}
    for place, name in enumerate(header):
        if place != text_place:
            if not name or f"input_input_{name}" in taken:  # Prefixes must not pile up for ever.
                name = f"{name or 'column'}_{place + 1}"
            keys[place] = free_name(name, taken)
            taken.add(keys[place])
    return keys
