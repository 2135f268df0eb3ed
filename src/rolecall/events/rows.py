"""Frames as flat rows, for a spreadsheet or a data frame."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rolecall.document import Document, Frame, Sentence
from rolecall.events.events import as_events
from rolecall.events.selection import Names, Selection
from rolecall.lexicon.descriptions import Descriptions

Row = dict[str, Any]

_FRAME_COLUMNS = ("lemma", "roleset", "kind", "predicate_start", "predicate_confidence", "sentence")
ARGUMENT_COLUMNS = (
    *("document", "predicate", "role", "description", "argument", "head", "start", "end"),
    *("confidence", *_FRAME_COLUMNS),
)
EVENT_COLUMNS = (
    *("document", "who", "did", "what", "others", "when", "where", "negated", "modal"),
    *_FRAME_COLUMNS,
)
_EVENT_ROLES = {"ARG0": "who", "ARG1": "what", "ARGM-TMP": "when", "ARGM-LOC": "where"}
_EVENT_ROLES |= {"ARGM-MOD": "modal", "ARGM-NEG": "negated"}
_LONGEST_SENTENCE = 1000
_GENERAL = Descriptions()


def argument_rows(documents: Document | Iterable[Document]) -> Iterator[Row]:
    """A row for each argument, with its frame and its record's keys, for `pandas.DataFrame`."""
    for number, document in enumerate(_many(documents), 1):
        carried = carried_columns(document, ARGUMENT_COLUMNS)
        for sentence, frame in _frames(document):
            shared = _frame_columns(document, sentence, frame)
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
                    **shared,
                    **carried,
                }


def event_rows(
    documents: Document | Iterable[Document],
    *,
    lemma: Names = None,
    roleset: Names = None,
    role: Names = None,
    min_confidence: float = 0,
) -> Iterator[Row]:
    """A row for each event: who did what, when and where, and whether it is negated or modal.

    Auxiliaries are left out, a light verb is folded into its noun, continued arguments are joined
    and relative pronouns give way to their antecedents. The tests of `select` apply after that.
    """
    selection = Selection.of(lemma, roleset, role, min_confidence)
    for number, document in enumerate(_many(documents), 1):
        carried = carried_columns(document, EVENT_COLUMNS)
        for sentence, frame in _frames(selection.apply(as_events(document))):
            row: Row = dict.fromkeys(EVENT_COLUMNS)
            row |= {"document": number, "did": predicate_words(frame), "others": {}}
            for label, name, text in _whole_arguments(frame):
                place, key = (
                    (row, _EVENT_ROLES[label]) if label in _EVENT_ROLES else (row["others"], name)
                )
                place[key] = f"{place[key]}; {text}" if place.get(key) else text
            row["negated"] = bool(row["negated"])
            yield row | _frame_columns(document, sentence, frame) | carried


def predicate_words(frame: Frame) -> str:
    predicate = frame.predicate
    parts = [(predicate.index, predicate.text), *((p.index, p.text) for p in predicate.particles)]
    return " ".join(word for _, word in sorted(parts))


def carried_columns(document: Document, taken: Sequence[str]) -> Row:
    """A record's id and unknown keys, renamed where one of our columns has the name."""
    carried: Row = {}
    for name, value in (
        ({} if document.id is None else {"id": document.id}) | document.extra
    ).items():
        while name in taken or name in carried:
            name = f"input_{name}"
        carried[name] = value
    return carried


def _whole_arguments(frame: Frame) -> list[list[str]]:
    """Each argument's role, plain name and text, with `C-` pieces joined on."""
    whole: list[list[str]] = []
    for argument in frame.arguments:
        role = argument.role.removeprefix("C-")
        earlier = [entry for entry in whole if entry[0] == role != argument.role]
        if earlier:
            earlier[-1][2] += f" {argument.text}"
        else:
            name = argument.description or _GENERAL.describe(None, role)
            whole.append([role, name.removesuffix(", continued"), argument.text])
    return whole


def _many(documents: Document | Iterable[Document]) -> Iterable[Document]:
    return [documents] if isinstance(documents, Document) else documents


def _frames(document: Document) -> Iterator[tuple[Sentence, Frame]]:
    return ((sentence, frame) for sentence in document.sentences for frame in sentence.frames)


def _frame_columns(document: Document, sentence: Sentence, frame: Frame) -> Row:
    predicate, start, end = frame.predicate, sentence.start, sentence.end
    if end - start > _LONGEST_SENTENCE:  # Repeating it whole would grow as its length squared.
        start = min([predicate.start, *(argument.start for argument in frame.arguments)])
        end = max([predicate.end, *(argument.end for argument in frame.arguments)])
    values = (predicate.lemma, predicate.roleset, predicate.kind, predicate.start)
    return dict(
        zip(_FRAME_COLUMNS, (*values, predicate.confidence, document.text[start:end]), strict=True)
    )
