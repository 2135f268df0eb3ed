"""Word files: paragraphs, lists, tables, text boxes and notes, with tracked changes accepted."""

from collections.abc import Iterator

from rolecall.document import Document
from rolecall.formats import office
from rolecall.formats.documents.html import document_of, paragraphs_of
from rolecall.source import Source, needing_extra

MAX_XML_BYTES = 50_000_000
"""The XML is held as a tree, at some thirty times its size."""

_CODE_STYLES = ("Code", "Code Block", "HTML Preformatted", "Preformatted Text", "Source Code")
_INLINE_CODE_STYLES = ("HTML Code", "Source Text", "Verbatim Char")
_STYLE_MAP = "\n".join(
    [
        *(f"p[style-name='{name}'] => pre" for name in _CODE_STYLES),
        *(f"r[style-name='{name}'] => code" for name in _INLINE_CODE_STYLES),
        "p[style-name^='toc '] => !",
        "p[style-name^='Contents '] => !",
        "br[type='page'] => br",
        "br[type='column'] => br",
    ]
)


def read(source: Source) -> Iterator[Document]:
    from selectolax.lexbor import LexborHTMLParser

    with needing_extra(source.name):
        import mammoth
    with office.opened(source, "Word file", MAX_XML_BYTES) as stream:
        converted = mammoth.convert_to_html(
            stream,
            style_map=_STYLE_MAP,
            include_embedded_style_map=False,
            external_file_access=False,
            convert_image=lambda _: [],
        )
    body = LexborHTMLParser(converted.value).body
    if not body or not (paragraphs := paragraphs_of(body)):
        raise source.error(None, "the Word file has no text; if it is of pictures, run OCR first")
    yield document_of(source, paragraphs)
