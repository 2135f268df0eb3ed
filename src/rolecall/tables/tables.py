"""The three tables, as a writer of files needs them."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from rolecall.document import Document
from rolecall.tables.rows import ARGUMENT_TABLE, EVENT_TABLE, Row, argument_rows, selected_events
from rolecall.tables.selection import Selection
from rolecall.tables.triples import TRIPLE_TABLE, selected_triples

COLUMN_TYPES: dict[str, type] = {
    **dict.fromkeys(
        ("document", "start", "end", "predicate_start", "event", "parent", "page"), int
    ),
    **dict.fromkeys(("subject_start", "subject_end", "relation_start", "relation_end"), int),
    **dict.fromkeys(("confidence", "predicate_confidence"), float),
    **dict.fromkeys(("negated", "question"), bool),
}
"""Those of our columns that hold numbers or truth values."""


def tabulate(
    kind: str, documents: Iterable[Document], selection: Selection | None = None
) -> tuple[list[str], Iterator[Row]]:
    """The header and rows of "arguments", "events" or "triples".

    The documents must be whole, since an event's context lies in frames that a filter would drop.
    The header has the first document's own columns.
    """
    selection, documents = selection or Selection(), iter(documents)
    first = list(islice(documents, 1))
    documents = chain(first, documents)
    if kind == "events":
        columns, rows = EVENT_TABLE, selected_events(documents, selection)
    elif kind == "triples":
        columns, triples = TRIPLE_TABLE, selected_triples(documents, selection)
        # A tuple tells a writer that the cell is ours to join, and not a user's list.
        rows = (row | {"objects": tuple(row["objects"])} for row in triples)
    else:
        columns = ARGUMENT_TABLE
        rows = argument_rows(map(selection.apply, documents) if selection else documents)
    return columns.header(first[0] if first else None), rows
