"""What the readers share: telling prose from code and markup, and writing what type shows."""

import re
from dataclasses import dataclass, field
from string import ascii_lowercase

from rolecall.lang.en.dates import written_dates
from rolecall.layout import Block, Layout, Newlines

_PARAGRAPH = re.compile(r"\S[^\r\n]*+(?:(?:\r\n?|\n)[ \t]*+\S[^\r\n]*+)*+")
_RULE = re.compile(r"[-=_*.]{3,}|^[ \t]*+(?:[-*+•] |>[> ]*+)", re.M)
_COMMENT_OR_PROMPT = re.compile(r"\s*+(?:[#$%] |//|/\*|>>> )")
_PLAIN_WORD = re.compile(
    r"[(\[\"'“‘*]*+(?:[$€£§]?[^\W_]++(?:[-'’.,/&:–—][^\W_]++)*+|[&§–—])[%)\]\"'”’*.,;:!?]*+"
)
# A sentence's end, or an item of a list.
_AS_PROSE = re.compile(
    r"[^\W_][)\"'”’*]*+[.!?][)\"'”’*]*+(?:\s|$)|\A\s*+(?:[-*•]|\(?\w{1,4}[.)]|\d[\d.]++) +\w+ \w"
    r"|\A\s*+[A-Z][a-z]*+ [a-z]++ .*[,:;]\s*+\Z"
)
_RAISED_NUMBER = re.compile(r"[-+−–]?[0-9][-+−–,0-9 ]*+|[-+−]")
_RAISED = str.maketrans("0123456789+-−–,", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻˒")
_ROMAN = list(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        "m cm d cd c xc l xl x ix v iv i".split(),
        strict=True,
    )
)


@dataclass
class Prose:
    """The layout of a file whose own characters, markup and all, are its text.

    It hears of the stretches to read, in order. What lies between two in a block is skipped.
    """

    newlines: Newlines
    _blocks: list[Block] = field(default_factory=list)
    _skips: list[tuple[int, int]] = field(default_factory=list)
    _literals: list[tuple[int, int]] = field(default_factory=list)
    _is_open: bool = False

    def keep(self, start: int, end: int, *, is_code: bool = False) -> None:
        if start >= end:
            return
        if is_code:
            self._literals.append((start, end))
        if self._is_open:
            block = self._blocks[-1]
            if block.end < start:
                self._skips.append((block.end, start))
            self._blocks[-1] = block._replace(end=end)
        else:
            self._blocks.append(Block(start, end, self.newlines))
        self._is_open = True

    def join_lines(self) -> None:
        """The open block has shown that its lines are wrapped."""
        if self._is_open:
            self._blocks[-1] = self._blocks[-1]._replace(newlines="join")

    def end_block(self) -> None:
        self._is_open = False

    @property
    def open_block(self) -> Block | None:
        return self._blocks[-1] if self._is_open else None

    @property
    def layout(self) -> Layout:
        return Layout(self._blocks, self._skips, self._literals)


def is_prose(text: str) -> bool:
    """Whether text that is set as code, with an indent or in fixed-width type, is sentences."""
    words = _RULE.sub(" ", text).split()
    if not words or _COMMENT_OR_PROMPT.match(text):
        return False
    plain = sum(bool(_PLAIN_WORD.fullmatch(word[:60])) for word in words)
    if plain < 0.8 * len(words):
        return False
    in_letters = sum(word.isalpha() and len(word) > 1 for word in words)
    return bool(_AS_PROSE.search(text)) or in_letters > max(6, 0.7 * len(words))


def prose_within(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The paragraphs to read of a stretch that is set as code."""
    paragraphs = [found.span() for found in _PARAGRAPH.finditer(text, start, end)]
    kept = [(first, stop) for first, stop in paragraphs if is_prose(text[first:stop])]
    is_mostly_prose = 3 * sum(stop - first for first, stop in kept) > 2 * (end - start)
    return paragraphs if is_mostly_prose else kept


def raised(text: str) -> str:
    """Raised type as characters that cannot join the word or number before them."""
    inside = text.strip()
    if _RAISED_NUMBER.fullmatch(inside):
        return text.translate(_RAISED)
    # Longer words, as in "1st", read rightly as they are.
    needs_sign = inside[:1].isdigit() or (len(inside) == 1 and inside.isalpha())
    return text.replace(inside, f"^{inside}", 1) if needs_sign else text


def counter(number: int, style: str) -> str:
    """An item's number in one of HTML's styles: "1", "a", "A", "i" or "I"."""
    written = ""
    if style in ("i", "I") and 0 < number < 4000:
        for value, numeral in _ROMAN:
            count, number = divmod(number, value)
            written += numeral * count
    elif style in ("a", "A") and 0 < number < 1000:  # After "z", contracts go on with "aa", "bb".
        written = ascii_lowercase[(number - 1) % 26] * ((number + 25) // 26)
    return (written.upper() if style.isupper() else written) or str(number)


def iso_date(written: str) -> str | None:
    """The date that a header gives, in ISO 8601, if it can be read only one way."""
    dates = (found.date for found in written_dates(" ".join(written[:100].split())))
    return next((str(date) for date in dates if date and date.year and date.month), None)
