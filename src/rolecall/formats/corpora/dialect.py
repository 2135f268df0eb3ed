"""What a format with a row a token must define. `columns.py` does the reading and writing."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from rolecall.document import Document, Sentence
from rolecall.errors import RowError
from rolecall.source import Note

Row = list[str]
Lines = list[tuple[int, str]]
"""Lines with their numbers."""
Numbered = Iterator[tuple[int, Document]]
"""Documents with the numbers of their first lines."""

NO_WORD = "[WORD]"
"""Stands for each word of a file that has none."""

_ASCII_SPACES = re.compile(r"[ \t]+")
# Readers refuse a NUL, and drop a byte order mark from the start of a line.
_ANY_SPACE = re.compile(r"[\s\0\ufeff]")
_NUMBER = re.compile("[0-9]{1,9}")


@dataclass
class Parsed:
    document: Document
    """Of one sentence, with roles spelled as in the file."""
    layout: str | None
    """None if the sentence fits several."""


@dataclass(frozen=True)
class Draft:
    """A sentence to be written, with frames in order and roles spelled for the file."""

    sentence: Sentence
    layout: str
    name: str
    """Its document's."""
    old: list[Row] | None
    """The rows that it was read from, whose other columns must be kept."""
    note: Note


class Dialect(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    layouts: ClassVar[dict[str, bool]]
    """Each layout, the default first, and whether it usually has short roles.

    Empty if each file declares its own.
    """
    heads_only: ClassVar[bool] = False
    has_trees: ClassVar[bool] = False
    """Whether it has columns for a dependency tree."""
    aligned: ClassVar[bool] = False
    """Whether columns are lined up with spaces, not separated by tabs."""

    @abstractmethod
    def holds(self, layout: str) -> set[str]:
        """Which of the things that `columns.py` looks for the layout can store."""

    @abstractmethod
    def parse(self, rows: list[Row], comments: list[str], layout: str | None) -> Parsed:
        """Read a sentence's token rows, or raise `RowError`. `layout` is the file's, if known."""

    @abstractmethod
    def render(self, draft: Draft) -> list[Row]:
        """A row for each token."""

    def blocks(self, lines: Iterator[tuple[int, str]]) -> Iterator[Lines]:
        """Each sentence's lines, or those of a comment that stands alone."""
        block: Lines = []
        for number, line in lines:
            if line.strip():
                block.append((number, line))
            elif block:
                yield block
                block = []
        if block:
            yield block

    def declared_layout(self, lines: Sequence[str]) -> str | None:
        """The layout that a comment among a sentence's lines gives to it and to those after it."""
        return None

    def can_mix(self, layout: str, other: str) -> bool:
        """Whether a file can have sentences of both layouts, and be read."""
        return True

    def in_context(self, sentences: Numbered) -> Numbered:
        """The sentences, marked with what only their neighbours show."""
        return sentences

    def cells(self, line: str) -> Row:
        # `str.split` would also split a word at a no-break space.
        return line.split() if line.isascii() else _ASCII_SPACES.split(line.strip(" \t"))

    def is_comment(self, line: str) -> bool:
        return line.startswith("#")

    def is_token(self, row: Row) -> bool:
        return True

    def stored(self, line: str, row: Row) -> str:
        """The form in which a record keeps a row."""
        return "\t".join(row)

    def other_row(self, row: Row, layout: str, width: int) -> Row:
        """A row that is not a token's, in a sentence whose frames have changed."""
        return row

    def heading(self, text: str, sentence: Sentence, name: str, position: int) -> list[str]:
        """Comments to go before a sentence that has none of its own."""
        return []

    def closing(self, layout: str, ends_document: bool) -> list[str]:
        """What follows a sentence's rows."""
        return [""]


def columns_of(rows: Sequence[Row]) -> list[tuple[str, ...]]:
    widths = list(map(len, rows))
    if widths.count(widths[0]) != len(widths):
        usual = max(dict.fromkeys(widths), key=widths.count)
        odd = next(row for row, width in enumerate(widths) if width != usual)
        raise RowError(f"{widths[odd]} columns, where the sentence's other rows have {usual}", odd)
    return list(zip(*rows, strict=True))


def rows_of(columns: Iterable[Sequence[str]]) -> list[Row]:
    return list(map(list, zip(*columns, strict=True)))


def check_numbering(cells: Sequence[str], start: int, *, gaps: bool = False) -> None:
    due = start
    for row, cell in enumerate(cells):
        if cell == str(due):
            due += 1
        elif gaps and _NUMBER.fullmatch(cell) and int(cell) > due:
            due = int(cell) + 1
        else:
            cause = f"the token's number is {cell[:20]!r}, where {due} is due"
            raise RowError(cause + "; is a blank line missing?" * (cell == str(start)), row)


def check_column_count(predicates: Sequence[int], columns: int) -> None:
    if len(predicates) != columns:
        raise RowError(f"the sentence has {len(predicates)} predicates but {columns} role columns")


def known(cell: str, blanks: tuple[str, ...] = ("_",)) -> str | None:
    return None if cell in blanks else cell


def cell(value: str | None, blank: str, note: Note, *, spaces: bool = False) -> str:
    """A value made fit for a column, in which white space would start another."""
    if not value:
        return blank
    fitted = _ANY_SPACE.sub(" " if spaces else "_", value).strip() or "_"
    if fitted != value:
        note("white space within a cell")
    return fitted
