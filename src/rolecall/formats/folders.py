"""Finding the files of a folder, and which of them are documents to read."""

import os
import re
import warnings
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from rolecall.document import Document
from rolecall.errors import InputError
from rolecall.formats import registry
from rolecall.formats.corpora.dialect import NO_WORD
from rolecall.source import Source, is_text

Skipped = dict[Path, str]
"""Why each file or folder is not read."""

_CODE = re.compile(
    r"\.(?:bat|c|cc|cfg|cpp|cs|css|download|go|h|ini|ipynb|java|js|jsx|lock|map|mjs|php|ps1|py|rb|"
    r"rs|scss|sh|sql|svg|toml|ts|tsx|xml|ya?ml)"
)
_OWN_VIEW = re.compile(
    r'\A<!doctype html>\s*<html lang="\w+" class="rc"'
    r"|^  \S.*  \S+\.(?:\d\d|LV)\b.*\n    (?:[CR]-)?ARG",
    re.M,
)
_NAMES_LISTED = 10
_EARLIER_OUTPUT = "earlier output of rolecall"
_OWN_COLUMNS = ({"document", "predicate_confidence"}, {"document", "relation", "happened"})


def files_in(folder: Path, skipped: Skipped) -> list[Path]:
    """The files in a folder and in those below it, in the order of their paths."""
    files = []
    for path in _walk(folder, skipped):
        if path.is_file():
            files.append(path)
        elif path.is_dir():
            skipped[path] = "a link to a folder"
        else:
            skipped[path] = "a broken link, a pipe or a device"
    return sorted(files)


def _walk(folder: Path, skipped: Skipped) -> Iterator[Path]:
    def note(error: OSError) -> None:
        skipped[Path(error.filename)] = str(error.strerror)

    for parent, folders, files in os.walk(folder, onerror=note):
        for name in sorted([*folders, *files]):
            path = Path(parent, name)
            if name.startswith((".", "~$", "__MACOSX")):  # Office's locks, and a Mac's zip litter.
                skipped[path] = "hidden"
            elif name in files or path.is_symlink():
                yield path
        folders[:] = [name for name in folders if Path(parent, name) not in skipped]


def of_format(
    files: list[Path], name: str | None, offered: Collection[str], skipped: Skipped
) -> list[Path]:
    """The files with the named format's extension, or any offered one's. If none has it, all."""
    kinds = {file: kind for file in files if (kind := registry.implied(file)) in offered}
    fitting = {
        file for file, kind in kinds.items() if kind and registry.is_like(name or kind, kind)
    }
    if not fitting:
        return files
    skipped |= {file: "of another format" for file in files if file not in fitting}
    return [file for file in files if file in fitting]


def documents_among(files: list[Path], column: str, encoding: str, skipped: Skipped) -> list[Path]:
    """Less pictures, programs and the like, and less earlier output if there is anything else."""
    documents, outputs = list[Path](), list[Path]()
    for file in files:
        source, kind = Source(file, encoding), registry.implied(file)
        is_output = False
        with suppress(InputError):  # A fault is reported when the file's turn comes.
            if kind is None and (reason := _why_not_text(source)):
                skipped[file] = reason
                continue
            is_output = _is_own_output(source, kind, column)
        (outputs if is_output else documents).append(file)
    if not documents:
        return outputs
    skipped |= dict.fromkeys(outputs, _EARLIER_OUTPUT)
    return documents


def without_labelled_copies(
    files: list[Path], column: str, encoding: str, skipped: Skipped
) -> list[Path]:
    """Less the corpora that were written from the other files.

    Their formats have no place to name a model, but such a corpus begins with a sentence of the
    first other document, and has no names of its own for its sentences.
    """
    corpora = [file for file in files if registry.implied(file) in registry.TABLES]
    others = [file for file in files if registry.implied(file) not in registry.TABLES]
    if not (corpora and others):
        return files
    origin = _first_document(Source(others[0], encoding), column)
    letters, names = _letters(origin.text), ("document_", others[0].name, str(origin.id))
    for file in corpora:
        first = _first_document(Source(file, encoding), column)
        is_named = first.id is not None and not any(name in str(first.id) for name in names)
        if lacks_words(first):
            skipped[file] = "labels with no words"
        elif not is_named and (opening := _letters(first.text)) and opening in letters:
            skipped[file] = _EARLIER_OUTPUT
    return [file for file in files if file not in skipped]


def lacks_words(document: Document) -> bool:
    return any(s.table and set(s.words) == {NO_WORD} for s in document.sentences)


def by_reason(skipped: Skipped) -> Iterator[str]:
    paths = defaultdict[str, list[str]](list)
    for path, reason in skipped.items():
        paths[reason].append(str(path))
    for reason, names in paths.items():
        more = f" and {len(names) - _NAMES_LISTED:,} more" * (len(names) > _NAMES_LISTED)
        yield f"  {', '.join(names[:_NAMES_LISTED])}{more}: {reason}"


def _why_not_text(source: Source) -> str | None:
    if source.suffix == ".conll":
        return "a kind of CoNLL that --from must name"
    if _CODE.fullmatch(source.suffix):
        return "code or settings"
    if source.suffix not in (".txt", ".text") and not is_text(source.opening()):
        return "a kind of file that is not read"
    return None


def _first_document(source: Source, column: str) -> Document:
    """Faults and warnings wait until the file's turn comes."""
    read = registry.readers(column)[registry.implied(source.path) or "text"]
    with warnings.catch_warnings(action="ignore"), suppress(InputError):
        return next(read(source), Document(""))
    return Document("")


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)


def _is_own_output(source: Source, kind: str | None, column: str) -> bool:
    if kind in (None, "html", "markdown"):
        return bool(_OWN_VIEW.search(source.opening()))
    if kind not in registry.RECORD_READERS:
        return False
    first = _first_document(source, column)
    return first.model is not None or any(names <= first.extra.keys() for names in _OWN_COLUMNS)
