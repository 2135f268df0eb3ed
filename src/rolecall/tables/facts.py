"""A document's events, each with its row and its participants."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import prod

from msgspec.structs import replace

from rolecall.document import Document, Entity, Frame
from rolecall.events.cells import fill_cells
from rolecall.events.event import Event
from rolecall.events.events import events_of
from rolecall.events.names import Names
from rolecall.tables.columns import Row, frame_cells, predicate_words
from rolecall.tables.names import name_key
from rolecall.text.broken import whole_word


@dataclass
class Fact:
    event: Event
    frames: list[Frame]
    row: Row
    doers: list[Entity]
    participants: list[Entity]

    @property
    def doer_keys(self) -> set[str]:
        return {name_key(entity.name or "") for entity in self.doers}

    @property
    def participant_keys(self) -> set[str]:
        return {name_key(entity.name or "") for entity in self.participants}


def whole(document: Document) -> Document:
    """The document as it was before any filter."""
    if not any(sentence.context for sentence in document.sentences):
        return document
    sentences = [
        replace(s, frames=sorted(s.frames + s.context, key=lambda f: f.predicate.index), context=[])
        for s in document.sentences
    ]
    return replace(document, sentences=sentences)


def known_names(document: Document) -> set[str]:
    return {e.name for fact in facts(document) for e in fact.participants if e.name}


def joint_confidence(frame: Frame) -> float | None:
    scores = [frame.predicate.confidence, *(argument.confidence for argument in frame.arguments)]
    known = [score for score in scores if score is not None]
    return round(prod(known), 3) if known else None


def facts(document: Document) -> Iterator[Fact]:
    hidden = {f.predicate.start for s in document.sentences for f in s.context}
    document = whole(document)
    names = Names(document)
    for passage, events in events_of(document):
        for event in events:
            frame = event.frame
            if frame.predicate.start in hidden:
                continue
            row = frame_cells(document, frame) | {
                "sentence": passage.read(0, passage.size)[:1000],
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
            row = dict.fromkeys(("date", "duty")) | row
            named = [
                [Entity(row[c], None, [])] if row.get(c) else []
                for c in ("who_name", "what_name", "to_whom", "from_whom")
            ]
            yield Fact(event, [frame], row, named[0], [e for each in named for e in each])
