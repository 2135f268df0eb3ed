"""Splitting the lines of a CSV or TSV file into cells: by which separator, and with what quotes."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, pairwise

from rolecall.document import MAX_CHARACTERS
from rolecall.errors import InputError
from rolecall.formats.records import places_of
from rolecall.formats.tables import header
from rolecall.formats.tables.header import Rows
from rolecall.source import Source, stop

Line = tuple[int, str]

NO_SEPARATOR = "\0"
"""That of a table with one column. No line has it, since `Source` refuses it."""

_SEPARATORS = ",;\t|"
_EMPTY_ROW = re.compile(rf'[{_SEPARATORS}\s"]*')
# Text seldom has these in it, so many programs write them with no quoting at all.
_MAY_BE_UNQUOTED = ("\t", "|", NO_SEPARATOR)


def split_table(source: Source, column: str) -> tuple[str, Iterator[tuple[int, list[str]]]]:
    """The separator, and the line and cells of each row from the header on."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))
    # A line with bad bytes cannot be skipped, since it may be the middle of a quoted cell.
    lines = replace(source, on_error=stop).lines(MAX_CHARACTERS)
    first = next((line for line in lines if not _EMPTY_ROW.fullmatch(line[1])), None)
    if first is None:
        return NO_SEPARATOR, iter(())
    opening = [first, *islice(lines, header.OPENING_ROWS - 1)]
    separator, number = _find_separator(source, opening, column)
    is_whole = len(opening) < header.OPENING_ROWS
    opening = [line for line in opening if line[0] >= number]
    # Whether `"Go."` has quotes of its own may show only in a later row.
    trial = _Splitter(source, opening, separator, quoted=None, is_whole=is_whole)
    with suppress(InputError):
        deque(trial, maxlen=0)
    return separator, iter(_Splitter(source, chain(opening, lines), separator, trial.quoted))


def _find_separator(source: Source, lines: Sequence[Line], column: str) -> tuple[str, int]:
    """The separator under which the header has `column`, and the header's line."""
    # CleverCSV's sniffer cannot use the column's name, and misreads titles, and quotes in text.
    tables = {separator: _split_loosely(source, lines, separator) for separator in _SEPARATORS}
    found = []
    for separator, rows in list(tables.items()):
        if (index := header.find_header(rows, column)) is not None:
            number, names = rows[index]
            if any(_is_row_of(tables[other], number) for other in tables if other != separator):
                del tables[separator]  # The name is part of a cell, as in `photo|text|video`.
            else:
                found.append((number, -len(names), separator))
    if not found:
        raise header.no_header(source, min(tables.values(), key=_unlikeliness), column)
    number, fewness, separator = min(found, key=lambda candidate: candidate[:2])
    if fewness < -1:
        return separator, number
    for rows in tables.values():
        later, cells = next((row for row in rows if row[0] > number and any(row[1])), (0, []))
        if places_of(cells, column) and header.has_separate_cells(cells):
            cause = f"either this line or line {later} is the header; delete a title, or quote text"
            raise source.error(number, cause)
    return NO_SEPARATOR, number


def _split_loosely(source: Source, lines: Sequence[Line], separator: str) -> Rows:
    reader = csv.reader((f"{line}\n" for _, line in lines), delimiter=separator)
    rows, done = [], 0
    try:
        for cells in reader:
            rows.append((lines[done][0], [re.sub(r'^( +)"(.*)" *$', r"\1\2", c) for c in cells]))
            done = reader.line_num
    except csv.Error as error:
        raise source.error(lines[done][0], f"{error}; check this row's quotes") from None
    return rows


def _is_row_of(rows: Rows, number: int) -> bool:
    """Whether a line is part of a table that began above it, when split as in `rows`."""
    *above, own = [len(cells) for start, cells in rows if start <= number]
    return own > 1 and own in above


def _unlikeliness(rows: Rows) -> tuple[bool, int, int]:
    number, names = header.likeliest_header(rows)
    return not header.has_separate_cells(names), number, -len(names)


