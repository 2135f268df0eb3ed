"""Reading and splitting as a share of labelling, for each kind of file; and a PDF's time a page."""

import html
import tempfile
import textwrap
import time
from itertools import cycle, islice
from pathlib import Path

import docx
import harness
import pdfs
from harness import report

import rolecall

SENTENCES = harness.size(4000, 5)
PAGES = harness.size((10, 100, 1000), (2,))
_LINES_A_PAGE = 44


def write_files(paragraphs: list[str], folder: Path) -> list[Path]:
    """The same paragraphs in each kind of file."""
    cues = (part for paragraph in paragraphs for part in textwrap.wrap(paragraph, 60))
    times = "{0:02}:{1:02}:{2:02},000 --> {0:02}:{1:02}:{2:02},900".format
    texts = {
        "a.txt": [textwrap.fill(paragraph, 72) for paragraph in paragraphs],
        "a.md": [f"- **Note:** {paragraph} [More](more.md)" for paragraph in paragraphs],
        "a.html": [f"<p>{html.escape(paragraph)}</p>" for paragraph in paragraphs],
        "a.srt": [
            f"{n}\n{times(n // 3600, n // 60 % 60, n % 60)}\n{cue}" for n, cue in enumerate(cues, 1)
        ],
    }
    for name, parts in texts.items():
        (folder / name).write_text("\n\n".join(parts), "utf-8")
    word = docx.Document()
    for paragraph in paragraphs:
        word.add_paragraph(paragraph)
    word.save(folder / "a.docx")
    write_pdf(paragraphs, len(pdf_lines(paragraphs)) // _LINES_A_PAGE or 1, folder / "a.pdf")
    return [folder / name for name in (*texts, "a.docx", "a.pdf")]


def pdf_lines(paragraphs: list[str]) -> list[str]:
    return [line for paragraph in paragraphs for line in (*textwrap.wrap(paragraph, 85), "")]


def write_pdf(paragraphs: list[str], pages: int, path: Path) -> None:
    lines = cycle(pdf_lines(paragraphs))
    drawings = [
        pdfs.line("A running head", 750, size=9)
        + pdfs.lines(islice(lines, _LINES_A_PAGE))
        + pdfs.line(str(number), 40, 300)
        for number in range(1, pages + 1)
    ]
    path.write_bytes(pdfs.pdf(drawings))


def main(archives: Path | None, scratch: Path) -> None:
    texts = [t for t in harness.training_texts(archives) if t.isascii() and t.isprintable()]
    paragraphs = [" ".join(texts[n : n + 5]) for n in range(0, SENTENCES, 5)]
    engine = rolecall.load().engine

    def prepare(path: Path) -> tuple[list[rolecall.Document], float]:
        started = time.perf_counter()
        documents = [engine.prepare(document) for document in rolecall.read(path)]
        return documents, time.perf_counter() - started

    for path in write_files(paragraphs, scratch):
        prepare(path)  # Once first, so that imports are not counted.
        documents, reading = prepare(path)
        started = time.perf_counter()
        list(engine.stream(documents))
        labelling = time.perf_counter() - started
        report(
            f"{path.suffix}, read and split",
            f"{reading:.2f} s, {reading / labelling:.1%} of labelling",
        )
    for pages in PAGES:
        write_pdf(paragraphs, pages, path := scratch / "long.pdf")
        report(
            f"PDF of {pages:,} pages, read and split",
            f"{prepare(path)[1] / pages * 1000:.1f} ms a page",
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(harness.start(__doc__).archives, Path(folder))
