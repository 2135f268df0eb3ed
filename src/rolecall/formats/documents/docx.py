"""Word files: paragraphs, lists, tables, text boxes and notes, with tracked changes accepted."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import BinaryIO
from xml.etree import ElementTree

from rolecall.document import Document
from rolecall.formats import office
from rolecall.formats.documents.docx_markup import STYLE_MAP, simplify
from rolecall.formats.documents.docx_styles import Numbering, Styles
from rolecall.formats.documents.paragraphs import document_of, paragraphs_of
from rolecall.source import Source, needing_extra

MAX_XML_BYTES = 50_000_000
"""The XML is held as a tree, at some thirty times its size."""

_PART = re.compile(r"(?:\w+/)?(document|footnotes|endnotes|styles|numbering)\d*\.xml", re.I)
# mammoth's other warnings are of styles, pictures and elements that hold no text.
_LOSSES = {
    "w:sym ": "a symbol of an unknown font",
    "w:altChunk": "an embedded document",
    "w:subDoc": "a linked document",
    "OLEObject": "an embedded object",
}


def read(source: Source) -> Iterator[Document]:
    from selectolax.lexbor import LexborHTMLParser

    with needing_extra(source.name):
        import mammoth
    with office.opened(source, "Word file", MAX_XML_BYTES) as stream:
        converted = mammoth.convert_to_html(
            _simplified(stream),
            style_map=STYLE_MAP,
            include_default_style_map=False,
            include_embedded_style_map=False,
            external_file_access=False,
            convert_image=lambda _: [],
        )
    messages = " ".join(message.message for message in converted.messages)
    lost = ", ".join(loss for sign, loss in _LOSSES.items() if sign in messages)
    # The only list is that of the notes, which are no clauses, and belong to no clause before them.
    page = LexborHTMLParser(converted.value.replace("<ol>", "<h1>Notes</h1><ol>"))
    page.unwrap_tags(["ol", "li"])
    body = page.body
    if not body or not (paragraphs := paragraphs_of(body)):
        advice = (
            f" but {lost}; save it again in Word" if lost else "; if it is a scan, save it as PDF"
        )
        raise source.error(None, f"the Word file has no text{advice}")
    if lost:
        warnings.warn(f"{source.name}: left out {lost}", stacklevel=1)
    yield document_of(source, paragraphs)


def _simplified(stream: BinaryIO) -> BinaryIO:
    """A copy in which all that Word shows is in a form that mammoth reads."""
    copy = io.BytesIO()
    with zipfile.ZipFile(stream) as archive, zipfile.ZipFile(copy, "w") as simplified:
        names = [name for name in set(archive.namelist()) if name.endswith((".xml", ".rels"))]
        kinds = {name: found[1].lower() for name in names if (found := _PART.fullmatch(name))}
        parts = {kind: ElementTree.fromstring(archive.read(name)) for name, kind in kinds.items()}
        styles = Styles(parts.get("styles"))
        for name in names:
            part = parts[kinds[name]] if name in kinds else None
            if part is not None and kinds[name] in ("styles", "numbering"):
                part = ElementTree.Element(part.tag)  # mammoth has no further use for them.
            elif part is not None:
                simplify(part, styles, Numbering(parts.get("numbering"), styles))
            content = archive.read(name) if part is None else ElementTree.tostring(part, "utf-8")
            simplified.writestr(name, content)
    return copy
