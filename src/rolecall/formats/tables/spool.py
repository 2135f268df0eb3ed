"""Holding rows on disk until all of a table's columns are known."""

import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import msgspec

from rolecall.formats.tables.cells import cell_text

Rows = Iterable[Mapping[str, Any]]

_EXACT_INTEGERS = 10**15  # A spreadsheet keeps fifteen digits, and a long id needs them all.


@contextmanager
def spooled(header: Sequence[str], rows: Rows) -> Iterator[tuple[dict[str, set[type]], Rows]]:
    """Each column with the types of its values, and the rows, with only numbers and text in them.

    A key that the header lacks, as of a later file in a folder, becomes a further column.
    """
    types: dict[str, set[type]] = {name: set() for name in header}
    with tempfile.TemporaryFile() as file:
        for row in rows:
            cells = {name: _scalar(value) for name, value in row.items() if value is not None}
            for name in row:
                types.setdefault(name, set())
            for name, value in cells.items():
                types[name].add(type(value))
            file.write(msgspec.json.encode(cells) + b"\n")
        file.seek(0)
        yield types, map(msgspec.json.decode, file)


def _scalar(value: Any) -> float | str:
    if isinstance(value, float) or (isinstance(value, int) and abs(value) < _EXACT_INTEGERS):
        return value
    return cell_text(value)
