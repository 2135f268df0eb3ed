"""Web pages: the main text, without menus, scripts or styles. Nothing is fetched.

trafilatura is made to find an article among clutter, and drops clauses of policies and contracts
on the way, so the choice of text is ours. `benchmarks/web_pages.py` compares the two.
"""

import html
import re
from collections.abc import Iterator
from itertools import accumulate, groupby
from typing import TYPE_CHECKING

from rolecall.document import Document
from rolecall.formats.documents.paragraphs import Paragraph, document_of, paragraphs_of
from rolecall.formats.documents.prose import iso_date
from rolecall.source import NoText, Source

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

MAX_BYTES = 100_000_000
"""The largest page. Saved pages carry their pictures, so most of this is never text."""
MAX_OPEN_TAGS = 10_000
"""HTML's parsing takes time as the square of the depth."""

_NEVER_TEXT = (
    "script style noscript template svg annotation annotation-xml iframe object video audio canvas "
    "select textarea nav rt rp"
).split()
_VOID = "area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr"
_TAG = re.compile(
    rf"<(/?)(?!(?:{_VOID}|dd|dt|li|option|p|td|th|tr)\b)[a-z][^<>]*+(?<!/)>", re.I | re.A
)
_EMPTY_ELEMENT = re.compile(
    rf"<(?!(?:{_VOID})\b)([a-z][\w:-]*+)(?:\s[^<>]*+(?<=[\s\"']/)|/)>", re.I | re.A
)
_CDATA = re.compile(r"<!\[CDATA\[((?:(?!<!\[|\]\]>).)*+)\]\]>", re.S)
_CHARSET = re.compile(
    rb"<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=[\s\"']*+([\w.:-]++)", re.I
)
_PUBLISHED = 'meta[property="article:published_time"], meta[itemprop="datePublished"]'

_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_PANEL_NAME = re.compile(
    r"accordion|answer|collaps|expand|faq|more|panel|spoiler|toggle|(?<![a-z])tabs?(?![a-z])", re.I
)
_OPENERS = "button, summary, dt, h2, h3, h4, h5, h6, [aria-expanded], [onclick], [role=button]"
_TARGETS = ("aria-controls", "data-target", "data-bs-target", "href")
_SIDE_ROLES = frozenset(
    "alertdialog banner complementary contentinfo dialog menu menubar navigation search".split()
)
_FURNITURE = (
    r"breadcrumbs?|editsection|footer|headerlink|masthead|\w*menu|\w*nav|navbar|navbox|navigation|"
    r"popup|sidebar|sr-only|toc|visually-hidden"
)
# A policy has sections on all of these, so each counts only in the name of a widget.
_TOPICS = r"ads?|advert\w*|consent|cookies?|newsletter|promo|related|shar(?:e|ing)|social"
_WIDGETS = r"banner|bar|buttons?|icons|links|modal|overlay|posts|sign-?up|slot|tools|widget"
_SIDE_CLASS = re.compile(
    rf"(?<!\S)(?!(?:category|tag|has|no|with)-)(?:\S*[-_])?"
    rf"(?P<name>{_FURNITURE}|(?:{_TOPICS})[-_]*(?:{_WIDGETS}))(?![a-z])",
    re.I,
)
_WORDS_OF_A_MENU_ITEM = 4


def read(source: Source) -> Iterator[Document]:
    if not (data := source.read_bytes(MAX_BYTES)).strip():
        return
    declared = _CHARSET.search(data, 0, 100_000)
    page = parse(source, decoded(source, data, declared and declared[1].decode()))
    if not (paragraphs := _main_text(page)):
        raise source.error(None, "the page has no text but menus, scripts or code", NoText)
    document = document_of(source, paragraphs)
    if published := page.css_first(_PUBLISHED):
        document.date = iso_date(published.attributes.get("content") or "")
    yield document


def decoded(source: Source, data: bytes, charset: str | None) -> str:
    """Text that names its charset, read as browsers do, for whom "iso-8859-1" is Windows-1252."""
    import webencodings

    named = webencodings.lookup(charset or "")
    # An editor that saves a page as UTF-8 leaves its declaration as it was.
    is_utf8 = not data.isascii() and data.decode(errors="ignore").encode() == data
    if source.encoding or is_utf8 or not named or named.name.startswith(("utf", "replacement")):
        return source.decode(data)
    return str(webencodings.decode(data, named)[0])


def parse(source: Source, markup: str) -> "LexborHTMLParser":
    from selectolax.lexbor import LexborHTMLParser

    depths = accumulate(-1 if found[1] else 1 for found in _TAG.finditer(markup))
    if any(depth > MAX_OPEN_TAGS for depth in depths):
        raise source.error(None, f"more tags are left open than the limit of {MAX_OPEN_TAGS:,}")
    # To a parser of HTML, XHTML's <script/> stays open, and its CDATA is a comment.
    markup = _EMPTY_ELEMENT.sub(r"\g<0></\1>", markup)
    page = LexborHTMLParser(_CDATA.sub(lambda found: html.escape(found[1]), markup))
    page.strip_tags(_NEVER_TEXT)
    return page


