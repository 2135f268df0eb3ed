"""Writing documents in the format that is asked for, or that a file's name says.

It takes two steps. `Output.piece` does all that needs only one document, so a worker process can
do it. `Output.write` joins the pieces, and is cheap.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Self

from rolecall.collection.entry import entry_of
from rolecall.document import Document
from rolecall.errors import InputError
from rolecall.formats import registry
from rolecall.formats.corpora.dialect import Dialect
from rolecall.formats.documents import jsonl
from rolecall.formats.json_array import line_of, write_array
from rolecall.formats.tables.spool import spooled
from rolecall.lang.en.dates import date_range
from rolecall.source import Note, is_gzip, suffix_of
from rolecall.tables.columns import Part, Row
from rolecall.tables.facts import known_names
from rolecall.tables.names import NameSearch, is_called
from rolecall.tables.selection import Selection
from rolecall.tables.tables import assemble, part_of
from rolecall.views import answers, html

_BINARY = ("xlsx", "parquet")
_RECORDS = ("jsonl", "json")
_BOOK = 1_000_000
"""Characters, from which a record is encoded only as it is written: it is forty times as long."""
_NOT_WRITTEN = ".7z .bz2 .doc .docm .docx .feather .ods .odt .pdf .xls .xlsm .xz .zip .zst".split()


class Piece(NamedTuple):
    """One document's share of the output."""

    content: Any
    """A table's `Part`, a collection's `Entry`, an encoded record, or else the document."""
    names: Iterable[str] = ()
    """Those in the document, until all that the filters ask for have been met."""


