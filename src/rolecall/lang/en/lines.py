"""Telling a wrapped line from a break, by the marks that begin lines and by their lengths."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rolecall.lang.en.evidence import UNSPACED
from rolecall.lang.en.words import JOINERS, is_opener, is_word
from rolecall.layout import Newlines

BULLETS = "•◦▪▫■□●○‣⁃∙·►▸▶➢➤✓✔☐☑☒\uf0a7\uf0b7"  # The last two are Word's, in a symbol font.
_COUNTER = r"(?:\d{1,3}|[A-Za-z]|[ivx]{2,5}|[IVX]{2,5})"
LIST_MARK = re.compile(
    rf"[{BULLETS}][ \t]{{0,40}}"
    rf"|(?:[-*+–—]|\({_COUNTER}\)|{_COUNTER}(?:\.\)|[.)])|\[\d{{1,3}}\]|\d{{1,2}}(?:\.\d{{1,2}}){{1,4}}\.?)"
    r"(?:[^\S\n\r]{1,40}|$)"
)
"""A bullet, number or letter that may begin an item, with the space after it."""

_LINE = re.compile(
    r"[^\S\n\r\f\x85\u2028\u2029]*+(?P<reply>(?:>(?![=<_.:])[ \t]*+)*+)"
    r"(?P<words>[^\n\r\f\x85\u2028\u2029]*+)(?P<end>\r\n|.|)",
    re.DOTALL,
)
_ON_ITS_OWN = re.compile(r"#{1,6} |\|.*\|$|```|[-=_*~#] ?[-=_*~#] ?[-=_*~#](?:.*[-=_*~#])?$")
"""A Markdown heading, a row of a table, or a rule."""
_LABEL = re.compile(
    r"(?:[\[(]?\d[\d/.:, -]{3,20}(?:[AaPp][Mm])?[\])]?[ -]{1,3})?"  # The time of a message.
    r"(?:<[\w.-]{1,20}>|@?[^\W\d_][\w.'’-]{0,20}+(?: [A-Z\d][\w.'’-]{0,20}+){0,3}:)(?:\s|$)"
)
"""A speaker's name, or that of a field."""
_CLOSED = re.compile(r"[.!?…:。！？：؟।][\"'”’)\]*」』]{0,3}\Z")
_PROSE = re.compile(r"[.!?\"”,]$|[.!?] |[。，]")
_NOT_IN_TITLES = re.compile(r"(?<!\S)[a-z]{5}|[a-z][.!?] |\|")
_ITEM_END = re.compile(r"(?:[.!?:;][\"'”’)]?|[;,] (?:and|or|and/or))\Z")
_PAGE_NUMBER = re.compile(r"(?i)<page>\s*+\d*|(?:page )?\d{1,3}(?: of \d{1,3})?|- ?\d{1,3} ?-")
_PAGE_MARK = re.compile(r"\f|<PAGE>|Page \d|- ?\d{1,3} ?-")
"""Without one of these, a number on a line of its own may be part of the text."""

_NEIGHBOURS = 6
_NARROWEST, _WIDEST = 20, 140
"""No text is wrapped at a width outside these."""
_USUAL_WIDTH = 55
"""From here on, a line may be a wrapped one without further evidence."""
_SLACK = 0.85
"""Lines of equal width on a page differ this much in their number of letters."""


class _Line(NamedTuple):
    start: int
    end: int
    words: str
    width: int
    replies: int
    """How many `>` marks it has."""
    is_first: bool
    """Whether it follows a blank line, or begins a page."""
    first_word: str
    turns_page: bool = False
    """Whether it goes on a sentence from the page before."""

    @property
    def last_word(self) -> str:
        return self.words[-_WIDEST:].rsplit(maxsplit=1)[-1]


class Paragraph(NamedTuple):
    """Lines that only wrapping keeps apart."""

    start: int
    end: int
    skips: list[tuple[int, int]]
    """The marks of a reply, and the numbers of pages."""


def paragraphs(text: str, newlines: Newlines) -> Iterator[Paragraph]:
    lines = list(_lines(text))
    if newlines != "break" and len(lines) > 2 and _PAGE_MARK.search(text):
        lines = list(_across_pages(text, lines))
    layout, first = _Page(lines), 0
    for index in range(1, len(lines) + 1):
        if index < len(lines) and lines[index].turns_page:
            continue
        if (
            index == len(lines)
            or lines[index].is_first
            or newlines == "break"
            or (newlines == "auto" and layout.breaks_before(index, lines[first]))
        ):
            skips = [
                (above.end + 1 if line.turns_page else text.index(">", above.end), line.start)
                for above, line in pairwise(lines[first:index])
                if line.replies or line.turns_page
            ]
            yield Paragraph(lines[first].start, lines[index - 1].end, skips)
            first = index


