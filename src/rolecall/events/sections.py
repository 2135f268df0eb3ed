"""The clause number or heading that each sentence stands under."""

import re
from bisect import bisect_right

from rolecall.document import Document
from rolecall.events.parse import Parse
from rolecall.lang.en.event_words import WORDS

_NUMBER = re.compile(
    r"([ \t]*)[#*_ ]*(?:([^\W\d]+|§)[ \t]*(\d{1,3}(?:\.\d+)*|[IVXL]+|[A-Z])\b[.:]?"
    r"|(\d{1,2}(?:\.\d{1,2})+)\.?|(\d{1,2}|[IVX]{1,5})[.)])[*_]*(?=\s*[\"“(]|\s+[^\sa-z\d%]|\s*\Z)"
)
_BREAK = re.compile(r"[ \t*_\r]*\n\s*[^\sa-z]")
_LONGEST_HEADING = 12
_DEEPEST_INDENT = 8


class Sections:
    def __init__(self, document: Document) -> None:
        self._headings = document.read_from.headings if document.read_from else []
        self._levels: list[tuple[int, str]] = []
        """The indent and number of each open level, where lists nest to make "2.1"."""
        self._section: str | None = None
        self._is_numbered = self._awaits_title = False
        self._end = 0

    def of(self, tree: Parse, is_item: bool) -> str | None:
        text, start, end = tree.text, tree.sentence.start, tree.sentence.end
        edge = text.rfind("\n", self._end, start) + 1
        begins_line, self._end = edge > 0 or self._end == 0, end
        match = _NUMBER.match(text[edge : start + 60]) if begins_line else None
        is_bare = match is not None and not text[edge + match.end() : end].strip()
        if match and (number := self._number(match, is_item, is_bare)):
            self._section, self._is_numbered = number, not match[2] or is_bare
        elif (
            begins_line and not is_item and not self._awaits_title and self._is_heading(tree, edge)
        ):
            self._section, self._levels, self._is_numbered = tree.read(0, tree.size), [], False
        self._awaits_title = is_bare
        return self._section

    def _number(self, match: re.Match[str], is_item: bool, is_bare: bool) -> str | None:
        indent, word, named, dotted, simple = match.groups()
        if word:
            return (
                f"{word} {named}"
                if word.lower() in WORDS.divisions and not word.islower()
                else None
            )
        if dotted or is_item:
            return str(dotted) if dotted else None
        top = (self._section or "").partition(".")[0]
        if is_bare and simple.isdecimal() and top.isdecimal() and int(simple) < int(top):
            return None  # A page's number.
        outer = [x for x in self._levels if 1 < len(indent) - x[0] <= _DEEPEST_INDENT]
        self._levels = [*outer, (len(indent), simple)]
        return ".".join(number for _, number in self._levels)

    def _is_heading(self, tree: Parse, edge: int) -> bool:
        """As a reader marked it, or else a short line of its own that is no sentence."""
        text, start, end = tree.text, tree.sentence.start, tree.sentence.end
        if self._headings:
            place = bisect_right(self._headings, start, key=lambda heading: heading[0])
            return place > 0 and start < self._headings[place - 1][1]
        is_alone = not text[edge:start].strip("*_# \t") and _BREAK.match(text, end, end + 20)
        is_label = tree.size <= _LONGEST_HEADING and tree.words[tree.size - 1].isalpha()
        is_clause = not {"MD", "VBD", "VBZ", "VBP", ":"}.isdisjoint(tree.tags)
        is_cut = tree.tags[tree.size - 1] in ("IN", "DT", "CC", "TO") or text[start].islower()
        stands_out = text[start:end].isupper() or not self._is_numbered
        return bool(is_alone and is_label and stands_out) and not is_clause and not is_cut
