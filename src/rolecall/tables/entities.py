"""A row for each person, body or place that a document names."""

from collections import Counter
from collections.abc import Iterator

from rolecall.document import Document
from rolecall.tables.columns import Columns, Row, place_cells
from rolecall.tables.facts import facts
from rolecall.tables.names import is_proper, names_of
from rolecall.tables.selection import Selection

COLUMNS = Columns(("name", "type", "other_names", "mentions", "events", "file", "document"))

_AGENTS = ("person", "organization")


def cells(document: Document, selection: Selection) -> Iterator[Row]:
    """The most mentioned first. With a filter, only those that take part in a kept event."""
    kept = filter(selection.keeps, facts(document))
    events = Counter(id(entity) for fact in kept for entity in fact.participants)
    for entity in sorted(document.entities or (), key=lambda entity: -len(entity.mentions)):
        if not entity.name or (selection and not events[id(entity)]):
            continue
        # "The tenant" of a lease belongs in the list, and "a man" of one sentence does not.
        is_party = entity.type in _AGENTS and len(entity.mentions) > 1
        if is_party or (entity.type != "time" and is_proper(document, entity)):
            yield {
                "name": entity.name,
                "type": entity.type,
                "other_names": tuple(names_of(document, entity)[1:]),
                "mentions": len(entity.mentions),
                "events": events[id(entity)],
                "file": place_cells(document, None)["file"],
            }