def _across_pages(text: str, lines: list[_Line]) -> Iterator[_Line]:
    """The lines, less the numbers and running heads of pages that turn in mid-sentence."""
    after_numbers = Counter(b.words for a, b in pairwise(lines) if _PAGE_NUMBER.fullmatch(a.words))
    heads = {
        words for words, count in after_numbers.items() if count > 2 and not words[0].islower()
    }
    above: _Line | None = None
    held: list[_Line] = []
    for line in lines:
        if _PAGE_NUMBER.fullmatch(line.words) or (held and line.words in heads):
            held.append(line)
            continue
        is_turn = above and held and _PAGE_MARK.search(text, above.end, line.start)
        if above and is_turn and _is_cut(above, line):
            line = line._replace(is_first=False, turns_page=True)
        else:
            yield from held
        yield (above := line)
        held = []
    yield from held


def _is_cut(above: _Line, line: _Line) -> bool:
    is_open = above.words[-1] == "," or _dangles(above)
    if LIST_MARK.match(line.words) or _CLOSED.search(above.words[-4:]):
        return False
    is_prose = above.width >= _USUAL_WIDTH and not (_is_title(above) or is_opener(line.first_word))
    return is_open or line.first_word.islower() or (is_prose and above.words[-1].islower())


def _lines(text: str) -> Iterator[_Line]:
    is_first, replies = True, 0
    for match in _LINE.finditer(text):
        start, words = match.start("words"), match["words"].rstrip()
        if match["reply"].count(">") == 1 and words[:1].isdigit() and not replies:
            start, words = match.start("reply"), match["reply"] + words  # "> 5 mg" is a comparison.
        replies = text.count(">", match.start(), start)
        if words:
            end = start + len(words)
            first = words[0] if UNSPACED.match(words) else words[:_WIDEST].split(maxsplit=1)[0]
            yield _Line(
                start, end, words, end - match.start(), replies, is_first, first.rstrip(",")
            )
        is_first = not words or match["end"] in ("\f", "\u2029")


class _Page:
    def __init__(self, lines: Sequence[_Line]) -> None:
        self._lines = lines
        self._runs_on = [*map(_runs_on, lines, lines[1:]), False]

    def breaks_before(self, index: int, opening: _Line) -> bool:
        """Whether line `index` starts afresh, where `opening` was the last line that did."""
        above, line = self._lines[index - 1 : index + 1]
        if _ON_ITS_OWN.match(above.words) or _ON_ITS_OWN.match(line.words):
            return True
        if above is opening and LIST_MARK.fullmatch(above.words):
            return False
        if above.replies != line.replies:  # Mail programs rewrap replies, and lose their marks.
            return not (self._runs_on[index - 1] and above.width >= _NARROWEST)
        if "\t" in above.words[6:] and "\t" in line.words:  # Rows of a table.
            return True
        near = range(max(index - 1 - _NEIGHBOURS, 0), min(index + _NEIGHBOURS, len(self._lines)))
        if mark := LIST_MARK.match(line.words):
            return self._begins_item(index, opening, mark[0].strip(), self._is_full(index, near))
        runs_on = self._runs_on[index - 1]
        if _LABEL.match(line.words) and _LABEL.match(opening.words) and not _dangles(above):
            return not (runs_on and self._is_full(index, near) and self._is_wrapped(index, near))
        if runs_on:
            return self._is_note(index, near)
        is_full = self._is_full(index, near)
        opens = is_opener(line.first_word) and line.first_word != "I"
        if _dangles(above):
            return opens and not is_full and above.last_word != "the"
        if opens and _follows_heading(above, line):
            return True
        # Where blank lines part paragraphs, one would follow a title too.
        may_be_title = above is opening and (index == 1 or not above.is_first)
        if may_be_title and _is_title(above) and _starts_afresh(line):
            return True
        if above is opening and _is_cut_before_name(above, line):
            return False
        if not is_full:
            # Prose that was edited after it was wrapped has short lines in mid-sentence.
            is_prose = index > 1 and self._runs_on[index - 2] and above.width >= _USUAL_WIDTH - 15
            is_open = is_prose and above.words[-1].isalnum() and not LIST_MARK.match(opening.words)
            return opens or not is_open
        if self._is_wrapped(index, near):
            return False
        return above.words[-1] != "," and (above.width < _USUAL_WIDTH or _starts_afresh(line))

    def _between_blanks(self, index: int, near: range) -> Sequence[_Line]:
        """The lines of `near` that no blank line parts from line `index`."""
        starts = [number for number in near if self._lines[number].is_first]
        first = max((number for number in starts if number < index), default=near.start)
        return self._lines[first : min((n for n in starts if n > index), default=near.stop)]

    def _is_full(self, index: int, near: range) -> bool:
        """Whether the first word of line `index` had no room on the line above."""
        lines = self._between_blanks(index, near)
        # A long link sticks out of any margin.
        widest = max((line.width for line in lines if " " in line.words), default=0)
        wraps, slack = [number for number in near if self._runs_on[number]], _SLACK
        if len(wraps) > 2:
            margin = max(self._lines[number].width for number in wraps)
            widest = min(widest, margin) if len(lines) > 2 else margin
            if all(_needed(*self._lines[number : number + 2]) > margin for number in wraps):
                slack = 1  # The lines were wrapped by counting letters.
        above, line = self._lines[index - 1 : index + 1]
        return _needed(above, line) >= max(slack * widest, _NARROWEST) and above.width <= _WIDEST

    def _is_wrapped(self, index: int, near: range) -> bool:
        """Whether a nearby line of about the length of the one above runs on in mid-sentence."""
        width = self._lines[index - 1].width
        return any(
            self._runs_on[number]
            and number != index - 1
            and max(0.75 * width, _NARROWEST) <= self._lines[number].width <= _WIDEST
            for number in near
        )

    def _is_note(self, index: int, near: range) -> bool:
        """Whether a line in lower case is an entry of its own, as in a list with no marks."""
        above = self._lines[index - 1]
        if above.words[-1] == "," or _dangles(above) or LIST_MARK.match(above.words):
            return False
        lines = self._between_blanks(index, near)
        widest = max(line.width for line in lines)
        if widest > _WIDEST and any(
            x.width > _WIDEST and _CLOSED.search(x.words[-4:]) for x in lines
        ):
            return above.width < _USUAL_WIDTH
        if len(lines) < 3 or any(_PROSE.search(line.words, 0, _WIDEST) for line in lines):
            return False
        if any(line.words[0].isupper() for line in lines[1:]):
            return False
        short = sum(_needed(a, b) < _SLACK * widest for a, b in pairwise(lines))
        return widest < _NARROWEST or 3 * short >= len(lines) - 1

    def _begins_item(self, index: int, opening: _Line, mark: str, is_full: bool) -> bool:
        """Wrapping also puts dashes, numbers and initials at the start of a line."""
        above, line = self._lines[index - 1 : index + 1]
        if mark in BULLETS:
            return True
        for other in (opening, *self._lines[index + 1 : index + 2]):
            if (sibling := LIST_MARK.match(other.words)) and _style(sibling[0]) == _style(mark):
                return True
        if _ITEM_END.search(above.words[-8:]):
            # After a full line, this may be an initial, or an item that is listed within a line.
            may_be_inline = _style(mark) == "A." or (mark[0] == "(" and above.words[-1] != ":")
            return not (is_full and (above.words[-1] == "." or may_be_inline))
        if _dangles(above):
            return False
        return not is_full or (
            mark in ("1.", "1)", "-", "*") and line.words[len(mark) :].lstrip()[:1].isupper()
        )


