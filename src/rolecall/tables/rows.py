"""Until the views import these from their new places."""

from rolecall.document import Document
from rolecall.tables.columns import Row, predicate_words
from rolecall.tables.events import event_table

__all__ = ["Row", "event_rows", "predicate_words"]


def event_rows(document: Document) -> list[Row]:
    return list(event_table([document]))
