"""Scanned pages, read by RapidOCR. Its models come in its package, so nothing is fetched."""

import cmath
import io
import re
import threading
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from typing import Any

from rolecall.document import Document
from rolecall.formats import office
from rolecall.formats.documents.pdf_layout import document_of
from rolecall.formats.documents.pdf_lines import Page, Row, Word, columns, lines_of
from rolecall.source import MAX_BYTES, NoText, Source

LONGEST_SIDE = 2000
"""In pixels, which makes about 180 to the inch for a page."""
ADVICE = "To read scans, add the 'ocr' extra. In a clone of rolecall, run: pip install \".[ocr]\""

_ENGINE = threading.Lock()
_FORMATS = ("TIFF", "PNG", "JPEG")
_PAGE_POINTS = 792
_SURE = 0.9
_LEGIBLE = 0.5
_LETTER_WIDTH = 0.45  # Of the type's size.


def is_installed() -> bool:
    return find_spec("rapidocr") is not None


def read(source: Source) -> Iterator[Document]:
    """A picture of a page, or a TIFF of several."""
    if not is_installed():
        raise source.error(None, f"this is a picture. {ADVICE}")
    import numpy as np
    from PIL import Image, ImageOps, ImageSequence

    data, pages = source.read_bytes(MAX_BYTES), []
    with office.blaming(source, "picture"):
        for frame in ImageSequence.Iterator(Image.open(io.BytesIO(data), formats=_FORMATS)):
            shown = ImageOps.exif_transpose(frame).convert("RGBA")
            paper = Image.alpha_composite(Image.new("RGBA", shown.size, "white"), shown).convert(
                "L"
            )
            paper.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            pages.append(lines_in(np.asarray(paper), max(paper.size) / _PAGE_POINTS))
    if not (document := document_of(pages)).text:
        raise source.error(None, "the picture has no text", NoText)
    yield document


def lines_in(picture: Any, scale: float) -> Page:
    """The lines on a grey picture that has `scale` pixels to the point, whichever way up it is."""
    import numpy as np

    best: tuple[list[tuple[str, list[complex], float]], float] = [], 0
    most = -1.0
    for turns in (0, 2, 1, 3):
        turned = np.ascontiguousarray(np.rot90(picture, turns))
        with _ENGINE:
            found = _engine()(turned)
        if not getattr(found, "txts", None):
            break
        corners = (found.boxes[..., 0] + 1j * found.boxes[..., 1]) / scale
        lines = list(zip(found.txts, corners.tolist(), found.scores, strict=True))
        level = [
            score * len(text) for text, (a, b, _, d), score in lines if abs(b - a) > abs(d - a)
        ]
        if sum(level) > most:
            best, most = (lines, len(turned) / scale), sum(level)
        if sum(level) > _SURE * sum(map(len, found.txts)):
            break
    lines, height = best
    boxes = _level([(text, box) for text, box, score in lines if score > _LEGIBLE and text.strip()])
    return lines_of([row for column in columns(boxes) for row in _rows(column)], height)


@cache
def _engine() -> Any:
    import rapidocr

    # With its files named, it cannot turn to the network for others.
    models = Path(rapidocr.__file__).with_name("models")
    files = {
        f"{part}.model_path": str(min(models.glob(f"*_{part.lower()}_*.onnx")))
        for part in ("Det", "Rec", "Cls")
    }
    # Its way of turning single lines over misjudges long ones, so whole pages are turned instead.
    settings = {"Global.use_cls": False, "Global.text_score": 0.0, "Global.log_level": "critical"}
    return rapidocr.RapidOCR(params=files | settings)


def _level(lines: list[tuple[str, list[complex]]]) -> Row:
    """Each line as one long word, with the page's slant taken out."""
    if not lines:
        return []
    longer = sorted(lines, key=lambda line: len(line[0]))[len(lines) // 2 :]
    turn = cmath.rect(1, -median(cmath.phase(b - a) for _, (a, b, _, _) in longer))
    size = median(abs(b - a) / len(text) for text, (a, b, _, _) in longer) / _LETTER_WIDTH
    boxes = []
    for text, corners in lines:
        a, b, c, d = (corner * turn for corner in corners)
        # A box's height varies with its letters, so only far wider letters show larger type.
        own = abs(b - a) / len(text) / _LETTER_WIDTH
        is_large = own > 1.3 * size and len(text) > 5 and not text.isupper()
        depth = (a + b + c + d).imag / 4 + size / 3
        boxes.append(Word(text.strip(), a.real, b.real, depth, own if is_large else size))
    return sorted(boxes, key=lambda box: box.depth)


def _rows(boxes: Row) -> list[Row]:
    rows: list[Row] = []
    for box in boxes:
        if not rows or box.depth - rows[-1][0].depth > box.size / 2:
            rows.append([])
        step = (box.right - box.left) / len(box.text)
        for word in re.finditer(r"\S+", box.text):
            left, right = (box.left + step * index for index in word.span())
            rows[-1].append(replace(box, text=word[0], left=left, right=right))
    return [sorted(row, key=lambda word: word.left) for row in rows]
