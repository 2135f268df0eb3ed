"""PDF: each page's text from PDFium, or by OCR if the page is a scan.

pdftext was tried in place of these modules. It pins one version of pypdfium2, and on our cases it
lost filled fields, kept line numbers and running heads, and read a rotated page backwards.
"""

import logging
import re
import threading
import warnings
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

from rolecall.document import Document
from rolecall.formats.documents import ocr
from rolecall.formats.documents.pdf_layout import document_of
from rolecall.formats.documents.pdf_lines import Page
from rolecall.formats.documents.pdf_words import page_lines
from rolecall.source import MAX_BYTES, Source, needing_extra

MAX_STREAM_BYTES = 50_000_000
"""The most that a page's drawing, a font or the like may unpack to."""

_PDFIUM = threading.Lock()  # PDFium may not be called from two threads, even for two files.
_STREAM = re.compile(rb">>\s{0,20}stream\r?\n")
_NEVER_UNPACKED = re.compile(rb"/Subtype\s*/Image|/EmbeddedFile")
_STAMP_MARGIN = 0.1  # Of the page's height.
_LONGEST_STAMP = 100
_SHAPES_OF_A_TEXT = 100


def read(source: Source) -> Iterator[Document]:
    with needing_extra(source.name):
        import pypdfium2 as pdfium
    data = source.read_bytes(MAX_BYTES)
    if b"%PDF-" not in data[:1024]:
        raise source.error(None, "this is not a PDF file" if data else "the file is empty")
    if b"%%EOF" not in data.rstrip(b"\0")[-2048:]:  # PDFium would give what is left, in silence.
        raise source.error(None, "the PDF is cut short (truncated)")
    _check_streams(source, data)
    pages, unread, length = list[Page](), list[int](), 0
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(data)) as file:
            _open_forms(source, pdfium.raw, file)
            for number in range(1, len(file) + 1):
                with closing(file[number - 1]) as page:
                    lines = page_lines(pdfium.raw, page)
                    is_scan = lines is None or _is_scan(pdfium.raw, page, lines)
                    lines = (is_scan and ocr.is_installed() and _recognised(page)) or lines or []
                unread += [number] * (is_scan and not ocr.is_installed())
                pages.append(lines)
                length += sum(len(line.text) + 2 for line in lines)
                source.check_length(length)
    except pdfium.PdfiumError as error:
        locks = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
        locked = "the PDF is locked with a password; save a copy without one"
        cause = locked if error.err_code in locks else f"the PDF is damaged ({error})"
        raise source.error(None, cause) from None
    document = document_of(pages)
    if unread and (len(unread) == len(pages) or not document.text):
        raise source.error(None, f"the PDF is a scan, with no text. {ocr.ADVICE}")
    if not document.text:
        raise source.error(None, "the PDF has no text")
    if unread:
        cause = f"{len(unread):,} of {len(pages):,} pages are scans, and were not read"
        listed = ", ".join(map(str, unread[:10])) + " and more" * (len(unread) > 10)
        warnings.warn(f"{source.name}: {cause} (page {listed}). {ocr.ADVICE}", stacklevel=1)
    yield document


def _open_forms(source: Source, raw: Any, file: Any) -> None:
    if file.get_formtype() == raw.FORMTYPE_XFA_FULL:  # Its one page says "Please wait...".
        raise source.error(None, "the PDF is an XFA form; print it to a PDF from Adobe Reader")
    if file.get_formtype() == raw.FORMTYPE_ACRO_FORM:
        file.init_forms()
    elif file.get_formtype() == raw.FORMTYPE_XFA_FOREGROUND:
        # It has ordinary fields too, but pypdfium2 would log that it cannot run the XFA.
        logging.getLogger("pypdfium2._helpers.document").setLevel(logging.ERROR)
        file.init_forms()


def _is_scan(raw: Any, page: Any, lines: Page) -> bool:
    """Whether a page shows its text as a picture, whatever was stamped or filled in on it."""
    body = [line for line in lines if not line.is_within(_STAMP_MARGIN) and not line.is_filled_in]
    if sum(len(line.text) for line in body) > _LONGEST_STAMP:
        return False
    covered, shapes = 0.0, 0
    for part in page.get_objects():
        if part.type == raw.FPDF_PAGEOBJ_IMAGE:
            covered += _area(part)
        elif part.type == raw.FPDF_PAGEOBJ_PATH:
            shapes += raw.FPDFPath_CountSegments(part) // 20  # Some printers draw each letter.
        elif body and raw.FPDFTextObj_GetTextRenderMode(part) == raw.FPDF_TEXTRENDERMODE_INVISIBLE:
            return False  # The scanner has done its own OCR.
    share = covered / (page.get_width() * page.get_height() or 1)
    return share > 0.5 if body else share > 0.05 or shapes > _SHAPES_OF_A_TEXT


def _area(part: Any) -> float:
    """A picture is a unit square, under its own matrix and those of the groups that hold it."""
    area = 1.0
    while part is not None:
        a, b, c, d, *_ = part.get_matrix().get()
        area, part = area * abs(a * d - b * c), part.container
    return area


def _recognised(page: Any) -> Page:
    scale = ocr.LONGEST_SIDE / max(page.get_size())
    return ocr.lines_in(page.render(scale=scale, grayscale=True).to_numpy(), scale)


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
