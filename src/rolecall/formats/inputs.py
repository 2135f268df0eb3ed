"""Reading several files and folders as one stream of documents."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from rolecall.document import Document
from rolecall.errors import InputError
from rolecall.formats import registry
from rolecall.formats.corpora.dialect import NO_WORD
from rolecall.formats.source import ErrorHandler, Source, stop

STANDARD_STREAM = Path("-")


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
        files = [file for path in paths for file in _files(path, name and name.lower())]
        self.sources = [Source(file, encoding, on_error) for file in files]
        for source in self.sources:
            source.check_readable()
        self.formats = [registry.choose(readers, name, file, default) for file in files]
        self.source = self.sources[0] if files else Source(None)
        """The one that is being read."""
        self.format = self.formats[0] if files else None
        self._readers = readers
        self._needs_words = needs_words

    def __iter__(self) -> Iterator[Document]:
        for source, name in zip(self.sources, self.formats, strict=True):
            self.source, self.format = source, name
            for document in self._readers[name](source):
                if self._needs_words and _lacks_words(document):
                    raise self.error("the file has labels but no words, and the model needs words")
                yield document

    @property
    def place(self) -> str:
        """The file and line of the latest document."""
        return str(self.error("")).removesuffix(": ")

    def error(self, cause: object) -> InputError:
        return self.source.error(self.source.line, cause)


def _lacks_words(document: Document) -> bool:
    return any(s.table and set(s.words) == {NO_WORD} for s in document.sentences)


def _files(path: Path, name: str | None) -> list[Path | None]:
    """In a folder and those below it, the files with the format's extension, or else all."""
    if path == STANDARD_STREAM:
        return [None]
    if not path.is_dir():
        return [path]
    found = sorted(
        file
        for file in path.rglob("*")
        if file.is_file() and not any(part[0] == "." for part in file.relative_to(path).parts)
    )
    if not found:
        raise InputError(f"{path}: the folder has no files")
    kinds = [registry.implied(file) for file in found]
    fitting = [
        f for f, kind in zip(found, kinds, strict=True) if kind and (name or kind).startswith(kind)
    ]
    return [*(fitting or found)]
