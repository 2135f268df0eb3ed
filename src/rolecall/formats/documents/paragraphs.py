"""From a tree of HTML to paragraphs as a browser shows them, and from those to a document."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count, islice
from typing import TYPE_CHECKING

from rolecall.document import Document, ReadFrom
from rolecall.formats.documents.prose import counter, prose_within, raised
from rolecall.layout import Block, Layout
from rolecall.source import Source

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_HEADINGS = frozenset("h1 h2 h3 h4 h5 h6".split())
BLOCK_TAGS = _HEADINGS | frozenset(
    "address article aside blockquote body caption center dd details dialog dir div dl dt fieldset "
    "figcaption figure footer form header hgroup hr legend li listing main ol p plaintext pre "
    "section summary table td th tr ul xmp".split()
)
MARK_TAG = "marker"
"""No tag of HTML's. It holds a number that Word gave to the paragraph."""
DEEPEST_INDENT = 8

_CODE = frozenset("code kbd samp tt".split())
_PREFORMATTED = frozenset("pre listing plaintext xmp".split())
_CODE_CLASS = re.compile(
    r"highlight|lang(?:uage)?-(?!text|plain|none)|prettyprint|source|code", re.I
)
_LINK_SIGNS = frozenset("# ¶ ↑ ↩ ↩︎ ^ 🔗".split())
_SPACES = re.compile(r"[ \t\r\n\f]+")
_KEEPS_LINES = re.compile(r"white-space\s*:\s*(?:pre|break-spaces)", re.I)
_STRUCK = re.compile(r"text-decoration[\w-]*\s*:[^;]*line-through", re.I)
_RAISED = re.compile(r"vertical-align\s*:\s*(?:super|(?:text-)?top)|(?<![\w-])top\s*:\s*-", re.I)
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_LIST_STYLE = re.compile(r"list-style(?:-type)?\s*:\s*(lower|upper)-(r?)", re.I)
_TYPED_MARK = re.compile(
    r"(?:[•·●▪◦]|\(?(?:\d{1,3}|[A-Za-z]|[ivx]{2,5})[.)]|\d+(?:\.\d+)+\.?)(?!\S)"
)
_LONGEST_HEADING = 200


@dataclass
class Paragraph:
    """The text of a paragraph, heading, item or cell."""

    mark: str = ""
    """An item's indent and its bullet or number, with a space after it."""
    is_heading: bool = False
    quotes: int = 0
    """How many block quotations it is in."""
    pieces: list[str] = field(default_factory=list)
    length: int = 0
    links: list[str] = field(default_factory=list)
    code: list[tuple[int, int]] = field(default_factory=list)

    def add(self, text: str, *, in_code: bool = False) -> None:
        if not self.pieces or self.pieces[-1][-1] in " \n":
            text = text.lstrip(" ") if self.pieces else text.lstrip()
        if not text:
            return
        if in_code and (inside := text.strip()):
            start = self.length + text.index(inside)
            self.code.append((start, start + len(inside)))
        self.pieces.append(text)
        self.length += len(text)

    @property
    def text(self) -> str:
        return "".join(self.pieces).rstrip()


def paragraphs_of(
    root: "LexborNode", is_unread: Callable[["LexborNode"], bool] = lambda _: False
) -> list[Paragraph]:
    walk = _Walk()
    stack: list[tuple[LexborNode, str | None]] = [(child, None) for child in _backwards(root)]
    while stack:  # Not by recursion, since pages nest deeper than Python does.
        node, entered_as = stack.pop()
        if entered_as:
            walk.leave(entered_as)
        elif node.is_text_node:
            walk.add(node.text_content or "")
        elif node.is_element_node:
            if node.tag in BLOCK_TAGS:
                walk.end_paragraph()
            if not is_unread(node) and (kind := walk.enter(node)):
                stack += [(node, kind), *((child, None) for child in _backwards(node))]
    return [paragraph for paragraph in walk.paragraphs if paragraph.pieces]


def _backwards(node: "LexborNode") -> list["LexborNode"]:
    return list(node.iter(include_text=True))[::-1]


