import io
import sys

import pytest
from pdfs import line, lines, pdf
from read_files import documents, sentences
from scans import QUALITIES, scan, word_errors

from rolecall import InputError
from rolecall.formats.documents import ocr

LEFT = [
    "The board met on Monday and",
    "approved the merger, although the",
    "lawyers had not read it.",
]
RIGHT = [
    "Acme will pay $3,250 for Borex",
    "when the seller has delivered all",
    "the steel to its old mill.",
]
PRINTED = pdf([line("Harbour report", 730, size=20) + lines(LEFT) + lines(RIGHT, x=330)])


@pytest.fixture(autouse=True)
def small_pictures(monkeypatch):
    monkeypatch.setattr(ocr, "LONGEST_SIDE", 1100)


@pytest.mark.parametrize(("kind", "turn"), [("pdf", 0), ("tiff", 90)])
def test_a_scan_reads_as_the_page_that_was_printed(kind, turn):
    (picture,) = scan(PRINTED, QUALITIES["office scanner"])
    picture.rotate(turn, expand=True).save(stream := io.BytesIO(), kind)
    assert sentences(f"a.{kind}", stream.getvalue()) == sentences("a.pdf", PRINTED)


def test_a_picture_that_cannot_be_read_gets_its_cause(monkeypatch):
    with pytest.raises(InputError, match=r"a\.png: the picture is damaged"):
        documents("a.png", b"Dogs bark.")
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    with pytest.raises(InputError, match=r"a\.png: .*'ocr' extra"):
        documents("a.png", b"")


def test_word_errors_count_changes_losses_and_additions():
    assert word_errors("a b c d e".split(), "x a c D e".split()) == 3