def _runs_on(above: _Line, line: _Line) -> bool:
    """Whether the words alone suggest that a sentence goes on from one line to the next."""
    if line.is_first or LIST_MARK.match(line.words) or _CLOSED.search(above.words[-4:]):
        return False
    if above.words.isupper() and line.words.isupper():
        return above.words.count(" ") > 5
    first = line.first_word
    if first[:1].isalpha() and first[0].lower() == first[0].upper():  # A script with no capitals.
        return above.width >= max(_NARROWEST, _SLACK * line.width)
    return first[:1].islower() and first.islower() and not first.startswith(("http", "www."))


def _needed(above: _Line, line: _Line) -> int:
    """The width of a line with the next word, a space and a comma."""
    return above.width + 2 + len(line.first_word)


def _dangles(line: _Line) -> bool:
    """Whether a line ends as no sentence does."""
    last = line.last_word
    return last in JOINERS or last == "v." or (last[-1] in "-‐\u00ad" and last[-2:-1].isalnum())


def _is_title(line: _Line) -> bool:
    return line.words[-1].isalpha() and not _NOT_IN_TITLES.search(line.words)


def _follows_heading(above: _Line, line: _Line) -> bool:
    """Whether a line's first capital is neither a name's nor a title's, after a bare word."""
    return above.words[-1].isalnum() and line.words[len(line.first_word) :][:3].islower()


def _is_cut_before_name(above: _Line, line: _Line) -> bool:
    """Whether two lines too short to show a width are one: "The board praised | Ann Lee."."""
    is_clause = is_opener(above.first_word) and above.last_word.islower()
    is_name = not (is_opener(line.first_word) or _starts_afresh(line))
    has_no_room = _needed(above, line) >= _SLACK * line.width
    is_open = above.words[-1].isalpha() and line.words[-1] in ".!?"
    return above.is_first and is_clause and is_name and has_no_room and is_open


def _style(mark: str) -> str:
    return re.sub(r"\d+", "1", re.sub(r"[A-Z]+", "A", re.sub(r"[a-z]+", "a", mark.strip())))


def _starts_afresh(line: _Line) -> bool:
    """Whether a line starts as only a sentence, a byline or a field does."""
    first = line.first_word
    if first == "By" or _LABEL.match(line.words):
        return True
    is_name = line.words[len(first) + 1 : len(first) + 2].isupper()
    return first.istitle() and first != "I" and is_word(first) and not is_name