@dataclass
class Output:
    name: str
    container: str | None
    """For a table, the kind of file that holds it. `name` says what a row is."""
    selection: Selection = field(default_factory=Selection)
    by_date: bool = False

    def __post_init__(self) -> None:
        self._unmet = [*self.selection.who, *self.selection.about]
        if self.name == registry.COLLECTION and (self.selection or self.selection.columns):
            raise InputError("a collection keeps every event; filter it with `rolecall convert`")
        if self.selection.columns and not self.container:
            raise InputError(f"--columns goes with a table, such as --to events, not {self.name}")
        if self.by_date and self.kind != "events":
            raise InputError("--sort goes with --to events")

    @classmethod
    def chosen(
        cls,
        name: str | None,
        path: Path | None,
        default: str,
        selection: Selection,
        *,
        by_date: bool = False,
    ) -> Self:
        """A question, such as `--who`, is answered with events unless another form is named."""
        if (suffix := suffix_of(path)) in _NOT_WRITTEN:
            raise InputError(
                f"{path}: rolecall cannot write {suffix}; try .xlsx, .html or .jsonl.gz"
            )
        implied, name = registry.implied(path), name and name.lower()
        if implied == registry.COLLECTION or name == registry.COLLECTION:
            _check_collection(name, path)
            return cls(registry.COLLECTION, None, selection, by_date)
        asks = (selection.who, selection.about, selection.duties, selection.since, selection.until)
        if any(asks) or selection.columns or by_date:
            default = "events"
        is_table = implied in registry.ROW_KINDS or (selection.columns and implied in _RECORDS)
        if not name and implied and (implied not in registry.WRITERS or is_table):
            name = implied if is_table and default != "events" else default
        name = registry.choose(registry.WRITERS, name, path, default)
        container = None
        if name in registry.ROW_KINDS:
            container = name if name in registry.ROW_WRITERS else "csv"
            if container == "csv" and implied in registry.ROW_WRITERS:
                container = implied
        if implied in _BINARY and container != implied:
            raise InputError(f"{path} cannot hold --to {name}; give events, triples or {implied}")
        return cls(name, container, selection, by_date)

    @property
    def dialect(self) -> Dialect | None:
        """That of a corpus format."""
        return registry.TABLES[self.name].dialect if self.name in registry.TABLES else None

    @property
    def kind(self) -> str | None:
        """What a row is, in a table."""
        return registry.ROW_KINDS.get(self.name)

    @property
    def reads_trees(self) -> bool:
        shows_events = self.name in ("html", registry.COLLECTION)
        return shows_events or self.kind not in (None, "arguments") or self.selection.reads_events

    def piece(self, document: Document) -> Piece:
        names = known_names(document, self._unmet) if self._unmet else ()
        self._unmet = [n for n in self._unmet if not any(is_called(n, [other]) for other in names)]
        if self.kind:
            return Piece(part_of(self.kind, 0, document, self.selection), names)
        if self.name == registry.COLLECTION:
            return Piece(entry_of(document))
        if self.name != "html":  # The page says what its filters are.
            document = self.selection.apply(document)
        if self.name == "json" or (self.name == "jsonl" and len(document.text) < _BOOK):
            return Piece(line_of(document), names)
        return Piece(document, names)

    def write(
        self,
        pieces: Iterable[Piece],
        stream: BinaryIO,
        note: Note,
        *,
        mixed: bool = False,
        live: bool = False,
    ) -> None:
        """`mixed`: the files may differ in columns. `live`: a piece may be long in coming."""
        contents = self._watched(pieces)
        if self.kind:
            parts = (Part(n, part.fields, part.rows) for n, part in enumerate(contents, 1))
            self.write_table(parts, stream, note, mixed=mixed, live=live)
        elif self.name == "jsonl":
            for content in contents:
                if isinstance(content, Document):
                    jsonl.write([content], stream)
                else:
                    stream.write(content)
        elif self.name == "json":
            write_array(contents, stream)
        elif self.name == "html":
            html.write(contents, stream, note, self.selection)
        else:
            narrows = self.name == "pretty" and self.selection
            registry.WRITERS[self.name](_matches(contents) if narrows else contents, stream, note)

    def write_table(
        self,
        parts: Iterable[Part],
        stream: BinaryIO,
        note: Note,
        *,
        mixed: bool = False,
        live: bool = False,
        is_sorted: bool = False,
    ) -> None:
        assert self.kind and self.container
        if self.container in _BINARY and stream.isatty():
            raise InputError(f"{self.container} is not text, so name a file for it with -o")
        if self.sorts(stream) and not is_sorted:
            parts = _by_date(parts)
        columns = self.selection.columns
        header, rows = assemble(self.kind, parts, columns)
        write_rows = registry.ROW_WRITERS[self.container]
        if self._is_for_reading(stream):
            answers.write(self.kind, columns, rows, stream, live=live)
        # Only a file can wait for its header. Whoever reads a pipe wants the rows as they come.
        elif mixed and not columns and self.container in ("csv", "tsv") and stream.seekable():
            with spooled(header, rows) as (found, held):
                write_rows(list(found), held, stream, note)
        else:
            write_rows(header, rows, stream, note)

    def sorts(self, stream: BinaryIO) -> bool:
        """Whether the rows go in order of date. Whoever asks a terminal for dates wants that."""
        selection = self.selection
        asks_dates = selection.since or selection.until or selection.columns[:1] == ("date",)
        return self.by_date or bool(asks_dates and self.name == "events" and stream.isatty())

    def _is_for_reading(self, stream: BinaryIO) -> bool:
        return self.kind != "arguments" and stream.isatty()

    def _watched(self, pieces: Iterable[Piece]) -> Iterator[Any]:
        search = NameSearch([*self.selection.who, *self.selection.about])
        for content, names in pieces:
            if search.nearest:
                search.meet(names)
            yield content
        search.warn()


def _check_collection(name: str | None, path: Path | None) -> None:
    if path is None or str(path) == "-" or is_gzip(path):
        raise InputError("a collection is a plain file; name one, as in -o facts.db")
    if name not in (None, registry.COLLECTION, "events", "entities"):
        raise InputError(f"{path} is a collection's name, so it cannot hold --to {name}")


def _matches(documents: Iterable[Document]) -> Iterator[Document]:
    """Data keeps every sentence. The view for people shows only those with a match."""
    for document in documents:
        document.sentences = [sentence for sentence in document.sentences if sentence.frames]
        if document.sentences:
            yield document


def _by_date(parts: Iterable[Part]) -> Iterator[Part]:
    """Undated rows come last."""

    def moment(row: Row) -> str:
        return date_range(row["date"])[0] if row["date"] else "~"

    held: list[tuple[Part, Row]] = []
    for place, part in enumerate(parts):
        if place == 0:  # It has the header.
            yield Part(part.number, part.fields, [])
        held += ((part, row) for row in part.rows)
    for part, row in sorted(held, key=lambda pair: moment(pair[1])):
        yield Part(part.number, part.fields, [row])
