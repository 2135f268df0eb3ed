"""Writing documents in the format that is asked for, or that a file's name says."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Self

from rolecall.document import Document
from rolecall.errors import InputError
from rolecall.formats import registry
from rolecall.formats.corpora.dialect import Dialect
from rolecall.formats.tables.spool import spooled
from rolecall.source import Note, suffix_of
from rolecall.tables.selection import Selection
from rolecall.tables.tables import tabulate
from rolecall.views import html

_BINARY = ("xlsx", "parquet")
_NOT_WRITTEN = ".7z .bz2 .doc .docm .docx .feather .ods .odt .pdf .xls .xlsm .xz .zip .zst".split()


@dataclass(frozen=True)
class Output:
    name: str
    container: str | None
    """For a table, the kind of file that holds it. `name` says what a row is."""

    @classmethod
    def chosen(cls, name: str | None, path: Path | None, default: str) -> Self:
        if (suffix := suffix_of(path)) in _NOT_WRITTEN:
            raise InputError(
                f"{path}: rolecall cannot write {suffix}; try .xlsx, .html or .jsonl.gz"
            )
        implied = registry.implied(path)
        if name is None and implied is not None and implied not in registry.WRITERS:
            name = "jsonl" if implied == "json" else default
        name = registry.choose(registry.WRITERS, name, path, default)
        container = None
        if name in registry.ROW_KINDS:
            container = name if name in registry.ROW_WRITERS else "csv"
            if container == "csv" and implied in registry.ROW_WRITERS:
                container = implied
        if implied in _BINARY and container != implied:
            raise InputError(f"{path} cannot hold --to {name}; give events, triples or {implied}")
        return cls(name, container)

    @property
    def dialect(self) -> Dialect | None:
        """That of a corpus format."""
        return registry.TABLES[self.name].dialect if self.name in registry.TABLES else None

    def write(
        self,
        documents: Iterable[Document],
        stream: BinaryIO,
        note: Note,
        selection: Selection,
        *,
        mixed: bool = False,
    ) -> None:
        """`mixed` says that the documents are of several files, which may differ in columns."""
        if self.name == "html":  # The page says what its filters are.
            html.write(documents, stream, note, selection)
            return
        if self.container is None:
            registry.WRITERS[self.name](self._selected(documents, selection), stream, note)
            return
        if self.container in _BINARY and stream.isatty():
            raise InputError(f"{self.container} is not text, so name a file for it with -o")
        header, rows = tabulate(registry.ROW_KINDS[self.name], documents, selection)
        write_rows = registry.ROW_WRITERS[self.container]
        # Only a file can wait for its header. Whoever reads a pipe wants the rows as they come.
        if mixed and self.container not in _BINARY and stream.seekable():
            with spooled(header, rows) as (columns, held):
                write_rows(list(columns), held, stream, note)
        else:
            write_rows(header, rows, stream, note)

    def _selected(self, documents: Iterable[Document], selection: Selection) -> Iterator[Document]:
        """Data keeps every sentence. The view for people shows only those with a match."""
        for document in documents:
            if selection:
                document = selection.apply(document)
                if self.name == "pretty":
                    document.sentences = [s for s in document.sentences if s.frames]
                    if not document.sentences:
                        continue
            yield document
