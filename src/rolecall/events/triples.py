"""Events as triples of subject, relation and objects, for knowledge graphs and retrieval."""

from collections.abc import Iterator
from dataclasses import dataclass

from rolecall.document import Document, Frame, Predicate
from rolecall.events import nouns
from rolecall.events.event import Event
from rolecall.events.events import events_of
from rolecall.events.names import Names as Participants
from rolecall.events.nouns import Span
from rolecall.events.passage import Passage
from rolecall.events.rows import (
    PLACE_COLUMNS,
    Columns,
    Documents,
    Row,
    frame_cells,
    joint_confidence,
    numbered,
)
from rolecall.events.selection import Names, Selection
from rolecall.roles import is_modifier

TRIPLE_TABLE = Columns(
    (
        *("document", "subject", "relation", "objects", "confidence", "happened", "event"),
        *("subject_start", "subject_end", "relation_start", "relation_end", "object_offsets"),
        "sentence",
    ),
    PLACE_COLUMNS,
)


def triple_rows(
    documents: Documents,
    *,
    lemma: Names = None,
    roleset: Names = None,
    role: Names = None,
    min_confidence: float = 0,
    happened: Names = None,
) -> Iterator[Row]:
    """A row for each triple: its `subject`, `relation` and `objects`, and whether it `happened`.

    The tests of `select` apply to the event that a triple comes from.
    """
    return selected_triples(documents, Selection.of(lemma, roleset, role, min_confidence, happened))


def selected_triples(documents: Documents, selection: Selection) -> Iterator[Row]:
    for number, document in numbered(documents):
        yield from TRIPLE_TABLE.rows(document, _cells(number, document, selection))


class Cell(list):  # type: ignore[type-arg]
    """A list with a hash, so that pandas can compare rows."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(repr(self))


@dataclass(slots=True)
class _Part:
    text: str
    start: int | None = None
    end: int | None = None


@dataclass(slots=True)
class _Triple:
    subject: _Part
    relation: _Part
    objects: list[_Part]
    confidence: float


def _cells(number: int, document: Document, selection: Selection) -> Iterator[Row]:
    names = Participants(document)
    for passage, events in events_of(document):
        found = [
            (triple, event.frame, event.happened, event.number)
            for event in filter(selection.keeps, events)
            for triple in _event_triples(event, names)
        ]
        if "yes" in (selection.happened or ["yes"]):
            found += [
                (*pair, "yes", None)
                for pair in _naming_triples(passage)
                if selection.matches(pair[1])
            ]
        for triple, frame, happened, event_number in found:
            shared = frame_cells(document, passage.sentence, frame)
            yield {
                "document": number,
                "subject": triple.subject.text,
                "relation": triple.relation.text,
                "objects": Cell(part.text for part in triple.objects),
                "confidence": round(triple.confidence, 3),
                "happened": happened,
                "event": event_number,
                "subject_start": triple.subject.start,
                "subject_end": triple.subject.end,
                "relation_start": triple.relation.start,
                "relation_end": triple.relation.end,
                "object_offsets": Cell([part.start, part.end] for part in triple.objects),
                **{name: shared[name] for name in ("sentence", *PLACE_COLUMNS)},
            }


def _part(passage: Passage, span: Span, names: Participants | None = None) -> _Part:
    first, stop = span
    while stop - first > 1 and passage.words[stop - 1] in (",", ";", ":", "."):
        stop -= 1
    text = names.resolved(passage, first, stop) if names else passage.read(first, stop)
    return _Part(text, passage.tokens[first].start, passage.tokens[stop - 1].end)


def _event_triples(event: Event, names: Participants) -> Iterator[_Triple]:
    passage, group, frame = event.passage, event.group, event.frame
    if not passage.tags[event.index].startswith("V") and frame.predicate.kind not in ("verb", None):
        return
    if event.subject:
        subject = _part(event.subject.passage, tuple(event.subject.argument.tokens), names)
    elif group.form == "bare" and not event.container:
        subject = _Part("you")
    else:
        return
    indices = sorted(
        {
            *group.members,
            event.index,
            frame.predicate.index,
            *(p.index for p in frame.predicate.particles),
        }
    )
    relation = " ".join(passage.tokens[i].text for i in indices)
    if group.form == "participle":
        relation = f"be {relation}"
    spans = [
        (a.tokens[0], a.tokens[1])
        for a in sorted(frame.arguments, key=lambda a: (is_modifier(a.role), a.start))
        if a.role not in ("ARGM-MOD", "ARGM-NEG", "ARGM-DIS")
        and a.tokens[0] not in indices
        and not (event.subject and a is event.subject.argument)
    ]
    link = _Part(relation, passage.tokens[indices[0]].start, passage.tokens[indices[-1]].end)
    objects = [_part(passage, span, names) for span in spans]
    yield _Triple(subject, link, objects, joint_confidence(frame) or 1)


def _naming_triples(passage: Passage) -> Iterator[tuple[_Triple, Frame]]:
    for name, description in nouns.appositions(passage):
        token = passage.tokens[name[0]]
        frame = Frame(Predicate(name[0], token.text, token.start, token.end, "be", "be.01"), [])
        yield _Triple(_part(passage, name), _Part("is"), [_part(passage, description)], 0.5), frame
