"""The four tables by name."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from rolecall.document import Document
from rolecall.tables import arguments, entities, events, triples
from rolecall.tables.columns import Columns, Part, Row, input_fields
from rolecall.tables.selection import Selection


class _Table(NamedTuple):
    columns: Columns
    cells: Callable[[Document, Selection], Iterable[Row]]


_TABLES = {
    "arguments": _Table(arguments.COLUMNS, arguments.cells),
    "events": _Table(events.COLUMNS, events.cells),
    "triples": _Table(triples.COLUMNS, triples.cells),
    "entities": _Table(entities.COLUMNS, entities.cells),
}
COLUMN_TYPES: dict[str, type] = {
    **dict.fromkeys(("document", "page", "start", "end", "predicate_start"), int),
    **dict.fromkeys(("event", "parent", "mentions", "events", "documents"), int),
    **dict.fromkeys(("subject_start", "subject_end", "relation_start", "relation_end"), int),
    **dict.fromkeys(("confidence", "predicate_confidence", "amount"), float),
    **dict.fromkeys(("negated", "question"), bool),
}
"""Those of our columns that hold numbers or truth values."""


def tabulate(
    kind: str, documents: Iterable[Document], selection: Selection | None = None
) -> tuple[list[str], Iterator[Row]]:
    """The header and rows of a table, for a writer. The header is that of the first document."""
    selection = Selection() if selection is None else selection
    return assemble(kind, _parts(kind, documents, selection), selection.columns)


def table_rows(kind: str, documents: Iterable[Document], selection: Selection) -> Iterator[Row]:
    return rows_of(kind, _parts(kind, documents, selection), selection.columns)


def rows_of(kind: str, parts: Iterable[Part], columns: tuple[str, ...] = ()) -> Iterator[Row]:
    yield from _TABLES[kind].columns.rows(
        entities.merged(parts) if kind == "entities" else parts, columns
    )


def part_of(kind: str, number: int, document: Document, selection: Selection) -> Part:
    """The first half of `tabulate`: one document's rows, which depend on no other document."""
    return Part(number, input_fields(document), list(_TABLES[kind].cells(document, selection)))


def assemble(
    kind: str, parts: Iterable[Part], columns: tuple[str, ...] = ()
) -> tuple[list[str], Iterator[Row]]:
    """The second half of `tabulate`, which is cheap."""
    table, parts = _TABLES[kind].columns, iter(parts)
    first = list(islice(parts, 1))
    header = list(columns or table.blank(first[0].fields if first and kind != "entities" else {}))
    return header, rows_of(kind, chain(first, parts), columns)


def _parts(kind: str, documents: Iterable[Document], selection: Selection) -> Iterator[Part]:
    for number, document in enumerate(selection.watching(documents), 1):
        yield Part(number, input_fields(document), _TABLES[kind].cells(document, selection))
