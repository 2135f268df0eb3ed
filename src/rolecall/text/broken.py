"""Reading words that a line's end or HTML breaks. Tokens keep the input's characters."""

import html
import re
from collections.abc import Iterable

from rolecall.document import Token

BREAK = r"[-‐\u00ad][ \t]{0,8}+(?:\r\n|[\n\r\f\x85\u2028])[ \t>\f]{0,40}+"
"""A pattern for what stands between the halves of a broken word, a reply's `>` included."""
_BREAK = re.compile(BREAK)
_ENTITY = r"&(?:[A-Za-z][A-Za-z0-9]{1,30}+|#[0-9]{1,7}+|#[xX][0-9a-fA-F]{1,6}+);"
ESCAPE = re.compile(rf"{_ENTITY}|<(?i:sup)>([-+−]?[0-9][0-9,]{{0,20}}+)</(?i:sup)>")
"""An HTML entity, or a raised number as Markdown has it."""
_RAISE = str.maketrans("0123456789+-−,", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻˒")


def whole_word(word: str) -> str:
    """The word as it reads: "disapproved" for "dis-\\napproved", and "R&D" for "R&amp;D"."""
    if "&" in word or "<" in word:
        word = ESCAPE.sub(lambda e: e[1].translate(_RAISE) if e[1] else html.unescape(e[0]), word)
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
