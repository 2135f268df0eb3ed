"""A sentence as it reads, without markup, cue times or broken words, but with its offsets."""

import unicodedata
from collections import Counter

from rolecall.document import Sentence, Token
from rolecall.text.broken import as_read, whole_word

_UNSHOWN = "\u2069"  # One of the characters that pages drop.


def reading(text: str, sentence: Sentence) -> str:
    """The sentence's text, in which a character that no page shows pads what is left out."""
    own = text[sentence.start : sentence.end]
    if as_read(text, sentence.tokens) == " ".join(own.split()):
        return own
    parts: list[str] = []
    before: Token | None = None
    for token in sentence.tokens:
        word = whole_word(token.text)
        is_apart = before and as_read(text, [before, token]).endswith(f" {word}")
        gap = token.start - (before.end if before else sentence.start)
        parts += [(" " if is_apart else "").ljust(gap, _UNSHOWN)]
        parts += [word.ljust(len(token.text), _UNSHOWN)]
        before = token
    return "".join(parts).ljust(len(own), _UNSHOWN)


def is_right_to_left(text: str) -> bool:
    """By most of its letters. A browser goes by the first, which may be of a name in Latin ones."""
    if text.isascii():
        return False
    classes = Counter(map(unicodedata.bidirectional, text))
    return classes["R"] + classes["AL"] > classes["L"]
