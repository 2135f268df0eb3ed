"""Reading several files and folders as one stream of documents."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from msgspec.structs import replace

from rolecall.document import Document, ReadFrom
from rolecall.errors import InputError
from rolecall.formats import folders, registry
from rolecall.formats.records import DEFAULT_COLUMN
from rolecall.source import ErrorHandler, NoText, Source, stop, text_encoding

STANDARD_STREAM = Path("-")


def read(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    column: str | None = None,
    encoding: str = "utf-8",
    on_error: Callable[[InputError], None] | None = None,
) -> Iterator[Document]:
    """Read a file or a folder lazily, as `rolecall label` does, for a labeller's `pipe`.

    Args:
        path: A file of any kind that rolecall reads, or a folder of them.
        format: The files' kind, such as "pdf" or "lines". By default each file's extension tells.
        column: The column of a table, or the key of a record, that has the text.
        encoding: That of text files.
        on_error: Is given the error of each bad record or file, and reading goes on.

    Raises:
        InputError: A file is missing or, without `on_error`, cannot be read.
    """
    inputs = DocumentInputs(
        [Path(path)], format, column, encoding=text_encoding(encoding), on_error=on_error or stop
    )

    def documents() -> Iterator[Document]:
        yield from inputs
        if inputs.skipped:
            warnings.warn("\n".join(inputs.report()), stacklevel=2)

    return documents()


def read_bytes(
    data: bytes, name: str, *, column: str | None = None, encoding: str = "utf-8"
) -> Iterator[Document]:
    """Read a file that is in memory, by the kind that its name implies."""
    source = Source(Path(name), text_encoding(encoding), data=data)
    readers = registry.readers(column or DEFAULT_COLUMN)
    for document in readers[registry.choose(readers, None, source.path, "text")](source):
        yield _naming(document, name)


class Inputs:
    """Files are checked at once, so that a mistyped last name wastes no work, and read lazily."""

    def __init__(
        self,
        paths: Iterable[Path],
        name: str | None = None,
        default: str | None = None,
        *,
        readers: Mapping[str, registry.Reader] = registry.CORPUS_READERS,
        encoding: str = "utf-8-sig",
        on_error: ErrorHandler = stop,
        needs_words: bool = False,
    ) -> None:
        self.skipped: folders.Skipped = {}
        self.sources: list[Source] = []
        self.formats: list[str] = []
        self._readers, self._encoding, self._needs_words = readers, encoding, needs_words
        name = name and name.lower()
        for path in paths:
            if path != STANDARD_STREAM and path.is_dir():
                sources = [Source(file, encoding, on_error) for file in self._files_in(path, name)]
            else:
                sources = [Source(None if path == STANDARD_STREAM else path, encoding, on_error)]
                sources[0].check_readable()
            # Beside files of known kinds, one of no known kind is a note, whatever else was meant.
            is_mixed = "text" in readers and any(registry.implied(s.path) for s in sources)
            usual = "text" if is_mixed else default
            self.sources += sources
            self.formats += [registry.choose(readers, name, s.path, usual) for s in sources]
        self.source = self.sources[0] if self.sources else Source(None)
        """The one that is being read."""
        self.format = self.formats[0] if self.sources else None

    def _files_in(self, folder: Path, name: str | None) -> list[Path]:
        if files := self._chosen(folders.files_in(folder, self.skipped), name):
            return files
        reasons = ", ".join(dict.fromkeys(self.skipped.values()))
        raise InputError(f"{folder}: the folder has no files{reasons and f' to read ({reasons})'}")

    def _chosen(self, files: list[Path], name: str | None) -> list[Path]:
        return folders.of_format(files, name, self._readers, self.skipped)

    def __iter__(self) -> Iterator[Document]:
        for source, name in zip(self.sources, self.formats, strict=True):
            self.source, self.format = source, name
            yield from self._read(source, name)

    def _read(self, source: Source, name: str) -> Iterator[Document]:
        for document in self._readers[name](source):
            if self._needs_words and folders.lacks_words(document):
                raise self.error("the file has labels but no words, and the model needs words")
            yield document

    @property
    def place(self) -> str:
        """The file and line of the latest document."""
        return str(self.error("")).removesuffix(": ")

    def error(self, cause: object) -> InputError:
        return self.source.error(self.source.line, cause)


class DocumentInputs(Inputs):
    """Input to label, of every kind. It keeps count of what it reads and what it skips.

    With a `column`, a file of no known kind is a table. With `keeps_predicates` or `writes_corpus`,
    a folder that has files in a corpus format is that corpus, and its notes are not read.
    """

    def __init__(
        self,
        paths: Iterable[Path],
        name: str | None,
        column: str | None,
        *,
        encoding: str,
        on_error: ErrorHandler,
        is_output: Callable[[Path], bool] = lambda _: False,
        keeps_predicates: bool = False,
        writes_corpus: bool = False,
    ) -> None:
        self.bad_records = 0
        self._column, self._on_error = column or DEFAULT_COLUMN, on_error
        self._is_output = is_output
        self._keeps_predicates, self._writes_corpus = keeps_predicates, writes_corpus
        self._in_folders: set[Path | None] = set()
        self._files_read = 0
        self._first_lack: InputError | None = None
        super().__init__(
            paths,
            name,
            "csv" if column else "text",
            readers=registry.readers(self._column),
            encoding=encoding,
            on_error=self._reject,
            needs_words=True,
        )
        if column and registry.RECORD_READERS.keys().isdisjoint(self.formats):
            raise InputError("--column goes with CSV, XLSX, Parquet or JSON input")

    @property
    def is_many(self) -> bool:
        return len(self.sources) > 1 or bool(self._in_folders)

    def report(self) -> Iterator[str]:
        """How many files were read and skipped, then a line for each reason."""
        count = self._files_read
        yield f"read {count:,} file{'s' * (count != 1)}, skipped {len(self.skipped):,}"
        yield from folders.by_reason(self.skipped)

    def _chosen(self, files: list[Path], name: str | None) -> list[Path]:
        self._in_folders.update(files)
        self.skipped |= dict.fromkeys(filter(self._is_output, files), "this run's output")
        files = [file for file in files if file not in self.skipped]
        if name not in (None, "text", "lines"):
            return super()._chosen(files, name)
        settings = self._column, self._encoding, self.skipped
        if self._keeps_predicates and not name:
            files = folders.of_format(files, None, registry.TABLES, self.skipped)
        files = folders.documents_among(files, *settings)
        files = folders.without_labelled_copies(files, *settings)
        if self._writes_corpus and not name:
            return folders.of_format(files, None, registry.TABLES, self.skipped)
        return files

    def __iter__(self) -> Iterator[Document]:
        yield from super().__iter__()
        if self._first_lack and not self._files_read:
            raise self._first_lack

    def _read(self, source: Source, name: str) -> Iterator[Document]:
        file = os.fsencode(source.name).decode(errors="replace")
        try:
            for document in super()._read(source, name):
                if name in registry.WHOLE_READERS and len(self.sources) > 1:
                    document.id = file
                yield _naming(document, file) if self.is_many else document
            self._files_read += 1
        except InputError as error:
            if self._may_lack_text(error):
                self._first_lack = self._first_lack or error
                reason = str(error).removeprefix(source.name).partition(": ")[2]
            else:
                self._on_error(error)
                reason = "could not be read"
            self.skipped[source.path or STANDARD_STREAM] = reason

    def _may_lack_text(self, error: InputError) -> bool:
        """A folder of documents may have a table of figures in it, or a program's settings."""
        return isinstance(error, NoText) and self.source.path in self._in_folders

    def _reject(self, error: InputError) -> None:
        if self._may_lack_text(error):
            raise error
        self._on_error(error)
        self.bad_records += 1


def _naming(document: Document, file: str) -> Document:
    """A labelled record goes on naming the file that its text first came from."""
    origin = document.read_from or ReadFrom()
    document.read_from = replace(origin, file=origin.file or file)
    return document
