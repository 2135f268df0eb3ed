"""The formats by name and by extension."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import BinaryIO

from rolecall.document import Document
from rolecall.errors import InputError
from rolecall.formats.corpora.bio import Bio
from rolecall.formats.corpora.columns import TableFormat
from rolecall.formats.corpora.conll05 import Conll05
from rolecall.formats.corpora.conll09 import Conll09
from rolecall.formats.corpora.conll12 import Conll12
from rolecall.formats.corpora.conllu import Conllu
from rolecall.formats.documents import jsonl, plain
from rolecall.formats.source import Note, Source
from rolecall.formats.tables import spreadsheet
from rolecall.views import html, pretty

Reader = Callable[[Source], Iterator[Document]]
Writer = Callable[[Iterable[Document], BinaryIO, Note], None]

TABLES = {
    "conll05": TableFormat(Conll05()),
    "conll05-words": TableFormat(Conll05(), "words"),
    "conll09": TableFormat(Conll09()),
    "conll12": TableFormat(Conll12()),
    "conllu": TableFormat(Conllu()),
    "conllu-universal": TableFormat(Conllu(), "universal"),
    "bio": TableFormat(Bio()),
}
CORPUS_READERS: dict[str, Reader] = {
    "jsonl": jsonl.read,
    **{name: table.read for name, table in TABLES.items()},
}
READERS: dict[str, Reader] = {
    "text": plain.read_text,
    "lines": plain.read_lines,
    "csv": spreadsheet.read,
    **CORPUS_READERS,
}
WRITERS: dict[str, Writer] = {
    "pretty": pretty.write,
    "jsonl": jsonl.write,
    "csv": spreadsheet.write_arguments,
    "events": spreadsheet.write_events,
    "html": html.write,
    **{name: table.write for name, table in TABLES.items()},
}

_EXTENSIONS = {
    "jsonl": r"jsonl|ndjson|json",
    "conll05": r"conll05|props",
    "conll09": r"conll09",
    "conll12": r"conll12|(\w+_)?gold_conll",
    "conllu": r"conllu",
    "bio": r"bio",
    "csv": r"csv|tsv",
    "html": r"html?",
}


def implied(path: Path | None) -> str | None:
    """The format that a file's extension names."""
    suffix = path.suffix[1:].lower() if path else ""
    return next(
        (name for name, ending in _EXTENSIONS.items() if re.fullmatch(ending, suffix)), None
    )


def choose(
    offered: Mapping[str, object], name: str | None, path: Path | None, default: str | None
) -> str:
    """The named format, or else the one that the path implies, or else the default."""
    if path and path.suffix.lower() == ".conll":  # Which of them, only the user knows.
        default = None
    if (chosen := name or implied(path) or default) is None:
        place = path or "standard input"
        raise InputError(f"{place}: name its format, one of {', '.join(offered)}")
    if chosen.lower() not in offered:
        raise InputError(
            f"the format {chosen!r} does not fit here; choose from {', '.join(offered)}"
        )
    return chosen.lower()
