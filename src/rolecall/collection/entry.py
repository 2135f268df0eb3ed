"""A document as rows of the collection's tables, and back. Making them needs no connection."""

import json
import zlib
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from rolecall.document import Document, Entity, record_fields
from rolecall.tables.columns import Roles, Row, input_fields
from rolecall.tables.entities import appearances
from rolecall.tables.events import EVENT_COLUMNS
from rolecall.tables.facts import Fact, facts
from rolecall.tables.names import name_key
from rolecall.tables.selection import lemmas_of
from rolecall.tables.tables import COLUMN_TYPES

CELLS = tuple(name for name in EVENT_COLUMNS if name != "document")

_TRUTHS = [name for name in CELLS if COLUMN_TYPES.get(name) is bool]
_LARGEST_INTEGER = 2**63 - 1
_FAST = 1  # Packs a record to an eighth, at a small share of the time that labelling takes.

Values = Sequence[Any]


class Entry(NamedTuple):
    document: Values
    """Its row of `documents`, from `file` on."""
    rows: dict[str, list[Values]]
    """Its rows of each other table, less their first column, which is `document`."""


def entry_of(document: Document) -> Entry:
    found = list(facts(document))
    record = zlib.compress(msgspec.json.encode(record_fields(document)), _FAST)
    rows: dict[str, list[Values]] = {
        "records": [(record,)],
        "events": [_values_of(fact.row) for fact in found],
        "frames": [
            (
                fact.row["event"],
                frame.predicate.start,
                json.dumps(sorted(lemmas_of(frame))),
                frame.predicate.roleset,
                json.dumps(
                    sorted({a.role.upper() for each in fact.frames for a in each.arguments})
                ),
                frame.predicate.confidence,
            )
            for fact in found
            for frame in {frame.predicate.start: frame for frame in fact.frames}.values()
        ],
    }
    own = (
        document.read_from and document.read_from.file,
        document.id if isinstance(document.id, str | None) else _json(document.id),
        document.date,
        document.language,
        document.model and f"{document.model.name} {document.model.version}",
        _json(input_fields(document)),
        document.text,
    )
    return Entry(own, rows | _entity_rows(document, found))


def _entity_rows(document: Document, found: list[Fact]) -> dict[str, list[Values]]:
    def identity(entity: Entity) -> object:
        return id(entity) if entity.mentions else entity.name

    everyone = [*(document.entities or ()), *(e for fact in found for e in fact.participants)]
    named = {identity(entity): entity for entity in everyone if entity.name}
    numbers = {each: number for number, each in enumerate(named, 1)}
    participants = {
        (number, fact.row["event"]): is_doer
        for fact in found
        for is_doer, entities in ((False, fact.participants), (True, fact.doers))
        for entity in entities
        if (number := numbers.get(identity(entity)))
    }
    events = Counter(number for number, _ in participants)
    kept = [
        (number, each)
        for number, each in enumerate(appearances(document, named.values()), 1)
        if each.is_listed or events[number]
    ]
    return {
        "appearances": [
            (n, a.names[0], a.type, a.mentions, events[n], a.is_listed, a.key, a.qualifier)
            for n, a in kept
        ],
        "names": [
            (number, position, name, name_key(name))
            for number, each in kept
            for position, name in enumerate(each.names)
        ],
        "participants": [(*pair, is_doer) for pair, is_doer in participants.items()],
    }


def _values_of(row: Row) -> Values:
    row = row | {"others": _json(others) if (others := row.get("others")) is not None else None}
    if abs(row.get("amount") or 0) > _LARGEST_INTEGER:
        row["amount"] = float(row["amount"])
    return tuple(map(row.get, CELLS))


def row_of(values: Values) -> Row:
    """An event's `CELLS` as they were before they were stored."""
    row = dict(zip(CELLS, values, strict=True))
    row["others"] = row["others"] and Roles(json.loads(row["others"]))
    for name in _TRUTHS:
        row[name] = None if row[name] is None else bool(row[name])
    return row


def document_of(record: bytes) -> Document:
    return Document.from_dict(msgspec.json.decode(zlib.decompress(record)))


def _json(value: Any) -> str:
    return msgspec.json.encode(value).decode()
