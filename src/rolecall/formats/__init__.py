"""Reading and writing documents, a module a format."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import BinaryIO, TypeVar

from rolecall.document import Document
from rolecall.errors import InputError
from rolecall.formats import jsonl, plain, pretty
from rolecall.formats.source import Source

Reader = Callable[[Source], Iterator[Document]]
Writer = Callable[[Iterable[Document], BinaryIO], None]

READERS: dict[str, Reader] = {
    "text": plain.read_text,
    "lines": plain.read_lines,
    "jsonl": jsonl.read,
}
WRITERS: dict[str, Writer] = {"pretty": pretty.write, "jsonl": jsonl.write}

_EXTENSIONS = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl"}

Codec = TypeVar("Codec")


def reader(name: str | None, path: Path | None, default: str = "text") -> Reader:
    """The reader of the named format, or else of the one that the path's extension implies."""
    return _choose(READERS, "read", name, path, default)


def writer(name: str | None, path: Path | None, default: str = "pretty") -> Writer:
    return _choose(WRITERS, "write", name, path, default)


def _choose(
    codecs: Mapping[str, Codec], verb: str, name: str | None, path: Path | None, default: str
) -> Codec:
    if name is None:
        name = _EXTENSIONS.get(path.suffix.lower(), default) if path else default
    if name.lower() not in codecs:
        raise InputError(f"cannot {verb} the format {name!r}; choose from {', '.join(codecs)}")
    return codecs[name.lower()]