class _Splitter:
    """Rows by the rules of CSV's quotes, until one shows that the file does not follow them."""

    def __init__(
        self,
        source: Source,
        lines: Iterable[Line],
        separator: str,
        quoted: bool | None,
        *,
        is_whole: bool = True,
    ) -> None:
        self.quoted = quoted if separator in _MAY_BE_UNQUOTED else True
        """Whether quotes enclose cells, or are part of the text. None until a row shows which."""
        self._source, self._lines, self._separator = source, iter(lines), separator
        self._is_whole = is_whole
        self._ahead: deque[Line] = deque()
        """The lines that have been read but not yet made into a row."""
        self._padding = re.compile(rf'(?<!")((?:"")*+") +(?={re.escape(separator)}|$)')

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        width = 0
        while next(self._upcoming(), None) is not None:
            number, line = self._ahead[0]
            cells, count = line.split(self._separator), 1
            if '"' in line and self.quoted is not False:
                try:
                    cells, count = self._split_quoted(width)
                except csv.Error as error:
                    if not self._is_whole and "end of data" in str(error):
                        return
                    if self.quoted:
                        raise self._source.error(number, _explain(error)) from None
                    self.quoted = False
            for _ in range(count):
                self._ahead.popleft()
            width = width or len(cells)
            yield number, cells

    def _upcoming(self) -> Iterator[str]:
        yield from (line for _, line in self._ahead)
        for entry in self._lines:
            self._ahead.append(entry)
            yield entry[1]

    def _split_quoted(self, width: int) -> tuple[list[str], int]:
        """The next row's cells, and how many lines it takes."""
        separator, (number, first) = self._separator, self._ahead[0]
        try:
            cells, count = self._parse(self._upcoming(), padded=False)
        except csv.Error:
            cells, count = self._parse_padded()
        else:
            written = f"{separator}{first}"
            if any(re.match(' +"', cell) and f"{separator}{cell}" in written for cell in cells):
                try:
                    cells, count = self._parse_padded()
                except csv.Error:  # Then it is text that begins with a quotation.
                    if len(self._ahead) > count:
                        raise
        lines = [line for _, line in islice(self._ahead, count)]
        if count > 1 and width and _are_rows(lines, cells, separator, width):
            cause = (
                f"a quote opens here and closes on line {number + count - 1}, but the lines look "
                'like rows of their own; if they are, enclose each text in quotes and write " as ""'
            )
            raise self._source.error(number, cause)
        if not self.quoted and len(cells) < width == first.count(separator) + 1:
            raise csv.Error("the quotes join cells")
        if count > 1 or any(separator in c or ('"' in c and c not in first) for c in cells):
            self.quoted = True
        return cells, count

    def _parse_padded(self) -> tuple[list[str], int]:
        """As people type it, with spaces around the quotes of a cell."""
        return self._parse((self._padding.sub(r"\1", x) for x in self._upcoming()), padded=True)

    def _parse(self, lines: Iterable[str], *, padded: bool) -> tuple[list[str], int]:
        ended = (f"{line}\n" for line in lines)
        reader = csv.reader(ended, delimiter=self._separator, skipinitialspace=padded, strict=True)
        return next(reader), reader.line_num


def _are_rows(lines: Sequence[str], cells: Sequence[str], separator: str, width: int) -> bool:
    """Whether the lines that one quoted cell spans are likelier to be rows with stray quotes."""
    rows = [line.split(separator) for line in lines if line.strip()]
    if len(cells) <= width and not any(separator in cell and "\n" in cell for cell in cells):
        return False
    if separator == "\t":
        return all(1 < len(row) <= width for row in rows)
    # Prose has commas, so it takes more: first cells that count upwards.
    ids = [int(row[0]) for row in rows if len(row) > 1 and re.fullmatch("[0-9]{1,18}", row[0])]
    return len(ids) == len(rows) and all(b == a + 1 for a, b in pairwise(ids))


def _explain(error: csv.Error) -> str:
    cause = "text follows a closing quote" if "expected after" in str(error) else error
    return f"{cause}; check this row's quotes"
