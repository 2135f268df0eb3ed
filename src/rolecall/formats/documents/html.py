"""Web pages: the main text, without menus, scripts or styles. Nothing is fetched."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import TYPE_CHECKING

from rolecall.document import Document
from rolecall.errors import InputError
from rolecall.layout import Block, Layout
from rolecall.source import NoText, Source

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

MAX_BYTES = 100_000_000
"""The largest page. Saved pages carry their pictures, so most of this is never text."""
MAX_OPEN_TAGS = 10_000
"""HTML's parsing takes time as the square of the depth."""

_HEADINGS = frozenset("h1 h2 h3 h4 h5 h6".split())
BLOCK_TAGS = _HEADINGS | frozenset(
    "address article aside blockquote body caption center dd details div dl dt fieldset figcaption "
    "figure footer form header hgroup hr legend li main ol p pre section summary table td th tr "
    "ul".split()
)
_CODE = frozenset("code kbd samp tt".split())
_LINK_SIGNS = frozenset("# ¶ ↑ ↩ ↩︎ ^ 🔗".split())
_NEVER_TEXT = (
    "script style noscript template svg math iframe object video audio canvas button select "
    "textarea nav menu dialog del s strike rt rp"
).split()
_TAG = re.compile(
    rb"<(/?)(?!(?:area|br|col|dd|dt|embed|hr|img|input|li|link|meta|option|p|source|td|th|tr|wbr)\b)"
    rb"[a-z][^<>]*+(?<!/)>",
    re.I,
)
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_SIDE_ROLES = frozenset(
    "alertdialog banner complementary contentinfo dialog menu menubar navigation search".split()
)
_SIDE_NAME = re.compile(
    r"(?<!\S)(?!(?:category|tag|has|no|with)-)(?:\S*[-_])?"
    r"(?:ads?|advert\w*|breadcrumbs?|consent|cookies?|editsection|footer|headerlink|masthead|"
    r"\w*menu|\w*nav|navbar|navbox|navigation|newsletter|popup|promo|related|share|sidebar|"
    r"social|sr-only|toc|visually-hidden)(?![a-z])",
    re.I,
)
_SPACES = re.compile(r"[ \t\r\n\f]+")
_DEEPEST_INDENT = 8


def read(source: Source) -> Iterator[Document]:
    if not (data := source.read_bytes(MAX_BYTES)).strip():
        return
    page = _parse(source, data)
    page.strip_tags(_NEVER_TEXT)
    mains = page.css("main:not([hidden]), [role=main]")
    root = next((main for main in mains if main.text(strip=True)), page.body)
    half = len(root.text(strip=True)) / 2 if root else 0

    def is_unread(node: "LexborNode") -> bool:
        # Whatever its name, an element with most of the text is no side matter.
        return _is_hidden(node) or (_is_side_matter(node) and len(node.text(strip=True)) <= half)

    paragraphs = [p for p in paragraphs_of(root, is_unread) if not p.is_menu] if root else []
    if not paragraphs:
        raise source.error(None, "the page has no text but menus, scripts or code", NoText)
    yield document_of(source, paragraphs)


def _parse(source: Source, data: bytes) -> "LexborHTMLParser":
    from selectolax.lexbor import LexborHTMLParser

    depths = accumulate(-1 if found[1] else 1 for found in _TAG.finditer(data))
    if any(depth > MAX_OPEN_TAGS for depth in depths):
        raise source.error(None, f"more tags are left open than the limit of {MAX_OPEN_TAGS:,}")
    try:
        return LexborHTMLParser(source.decode(data))
    except InputError:
        page = LexborHTMLParser(data, encoding=True)
        if data.endswith(page.raw_html):  # The page names no other encoding.
            raise
        return page


def _is_hidden(node: "LexborNode") -> bool:
    attributes = node.attributes
    return attributes.get("hidden", "until-found") != "until-found" or bool(
        _HIDDEN_STYLE.search(attributes.get("style") or "")
    )


