"""The clause number or heading that each sentence stands under."""

import re
from bisect import bisect_right

from rolecall.document import Document
from rolecall.events.new.parse import Parse
from rolecall.lang.en.event_words import WORDS

_NUMBER = re.compile(
    r"([ \t]*)[#*_ ]*(?:([^\W\d]+|§)[ \t]*(\d{1,3}(?:\.\d+)*|[IVXL]+|[A-Z])\b[.:]?"
    r"|(\d{1,2}(?:\.\d{1,2})+)\.?|(\d{1,2}|[IVX]{1,5})[.)])[*_]*(?=\s+[^\sa-z\d%]|\s*\Z)"
)
_LONGEST_HEADING = 12


class Sections:
    def __init__(self, document: Document) -> None:
        self._headings = list(getattr(document.read_from, "headings", ()))
        self._numbers: list[tuple[int, str]] = []
        """The indent and number of each open level, where lists nest to make "2.1"."""
        self._section: str | None = None
        self._has_text = True
        self._end = 0

    def of(self, tree: Parse, is_item: bool) -> str | None:
        text, start, end = tree.text, tree.sentence.start, tree.sentence.end
        edge = text.rfind("\n", self._end, start) + 1
        begins_line, self._end = edge > 0 or self._end == 0, end
        if not begins_line:
            return self._section
        number = _NUMBER.match(text[edge : start + 60])
        if number and (found := self._number(number, is_item)):
            self._section, self._has_text = found, text[edge + number.end() : end].strip() != ""
        elif self._is_heading(tree, edge) and not is_item:
            if self._has_text:  # Else it is the title of the number on the line before.
                self._section, self._numbers = tree.read(0, tree.size), []
            self._has_text = True
        else:
            self._has_text = True
        return self._section

    def _number(self, match: re.Match[str], is_item: bool) -> str | None:
        indent, word, named, dotted, simple = match.groups()
        if word:
            is_division = word.lower() in WORDS.divisions and not word.islower()
            return f"{word} {named}" if is_division else None
        if dotted or is_item:
            return str(dotted) if dotted else None
        self._numbers = [
            level for level in self._numbers if level[0] + 1 < len(indent) < level[0] + 9
        ]
        self._numbers.append((len(indent), simple))
        return ".".join(number for _, number in self._numbers)

    def _is_heading(self, tree: Parse, edge: int) -> bool:
        start, end = tree.sentence.start, tree.sentence.end
        if place := bisect_right(self._headings, (start, len(tree.text))):
            if start < self._headings[place - 1][1]:
                return True
        before = tree.text[edge:start].strip()
        if self._headings or before.startswith("#"):
            return before.startswith("#")
        is_alone = not before.strip("*_") and tree.text[end : end + 4].strip(" \t*_\r")[:1] == "\n"
        is_label = tree.size <= _LONGEST_HEADING and tree.words[tree.size - 1].isalpha()
        is_clause = (
            not {"MD", "VBD", "VBZ", "VBP", "VB"}.isdisjoint(tree.tags) or ":" in tree.vocabulary
        )
        is_parted = edge == 0 or not tree.text[max(edge - 3, 0) : edge - 1].strip("\r")[-1:].strip()
        is_titled = tree.tokens[0].text[0].isupper() and tree.tags[tree.size - 1] not in (
            "IN",
            "DT",
            "CC",
            "TO",
        )
        return (
            is_alone
            and is_label
            and is_titled
            and not is_clause
            and (is_parted or tree.text[start:end].isupper() or self._is_after_stop(tree, edge))
        )

    @staticmethod
    def _is_after_stop(tree: Parse, edge: int) -> bool:
        return tree.text[max(edge - 4, 0) : edge].rstrip()[-1:] in '.]”"'
