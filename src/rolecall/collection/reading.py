"""Reading a collection, and putting questions to it."""

import os
import sqlite3
import warnings
import zlib
from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import msgspec

from rolecall.collection import questions, schema
from rolecall.collection.entry import CELLS, document_of, row_of
from rolecall.document import Document
from rolecall.errors import InputError
from rolecall.tables.columns import Part, Row
from rolecall.tables.entities import Appearance, entity_row, grouped
from rolecall.tables.events import EVENT_COLUMNS
from rolecall.tables.selection import Selection
from rolecall.tables.tables import part_of

_DOCUMENT = itemgetter("document")
_QUOTED_CELLS = ", ".join(f'"{name}"' for name in CELLS)
_INDEXED = {name: f'"{name}"' for name in EVENT_COLUMNS} | {
    "lemmas": """(
        SELECT group_concat(lemmas) FROM frames
        WHERE document = events.document AND event = events.event
    )"""
}


class Collection:
    """A collection's documents, in the order in which they were added. It only reads.

    Each call opens the file afresh, and sees it as it was at one moment. So threads can share it,
    and a run may write meanwhile.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        schema.check(self.path)

    def __iter__(self) -> "Records":
        return Records(self)

    def numbered(self, names: Sequence[str] = ()) -> Iterator[tuple[int, Document]]:
        """Whole documents. Given names, only the first and those that have one of them."""
        test, keys = questions.having(names) if names else ("1", [])
        query = f"""
            SELECT document, record FROM records
            WHERE {test} OR document = (SELECT min(document) FROM documents) ORDER BY document
        """
        with self._reading() as connection:
            for number, record in connection.execute(query, keys):
                yield number, self._decoded(number, record)

    def document(self, number: int) -> Document:
        with self._reading() as connection:
            query = "SELECT record FROM records WHERE document = ?"
            if not (found := connection.execute(query, [number]).fetchone()):
                raise KeyError(number)
        return self._decoded(number, found[0])

    def resolved(self, selection: Selection) -> Selection:
        """The selection with the full names that its short ones stand for."""
        with self._reading() as connection:
            return questions.with_full_names(connection, selection)

    def parts(
        self, kind: str, selection: Selection, *, by_date: bool = False
    ) -> Generator[Part, None, None]:
        """What `part_of` gives for the documents. Events and entities need no record read."""
        with self._reading() as connection:
            for message in questions.unknown_names(connection, selection):
                warnings.warn(message, stacklevel=2)
            selection = questions.with_full_names(connection, selection)
            if kind == "events":
                yield from _event_parts(connection, selection, by_date)
            elif kind == "entities":
                for number, rows in groupby(_appearances(connection, selection), _DOCUMENT):
                    yield Part(number, {}, list(rows))
            else:
                for number, document in self.numbered(selection.who or selection.about):
                    yield part_of(kind, number, document, selection)

    def count_events(self) -> int:
        with self._reading() as connection:
            return int(connection.execute("SELECT count(*) FROM events").fetchone()[0])

    def list_documents(self) -> list[Row]:
        query = """
            SELECT document, file, id, date, language, substr(text, 1, 80) AS opening,
                (SELECT count(*) FROM events WHERE document = documents.document) AS events
            FROM documents ORDER BY document
        """
        with self._reading() as connection:
            connection.row_factory = sqlite3.Row
            return list(map(dict, connection.execute(query)))

    def event_index(self, columns: Sequence[str]) -> tuple[list[Row], list[tuple[Any, ...]]]:
        """For a page that filters by itself: the entities' rows, and every event's stored cells.

        After its cells each event has two lists, of the places among those entities of its doers
        and of all its participants. The further column "lemmas" has its frames', comma-joined.
        """
        cells = ", ".join(_INDEXED[name] for name in columns)
        with self._reading() as connection:
            groups = grouped(list(_appearances(connection, Selection())))
            places = {
                (row["document"], row["number"]): place
                for place, group in enumerate(groups)
                for row in group
            }
            parties = defaultdict[tuple[int, int], tuple[list[int], list[int]]](lambda: ([], []))
            for document, number, event, doer in connection.execute("SELECT * FROM participants"):
                if (known := places.get((document, number))) is not None:
                    for each in parties[document, event][not doer :]:
                        each.append(known)
            query = f"SELECT document, event, {cells} FROM events ORDER BY document, event"
            events = [(*row[2:], *parties[row[:2]]) for row in connection.execute(query)]
        return list(map(entity_row, groups)), events

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        with schema.naming_errors(self.path), closing(schema.connect(self.path)) as connection:
            questions.add_functions(connection)
            connection.execute("PRAGMA query_only = ON")
            connection.execute("BEGIN")
            yield connection

    def _decoded(self, number: int, record: bytes) -> Document:
        try:
            return document_of(record)
        except (zlib.error, msgspec.DecodeError, InputError, TypeError) as error:
            raise InputError(f"{self.path}: document {number} is damaged ({error})") from None


class Records(Iterator[Document]):
    """A collection's documents. Before any is taken, the row functions ask SQL instead."""

    def __init__(self, collection: Collection) -> None:
        self.whole: Collection | None = collection
        self._numbered = collection.numbered()

    def __next__(self) -> Document:
        self.whole = None
        return next(self._numbered)[1]


def _event_parts(
    connection: sqlite3.Connection, selection: Selection, by_date: bool
) -> Iterator[Part]:
    def fields(document: int) -> Row:
        query = "SELECT fields FROM documents WHERE document = ?"
        return msgspec.json.decode(connection.execute(query, [document]).fetchone()[0], type=Row)

    if first := connection.execute("SELECT min(document) FROM documents").fetchone()[0]:
        yield Part(first, fields(first), [])  # The header is the first document's.
    test, parameters = questions.on_events(selection)
    order = "date IS NULL, first_moment(date), " * by_date + "document, event"
    query = f"SELECT document, {_QUOTED_CELLS} FROM events WHERE {test} ORDER BY {order}"
    for document, rows in groupby(connection.execute(query, parameters), itemgetter(0)):
        yield Part(document, fields(document), [row_of(row[1:]) for row in rows])


def _appearances(connection: sqlite3.Connection, selection: Selection) -> Iterator[Row]:
    """Rows as `tables.entities.cells` gives them, each with its `document` and `number` too."""
    counts = "SELECT document, appearance, events FROM appearances"
    test, parameters = questions.on_events(selection)
    if selection:
        counts = f"""
            SELECT document, appearance, count(*) AS events FROM participants
            WHERE (document, event) IN (SELECT document, event FROM events WHERE {test})
            GROUP BY document, appearance
        """
    query = f"""
        SELECT document, appearance, file, counts.events, type, mentions, appearances.key,
            qualifier, names.name
        FROM ({counts}) AS counts JOIN appearances USING (document, appearance)
        JOIN documents USING (document) JOIN names USING (document, appearance)
        WHERE listed ORDER BY document, appearance, position
    """
    for head, rows in groupby(connection.execute(query, parameters), lambda row: row[:-1]):
        document, number, file, events, type_, mentions, key, qualifier = head
        appearance = Appearance([row[-1] for row in rows], type_, mentions, True, key, qualifier)
        place = {"document": document, "number": number, "file": file}
        yield {"appearance": appearance, "events": events, **place}
