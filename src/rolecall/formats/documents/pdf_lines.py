"""From a page's rows of words to its lines: less line numbers, and cut between a table's cells."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import TypeVar


@dataclass(eq=False, slots=True)
class Word:
    """Lengths are in points. `depth` runs from the page's top to the baseline."""

    text: str
    left: float
    right: float
    depth: float
    size: float
    is_fixed_width: bool = False
    is_bold: bool = False
    is_filled_in: bool = False
    """Whether it is of a form's field, or was typed onto the page later."""


@dataclass(eq=False, slots=True)
class Line(Word):
    height: float = 0
    """From the page's foot to the baseline."""
    is_cell: bool = False
    page: int = 0
    stops_short: bool = False
    """Whether the column had room for a further word."""
    is_wrapped: bool = False
    """Whether it surely is: a long line that is as full as any in its column."""

    def is_within(self, margin: float) -> bool:
        return min(self.depth, self.height) < margin * (self.depth + self.height)


Row = list[Word]
Page = list[Line]
_Box = TypeVar("_Box", bound=Word)

_ITEM_MARK = re.compile(r"[^\w]|o|\(?(?:[\d.]+|\w{1,4}[.)])\)?")
_LINES_OF_RULED_PAPER = 20
_LONG_LINE = 20


def lines_of(rows: list[Row], height: float) -> Page:
    numbers = _line_numbers(rows, 0) | _line_numbers(rows, -1)
    rows = [kept for row in rows if (kept := [word for word in row if word not in numbers])]
    lines = [_line(cell, height, cell != row) for row in rows for cell in _cells(row)]
    if not _is_jumbled(lines):
        return lines
    lines.sort(key=lambda line: (round(line.depth), line.left))
    return [line for column in columns(lines) for line in column]


def _is_jumbled(lines: Page) -> bool:
    """Most files draw their lines in reading order, which only climbs to begin another column."""
    steps = [
        below.depth < above.depth - above.size / 2
        for above, below in pairwise(lines)
        if above.left < below.right and below.left < above.right
    ]
    return sum(steps) > max(1, len(steps) / 3)


def columns(boxes: list[_Box]) -> Iterator[list[_Box]]:
    """Lines from top to foot, cut at the gutter that has the most long ones on both sides."""
    long = [box for box in boxes if len(box.text) >= _LONG_LINE]

    def on_each_side(gutter: float) -> int:
        return min(sum(b.right <= gutter for b in long), sum(b.left >= gutter for b in long))

    gutter = max((box.left for box in long), key=lambda x: (on_each_side(x), -x), default=0)
    if on_each_side(gutter) < 3:
        yield boxes
        return
    for crosses, group in groupby(boxes, lambda box: box.left + box.size < gutter < box.right):
        band = list(group)
        left = [box for box in band if crosses or box.right <= gutter]
        yield from [left] if crosses else columns(left)
        yield from columns([box for box in band if box not in left])


def _line_numbers(rows: list[Row], side: int) -> set[Word]:
    """The numbers in the left (0) or right (-1) margin of a pleading, transcript or manuscript."""
    outer = [row[side] for row in rows if re.fullmatch(r"[0-9]{1,4}", row[side].text)]
    columns = defaultdict[Word, Row](list)
    for word in sorted(outer, key=lambda word: word.depth):
        near = (first for first in columns if abs(first.right - word.right) < 1.5 * first.size)
        columns[next(near, word)].append(word)
    return {word for run in columns.values() if _numbers_lines(run, rows, side) for word in run}


def _numbers_lines(numbers: Row, rows: list[Row], side: int) -> bool:
    steps = {int(below.text) - int(above.text) for above, below in pairwise(numbers)}
    if not steps or not (steps == {1} or all(step in (5, 10) for step in steps)):
        return False
    top, foot = numbers[0].depth - numbers[0].size / 2, numbers[-1].depth + numbers[-1].size / 2
    listed = set(numbers)
    beside = [
        words
        for row in rows
        if top < row[0].depth < foot and (words := [w for w in row if w not in listed])
    ]
    margin = numbers[0].size / 2
    left, right = min(n.left for n in numbers) - margin, max(n.right for n in numbers) + margin
    if any(row[0].left < right if side == 0 else row[-1].right > left for row in beside):
        return False
    # Items and paragraphs have such numbers too, but no sentence runs on past one of theirs.
    runs_on = any(
        len(above) > 4
        and above[-1].text[-1] not in ".:;!?"
        and below[0].text[0].islower()
        and any(abs(number.depth - below[0].depth) < number.size for number in numbers)
        for above, below in pairwise(beside)
    )
    gaps = [below.depth - above.depth for above, below in pairwise(numbers)]
    is_ruled = len(numbers) >= _LINES_OF_RULED_PAPER and max(gaps) < 1.1 * min(gaps)
    return runs_on or is_ruled


def _cells(row: Row) -> list[Row]:
    """A table's row comes as one line, so cut it at wide gaps before capitals."""
    gaps = [abs(after.left - before.right) for before, after in pairwise(row)]
    # Twice the narrowest, since a justified line has wide gaps throughout.
    size = row[0].size
    wide = max(1.7 * size, 2 * min(gaps) + size / 2 if len(gaps) > 1 else 0)
    cuts = [
        number
        for number, gap in enumerate(gaps, 1)
        if gap > wide
        and row[number].text[0].isupper()
        and not (row[number].is_filled_in or row[number - 1].is_filled_in)
        and not (number == 1 and _ITEM_MARK.fullmatch(row[0].text))
    ]
    return [row[start:end] for start, end in pairwise([0, *cuts, len(row)])]


def _line(words: Row, height: float, is_cell: bool) -> Line:
    # The larger of two, since either may be a footnote's mark, and past any bullet.
    typical = max(words[len(words) // 2], words[-1], key=lambda word: word.size)
    return Line(
        " ".join(word.text for word in words),
        words[0].left,
        words[-1].right,
        typical.depth,
        typical.size,
        is_fixed_width=all(word.is_fixed_width for word in words),
        is_bold=all(word.is_bold for word in words[len(words) > 1 :]),
        is_filled_in=all(word.is_filled_in for word in words),
        height=height - typical.depth,
        is_cell=is_cell,
    )
