"""A part of a text as it reads, with the way back to the text's own offsets."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from rolecall.document import Token
from rolecall.text.broken import whole_word


class Edit(NamedTuple):
    start: int
    end: int
    reading: str = ""
    """As many characters as it stands for, or any number that no token will divide."""


class Excerpt:
    """`source[start:end]` after the edits, which are in order. Of two that overlap, one counts."""

    def __init__(self, source: str, start: int, end: int, edits: Sequence[Edit]) -> None:
        self._source = source
        self._shift = None if edits else start
        if not edits:
            self.text = source[start:end]
            return
        self._parts: list[Edit] = []
        for edit in (*edits, Edit(end, end)):
            if edit.start > start:
                self._parts.append(Edit(start, edit.start, source[start : edit.start]))
            if edit.reading and edit.start >= start and edit.end <= end:
                self._parts.append(edit)
            start = max(start, edit.end)
        self._offsets = [0, *accumulate(len(part.reading) for part in self._parts)]
        self.text = "".join(part.reading for part in self._parts)

    def restore(self, tokens: list[Token]) -> list[Token]:
        """Tokens of the excerpt as tokens of the source. It may reuse those it is given."""
        if self._shift is not None:
            for token in tokens if self._shift else ():
                token.start += self._shift
                token.end += self._shift
            return tokens
        return [restored for token in tokens for restored in self._restore(token)]

    def _restore(self, token: Token) -> Iterator[Token]:
        first = bisect_right(self._offsets, token.start) - 1
        last = bisect_left(self._offsets, token.end, first) - 1
        start = self._parts[first].start + token.start - self._offsets[first]
        end = self._parts[last].end + token.end - self._offsets[last + 1]
        word = self._source[start:end]
        if first == last or whole_word(word) == whole_word(token.text):
            yield Token(word, start, end)
            return
        for part in self._parts[first : last + 1]:  # Markup within a word cuts it.
            left = max(part.start, start)
            written = self._source[left : min(part.end, end)]
            if word := written.strip():
                left += written.index(word)
                yield Token(word, left, left + len(word))
