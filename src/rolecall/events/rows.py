"""Frames as flat rows, for a spreadsheet or a data frame."""

from collections.abc import Iterable, Iterator, Sequence
from math import prod
from typing import Any

from rolecall.document import Document, Frame, Sentence, free_name
from rolecall.errors import InputError
from rolecall.events.cells import fill_cells
from rolecall.events.events import events_of
from rolecall.events.names import Names as Participants
from rolecall.events.selection import Names, Selection

Row = dict[str, Any]
Documents = Document | Iterable[Document] | Any
"""One document or many. Each may also be a spaCy `Doc` that the component has labelled."""

_FRAME_COLUMNS = ("lemma", "roleset", "kind", "predicate_start", "predicate_confidence", "sentence")
PLACE_COLUMNS = ("file", "page", "time")
_LONGEST_SENTENCE = 1000


class Columns:
    """A table's columns: some of ours, then the input's own, then the rest of ours.

    Where a name is taken, the later column is renamed.
    """

    def __init__(self, before: Sequence[str], after: Sequence[str]) -> None:
        self.before, self.after = before, after

    def blank(self, document: Document | None) -> tuple[Row, dict[str, str]]:
        """A row with only the input's cells filled, and the names that ours take in it."""
        row: Row = dict.fromkeys(self.before)
        if document:
            own = ({} if document.id is None else {"id": document.id}) | document.extra
            for name, value in own.items():
                row[free_name(name, row)] = value
        renamed = {}
        for name in self.after:
            ours = name
            while ours in row:
                ours = f"event_{ours}"
            row[ours], renamed[name] = None, ours
        return row, renamed

    def rows(self, document: Document, cells: Iterable[Row]) -> Iterator[Row]:
        blank, renamed = self.blank(document)
        clashes = any(name != ours for name, ours in renamed.items())
        for row in cells:
            yield blank | ({renamed.get(k, k): v for k, v in row.items()} if clashes else row)


ARGUMENT_TABLE = Columns(
    (
        *("document", "predicate", "role", "description", "argument", "head", "start", "end"),
        *("confidence", *_FRAME_COLUMNS),
    ),
    ("thematic", *PLACE_COLUMNS),
)
EVENT_TABLE = Columns(
    (
        *("document", "who", "did", "what", "others", "when", "where", "negated", "modal"),
        *_FRAME_COLUMNS,
    ),
    (
        *("event", "parent", "happened", "question", "condition", "speaker", "duty", "who_name"),
        *("what_name", "to_whom", "from_whom", "how_much", "why", "how", "confidence"),
        *PLACE_COLUMNS,
    ),
)


def argument_rows(documents: Documents) -> Iterator[Row]:
    """A row for each argument, with its frame and its record's keys, for `pandas.DataFrame`."""
    for number, document in numbered(documents):
        yield from ARGUMENT_TABLE.rows(document, _argument_cells(number, document))


def _argument_cells(number: int, document: Document) -> Iterator[Row]:
    for sentence in document.sentences:
        for frame in sentence.frames:
            shared = frame_cells(document, sentence, frame)
            for argument in frame.arguments:
                yield {
                    "document": number,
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


def event_rows(
    documents: Documents,
    *,
    lemma: Names = None,
    roleset: Names = None,
    role: Names = None,
    min_confidence: float = 0,
    happened: Names = None,
) -> Iterator[Row]:
    """A row for each event: who did what, whether it happened, who says so and who must.

    Auxiliaries are left out, a light verb is folded into its noun, continued arguments are joined
    and relative pronouns give way to their antecedents. The tests of `select` apply after that.
    """
    return selected_events(documents, Selection.of(lemma, roleset, role, min_confidence, happened))


def selected_events(documents: Documents, selection: Selection) -> Iterator[Row]:
    for number, document in numbered(documents):
        yield from EVENT_TABLE.rows(document, _event_cells(number, document, selection))


def _event_cells(number: int, document: Document, selection: Selection) -> Iterator[Row]:
    names = Participants(document)
    for passage, events in events_of(document):
        for event in filter(selection.keeps, events) if selection else events:
            frame = event.frame
            row = frame_cells(document, passage.sentence, frame)
            row |= {
                "document": number,
                "did": predicate_words(frame),
                "negated": bool(event.negations),
                "event": event.number,
                "parent": event.parent and event.parent.number,
                "happened": event.happened,
                "question": event.question,
                "condition": event.condition,
                "speaker": event.speaker,
                "duty": event.duty,
                "confidence": joint_confidence(frame),
            }
            fill_cells(row, event, names)
            yield row


def predicate_words(frame: Frame) -> str:
    predicate = frame.predicate
    if not predicate.particles:
        return predicate.text
    parts = [(predicate.index, predicate.text), *((p.index, p.text) for p in predicate.particles)]
    return " ".join(word for _, word in sorted(parts))


def joint_confidence(frame: Frame) -> float | None:
    scores = [part.confidence for part in (frame.predicate, *frame.arguments)]
    known = [score for score in scores if score is not None]
    return round(prod(known), 3) if known else None


def numbered(documents: Documents) -> Iterator[tuple[int, Document]]:
    is_one = isinstance(documents, Document | str) or _is_spacy(documents)
    for number, item in enumerate([documents] if is_one else documents, 1):
        if _is_spacy(item):
            from rolecall.integrations.spacy import as_document  # Only spaCy's users have spaCy.

            item = as_document(item)
        elif not isinstance(item, Document):
            kind = type(item).__name__
            raise InputError(f"rows are made from labelled documents, not {kind}; label it first")
        yield number, item


def _is_spacy(item: object) -> bool:
    return type(item).__module__.startswith("spacy.tokens.")


def frame_cells(document: Document, sentence: Sentence, frame: Frame) -> Row:
    predicate, start, end = frame.predicate, sentence.start, sentence.end
    if end - start > _LONGEST_SENTENCE:  # Repeating it whole would grow as its length squared.
        start = min([predicate.start, *(argument.start for argument in frame.arguments)])
        end = max([predicate.end, *(argument.end for argument in frame.arguments)])
    return {
        "lemma": predicate.lemma,
        "roleset": predicate.roleset,
        "kind": predicate.kind,
        "predicate_start": predicate.start,
        "predicate_confidence": predicate.confidence,
        "sentence": document.text[start:end],
        "file": document.read_from and document.read_from.file,
        "page": frame.page,
        "time": None if frame.time is None else _clock(frame.time),
    }


def _clock(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


# Until the writers call `tables.tabulate`.
ARGUMENT_COLUMNS, EVENT_COLUMNS = ARGUMENT_TABLE.before, EVENT_TABLE.before


def carried_columns(document: Document, taken: Sequence[str]) -> list[str]:
    table = EVENT_TABLE if taken is EVENT_COLUMNS else ARGUMENT_TABLE
    return list(table.blank(document)[0])[len(taken) :]