class _Walk:
    def __init__(self) -> None:
        self.paragraphs = [Paragraph()]
        self._within = Counter[str]()
        self._lists: list[tuple[Iterator[int], str] | None] = []

    def add(self, text: str, *, keeps_lines: bool = False) -> None:
        last, within = self.paragraphs[-1], self._within
        text = text if keeps_lines or within["lines"] else _SPACES.sub(" ", text)
        last.add(text, in_code=within["code"] > 0)
        if text.strip():
            last.is_heading, last.quotes = within["h1"] > 0, within["blockquote"]
            if within["a"]:
                last.links = last.links or [""]
                last.links[-1] += text

    def end_paragraph(self) -> None:
        if self.paragraphs[-1].pieces:
            self.paragraphs.append(Paragraph())

    def enter(self, node: "LexborNode") -> str | None:
        """What kind of element it is, or None if nothing in it remains to be read."""
        tag, attributes, last = node.tag or "", node.attributes, self.paragraphs[-1]
        style = attributes.get("style") or ""
        if tag in ("del", "s", "strike") or _STRUCK.search(style):
            return None
        if tag in ("br", "sub", "sup", "msup", MARK_TAG, *_PREFORMATTED) or _is_raised(node, style):
            self._add_whole(node)
            return None
        if tag == "a":
            if "href" not in attributes:
                tag = "span"
            elif _is_sign(node):
                return None
            else:
                last.links.append("")
        elif tag in ("ol", "ul"):
            self._lists.append(_numbering(node) if tag == "ol" else None)
        elif tag == "li":  # The mark shows which sentence an item completes.
            last.mark = "  " * min(self._within["li"], DEEPEST_INDENT) + self._item_mark(node)
        elif tag == "q":
            self.add("“")
        elif tag == "td" and _is_marks_cell(node):
            last.mark = f"{node.text().strip()} "
            return None
        elif tag in _HEADINGS or attributes.get("role") == "heading":
            tag = "h1"
        elif tag in _CODE:
            tag = "code"
        elif _KEEPS_LINES.search(style) and tag in ("div", "p", "span"):
            self._within["lines"] += 1
            tag += " lines"
        self._within[tag] += 1
        return tag

    def leave(self, kind: str) -> None:
        tag, _, keeps_lines = kind.partition(" ")
        self._within[kind] -= 1
        self._within["lines"] -= bool(keeps_lines)
        if tag in BLOCK_TAGS:
            self.end_paragraph()
        if tag in ("li", "p", "tr") and not (
            tag == "p" and self._within["li"] + self._within["td"]
        ):
            self.paragraphs[-1].mark = ""  # That of an empty item.
        elif tag in ("ol", "ul"):
            self._lists.pop()
        elif tag == "q":
            self.add("”")

    def _add_whole(self, node: "LexborNode") -> None:
        last, text = self.paragraphs[-1], node.text()
        if node.tag == "br":
            last.add("\n")
        elif node.tag == MARK_TAG:
            last.mark = text
        elif node.tag in _PREFORMATTED:
            for passage in _preformatted_prose(node):
                self.add(passage, keeps_lines=True)
                self.end_paragraph()
        elif node.tag == "sub":  # "CO2" reads well, but no digit may join a number.
            follows_number = bool(last.pieces) and last.pieces[-1][-1] in "0123456789/⁄"
            self.add(text.translate(_LOWERED) if follows_number else text)
        elif node.tag == "msup":
            base, *power = [part.text().strip() for part in node.iter()] or [""]
            self.add(base + raised("".join(power)))
        elif len(text.split()) > 3:  # Small print.
            self.add(text)
        elif node.css_first("a[href]") is None:  # One that links is a footnote's mark.
            self.add(raised(text))

    def _item_mark(self, item: "LexborNode") -> str:
        if not self._lists or not (numbering := self._lists[-1]):
            return "• "
        numbers, style = numbering
        if (value := _integer(item, "value")) is not None:
            self._lists[-1] = (numbers := count(value)), style
        return f"{counter(next(numbers), style)}. "


def _is_sign(link: "LexborNode") -> bool:
    """A footnote's mark, or a sign that links to a place."""
    text, inside = link.text(strip=True), link.css_first("sup")
    return text in _LINK_SIGNS or (inside is not None and inside.text(strip=True) == text)


def _is_raised(node: "LexborNode", style: str) -> bool:
    """Word processors raise a number with a style, but so do pages that only shift a box."""
    is_shifted = node.tag in ("span", "font", "a", "small") and bool(_RAISED.search(style))
    return is_shifted and len(text := node.text().strip()) < 6 and text.lstrip("-−").isdigit()


def _is_marks_cell(cell: "LexborNode") -> bool:
    """Contracts are often laid out as tables, with a clause's number in the first cell."""
    if cell.parent is None or not _TYPED_MARK.fullmatch(mark := cell.text().strip()):
        return False
    cells = [text for other in islice(cell.parent.iter(), 9) if (text := other.text().strip())]
    return len(cells) == 2 and cells[0] == mark and not cells[1][0].isdigit()


def _preformatted_prose(node: "LexborNode") -> list[str]:
    around = [node, *filter(None, [node.parent, node.css_first("code")])]
    if any(_CODE_CLASS.search(other.attributes.get("class") or "") for other in around):
        return []
    for line_break in node.css("br"):
        line_break.replace_with("\n")
    text = node.text()
    return [text[start:end] for start, end in prose_within(text, 0, len(text))]


def _numbering(node: "LexborNode") -> tuple[Iterator[int], str]:
    attributes, start = node.attributes, _integer(node, "start")
    style = attributes.get("type") or "1"
    if found := _LIST_STYLE.search(attributes.get("style") or ""):
        style = "i" if found[2] else "a"
        style = style.upper() if found[1].lower() == "upper" else style
    if "reversed" in attributes:
        items = sum(child.tag == "li" for child in node.iter())
        return count(items if start is None else start, -1), style
    return count(1 if start is None else start), style


def _integer(node: "LexborNode", attribute: str) -> int | None:
    found = re.match(r"\s*(-?[0-9]{1,9})", node.attributes.get(attribute) or "")
    return int(found[1]) if found else None


def document_of(source: Source, paragraphs: list[Paragraph]) -> Document:
    lines, blocks, literals, headings, position = [], [], [], [], 0
    for paragraph in paragraphs:
        mark, text = paragraph.mark, paragraph.text
        if _TYPED_MARK.match(text):  # A style sheet hides the list's own.
            mark = mark[: len(mark) - len(mark.lstrip())]
        start, end = position + len(mark), position + len(mark) + len(text)
        lines.append(mark + text)
        blocks.append(Block(start, end))
        literals += [(start + first, start + stop) for first, stop in paragraph.code]
        if paragraph.is_heading and len(text) <= _LONGEST_HEADING:
            headings.append((start - len(mark.lstrip().removeprefix("• ")), end))
        position = end + len("\n\n")
    text = "\n\n".join(lines)
    source.check_length(len(text))
    origin = ReadFrom(headings=headings) if headings else None
    return Document(text, read_from=origin, layout=Layout(blocks, literals=literals))
