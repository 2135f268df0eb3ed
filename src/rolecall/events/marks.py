"""The marks of a list's items, such as "-", "(b)" and "2.1.3", and their order."""

import re
from typing import NamedTuple

from rolecall.events.parse import Parse
from rolecall.lang.en.event_words import WORDS

_COUNT = r"\d{1,2}|[a-zA-Z]|[ivx]{1,5}|[IVX]{1,5}"
_MARK = rf"\((?:{_COUNT})\)|(?:[-*+•▪◦·–]|(?:{_COUNT})[.)]|\d+(?:\.\d+)+\.?)(?=[\s*_\[]|\Z)"
_LINE = re.compile(rf"([ \t>]*)({_MARK})?")
_INLINE = re.compile(rf"(?<![^\s:;,])\((?:{_COUNT})\)")
_ROMAN = {
    tens + units: 10 * len(tens) + value
    for tens in ("", "x", "xx")
    for value, units in enumerate(["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"])
}
_LONGEST_INDENT = 60


class Place(NamedTuple):
    """One reading of a mark. "(i)" may be the ninth of the letters or the first of the numerals."""

    series: str
    number: int
    """0 for a bullet, or a line with no mark."""

    def follows(self, other: "Place") -> bool:
        is_next = self.number == other.number == 0 or 0 < self.number - other.number <= 3
        return self.series == other.series and is_next


def places_of(mark: str, indent: str = "") -> list[Place]:
    """With the lowest number first."""
    prefix, _, count = mark.strip("().").rpartition(".")
    if not count.isalnum():
        return [Place(f"{len(indent) // 2}{mark}", 0)]
    shape = "(" * mark.startswith("(") + ("A" if count.isupper() else "")
    if count.isdecimal():
        return [Place(f"{shape}{prefix}.1", int(count))]
    places = [Place(f"{shape}i", _ROMAN[count.lower()])] if count.lower() in _ROMAN else []
    places += [Place(f"{shape}a", ord(count.lower()) - 96)] if len(count) == 1 else []
    return sorted(places, key=lambda place: place.number) or [Place(mark, 0)]


def line_mark(tree: Parse) -> list[Place]:
    """The readings of a line's mark, or of its bare indent. None if the sentence begins no line."""
    start, text = tree.sentence.start, tree.text
    edge = text.rfind("\n", max(start - _LONGEST_INDENT, 0), start) + 1
    line = _LINE.match(text, edge) if edge or start <= _LONGEST_INDENT else None
    if not line or text[line.end() : start].strip(" \t*_[#"):
        return []
    return places_of(line[2] or "", line[1])


def inline_mark(tree: Parse, index: int) -> list[Place]:
    """Not the brackets of "ten (10) days" or "Section 2 (a)"."""
    is_reference = tree.tags[index - 1] == "CD" or tree.lemmas[index - 1] in WORDS.divisions
    mark = _INLINE.match(tree.text, tree.tokens[index].start)
    return places_of(mark[0]) if mark and not is_reference else []