def _main_text(page: "LexborHTMLParser") -> list[Paragraph]:
    if not (body := page.body):
        return []
    targets = {
        name.removeprefix("#")
        for node in page.css(", ".join(f"[{attribute}]" for attribute in _TARGETS))
        for attribute in _TARGETS
        for name in (node.attributes.get(attribute) or "").split()
    }

    def text_of(root: "LexborNode") -> list[Paragraph]:
        half = len(root.text(strip=True)) / 2

        def is_unread(node: "LexborNode") -> bool:
            if is_hidden(node) and not _is_collapsed(node, targets):
                return not _is_whole_page(node)
            # Whatever its name, an element with most of the text is no side matter.
            return _is_side_matter(node) and len(node.text(strip=True)) <= half

        return _without_menus(paragraphs_of(root, is_unread))

    whole = text_of(body)
    mains = (text_of(main) for main in page.css("main:not([hidden]), [role=main]")[:5])
    # Some pages mark only their opening as the main part.
    return next((main for main in mains if 3 * _length(main) > _length(whole)), whole)


def _length(paragraphs: list[Paragraph]) -> int:
    return sum(paragraph.length for paragraph in paragraphs)


def is_hidden(node: "LexborNode") -> bool:
    attributes = node.attributes
    return attributes.get("hidden", "until-found") != "until-found" or bool(
        _HIDDEN_STYLE.search(attributes.get("style") or "")
    )


def _is_whole_page(node: "LexborNode") -> bool:
    """Some pages stay hidden until a script has run."""
    return node.css_first("h1") is not None and node.css_first("p") is not None


def _is_collapsed(node: "LexborNode", targets: set[str]) -> bool:
    """Whether a reader can open a hidden element, as an answer or a tab."""
    names = [
        other.attributes.get(attribute) or ""
        for other in filter(None, (node, node.parent))
        for attribute in ("class", "id", "role")
    ]
    if node.id in targets or "aria-labelledby" in node.attributes:
        return True
    before = node.prev
    while before and not before.is_element_node:
        before = before.prev
    return bool(_PANEL_NAME.search(" ".join(names))) or (
        before is not None
        and (
            before.text(strip=True).endswith("?")
            or (len(before.text()) < 200 and before.css_first(_OPENERS) is not None)
        )
    )


def _is_side_matter(node: "LexborNode") -> bool:
    attributes, tag = node.attributes, node.tag
    role, names = attributes.get("role") or "", attributes.get("class") or ""
    if tag == "dialog" or role in _SIDE_ROLES:
        return True
    if tag == "button":  # Unless it is the question that opens an answer.
        return not (node.text(strip=True).endswith("?") or _is_within(node, "h2 h3 h4 h5 h6 dt p"))
    if tag in ("aside", "footer", "header"):  # An article's own have its title and its notes.
        is_note = role.startswith(("note", "doc-")) or "footnote" in names
        if not (is_note or _is_within(node, "article blockquote main section")):
            return True
    # The id of a section or heading is made of its title, such as "navigation-lights".
    if tag in ("div", "ul", "table", "td") and "section" not in names:
        names += f" {attributes.get('id') or ''}"
    if not (found := _SIDE_CLASS.search(names[:200])):
        return False
    heading = node.css_first("h1, h2, h3, h4")
    is_titled = heading is not None and found["name"][:4].lower() in heading.text().lower()
    return not (is_titled and any(p.text().strip().endswith(".") for p in node.css("p, li")))


def _is_within(node: "LexborNode", tags: str) -> bool:
    parent, wanted = node.parent, tags.split()
    while parent and parent.tag not in wanted and parent.attributes.get("role") not in wanted:
        parent = parent.parent if parent.tag != "body" else None
    return parent is not None


def _without_menus(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """A list is a menu if it has nothing but short links, and no sentence leads into it."""
    kept: list[Paragraph] = []
    for is_list, run in groupby(paragraphs, lambda paragraph: bool(paragraph.mark)):
        group = list(run)
        is_introduced = bool(kept) and kept[-1].text.endswith(":")
        is_text = is_list and (is_introduced or 2 * sum(map(_is_links, group)) <= len(group))
        kept += [paragraph for paragraph in group if is_text or not _is_links(paragraph)]
    return kept


def _is_links(paragraph: Paragraph) -> bool:
    text, links = paragraph.text, paragraph.links
    if paragraph.is_heading or text[-1] in ".!?;" or sum(map(len, links)) <= 0.7 * len(text):
        return False
    if len(links) == 1 and links[0].strip() != text and text[0].isalpha():
        return False
    return all(len(link.split()) <= _WORDS_OF_A_MENU_ITEM for link in links)
