"""The formats by name and by extension."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import BinaryIO

from rolecall.collection import Collection
from rolecall.collection.schema import SUFFIXES
from rolecall.document import Document
from rolecall.errors import InputError
from rolecall.formats import json_array
from rolecall.formats.corpora.bio import Bio
from rolecall.formats.corpora.columns import TableFormat
from rolecall.formats.corpora.conll05 import Conll05
from rolecall.formats.corpora.conll09 import Conll09
from rolecall.formats.corpora.conll12 import Conll12
from rolecall.formats.corpora.conllu import Conllu
from rolecall.formats.corpora.conllu_plus import PlusFormat
from rolecall.formats.documents import (
    docx,
    html,
    json_values,
    jsonl,
    mail,
    markdown,
    ocr,
    pdf,
    plain,
    subtitles,
)
from rolecall.formats.records import DEFAULT_COLUMN
from rolecall.formats.tables import parquet, spreadsheet, xlsx
from rolecall.formats.tables.spool import Rows
from rolecall.source import Note, Source, suffix_of
from rolecall.tables.tables import tabulate
from rolecall.views import html as html_view
from rolecall.views import pretty

Reader = Callable[[Source], Iterator[Document]]
Writer = Callable[[Iterable[Document], BinaryIO, Note], None]
RowWriter = Callable[[Sequence[str], Rows, BinaryIO, Note], None]

COLLECTION = "collection"
"""It is written a file at a time, and not as a stream, so it is not among the `WRITERS`."""


def _read_collection(source: Source) -> Iterator[Document]:
    if source.path is None or source.data is not None:
        raise source.error(None, "a collection is read from its own file; name that")
    return iter(Collection(source.path))


TABLES = {
    "conll05": TableFormat(Conll05()),
    "conll05-words": TableFormat(Conll05(), "words"),
    "conll09": TableFormat(Conll09()),
    "conll12": TableFormat(Conll12()),
    "conllu": TableFormat(Conllu()),
    "conllu-universal": TableFormat(Conllu(), "universal"),
    "conllu-plus": PlusFormat(),
    "bio": TableFormat(Bio()),
}
CORPUS_READERS: dict[str, Reader] = {
    "jsonl": jsonl.read,
    "json": json_values.read,
    **{name: table.read for name, table in TABLES.items()},
}
LABELLED_READERS: dict[str, Reader] = {**CORPUS_READERS, COLLECTION: _read_collection}
WHOLE_READERS: dict[str, Reader] = {
    "text": plain.read_text,
    "markdown": markdown.read,
    "html": html.read,
    "subtitles": subtitles.read,
    "pdf": pdf.read,
    "docx": docx.read,
    "image": ocr.read,
}
"""A file is one document."""
RECORD_READERS: dict[str, Callable[[Source, str], Iterator[Document]]] = {
    "csv": spreadsheet.read,
    "tsv": spreadsheet.read,
    "xlsx": xlsx.read,
    "parquet": parquet.read,
    "json": json_values.read,
    "jsonl": jsonl.read,
}
"""A row or record is one document, with its text in a named column."""


def readers(column: str) -> dict[str, Reader]:
    def of_column(name: str) -> Reader:
        return lambda source: RECORD_READERS[name](source, column)

    records = {name: of_column(name) for name in RECORD_READERS}
    several: dict[str, Reader] = {"lines": plain.read_lines, "email": mail.read}
    return {**WHOLE_READERS, **several, **LABELLED_READERS, **records}


READERS = readers(DEFAULT_COLUMN)

ROW_WRITERS: dict[str, RowWriter] = {
    "csv": spreadsheet.write_rows,
    "tsv": partial(spreadsheet.write_rows, separator="\t"),
    "xlsx": xlsx.write_rows,
    "parquet": parquet.write_rows,
    "json": json_array.write_rows,
    "jsonl": json_array.write_row_lines,
}
ROW_KINDS: dict[str, str] = {
    **dict.fromkeys(("csv", "tsv", "xlsx", "parquet"), "arguments"),
    **{kind: kind for kind in ("events", "triples", "entities")},
}
"""What a row is, in each format that is a table."""


def _table_writer(name: str) -> Writer:
    write_rows = ROW_WRITERS.get(name, ROW_WRITERS["csv"])
    return lambda documents, *rest: write_rows(*tabulate(ROW_KINDS[name], documents), *rest)


WRITERS: dict[str, Writer] = {
    "pretty": pretty.write,
    "jsonl": jsonl.write,
    "json": json_array.write,
    **{name: _table_writer(name) for name in ROW_KINDS},
    "html": html_view.write,
    **{name: table.write for name, table in TABLES.items()},
}

_EXTENSIONS = {
    "markdown": ".md .markdown .mdown .mkd",
    "html": ".html .htm .xhtml",
    "subtitles": ".srt .vtt",
    "pdf": ".pdf",
    "docx": ".docx .docm",
    "image": ".tif .tiff .png .jpg .jpeg",
    "email": ".eml .mbox",
    "csv": ".csv",
    "tsv": ".tsv",
    "xlsx": ".xlsx .xlsm",
    "parquet": ".parquet .pq",
    "json": ".json",
    "jsonl": ".jsonl .ndjson",
    COLLECTION: " ".join(SUFFIXES),
    "conll05": ".conll05 .props",
    "conll09": ".conll09",
    "conll12": ".conll12 .gold_conll .auto_conll",
    "conllu": ".conllu",
    "conllu-plus": ".conllup",
    "bio": ".bio",
}
_FORMATS = {ending: name for name, endings in _EXTENSIONS.items() for ending in endings.split()}
_FAMILIES = {
    "json": "jsonl",
    "tsv": "csv",
    "conll05-words": "conll05",
    "conllu-universal": "conllu",
}
_ONTONOTES_VERSION = re.compile(r"\w+_(?=(?:gold|auto)_conll$)")


def implied(path: Path | None) -> str | None:
    """The format that a file's extension names, under any `.gz`."""
    return _FORMATS.get(_ONTONOTES_VERSION.sub("", suffix_of(path)))


def is_like(name: str, other: str) -> bool:
    """Whether two formats differ only in layout, as `conll05` and `conll05-words` do."""
    return _FAMILIES.get(name, name) == _FAMILIES.get(other, other)


def choose(
    offered: Mapping[str, object], name: str | None, path: Path | None, default: str | None
) -> str:
    """The named format, or else the one that the path implies, or else the default."""
    if suffix_of(path) == ".conll":  # Which of them, only the user knows.
        default = None
    if (chosen := name or implied(path) or default) is None:
        place = path or "standard input"
        raise InputError(f"{place}: name its format, one of {', '.join(offered)}")
    if chosen.lower() not in offered:
        raise InputError(
            f"the format {chosen!r} does not fit here; choose from {', '.join(offered)}"
        )
    return chosen.lower()
