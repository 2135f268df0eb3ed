"""Markdown. The text is the file's own, and the layout tells its prose from its markup."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from rolecall.document import Document
from rolecall.formats.documents.html import BLOCK_TAGS
from rolecall.formats.documents.prose import Prose
from rolecall.layout import Layout
from rolecall.source import Source

# The parser's own option would also take a heading under a rule, anywhere, for front matter.
_FRONT_MATTER = re.compile(
    r"\s*+(---|\+\+\+)[ \t]*\r?\n(?![ \t]*\r?\n).*?^(?:\1|\.\.\.)[ \t]*\r?$", re.S | re.M
)
_HTML = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|pre|code)\b.*?(?:</\1>|\Z)|</?(?P<tag>\w*+)[^<>]*+>",
    re.S | re.I,
)
_CODE_TAG = re.compile(r"<(/?)(?:code|kbd|samp|tt)\b", re.I)
_LONG_LINE = 60
_INLINE = frozenset({"Emphasis", "Strong", "Link", "Image", "Strikethrough"})
_UNREAD = frozenset({"CodeBlock", "Image", "Strikethrough", "HtmlBlock"})


def read(source: Source) -> Iterator[Document]:
    if text := source.read_whole():
        yield Document(text, layout=layout_of(text))


def layout_of(text: str) -> Layout:
    prose, unread, inline, in_code_tag = Prose("auto"), 0, 0, False
    for event, name, start, end in _events(text):
        if event in ("Start", "End"):
            step = 1 if event == "Start" else -1
            unread += step * (name in _UNREAD)
            inline += step * (name in _INLINE)
            if name not in _INLINE:
                prose.end_block()
                in_code_tag = False
            if (event, name) == ("Start", "HtmlBlock"):
                _keep_between_tags(prose, text, start, end)
        elif unread:
            pass
        elif event == "Text":
            prose.keep(start, end, is_code=in_code_tag)
        elif event == "SoftBreak":
            prose.keep(start, end)
            # Without their links' addresses, wrapped lines would look too short to be so.
            is_long = start >= _LONG_LINE and "\n" not in text[start - _LONG_LINE : start]
            if inline or (is_long and text[end : end + 8].lstrip()[:1].islower()):
                prose.join_lines()
        elif event == "HardBreak":  # Less the backslash that may make it one.
            prose.keep(start + (text[start] == "\\"), end)
        elif event == "Code":
            inside = text[start:end].strip("`")
            start += (end - start - len(inside)) // 2 + len(inside) - len(inside.lstrip())
            prose.keep(start, start + len(inside.strip()), is_code=True)
        elif event == "InlineHtml":
            if found := _CODE_TAG.match(text, start):
                in_code_tag = not found[1]
            else:
                _keep_between_tags(prose, text, start, end)
    return prose.layout


def _events(text: str) -> Iterator[tuple[str, str, int, int]]:
    """Each event's kind, the name of the element that it starts or ends, and its offsets."""
    from pyromark import Options, events_with_range

    options = Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES | Options.ENABLE_STRIKETHROUGH
    options |= Options.ENABLE_TASKLISTS | Options.ENABLE_HEADING_ATTRIBUTES | Options.ENABLE_GFM
    text = re.sub(r"\r(?!\n)", "\n", text)
    begins = found.end() if (found := _FRONT_MATTER.match(text)) else 0
    body = text[begins:]
    # The parser counts UTF-8 bytes, which run ahead of characters by the continuation bytes.
    continuations = [found.start() for found in re.finditer(rb"[\x80-\xbf]", body.encode())]
    event: Any
    for event, place in events_with_range(body, options=options):
        kind = _name(event)
        start, end = (
            begins + byte - bisect_left(continuations, byte)
            for byte in (place["start"], place["end"])
        )
        yield kind, _name(event[kind]) if kind in ("Start", "End") else "", start, end


def _name(variant: str | dict[str, Any]) -> str:
    return variant if isinstance(variant, str) else next(iter(variant))


def _keep_between_tags(prose: Prose, text: str, start: int, end: int) -> None:
    for found in _HTML.finditer(text, start, end):
        prose.keep(start, found.start())
        if (tag := (found["tag"] or "").lower()) in BLOCK_TAGS or tag == "br":
            prose.end_block()
        start = found.end()
    prose.keep(start, end)
