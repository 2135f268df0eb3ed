"""The clause number or heading that each sentence stands under."""

import re
from bisect import bisect_left, bisect_right

from rolecall.document import Document
from rolecall.events.parse import Parse
from rolecall.lang.en.event_words import WORDS

_NUMBER = re.compile(
    r"""(?P<indent>[ \t]*)[#*_ ]*
    (?: (?P<word>[^\W\d]+|§)[ \t]+(?P<named>\d{1,3}(?:\.\d+)*|[IVXL]+|[A-Z])\b[.:]?
      | (?P<dotted>\d{1,2}(?:\.\d{1,2})+)\.?
      | (?P<simple>\d{1,2}|[IVX]{1,5})[.)]
      | \(?(?P<letter>[a-z])[.)]
    )[*_]* (?=\s*["“(]|\s+[^\sa-z\d%]|\s*\Z)""",
    re.VERBOSE,
)
_BREAK = re.compile(r"[ \t*_\r]*\n\s*[^\sa-z]")
_LONGEST_HEADING = 12
_DEEPEST_INDENT = 8


class Sections:
    """Gives "4.2(a) Rent" from a number, a paragraph's letter and a title, as far as there are."""

    def __init__(self, document: Document) -> None:
        self._headings = document.read_from.headings if document.read_from else []
        self._levels: list[tuple[int, str]] = []
        """The indent and number of each open level, where lists nest to make "2.1"."""
        self._number = self._letter = self._title = ""
        self._awaits_title = False
        self._end = 0

    def of(self, tree: Parse, is_item: bool) -> str | None:
        text, start = tree.text, tree.sentence.start
        edge = text.rfind("\n", self._end, start) + 1
        begins_line, self._end = edge > 0 or self._end == 0, tree.sentence.end
        match = _NUMBER.match(text[edge : start + 60]) if begins_line else None
        first = bisect_left(tree.tokens, edge + match.end() if match else 0, key=lambda t: t.start)
        is_titled, self._awaits_title = self._awaits_title, False
        if match and (number := self._numbered(match, is_item, first == tree.size)):
            self._number, self._letter, self._title = number, "", ""
            is_titled, self._awaits_title = True, first == tree.size
        elif match and match["letter"] and self._number and not is_item:
            self._letter = f"({match['letter']})"
        elif begins_line and not (is_item or is_titled) and self._is_heading(tree, edge):
            self._number, self._letter, self._levels = "", "", []
            self._title = tree.read(0, tree.size)
        if is_titled and _is_title(tree, first):
            self._title = tree.read(*tree.trimmed(first, tree.size))
        return f"{self._number}{self._letter} {self._title}".strip() or None

    def _numbered(self, match: re.Match[str], is_item: bool, is_bare: bool) -> str | None:
        indent, word, simple = len(match["indent"]), match["word"], match["simple"]
        if word and word.lower() in WORDS.divisions and not word.islower():
            return f"{word} {match['named']}"
        if not simple or is_item:
            return match["dotted"]
        top = self._number.partition(".")[0]
        if is_bare and simple.isdecimal() and top.isdecimal() and int(simple) < int(top):
            return None  # A page's number.
        outer = [level for level in self._levels if 1 < indent - level[0] <= _DEEPEST_INDENT]
        self._levels = [*outer, (indent, simple)]
        return ".".join(number for _, number in self._levels)

    def _is_heading(self, tree: Parse, edge: int) -> bool:
        """As a reader marked it, or else a title on a line of its own."""
        text, start, end = tree.text, tree.sentence.start, tree.sentence.end
        if self._headings:
            place = bisect_right(self._headings, start, key=lambda heading: heading[0])
            return place > 0 and start < self._headings[place - 1][1]
        is_alone = not text[edge:start].strip("*_# \t") and _BREAK.match(text, end, end + 20)
        stands_out = text[start:end].isupper() or not self._number
        return bool(is_alone and stands_out) and text[end - 1].isalpha() and _is_title(tree, 0)


def _is_title(tree: Parse, first: int) -> bool:
    """A few words from a capital letter on, that are no clause and do not break off."""
    tags = tree.tags[first : tree.size]
    if not 0 < len(tags) <= _LONGEST_HEADING or not tree.tokens[first].text[0].isupper():
        return False
    is_clause = not {"MD", "VBD", "VBZ", "VBP", "PRP", ":"}.isdisjoint(tags[:-1])
    return not is_clause and tags[-1] not in ("IN", "DT", "CC", "TO", ",")
