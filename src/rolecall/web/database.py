"""A collection as the viewer reads it: all of its events at once, and one document at a time.

The page does the filtering, so that it is the same as for files, and corrections show in the rows.
"""

import hashlib
import os
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import msgspec

from rolecall.collection import Collection
from rolecall.document import Document
from rolecall.errors import InputError
from rolecall.tables.names import name_key
from rolecall.views.outline import CELLS, others_in_words
from rolecall.views.titles import Titles
from rolecall.web.drafts import Work, for_viewer
from rolecall.web.jobs import Job

MAX_EVENTS = 1_000_000
"""A browser takes about a kilobyte for each."""

_COLUMNS = (
    *("document", "who_name", "who", "what_name", "what", "others", "roleset", "kind", "lemmas"),
    *CELLS,
)


class _Wanted(msgspec.Struct):
    number: int
    title: str


class Database:
    def __init__(self, path: Path) -> None:
        self._collection, self._path = Collection(path), path.resolve()
        self.name = self._path.name
        self.digest = hashlib.sha256(os.fsencode(self._path)).hexdigest()
        """What the browser keeps its corrections under."""
        self._turn = threading.Lock()
        self._stamp: object = None
        self._index = b""
        self.index()  # So that a bad file is refused now, and the first view is quick.

    def index(self, job: Job | None = None) -> bytes:
        """It is made again only when a run has written to the file."""
        with self._turn:
            files = self._path, self._path.with_name(f"{self.name}-wal")
            stamp = [(s.st_size, s.st_mtime_ns) for f in files if f.exists() and (s := f.stat())]
            if stamp != self._stamp:
                self._index, self._stamp = msgspec.json.encode(self._read()), stamp
            return self._index

    def _read(self) -> dict[str, Any]:
        if (count := self._collection.count_events()) > MAX_EVENTS:
            raise InputError(
                f"{self.name} has {count:,} events, and the viewer takes {MAX_EVENTS:,}; "
                "put your question to `rolecall convert`"
            )
        entities, events = self._collection.event_index(_COLUMNS)
        names = (*_COLUMNS, "doers", "participants")
        cells = {name: [event[place] for event in events] for place, name in enumerate(names)}
        for name in ("who", "what"):
            pairs = zip(cells.pop(f"{name}_name"), cells[name], strict=True)
            cells[name] = [short or whole for short, whole in pairs]
        readers: dict[str, Callable[[Any], Any]] = {
            "others": lambda json: others_in_words(json and msgspec.json.decode(json)),
            "lemmas": lambda lists: sorted(set().union(*msgspec.json.decode(f"[{lists or ''}]"))),
        }
        titles = Titles()
        return {
            "documents": [
                {"number": d["document"], "title": titles.named(d["file"], d["id"], d["document"])}
                for d in self._collection.list_documents()
            ],
            "entities": [
                {"key": f"{name_key(row['name'])}\n{row['name']}\n{row['document']}"}
                | {name: row[name] for name in ("name", "type", "other_names")}
                for row in entities
            ],
            "columns": {name: _coded(each, readers.get(name)) for name, each in cells.items()},
        }

    def document(self, number: int) -> Document:
        try:
            return self._collection.document(number)
        except KeyError:
            raise InputError(f"{self.name} has changed, so reload the page") from None

    def outline(self, job: Job) -> bytes:
        wanted = msgspec.convert(job.json(), _Wanted)
        Work.taken_from(document := self.document(wanted.number))
        return msgspec.json.encode({"outlines": [for_viewer(document, wanted.title)]})


def _coded(cells: Iterable[Any], read: Callable[[Any], Any] | None) -> dict[str, list[Any]]:
    """Each distinct value once, and for each cell its place among them."""
    places: dict[Any, int] = {}
    codes = [places.setdefault(tuple(c) if type(c) is list else c, len(places)) for c in cells]
    return {"values": list(map(read, places) if read else places), "codes": codes}
