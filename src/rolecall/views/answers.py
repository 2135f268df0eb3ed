"""A table for a person at a terminal: a few columns, and under each row its detail and source."""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from textwrap import wrap
from typing import Any, BinaryIO

from rich.cells import cell_len, chop_cells
from rich.color import ColorSystem
from rich.style import Style

from rolecall.tables.columns import Row
from rolecall.views.terminal import printable

_COLUMNS = {
    "events": ("date", "who_name", "did", "what_name", "duty", "happened"),
    "triples": ("subject", "relation", "objects", "happened"),
    "entities": ("name", "type", "other_names", "mentions", "events", "documents"),
}
_HEADINGS = {"who_name": "who", "what_name": "what", "other_names": "other names"}
_DETAILS = {
    **{"to_whom": "to", "from_whom": "from", "how_much": "amount", "when": "when"},
    **{"where": "where", "condition": "condition", "speaker": "according to"},
}
_ROWS_MEASURED = 200
_USUAL_WIDTH = 16
_GAP = "  "
_INDENT = "    "


def write(
    kind: str, chosen: Sequence[str], rows: Iterable[Row], stream: BinaryIO, *, live: bool = False
) -> None:
    """The first rows settle the columns' widths. With `live`, no row waits for a later one."""
    rows, room = iter(rows), shutil.get_terminal_size().columns
    sample = list(islice(rows, 1 if live else _ROWS_MEASURED))
    is_all = not live and len(sample) < _ROWS_MEASURED
    has_colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"

    def put(lines: Iterable[str], style: str = "none") -> None:
        colours = ColorSystem.STANDARD if has_colour else None
        for line in lines:
            stream.write(f"{Style.parse(style).render(line, color_system=colours)}\n".encode())

    if not sample:
        put([f"No {kind}."])
        return
    columns = chosen or [
        name for name in _COLUMNS[kind] if not is_all or any(row[name] for row in sample)
    ]
    headings = list(chosen) or [_HEADINGS.get(name, name) for name in columns]
    cells = [headings, *([_text(row[name]) for name in columns] for row in sample)]
    wanted = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    if live:
        wanted = [max(width, _USUAL_WIDTH) for width in wanted]
    elif not is_all and "date" in columns:  # Later rows may be the first with dates.
        wanted[columns.index("date")] = max(wanted[columns.index("date")], len("2031-03-04"))
    widths = _fitted(wanted, room - len(_GAP) * (len(columns) - 1))
    put(_lines(headings, widths), "bold")
    for row in chain(sample, rows):
        put(_lines([_text(row[name]) for name in columns], widths))
        if not chosen:
            put(_indented(_details(row), room))
            put(_indented(_source(row) if kind != "entities" else "", room), "dim")


def _fitted(wanted: list[int], room: int) -> list[int]:
    """The widest columns give way first."""
    most = max(wanted)
    while most > 4 and sum(min(width, most) for width in wanted) > room:
        most = min(most - 1, max(room, 4))
    return [min(width, most) for width in wanted]


def _lines(cells: Sequence[str], widths: Sequence[int]) -> Iterator[str]:
    columns = [
        [piece for line in wrap(cell, width) for piece in chop_cells(line, width)]
        for cell, width in zip(cells, widths, strict=True)
    ]
    for parts in zip_longest(*columns, fillvalue=""):
        padded = (p + " " * (width - cell_len(p)) for p, width in zip(parts, widths, strict=True))
        yield _GAP.join(padded).rstrip()


def _indented(text: str, room: int) -> list[str]:
    """A file's name stays in one piece, to be copied."""
    options: Any = {"break_long_words": False, "break_on_hyphens": False}
    return wrap(text, room, initial_indent=_INDENT, subsequent_indent=_INDENT, **options)


def _details(row: Row) -> str:
    found = {label: row.get(name) for name, label in _DETAILS.items()}
    if row.get("date"):
        del found["when"]
    return "; ".join(f"{label}: {_text(value)}" for label, value in found.items() if value)


def _source(row: Row) -> str:
    parts = [row["file"] or f"document {row['document']}"]
    if row.get("id") not in (None, row["file"]):
        parts.append(f"id {row['id']}")
    parts += (f"{name} {row[name]}" for name in ("page", "time") if row.get(name))
    if section := row.get("section"):
        parts.append(f"section {section}" if section[0].isdigit() else section)
    return _text(", ".join(parts))


def _text(value: Any) -> str:
    if isinstance(value, dict):
        value = [f"{name}: {part}" for name, part in value.items()]
    if isinstance(value, list | tuple):
        value = "; ".join(map(str, value))
    return "" if value is None else printable(" ".join(str(value).split()))
