"""A row for each event."""

from collections.abc import Iterator

from rolecall.document import Document
from rolecall.tables.columns import FRAME_COLUMNS, PLACE_COLUMNS, Columns, Row
from rolecall.tables.facts import facts
from rolecall.tables.selection import Selection

COLUMNS = Columns(
    (
        *("who_name", "did", "what_name", "happened", "duty", "date"),
        *("to_whom", "from_whom", "amount", "unit", "condition", "speaker", "when", "where"),
        *("how_much", "why", "how", "others", "who", "what", "who_type", "what_type"),
        *("negated", "modal", "question", "confidence", "sentence", "section", *PLACE_COLUMNS),
    ),
    ("event", "parent", *FRAME_COLUMNS),
)
EVENT_COLUMNS = (*COLUMNS.before, *COLUMNS.after)


def cells(document: Document, selection: Selection) -> Iterator[Row]:
    return (fact.row for fact in facts(document) if selection.keeps(fact))
