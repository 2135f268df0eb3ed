"""From a PDF's lines to its paragraphs, without running heads and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from rolecall.document import Document, ReadFrom
from rolecall.formats.documents.pdf_lines import Line, Page
from rolecall.formats.documents.prose import is_prose
from rolecall.layout import Block, Layout

_MARGIN = 0.2  # Of the page's height. TeX sets page numbers this far in.
_OUTER_MARGIN = 0.05
_MOST_MARGIN_LINES = 4
_GAP = 1.25  # Times the usual step from line to line.
_WIDEST_STEP = 3  # Times the size of the type. Double spacing is about 2.3.
_COLUMN_LINES = 20
_LONG_LINE = 40
_NUMBER = r"(?:\d{1,4}|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3}))"
_PAGE_NUMBER = re.compile(
    rf"^[-–—\[( ]*+(?:page |p\. ?)?{_NUMBER}(?: ?(?:of|/) ?\d+)?[-–—\]) ]*$|\bpage \d+ of \d+$",
    re.I,
)
_OUTER_NUMBER = re.compile(rf"^{_NUMBER} | {_NUMBER}$")
_COUNTER = r"(?:\d{1,2}|[a-z]|[ivx]{2,4})"
_ITEM = re.compile(
    r"[•◦▪‣●○■☐☒*] |[–-] (?![a-z])"
    rf"|(?P<number>\d\d?(?:\.\d\d?)++\.?|{_COUNTER}\.|\(?{_COUNTER}\)) +[\"“]?(?P<letter>[A-Za-z])"
)
_DIVISION = re.compile(r"(?:article|chapter|clause|exhibit|part|schedule|section) \d|\d+\.", re.I)
_STOP = re.compile(r"[.!?][\"'”’)\]]*[\d⁰¹²³⁴-⁹˒]{0,5}$")
_LINES_OF_AN_ITEM = 12


def document_of(pages: list[Page]) -> Document:
    for number, page in enumerate(pages, 1):
        for line in page:
            line.page = number
    style = _Style(pages)
    furniture = _furniture(pages, style)
    pages = [[line for line in page if line not in furniture] for page in pages]
    texts, blocks, starts, position = [], [], list[tuple[int, int]](), 0
    headings = []
    for paragraph in _paragraphs(pages, style):
        start = position
        for line in paragraph:
            if not starts or starts[-1][1] != line.page:
                starts.append((position, line.page))
            position += len(line.text) + 1
        texts.append("\n".join(line.text for line in paragraph))
        if not style.is_code(paragraph):
            is_wrapped = all(line.is_wrapped for line in paragraph[:-1])
            blocks.append(Block(start, position - 1, "join" if is_wrapped else "auto"))
        if style.is_heading(paragraph):
            headings.append((start, position - 1))
        position += 1
    origin = ReadFrom(pages=starts, headings=headings)
    return Document("\n\n".join(texts), read_from=origin, layout=Layout(blocks))


class _Style:
    """The document's habits: its usual type, and the usual step between lines of each size."""

    def __init__(self, pages: list[Page]) -> None:
        sizes, fixed = Counter[float](), Counter[bool]()
        steps = defaultdict[int, Counter[int]](Counter)
        for page in pages:
            for line in page:
                sizes[round(line.size, 1)] += len(line.text)
                fixed[line.is_fixed_width] += len(line.text)
            for above, below in pairwise(page):
                if (
                    above.size * 0.8
                    < (step := below.depth - above.depth)
                    < _WIDEST_STEP * above.size
                ):
                    steps[round(above.size)][round(step)] += len(above.text)
        self.size = max(sizes, key=sizes.__getitem__, default=0)
        self._is_typewritten = fixed[True] > fixed[False]
        self._steps = {size: counts.most_common(1)[0][0] for size, counts in steps.items()}

    def is_gap(self, above: Line, below: Line) -> bool:
        usual = self._steps.get(round(above.size), 1.2 * above.size)
        return below.depth - above.depth > _GAP * usual

    def is_small(self, line: Line) -> bool:
        return line.size < 0.93 * self.size

    def is_code(self, paragraph: list[Line]) -> bool:
        is_fixed_width = all(line.is_fixed_width for line in paragraph)
        if self._is_typewritten or not is_fixed_width or _ends(paragraph[-1]):
            return False
        return not is_prose("\n".join(line.text for line in paragraph))

    def is_heading(self, paragraph: list[Line]) -> bool:
        last = paragraph[-1]
        if len(paragraph) > 2 or last.is_cell or last.text[-1] in ",;:":
            return False
        stands_out = last.size > 1.15 * self.size or all(line.is_bold for line in paragraph)
        is_sentence = ". ." in last.text or (last.text[-1] == "." and last.text.count(" ") > 3)
        return stands_out and not is_sentence and any(map(str.isalpha, last.text))


def _ends(line: Line) -> bool:
    return bool(_STOP.search(line.text[-10:]))


def _furniture(pages: list[Page], style: _Style) -> set[Line]:
    """Running heads, running feet and page numbers."""
    outer = [line for page in pages for line in _outer_lines(page, style)]

    def place(line: Line) -> int:
        return round(min(line.depth, -line.height, key=abs) / 4)

    def wording(line: Line) -> tuple[int, str]:
        # Numbers may differ, but not in what could be a sentence or a chapter's title.
        is_body = _ends(line) or line.size > 1.1 * style.size or _DIVISION.match(line.text)
        return place(line), line.text if is_body else re.sub(r"\d+", "0", line.text)

    pages_with = defaultdict[tuple[int, str], set[int]](set)
    for line in outer:
        pages_with[wording(line)].add(line.page)
    repeated = {
        line
        for line in outer
        if any(line.page + step in pages_with[wording(line)] for step in (-2, -1, 1, 2))
    }
    places = {place(line) for line in repeated}
    found = repeated | {
        line
        for line in outer
        if _PAGE_NUMBER.search(line.text)
        or (place(line) in places and _OUTER_NUMBER.search(line.text) and not _ends(line))
        or _is_a_printers_line(line, pages[line.page - 1], style)
    }
    # A sentence that is all that a page says is its body, wherever it stands.
    return found - {
        line for page in pages if found.issuperset(page) for line in page if _ends(line)
    }


