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
from typing import Any

from rolecall.document import Document
from rolecall.formats.documents.pdf_layout import Line, Page, document_of
from rolecall.source import MAX_BYTES, Source, needing_extra

MAX_STREAM_BYTES = 50_000_000
"""The most that a page's drawing, a font or the like may unpack to. Pictures are never unpacked."""

_PDFIUM = threading.Lock()  # PDFium may not be called from two threads, even for two files.
_STREAM = re.compile(rb">>\s{0,20}stream\r?\n")
_NEVER_UNPACKED = re.compile(rb"/Subtype\s*/Image|/EmbeddedFile")
# PDFium gives a hyphen at a line's end as U+0002, and no newline after it.
_LINE = re.compile(r"[^\s\x02][^\r\n\x02]*\x02?")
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
                with closing(file[number - 1]) as page:
                    pages.append(lines := _lines(pdfium.raw, page))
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


def _lines(raw: Any, page: Any) -> Page:
    with closing(page.get_textpage()) as characters:
        # One by one, since the positions in PDFium's whole text are not those of its characters.
        handle, code_at = characters.raw, raw.FPDFText_GetUnicode
        codes = (code_at(handle, index) for index in range(characters.count_chars()))
        text = "".join([chr(min(code, 0x10FFFF)) for code in codes])
        box = page.get_bbox()
        lines = [_line(raw, handle, found, box) for found in _LINE.finditer(text)]
    return [line for line in lines if line.text]


def _line(raw: Any, handle: Any, found: re.Match[str], box: tuple[float, ...]) -> Line:
    words = [found.start() + word.start() for word in re.finditer(r"\S+", found[0])]
    first, last = found.start(), found.start() + len(found[0].rstrip()) - 1
    # The larger of two, since either may be a footnote's mark, and past any bullet.
    samples = words[len(words) // 2], words[-1]
    matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()

    def size_at(index: int) -> float:
        raw.FPDFText_GetMatrix(handle, index, matrix)
        return float(abs(raw.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d))

    def is_fixed_width(index: int) -> bool:
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(handle, index, name, len(name), None)
        return bool(_FIXED_WIDTH.search(name.value))

    def origin(index: int) -> complex:
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        return complex(x.value, y.value) * upright

    size = size_at(typical := max(samples, key=size_at)) or 1
    # Turns the page so that the line runs from left to right.
    upright = 1j ** -round(math.atan2(matrix.b, matrix.a) / (math.pi / 2))
    bottom, top = sorted((complex(*corner) * upright).imag for corner in (box[:2], box[2:]))
    text = found[0].translate(_CHARACTERS).strip()
    return Line(
        text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"),
        left=origin(first).real,
        right=origin(last).real + size / 2,
        depth=top - origin(typical).imag,
        height=origin(typical).imag - bottom,
        size=size,
        is_fixed_width=all(map(is_fixed_width, (first, *samples))),
    )
