"""Reading several files and folders as one stream of documents."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from rolecall.collection import Collection
from rolecall.document import Document, ReadFrom
from rolecall.errors import InputError
from rolecall.formats import folders, registry
from rolecall.formats.documents import mail
from rolecall.formats.records import DEFAULT_COLUMN
from rolecall.source import ErrorHandler, NoText, Source, stop, text_encoding

STANDARD_STREAM = Path("-")


def read(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    column: str | None = None,
    encoding: str | None = None,
    on_error: Callable[[InputError], None] | None = None,
) -> Iterator[Document]:
    """Read a file or a folder lazily, as `rolecall label` does, for a labeller's `pipe`.

    Args:
        path: A file of any kind that rolecall reads, or a folder of them.
        format: The files' kind, such as "pdf" or "lines". By default each file's extension tells.
        column: The column of a table, or the key of a record, that has the text.
        encoding: That of text files. By default each one's is detected.
        on_error: Is given the error of each bad record or file, and reading goes on.

    Raises:
        InputError: A file is missing or, without `on_error`, cannot be read.
    """
    is_collection = (format or registry.implied(Path(path))) == registry.COLLECTION
    if is_collection and Path(path).is_file():
        return iter(Collection(path))  # The row functions answer from its tables.
    inputs = DocumentInputs(
        [Path(path)], format, column, encoding=text_encoding(encoding), on_error=on_error or stop
    )

    def documents() -> Iterator[Document]:
        yield from inputs
        if inputs.skipped:
            warnings.warn("\n".join(inputs.report()), stacklevel=2)

    return documents()


def read_bytes(
    data: bytes, name: str, *, column: str | None = None, encoding: str | None = None
) -> Iterator[Document]:
    """Read a file that is in memory, by the kind that its name implies."""
    source = Source(Path(name), text_encoding(encoding), data=data)
    readers = registry.readers(column or DEFAULT_COLUMN)
    for document in readers[registry.choose(readers, None, source.path, "text")](source):
        yield _naming(document, name)


@dataclass(frozen=True)
class InputFile:
    """All that is needed to read one file of a run, in this process or another."""

    path: Path | None
    format: str
    column: str
    encoding: str | None
    in_folder: bool
    names_file: bool
    quotes: mail.Quotes | None = None
    """For mail, the quoted messages that no other file of the run gives."""

    def open(self, on_error: ErrorHandler) -> Source:
        """`on_error` hears of bad records. The source's `place` follows the reading."""

        def reject(error: InputError) -> None:
            if self.merely_lacks_text(error):
                raise error
            on_error(error)

        return Source(self.path, self.encoding, reject)

    def read(self, source: Source) -> Iterator[Document]:
        """The documents of the source that `open` gave. Raises `InputError` if the file fails."""
        name = os.fsencode(source.name).decode(errors="replace")
        reader = registry.readers(self.column)[self.format]
        documents = reader(source) if self.quotes is None else mail.read(source, self.quotes)
        for document in _with_words(documents, source):
            if self.names_file and self.format in registry.WHOLE_READERS:
                document.id = name
            yield _naming(document, name) if self.names_file else document

    def merely_lacks_text(self, error: InputError) -> bool:
        """A folder of documents may have a table of figures in it, or a program's settings."""
        return isinstance(error, NoText) and self.in_folder


class Inputs:
    """Files are checked at once, so that a mistyped last name wastes no work, and read lazily."""

    def __init__(
        self,
        paths: Iterable[Path],
        name: str | None = None,
        default: str | None = None,
        *,
        readers: Mapping[str, registry.Reader] = registry.CORPUS_READERS,
        encoding: str | None = None,
        needs_words: bool = False,
    ) -> None:
        self.skipped: folders.Skipped = {}
        self.sources: list[Source] = []
        self.formats: list[str] = []
        self._readers, self._needs_words = readers, needs_words
        name = name and name.lower()
        for path in paths:
            if path != STANDARD_STREAM and path.is_dir():
                sources = [Source(file, encoding) for file in self._files_in(path, name)]
            else:
                sources = [Source(None if path == STANDARD_STREAM else path, encoding)]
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
            documents = self._readers[name](source)
            yield from _with_words(documents, source) if self._needs_words else documents

    @property
    def place(self) -> str:
        """The file and line of the latest document."""
        return self.source.place

    def error(self, cause: object) -> InputError:
        return self.source.error(self.source.line, cause)


