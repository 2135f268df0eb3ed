"""Markdown. The text is the file's own, and the layout tells its prose from its markup."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from rolecall.document import Document, ReadFrom
from rolecall.formats.documents.paragraphs import BLOCK_TAGS
from rolecall.formats.documents.prose import Prose, iso_date, prose_within
from rolecall.layout import Layout
from rolecall.source import Source

# The parser's own option would also take a heading under a rule, anywhere, for front matter.
_FRONT_MATTER = re.compile(
    r"\s*+(---|\+\+\+)[ \t\r]*\n(?:#.*+\n)*+"
    r"(?:[\w\"' .-]{1,40}[:=]|\[)(?s:.*?)^(?:\1|\.\.\.)[ \t\r]*$",
    re.M,
)
_DATE = re.compile(
    r"^(?:date|pub_?date|published|publish_?date)[ \t]*[:=][ \t\"']*+(.*)", re.I | re.M
)
_HTML = re.compile(
    r"<!--.*?(?:-->|\Z)|(?P<power><sup>[-+−]?\d[\d,]*+</sup>)"
    r"|<(?P<unread>script|style|pre|code|del|s|strike)\b[^<>]*+>(?P<inside>.*?)(?:</(?P=unread)>|\Z)"
    r"|</?(?P<tag>\w*+)[^<>]*+>",
    re.S | re.I,
)
_INLINE_TAG = re.compile(r"<(/?)(?:(?P<code>code|kbd|samp|tt)|del|s|strike)\b", re.I)
_BLANK = re.compile(r"<([A-Za-z][A-Za-z -]{0,40})>")
_UNCLOSED_TAGS = BLOCK_TAGS | {"br", "wbr", "img", "input", "tbody", "thead"}
_LONG_LINE = 60
_INLINE = frozenset({"Emphasis", "Strong", "Link", "Image", "Strikethrough"})
_UNREAD = frozenset({"CodeBlock", "Image", "Strikethrough", "HtmlBlock"})

Event = tuple[str, str, int, int]
"""Its kind, the name of the element that it starts or ends, and its offsets."""


def read(source: Source) -> Iterator[Document]:
    if text := source.read_whole():
        front = _FRONT_MATTER.match(masked := _masked(text))
        dated = front and _DATE.search(front[0])
        layout, headings = _layout_and_headings(masked, text)
        yield Document(
            text,
            read_from=ReadFrom(headings=headings) if headings else None,
            layout=layout,
            date=iso_date(dated[1]) if dated else None,
        )


def layout_of(text: str) -> Layout:
    return _layout_and_headings(_masked(text), text)[0]


def _masked(text: str) -> str:
    """The text for the parser, of the same length, without what only looks like markup."""
    closed = {name.lower() for name in re.findall(r"</(\w++)>", text)} | _UNCLOSED_TAGS

    def blank(found: re.Match[str]) -> str:  # As in "Dear <Name>".
        return found[0] if found[1].split()[0].lower() in closed else f"‹{found[1]}›"

    text = re.sub(r"\r(?!\n)", "\n", _BLANK.sub(blank, text))
    return re.sub(r"(?<!~)~(?!~)", "≈", text)  # "3~5 days or 7~9" strikes nothing out.


def _layout_and_headings(masked: str, text: str) -> tuple[Layout, list[tuple[int, int]]]:
    prose, headings = Prose("auto"), []
    unread, inline, read_to = 0, 0, 0
    in_code_tag, in_struck_tag = False, False
    front = _FRONT_MATTER.match(masked)
    for event, name, start, end in _events(masked, front.end() if front else 0, len(text)):
        if event in ("Start", "End"):
            step = 1 if event == "Start" else -1
            unread += step * (name in _UNREAD)
            inline += step * (name in _INLINE)
            if (event, name) == ("End", "Heading") and (block := prose.open_block):
                headings.append((block.start, block.end))
            if name not in _INLINE:
                prose.end_block()
                in_code_tag = in_struck_tag = False
            if (event, name) == ("Start", "HtmlBlock"):
                _keep_between_tags(prose, masked, start, end)
        elif unread or start < read_to:
            pass
        elif event == "InlineHtml":
            if found := _INLINE_TAG.match(text, start):
                in_code_tag = not found[1] if found["code"] else in_code_tag
                in_struck_tag = in_struck_tag if found["code"] else not found[1]
            elif not in_struck_tag:
                found = _HTML.match(text, start, start + 40)
                read_to = found.end() if found and found["power"] else end
                _keep_between_tags(prose, masked, start, read_to)
        elif in_struck_tag:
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
    return prose.layout, headings


def _events(text: str, begins: int, ends: int, *, is_indented: bool = False) -> Iterator[Event]:
    from pyromark import Options, events_with_range

    options = Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES | Options.ENABLE_STRIKETHROUGH
    options |= Options.ENABLE_TASKLISTS | Options.ENABLE_HEADING_ATTRIBUTES | Options.ENABLE_GFM
    body = text[begins:ends]
    # The parser counts UTF-8 bytes, which run ahead of characters by the continuation bytes.
    continuations = [found.start() for found in re.finditer(rb"[\x80-\xbf]", body.encode())]
    event: Any
    for event, place in events_with_range(body, options=options):
        kind = _name(event)
        start, end = (
            begins + byte - bisect_left(continuations, byte)
            for byte in (place["start"], place["end"])
        )
        # An indent makes code, by the spec, but people indent clauses and quotations too.
        if event == {"Start": {"CodeBlock": "Indented"}} and not is_indented:
            for first, stop in prose_within(text, start, end):
                yield from _events(text, first, stop, is_indented=True)
        yield kind, _name(event[kind]) if kind in ("Start", "End") else "", start, end


def _name(variant: str | dict[str, Any]) -> str:
    return variant if isinstance(variant, str) else next(iter(variant))


def _keep_between_tags(prose: Prose, text: str, start: int, end: int) -> None:
    for found in _HTML.finditer(text, start, end):
        if found["power"]:  # It reads as raised digits.
            continue
        prose.keep(start, found.start())
        if (tag := (found["tag"] or found["unread"] or "").lower()) in BLOCK_TAGS or tag == "br":
            prose.end_block()
        for first, stop in prose_within(text, *found.span("inside")) if tag == "pre" else ():
            prose.keep(first, stop)
            prose.end_block()
        start = found.end()
    prose.keep(start, end)
