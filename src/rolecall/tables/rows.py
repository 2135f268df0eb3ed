"""Frames as flat rows, for a spreadsheet or a data frame."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import prod
from typing import Any, NamedTuple

from rolecall.document import Document, Frame, Sentence, free_name
from rolecall.errors import InputError
from rolecall.events.cells import fill_cells
from rolecall.events.events import events_of
from rolecall.events.names import Names as Participants
from rolecall.events.passage import Passage
from rolecall.tables.selection import Names, Selection
from rolecall.text.broken import whole_word

Row = dict[str, Any]
Documents = Document | Iterable[Document] | Any
"""One document or many. Each may also be a spaCy `Doc` that the component has labelled."""

_FRAME_COLUMNS = ("lemma", "roleset", "kind", "predicate_start", "predicate_confidence", "sentence")
PLACE_COLUMNS = ("file", "page", "time")
_LONGEST_SENTENCE = 1000


class Columns(NamedTuple):
    """A table's columns: some of ours, then the input's own, then the rest of ours.

    Where a name is taken, the later column is renamed. The first document settles our names.
    """

    before: Sequence[str]
    after: Sequence[str]

    def header(self, first: Document | None) -> list[str]:
        header = [*self.before, *_carried(first, self.before)] if first else [*self.before]
        for name in self.after:
            while name in header:
                name = f"event_{name}"
            header.append(name)
        return header

    def rows(
        self, documents: Documents, cells: Callable[[Document], Iterable[Row]]
    ) -> Iterator[Row]:
        after: list[str] = []
        for number, document in enumerate(_many(documents), 1):
            after = after or self.header(document)[-len(self.after) :]
            renamed = {old: new for old, new in zip(self.after, after, strict=True) if old != new}
            blank = dict.fromkeys(self.before) | _carried(document, [*self.before, *after])
            blank |= dict.fromkeys(after) | {"document": number}
            for row in cells(document):
                yield blank | ({renamed.get(k, k): v for k, v in row.items()} if renamed else row)


def _carried(document: Document, taken: Sequence[str]) -> Row:
    """A record's id and unknown keys."""
    carried: Row = {}
    own = ({} if document.id is None else {"id": document.id}) | document.extra
    for name, value in own.items():
        carried[free_name(name, [*taken, *carried])] = value
    return carried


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
    return ARGUMENT_TABLE.rows(documents, _argument_cells)


def _argument_cells(document: Document) -> Iterator[Row]:
    for sentence in document.sentences:
        for frame in sentence.frames:
            shared = frame_cells(document, sentence, frame)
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
    return EVENT_TABLE.rows(documents, lambda document: _event_cells(document, selection))


def _event_cells(document: Document, selection: Selection) -> Iterator[Row]:
    names = Participants(document)
    for passage, events in events_of(document):
        for event in filter(selection.keeps, events) if selection else events:
            frame = event.frame
            row = frame_cells(document, passage.sentence, frame, passage)
            row |= {
                "did": whole_word(predicate_words(frame)),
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
    scores = [frame.predicate.confidence, *(argument.confidence for argument in frame.arguments)]
    known = [score for score in scores if score is not None]
    return round(prod(known), 3) if known else None


def _many(documents: Any) -> Iterator[Document]:
    is_one = isinstance(documents, Document | str) or _is_spacy(documents)
    for item in [documents] if is_one else documents:
        if _is_spacy(item):
            from rolecall.integrations.spacy import as_document  # Only spaCy's users have spaCy.

            item = as_document(item)
        elif not isinstance(item, Document):
            kind = type(item).__name__
            raise InputError(f"rows are made from labelled documents, not {kind}; label it first")
        yield item


def _is_spacy(item: object) -> bool:
    return type(item).__module__.startswith("spacy.tokens.")


def frame_cells(
    document: Document, sentence: Sentence, frame: Frame, passage: Passage | None = None
) -> Row:
    """With a `passage`, the sentence is given without its markup."""
    predicate, start, end = frame.predicate, sentence.start, sentence.end
    first, stop = 0, len(sentence.tokens)
    if end - start > _LONGEST_SENTENCE:  # Repeating it whole would grow as its length squared.
        first = min([predicate.index, *(argument.tokens[0] for argument in frame.arguments)])
        stop = max([predicate.index + 1, *(argument.tokens[1] for argument in frame.arguments)])
        start, end = sentence.tokens[first].start, sentence.tokens[stop - 1].end
    text = (
        passage.read(first, stop) if passage and not passage.is_plain else document.text[start:end]
    )
    return {
        "lemma": predicate.lemma,
        "roleset": predicate.roleset,
        "kind": predicate.kind,
        "predicate_start": predicate.start,
        "predicate_confidence": predicate.confidence,
        "sentence": text,
        "file": document.read_from and document.read_from.file,
        "page": frame.page,
        "time": None if frame.time is None else _clock(frame.time),
    }


def _clock(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
