"""Scores as aligned lines of text."""

from collections.abc import Iterator, Mapping
from typing import Any

from rolecall.evaluation.scoring.coreference import TITLES
from rolecall.views.terminal import printable

_NAME_WIDTH = 22


def tally_lines(title: str, rows: Mapping[str, Mapping[str, Any] | None]) -> Iterator[str]:
    """A table with a line for each row that is not None, and a blank line after."""
    counts = ("correct", "excess", "missed")
    yield f"{title:{_NAME_WIDTH}}{'P':>8}{'R':>8}{'F1':>8}" + "".join(f"{n:>9}" for n in counts)
    for name, row in rows.items():
        if row:
            scores = "".join(f"{row[key]:8.2f}" for key in ("precision", "recall", "f1"))
            numbers = "".join(f"{row[key]:9}" for key in counts if key in row)
            yield f"{printable(name):{_NAME_WIDTH}}{scores}{numbers}"
    yield ""


def percentage_lines(rows: Mapping[str, float | None]) -> Iterator[str]:
    yield from (f"{n:{_NAME_WIDTH}}{value:8.2f}" for n, value in rows.items() if value is not None)
    yield ""


def coreference_lines(figures: Mapping[str, Any] | None) -> Iterator[str]:
    if figures:
        yield f"Coreference, in {figures['documents']:,} documents"
        yield from percentage_lines({title: figures[key] for key, title in TITLES.items()})