class DocumentInputs(Inputs):
    """Input to label, of every kind. It keeps count of what it reads and what it skips.

    With a `column`, a named file of no known kind is a table. With `keeps_predicates` or
    `writes_corpus`, a folder that has files in a corpus format is that corpus, and its notes are
    not read. A folder's file that is `known` is taken without a look inside.
    """

    def __init__(
        self,
        paths: Iterable[Path],
        name: str | None,
        column: str | None,
        *,
        encoding: str | None,
        on_error: ErrorHandler,
        is_output: Callable[[Path], bool] = lambda _: False,
        known: Callable[[Path], bool] = lambda _: False,
        names_files: bool = False,
        keeps_predicates: bool = False,
        writes_corpus: bool = False,
    ) -> None:
        self.bad_records = 0
        self.failed: dict[Path, InputError] = {}
        """The files that could not be read to their ends. They are among `skipped` too."""
        key = column or DEFAULT_COLUMN
        self._on_error, self._is_output = on_error, is_output
        self._outputs = folders.Outputs(key, encoding, known)
        self._keeps_predicates, self._writes_corpus = keeps_predicates, writes_corpus
        self._in_folders: set[Path | None] = set()
        self._files_read = 0
        self._first_lack: InputError | None = None
        readers = registry.readers(key)
        super().__init__(
            paths, name, "csv" if column else "text", readers=readers, encoding=encoding
        )
        if column and registry.RECORD_READERS.keys().isdisjoint(self.formats):
            raise InputError("--column goes with CSV, XLSX, Parquet or JSON input")
        named = names_files or self.is_many
        formats = list(zip(self.sources, self.formats, strict=True))
        mails = [s for s, form in formats if form == "email" and s.path and s.path.is_file()]
        shares = mail.quotes_to_read(mails) if len(mails) > 1 else []
        quotes = {source.path: share for source, share in zip(mails, shares, strict=False)}
        self.files = [
            InputFile(path, form, key, encoding, path in self._in_folders, named, quotes.get(path))
            for path, form in ((source.path, form) for source, form in formats)
        ]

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
        outputs = dict.fromkeys(filter(self._is_output, files), "this run's output")
        self.skipped |= outputs
        files = self._documents_among([file for file in files if file not in outputs], name)
        for output in outputs:
            self._outputs.check_replaceable(output, files)
        return files

    def _documents_among(self, files: list[Path], name: str | None) -> list[Path]:
        if name not in (None, "text", "lines"):
            return super()._chosen(files, name)
        if name and all(map(folders.why_not_read, files)):
            return files
        files = folders.of_known_kinds(files, self.skipped)
        if self._keeps_predicates and not name:
            files = folders.of_format(files, None, registry.TABLES, self.skipped)
        files = self._outputs.without(files, self.skipped)
        if self._writes_corpus and not name:
            return folders.of_format(files, None, registry.TABLES, self.skipped)
        return files

    def __iter__(self) -> Iterator[Document]:
        for file in self.files:
            yield from self.read(file)
        self.finish()

    def read(self, file: InputFile) -> Iterator[Document]:
        self.source, self.format = file.open(self.reject), file.format
        try:
            yield from file.read(self.source)
        except InputError as error:
            self.settle(file, error)
        else:
            self.settle(file, None)

    def reject(self, error: InputError) -> None:
        """Count a bad record."""
        self._on_error(error)
        self.bad_records += 1

    def settle(self, file: InputFile, error: InputError | None) -> None:
        """Count a file that has been read, or that ended in an error."""
        path = file.path or STANDARD_STREAM
        if error is None:
            self._files_read += 1
        elif file.merely_lacks_text(error):
            self._first_lack = self._first_lack or error
            self.skipped[path] = str(error).removeprefix(str(path)).partition(": ")[2]
        else:
            self._on_error(error)
            self.failed[path], self.skipped[path] = error, "could not be read"

    def finish(self) -> None:
        """A file with no text is a fault after all if no other had any."""
        if self._first_lack and not self._files_read:
            raise self._first_lack


def _with_words(documents: Iterator[Document], source: Source) -> Iterator[Document]:
    for document in documents:
        if folders.lacks_words(document):
            cause = "the file has labels but no words, and the model needs words"
            raise source.error(source.line, cause)
        yield document


def _naming(document: Document, file: str) -> Document:
    """A labelled record goes on naming the file that its text first came from."""
    origin = document.read_from or ReadFrom()
    document.read_from = replace(origin, file=origin.file or file)
    return document
