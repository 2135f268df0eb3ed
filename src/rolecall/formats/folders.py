"""Finding the files of a folder, and which of them are documents to read."""

import os
import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from rolecall.document import Document
from rolecall.errors import InputError
from rolecall.formats import registry
from rolecall.formats.corpora.dialect import NO_WORD
from rolecall.source import NoText, Source, suffix_of
from rolecall.tables import arguments, entities, events, triples

Skipped = dict[Path, str]
"""Why each file or folder is not read."""

_PLAIN_TEXT = (".txt", ".text")
_SCANS = (".tif", ".tiff")
_DATABASE_PARTS = re.compile(r"\.(?:db|sqlite3?)-(?:wal|shm|journal)")
_OWN_VIEW = re.compile(
    r'\A<!doctype html>\s*<html lang="\w+" class="rc"'
    r"|^  \S.*  \S+\.(?:\d\d|LV)\b.*\n    (?:[CR]-)?ARG",
    re.M,
)
_NAMES_LISTED = 10
_EARLIER_OUTPUT = "earlier output of rolecall"
_OWN_COLUMNS = {
    name for table in (arguments, entities, events, triples) for name in chain(*table.COLUMNS)
}
_TELLING_COLUMNS = frozenset(
    "did happened other_names predicate_confidence roleset what_name who_name".split()
)
"""Those that a user's own table is unlikely to have."""


def files_in(folder: Path, skipped: Skipped) -> list[Path]:
    """The files in a folder and in those below it, in the order of their paths."""
    files = []
    for path in _walk(folder, skipped):
        if _DATABASE_PARTS.fullmatch(path.suffix):
            continue
        if path.is_file():
            files.append(path)
        elif path.is_dir():
            skipped[path] = "a link to a folder"
        else:
            skipped[path] = "a broken link, a pipe or a device"
    return sorted(files, key=lambda path: path.parts)


def _walk(folder: Path, skipped: Skipped) -> Iterator[Path]:
    def note(error: OSError) -> None:
        skipped[Path(error.filename)] = str(error.strerror)

    for parent, folders, files in os.walk(folder, onerror=note):
        plain = set(files)
        for name in sorted([*folders, *files]):
            path = Path(parent, name)
            if name.startswith((".", "~$", "__MACOSX")):  # Office's locks, and a Mac's zip litter.
                skipped[path] = "hidden"
            elif name in plain or path.is_symlink():
                yield path
        folders[:] = [name for name in folders if Path(parent, name) not in skipped]


def of_format(
    files: list[Path], name: str | None, offered: Collection[str], skipped: Skipped
) -> list[Path]:
    """The files with the named format's extension, or any offered one's.

    If none has it, the user's word goes for the `.txt` files, or where there are none, for all.
    """
    kinds = {file: kind for file in files if (kind := registry.implied(file)) in offered}
    fitting = {
        file for file, kind in kinds.items() if kind and registry.is_like(name or kind, kind)
    }
    if name and not fitting:
        fitting = {file for file in files if suffix_of(file) in _PLAIN_TEXT}
    if not fitting:
        return files
    skipped |= {file: "of another format" for file in files if file not in fitting}
    return [file for file in files if file in fitting]


def why_not_read(file: Path) -> str | None:
    """Only the kinds that are known to be documents are read: the rest may be keys or settings."""
    kind, suffix = registry.implied(file), suffix_of(file)
    if suffix == ".conll":
        return "a kind of CoNLL that --from must name"
    if kind == "collection":
        return "a database"
    if kind == "image" and suffix not in _SCANS:
        return "a picture"
    return None if kind or suffix in _PLAIN_TEXT else "a kind of file that is not read"


def of_known_kinds(files: list[Path], skipped: Skipped) -> list[Path]:
    skipped |= {file: reason for file in files if (reason := why_not_read(file))}
    return [file for file in files if file not in skipped]


