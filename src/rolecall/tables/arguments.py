"""A row for each argument."""

from collections.abc import Iterator

from rolecall.document import Document, Frame, Sentence
from rolecall.tables.columns import FRAME_COLUMNS, PLACE_COLUMNS, Columns, Row, frame_cells
from rolecall.tables.selection import Selection

COLUMNS = Columns(
    (
        *("predicate", "role", "description", "argument", "head", "confidence", "sentence"),
        *PLACE_COLUMNS,
    ),
    ("start", "end", "thematic", *FRAME_COLUMNS),
)
_LONGEST_SENTENCE = 1000


def cells(document: Document, selection: Selection) -> Iterator[Row]:
    for sentence in selection.apply(document).sentences:
        for frame in sentence.frames:
            shared = frame_cells(document, frame) | {"sentence": _text(document, sentence, frame)}
            for argument in frame.arguments:
                yield {
                    "predicate": frame.predicate.text,
                    "role": argument.role,
                    "description": argument.description,
                    "argument": argument.text,
                    "head": None if argument.head is None else sentence.tokens[argument.head].text,
                    "start": argument.start,
                    "end": argument.end,
                    "confidence": argument.confidence,
                    "thematic": argument.thematic,
                    **shared,
                }


def _text(document: Document, sentence: Sentence, frame: Frame) -> str:
    start, end = sentence.start, sentence.end
    if end - start > _LONGEST_SENTENCE:  # Repeating it whole would grow as its length squared.
        start = min([frame.predicate.start, *(argument.start for argument in frame.arguments)])
        end = max([frame.predicate.end, *(argument.end for argument in frame.arguments)])
    return document.text[start:end]