def _is_side_matter(node: "LexborNode") -> bool:
    attributes, parent = node.attributes, node.parent
    role, names = attributes.get("role") or "", attributes.get("class") or ""
    if node.tag in ("aside", "footer"):
        return not (role.startswith(("note", "doc-")) or "footnote" in names)
    if node.tag == "header":  # An article's has its title, and the site's a name and a slogan.
        while parent and parent.tag not in ("article", "main", "section"):
            parent = parent.parent
        return parent is None
    # The id of a section or heading is made of its title, such as "share-capital".
    if node.tag in ("div", "ul", "table", "td") and "section" not in names:
        names += f" {attributes.get('id') or ''}"
    return role in _SIDE_ROLES or bool(_SIDE_NAME.search(names[:200]))


@dataclass
class Paragraph:
    """The text of a paragraph, heading, item or cell, with white space as a browser shows it."""

    mark: str = ""
    is_heading: bool = False
    pieces: list[str] = field(default_factory=list)
    length: int = 0
    linked: int = 0
    code: list[tuple[int, int]] = field(default_factory=list)

    def add(self, text: str, *, in_link: bool = False, in_code: bool = False) -> None:
        if not self.pieces or self.pieces[-1][-1] in " \n":
            text = text.lstrip(" ") if self.pieces else text.lstrip()
        if not text:
            return
        if in_code and (inside := text.strip()):
            start = self.length + text.index(inside)
            self.code.append((start, start + len(inside)))
        self.pieces.append(text)
        self.length += len(text)
        self.linked += in_link * len(text)

    @property
    def text(self) -> str:
        return "".join(self.pieces).rstrip()

    @property
    def is_menu(self) -> bool:
        text = self.text
        return not self.is_heading and self.linked > 0.7 * len(text) and text[-1] not in ".!?"


def paragraphs_of(
    root: "LexborNode", is_unread: Callable[["LexborNode"], bool] = lambda _: False
) -> list[Paragraph]:
    paragraphs, within = [Paragraph()], dict.fromkeys(["a", "li", *_CODE, *_HEADINGS], 0)
    stack = [(child, True) for child in reversed(list(root.iter(include_text=True)))]
    while stack:
        node, entering = stack.pop()
        tag, last = node.tag or "", paragraphs[-1]
        if node.is_text_node:
            last.add(
                _SPACES.sub(" ", node.text_content or ""),
                in_link=within["a"] > 0,
                in_code=any(within[name] for name in _CODE),
            )
            last.is_heading = any(within[name] for name in _HEADINGS)
            continue
        if tag == "br":
            last.add("\n")
        elif tag in BLOCK_TAGS:
            if last.pieces:
                paragraphs.append(last := Paragraph())
            if tag == "li":  # The mark shows which sentence an item completes.
                last.mark = "  " * min(within["li"], _DEEPEST_INDENT) + "• " if entering else ""
        if entering and (not node.is_element_node or _is_not_prose(node) or is_unread(node)):
            last.mark *= tag != "li"
            continue
        if tag in within and (tag != "a" or "href" in node.attributes):
            within[tag] += 1 if entering else -1
        if entering and tag != "br":
            stack.append((node, False))
            stack += [(child, True) for child in reversed(list(node.iter(include_text=True)))]
    return [paragraph for paragraph in paragraphs if paragraph.pieces]


def _is_not_prose(node: "LexborNode") -> bool:
    """A block of code, struck text, a footnote's mark, or a sign that links to a place."""
    if node.tag == "a":
        return node.text(strip=True) in _LINK_SIGNS
    return node.tag in ("pre", "s") or (node.tag == "sup" and node.css_first("a") is not None)


def document_of(source: Source, paragraphs: list[Paragraph]) -> Document:
    lines, blocks, literals, position = [], [], [], 0
    for paragraph in paragraphs:
        start, text = position + len(paragraph.mark), paragraph.text
        lines.append(paragraph.mark + text)
        blocks.append(Block(start, start + len(text)))
        literals += [(start + first, start + stop) for first, stop in paragraph.code]
        position = start + len(text) + len("\n\n")
    text = "\n\n".join(lines)
    source.check_length(len(text))
    return Document(text, layout=Layout(blocks, literals=literals))