@dataclass(frozen=True)
class Outputs:
    """Tells what rolecall wrote into a folder from the documents that were there."""

    column: str
    encoding: str | None
    is_document: Callable[[Path], bool]
    """True where that is known without opening the file."""

    def without(self, files: list[Path], skipped: Skipped) -> list[Path]:
        """The files less earlier output, if there is anything else."""
        if not (documents := [file for file in files if not self._is_signed(file)]):
            return files
        skipped |= dict.fromkeys(sorted({*files}.difference(documents)), _EARLIER_OUTPUT)
        others = [file for file in documents if registry.implied(file) not in registry.TABLES]
        corpora = [file for file in documents if registry.implied(file) in registry.TABLES]
        corpora = [file for file in corpora if not self.is_document(file)]
        if others and corpora:
            origin = self._first(others[0])
            for file in corpora:
                first = self._first(file)
                if lacks_words(first):
                    skipped[file] = "labels with no words"
                elif _is_copy(first, origin, others[0].name):
                    skipped[file] = _EARLIER_OUTPUT
        return [file for file in documents if file not in skipped]

    def check_replaceable(self, output: Path, inputs: list[Path]) -> None:
        """Refuse an output that is one of the folder's documents."""
        is_document = not why_not_read(output) and output.stat().st_size
        if is_document and not (inputs and self._was_written_from(output, inputs)):
            cause = "is in the folder that is read, and the output would replace it"
            raise InputError(f"{output} {cause}; write elsewhere, or delete it first")

    def _was_written_from(self, output: Path, inputs: list[Path]) -> bool:
        if self._is_signed(output):
            return not all(map(self._is_signed, inputs))
        if registry.implied(output) == "json" and output.stat().st_size < 9:  # "[]"
            return True
        if registry.implied(output) not in registry.TABLES:
            return False
        first, origin = self._first(output), self._first(inputs[0])
        is_relabelled = bool(origin.sentences) and first.text == origin.text
        return is_relabelled or _is_copy(first, origin, inputs[0].name)

    def _is_signed(self, file: Path) -> bool:
        """Whether it names a model, or has the look of our views or the columns of our tables."""
        kind = registry.implied(file)
        if self.is_document(file):
            return False
        if kind in (None, "html", "markdown"):
            with suppress(InputError):
                return bool(_OWN_VIEW.search(Source(file, self.encoding).opening()))
        if kind not in registry.RECORD_READERS:
            return False
        try:
            first = self._read_first(file)
        except InputError as error:
            return isinstance(error, NoText) and _are_own_columns(error.names)
        is_row = "document" in first.extra and _are_own_columns(first.extra)
        return is_row or first.model is not None

    def _first(self, file: Path) -> Document:
        """Faults and warnings wait until the file's turn comes."""
        with suppress(InputError):
            return self._read_first(file)
        return Document("")

    def _read_first(self, file: Path) -> Document:
        read = registry.readers(self.column)[registry.implied(file) or "text"]
        with warnings.catch_warnings(action="ignore"):
            return next(read(Source(file, self.encoding)), Document(""))


def _are_own_columns(names: Collection[str]) -> bool:
    """A whole table of ours, with any number of the input's columns, or one cut by `--columns`."""
    own = _OWN_COLUMNS.intersection(names)
    return bool(own & _TELLING_COLUMNS) and len(own) >= min(len(names) / 2, 7)


def _is_copy(first: Document, origin: Document, file: str) -> bool:
    """Whether a corpus that begins with `first` was written from files that begin with `origin`.

    Corpora have no place to name a model, but such a one has no names of its own for sentences.
    """
    names = "document_", file, str(origin.id)
    is_named = first.id is not None and not any(name in str(first.id) for name in names)
    opening = _letters(first.text)
    return not is_named and bool(opening) and opening in _letters(origin.text)


def lacks_words(document: Document) -> bool:
    return any(s.table and set(s.words) == {NO_WORD} for s in document.sentences)


def by_reason(skipped: Skipped) -> Iterator[str]:
    paths = defaultdict[str, list[str]](list)
    for path, reason in skipped.items():
        paths[reason].append(str(path))
    for reason, names in paths.items():
        more = f" and {len(names) - _NAMES_LISTED:,} more" * (len(names) > _NAMES_LISTED)
        yield f"  {', '.join(names[:_NAMES_LISTED])}{more}: {reason}"


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)
