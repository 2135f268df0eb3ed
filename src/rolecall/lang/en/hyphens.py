"""Telling a word that a line's end broke ("ap-proved") from a compound ("well-known")."""

import re
from collections.abc import Iterator

from rolecall.lang.en.words import is_word
from rolecall.lexicon.word_forms import stems
from rolecall.text.broken import BREAK

_BREAK = re.compile(rf"{BREAK}(?=([^\W\d_]{{1,40}}))")
_FIRST_HALF = re.compile(r"(?<!\w)[^\W\d_]+\Z")
_PREFIXES = frozenset("con de dis en fore im inter mis out over pre re sub un under".split())
_SUFFIXES = frozenset(
    "able age al ant ate ed er es ful ham hood ion less ness ship son ton ward".split()
)


def word_breaks(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """What to take out of `text[start:end]` to mend its broken words."""
    for match in _BREAK.finditer(text, start, end):
        left = _FIRST_HALF.search(text, max(match.start() - 40, 0), match.start())
        if left and (match[0][0] == "\u00ad" or _is_one_word(left[0], match[1])):
            yield match.span()


def _is_one_word(left: str, right: str) -> bool:
    if not (right.islower() or (left + right).isupper()):
        return False
    if is_word(left + right):
        return True
    if right in ("and", "or", "to"):  # As in "pre- and post-war".
        return False
    if left.lower() in _PREFIXES or right in _SUFFIXES or not _is_form(right):
        return True
    is_name = left[0].isupper() and len(right) > 4  # "Seattle-based", but "Washing-ton".
    return _is_form(left + right) or not (is_name or is_word(left))


def _is_form(word: str) -> bool:
    return is_word(word) or any(len(stem) > 3 and is_word(stem) for stem in stems(word.lower()))
