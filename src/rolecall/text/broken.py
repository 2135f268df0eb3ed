"""Reading words that a line's end or an HTML entity breaks. Tokens keep the input's characters."""

import html
import re
from collections.abc import Iterable

from rolecall.document import Token

BREAK = r"[-‐\u00ad][ \t]{0,8}+(?:\r\n|[\n\r\f\x85\u2028])[ \t>\f]{0,40}+"
"""A pattern for what stands between the halves of a broken word, a reply's `>` included."""
_BREAK = re.compile(BREAK)
ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z0-9]{1,30}+|#[0-9]{1,7}+|#[xX][0-9a-fA-F]{1,6}+);")


def whole_word(word: str) -> str:
    """The word as it reads: "disapproved" for "dis-\\napproved", and "R&D" for "R&amp;D"."""
    if "&" in word:
        word = ENTITY.sub(lambda entity: html.unescape(entity[0]), word)
    return word if word.isprintable() else _BREAK.sub("", word)


def as_read(text: str, tokens: Iterable[Token]) -> str:
    """The tokens on one line, with whole words, and without what was passed over between them."""
    parts: list[str] = []
    before: Token | None = None
    for token in tokens:
        if before and any(map(str.isspace, text[before.end : token.start])):
            continues = (
                before.text in ("-", "‐") and text[before.start - 1 : before.start].isalnum()
            )
            if not (continues and _BREAK.fullmatch(text, before.start, token.start)):
                parts.append(" ")
        parts.append(whole_word(token.text))
        before = token
    return "".join(parts)
