"""Word errors of the `ocr` extra, on pages that are printed to pictures and then degraded.

No paper is involved. Sentences of EWT are set in 11-point Times, in one column and in two.
"""

import io
import textwrap
import time
from pathlib import Path
from typing import NamedTuple

import harness
import numpy as np
import pdfs
import pypdfium2
from harness import report
from PIL import Image, ImageFilter

from rolecall.formats.inputs import read_bytes

PAGES = harness.size(4, 1)
_LINES_A_PAGE = 44


class Quality(NamedTuple):
    dots_an_inch: int
    slant: float
    """In degrees."""
    blur: float
    """A Gaussian's radius, in pixels."""
    noise: float
    """A Gaussian's deviation, in 255ths."""
    jpeg_quality: int | None
    """None for black and white."""


QUALITIES = {
    "office scanner": Quality(300, 0.7, 1.0, 10, 60),
    "poor scan": Quality(150, 2.0, 0.9, 20, 30),
    "fax": Quality(100, 1.0, 0.4, 12, None),
}


def scan(printed: bytes, quality: Quality) -> list[Image.Image]:
    generator, pictures = np.random.default_rng(0), []
    for page in pypdfium2.PdfDocument(printed):
        picture = page.render(quality.dots_an_inch / 72, grayscale=True).to_pil()
        picture = picture.rotate(quality.slant, Image.Resampling.BICUBIC, fillcolor=255)
        ink = np.asarray(picture.filter(ImageFilter.GaussianBlur(quality.blur)))
        grey = (30 + 0.8 * ink + generator.normal(0, quality.noise, ink.shape)).clip(0, 255)
        if quality.jpeg_quality is None:
            pictures.append(Image.fromarray(grey > 170))
        else:
            packed = io.BytesIO()
            Image.fromarray(grey.astype(np.uint8)).save(
                packed, "JPEG", quality=quality.jpeg_quality
            )
            pictures.append(Image.open(packed))
    return pictures


def word_errors(right: list[str], found: list[str]) -> int:
    """The edit distance in words, with their case and punctuation."""
    row = list(range(len(found) + 1))
    for count, word in enumerate(right, 1):
        above, row = row, [count]
        for index, other in enumerate(found):
            row.append(min(above[index] + (word != other), above[index + 1] + 1, row[-1] + 1))
    return row[-1]


def printed_pages(texts: list[str]) -> tuple[bytes, list[str]]:
    """A PDF and its words."""
    paragraphs = (" ".join(texts[n : n + 4]) for n in range(0, len(texts), 4))
    drawings, words = [], []
    for number in range(PAGES):
        columns = [(72, 95)] if number % 2 == 0 else [(72, 44), (320, 44)]
        drawings.append(b"")
        for x, width in columns:
            lines: list[str] = []
            while len(lines) < _LINES_A_PAGE and (paragraph := next(paragraphs, "")):
                lines += [*textwrap.wrap(paragraph, width), ""]
            drawings[-1] += pdfs.lines(lines[:_LINES_A_PAGE], x=x, font="Times-Roman")
            words += " ".join(lines[:_LINES_A_PAGE]).split()
    return pdfs.pdf(drawings), words


def main(archives: Path | None) -> None:
    texts = [t for t in harness.training_texts(archives) if t.isascii() and t.isprintable()]
    printed, words = printed_pages(texts)
    for name, quality in list(QUALITIES.items())[: harness.size(None, 1)]:
        first, *others = scan(printed, quality)
        file = io.BytesIO()
        first.save(
            file, "PDF", save_all=True, append_images=others, resolution=quality.dots_an_inch
        )
        started = time.perf_counter()
        (document,) = read_bytes(file.getvalue(), "scan.pdf")
        seconds = (time.perf_counter() - started) / PAGES
        errors = word_errors(words, document.text.split())
        report(
            name,
            f"{errors} of {len(words):,} words, {errors / len(words):.1%}; {seconds:.1f} s a page",
        )


if __name__ == "__main__":
    main(harness.start(__doc__).archives)
