"""PDF: getting each page's lines from PDFium. `pdf_layout` makes them a document."""

import ctypes
import math
import re
import threading
import unicodedata
import warnings
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import pairwise
from typing import Any

from rolecall.document import Document
from rolecall.formats.documents.pdf_layout import Line, Page, document_of
from rolecall.source import MAX_BYTES, Source, needing_extra

MAX_STREAM_BYTES = 50_000_000
"""The most that a page's drawing, a font or the like may unpack to. Pictures are never unpacked."""

Words = list[re.Match[str]]

_PDFIUM = threading.Lock()  # PDFium may not be called from two threads, even for two files.
_STREAM = re.compile(rb">>\s{0,20}stream\r?\n")
_NEVER_UNPACKED = re.compile(rb"/Subtype\s*/Image|/EmbeddedFile")
# PDFium gives a hyphen at a line's end as U+0002, and no newline after it.
_LINE = re.compile(r"[^\s\x02][^\r\n\x02]*\x02?")
_WORD = re.compile(r"\S+")
_ITEM_MARK = re.compile(r"[^\w]|o|\(?(?:[\d.]+|\w{1,4}[.)])\)?")
_FIXED_WIDTH = re.compile(rb"mono(?!type)|courier|consol|menlo|cmtt|sftt|nimbusmon", re.I)
_CHARACTERS = {
    **dict.fromkeys(range(0x20), " "),
    0x02: "-",
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
    **dict.fromkeys((0xF0B7, 0xF0A7, 0xF0D8, 0xF0FC), "•"),  # Word's, from its symbol fonts.
}


def read(source: Source) -> Iterator[Document]:
    with needing_extra(source.name):
        import pypdfium2 as pdfium
    data = source.read_bytes(MAX_BYTES)
    if b"%PDF-" not in data[:1024]:
        raise source.error(None, "this is not a PDF file" if data else "the file is empty")
    if b"%%EOF" not in data.rstrip(b"\0")[-2048:]:  # PDFium would give what is left, in silence.
        raise source.error(None, "the PDF is cut short (truncated)")
    _check_streams(source, data)
    pages, scanned, length = [], [], 0
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(data)) as file:
            for number in range(1, len(file) + 1):
                with closing(file[number - 1]) as page, closing(page.get_textpage()) as characters:
                    pages.append(lines := _Characters(pdfium.raw, page, characters).lines())
                    pictures = page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
                    if not lines and next(pictures, None):
                        scanned.append(number)
                length += sum(len(line.text) + 2 for line in lines)
                source.check_length(length)
    except pdfium.PdfiumError as error:
        locks = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
        locked = "the PDF is locked with a password; save a copy without one"
        cause = locked if error.err_code in locks else f"the PDF is damaged ({error})"
        raise source.error(None, cause) from None
    document = document_of(pages)
    if not document.text:
        raise source.error(None, "the PDF has no text; if it is scanned, run OCR on it first")
    if scanned:
        cause = f"{len(scanned):,} of {len(pages):,} pages are pictures with no text"
        warnings.warn(f"{source.name}: {cause} (the first is page {scanned[0]})", stacklevel=1)
    yield document


def _check_streams(source: Source, data: bytes) -> None:
    """PDFium unpacks a stream whole, however large, so measure them first."""
    starts = [found.end() for found in _STREAM.finditer(data)]
    total = 0
    for start, end in zip(starts, [*starts[1:], len(data)], strict=False):
        if _NEVER_UNPACKED.search(data[max(start - 2000, 0) : start].rpartition(b" obj")[2]):
            continue
        stream = data[start:end]
        with suppress(zlib.error):
            for _ in range(4):  # A stream can be packed more than once.
                stream = zlib.decompressobj().decompress(stream, MAX_STREAM_BYTES + 1)
                total += len(stream)
                source.check_unpacked(len(stream), MAX_STREAM_BYTES)
                source.check_unpacked(total, 2 * MAX_BYTES)
                source.check_growth(len(data), total)


class _Characters:
    """One page's characters, with their places and type."""

    def __init__(self, raw: Any, page: Any, characters: Any) -> None:
        self._raw, self._handle, self._box = raw, characters.raw, page.get_bbox()
        # One by one, since the positions in PDFium's whole text are not those of its characters.
        codes = map(partial(raw.FPDFText_GetUnicode, self._handle), range(characters.count_chars()))
        self._text = "".join([chr(min(code, 0x10FFFF)) for code in codes])

    def lines(self) -> Page:
        lines = [
            self._line(words)
            for line in _LINE.finditer(self._text)
            for words in self._cells(list(_WORD.finditer(self._text, *line.span())))
        ]
        return [line for line in lines if line.text]

    def _cells(self, words: Words) -> list[Words]:
        """PDFium gives a table's row as one line, so cut it at wide gaps before capitals."""
        gaps = [
            abs(self._origin(b.start()) - self._origin(a.end() - 1)) for a, b in pairwise(words)
        ]
        # Twice the narrowest, since a justified line has wide gaps throughout.
        wide = max(2.2 * self._size(words[0].start()), 2 * min(gaps) if len(gaps) > 1 else 0)
        cuts = [
            number
            for number, gap in enumerate(gaps, 1)
            if gap > wide
            and words[number][0][0].isupper()
            and not (number == 1 and _ITEM_MARK.fullmatch(words[0][0]))
        ]
        return [words[start:end] for start, end in pairwise([0, *cuts, len(words)])]

    def _line(self, words: Words) -> Line:
        first, end = words[0].start(), words[-1].end()
        # The larger of two, since either may be a footnote's mark, and past any bullet.
        samples = words[len(words) // 2].start(), words[-1].start()
        size = self._size(typical := max(samples, key=self._size)) or 1
        matrix = self._matrix(typical)
        # Turns the page so that the line runs from left to right.
        upright = 1j ** -round(math.atan2(matrix.b, matrix.a) / (math.pi / 2))
        bottom, top = sorted((complex(*xy) * upright).imag for xy in (self._box[:2], self._box[2:]))
        baseline = (self._origin(typical) * upright).imag
        text = self._text[first:end].translate(_CHARACTERS).strip()
        return Line(
            text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"),
            left=(self._origin(first) * upright).real,
            right=(self._origin(end - 1) * upright).real + size / 2,
            depth=top - baseline,
            height=baseline - bottom,
            size=size,
            is_fixed_width=all(map(self._is_fixed_width, (first, *samples))),
        )

    def _origin(self, index: int) -> complex:
        x, y = ctypes.c_double(), ctypes.c_double()
        self._raw.FPDFText_GetCharOrigin(self._handle, index, x, y)
        return complex(x.value, y.value)

    def _matrix(self, index: int) -> Any:
        self._raw.FPDFText_GetMatrix(self._handle, index, matrix := self._raw.FS_MATRIX())
        return matrix

    def _size(self, index: int) -> float:
        matrix, nominal = self._matrix(index), self._raw.FPDFText_GetFontSize(self._handle, index)
        return float(abs(nominal) * math.hypot(matrix.c, matrix.d))

    def _is_fixed_width(self, index: int) -> bool:
        name = ctypes.create_string_buffer(128)
        self._raw.FPDFText_GetFontInfo(self._handle, index, name, len(name), None)
        return bool(_FIXED_WIDTH.search(name.value))