def _is_a_printers_line(line: Line, page: Page, style: _Style) -> bool:
    """What a browser adds at the very edge, known even where there is one page."""
    if not line.is_within(_OUTER_MARGIN) or line.size > 1.1 * style.size:
        return False
    is_alone = not any(1 < abs(line.depth - other.depth) < 3 * line.size for other in page)
    return style.is_small(line) or (is_alone and not _ends(line))


def _outer_lines(page: Page, style: _Style) -> list[Line]:
    """The few lines that a gap sets apart at the page's top and at its foot."""
    lines = sorted(page, key=lambda line: line.depth)
    gaps = [n for n, pair in enumerate(pairwise(lines), 1) if style.is_gap(*pair)]
    ends = (lines[: gaps[0]], lines[gaps[-1] :]) if gaps else (lines,)
    apart = [line for end in ends if len(end) <= _MOST_MARGIN_LINES for line in end]
    numbers = [line for line in (*lines[:1], *lines[-1:]) if _PAGE_NUMBER.search(line.text)]
    outermost = [line for line in lines if line.is_within(_OUTER_MARGIN) and style.is_small(line)]
    return [line for line in apart + numbers + outermost if line.is_within(_MARGIN)]


def _paragraphs(pages: list[Page], style: _Style) -> Iterator[list[Line]]:
    """A page's footnotes wait until the paragraph that runs on past them has ended."""
    body: list[Line] = []
    notes_under: dict[Line, list[Line]] = {}
    for page, following in pairwise([*pages, []]):
        _measure_lines(page)
        end = len(page)
        while end and style.is_small(page[end - 1]):
            end -= 1
        if not end or (following and style.is_small(following[0])):  # Small type that runs on.
            end = len(page)
        body += page[:end]
        if notes := page[end:]:
            notes_under[body[-1]] = notes
    for paragraph in _split(body, style):
        yield paragraph
        yield from _split([note for line in paragraph for note in notes_under.get(line, ())], style)


def _split(lines: list[Line], style: _Style) -> Iterator[list[Line]]:
    paragraph: list[Line] = []
    for index, line in enumerate(lines):
        if paragraph and (
            _opens_item(paragraph, lines[index : index + _LINES_OF_AN_ITEM])
            or _is_break(paragraph, line, style)
        ):
            yield paragraph
            paragraph = []
        paragraph.append(line)
    if paragraph:
        yield paragraph


def _measure_lines(page: Page) -> None:
    """A line is short beside its neighbours, since columns and quotations differ in width."""
    for index, line in enumerate(page):
        column = [
            other
            for other in page[max(index - _COLUMN_LINES, 0) : index + _COLUMN_LINES]
            if abs(other.left - line.left) < 4 * line.size
        ]
        near = [
            other for other in column if abs(other.depth - line.depth) < _WIDEST_STEP * line.size
        ]
        word = page[index + 1].text.partition(" ")[0] if index + 1 < len(page) else "following"
        needed = line.right + 0.6 * line.size * (len(word) + 3)
        line.stops_short = any(other.right > needed for other in near)
        line.is_wrapped = len(line.text) >= _LONG_LINE and all(o.right <= needed for o in column)


def _opens_item(paragraph: list[Line], following: list[Line]) -> bool:
    if not (item := _ITEM.match(following[0].text)):
        return False
    # A wrap can also put a sentence's last word first on a line: "under section / 1. The".
    above = paragraph[-1]
    if not item["number"] or above.stops_short:
        return True
    if item["letter"].isupper() and not (above.is_wrapped and above.text[-1].isalpha()):
        return True
    earlier = [_ITEM.match(paragraph[0].text)]
    later = [_ITEM.match(line.text) for line in following[1:]]
    is_first = _successor(item) in ("2.", "(b)", "(2)", "2)", "b)", "b.")
    return any(other and _successor(other) == item["number"] for other in earlier) or (
        is_first and any(other and other["number"] == _successor(item) for other in later)
    )


def _successor(item: re.Match[str]) -> str:
    """The number of the item that would follow: "4.3" for "4.2", and "(b)" for "(a)"."""
    return re.sub(
        r"(?:(\d+)|[a-z])(?=\W*$)",
        lambda last: str(int(last[1]) + 1) if last[1] else chr(ord(last[0]) + 1),
        item["number"] or "",
    )


def _is_break(paragraph: list[Line], below: Line, style: _Style) -> bool:
    above = paragraph[-1]
    if abs(above.size - below.size) > 0.12 * max(above.size, below.size):
        return True
    if below.is_filled_in and above.text.endswith(("?", ":")):
        return True
    step = (below.depth - above.depth) / above.size
    is_new_column = below.page != above.page or step < -_WIDEST_STEP
    is_set_apart = above.stops_short or below.stops_short or is_new_column or _ends(above)
    if above.is_fixed_width != below.is_fixed_width and is_set_apart:
        return True
    if len(paragraph) == 1 and above.is_bold and not below.is_bold and not above.is_wrapped:
        return not below.text[0].islower()
    if (
        below.text[0].islower()
        and not _ends(above)
        and (is_new_column or 0.5 < step < _WIDEST_STEP)
    ):
        return False
    if is_new_column:
        return above.stops_short or _ends(above)
    return above.stops_short or step < 0.5 or style.is_gap(above, below)
