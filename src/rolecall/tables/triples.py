"""Events as triples of subject, relation and objects, for knowledge graphs and retrieval."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from math import prod

from rolecall.document import Argument, Document, Frame, make_predicate
from rolecall.events import nouns
from rolecall.events import words as w
from rolecall.events.event import Event
from rolecall.events.events import events_of
from rolecall.events.names import Names as Participants
from rolecall.events.nouns import Span
from rolecall.events.passage import Passage
from rolecall.roles import is_modifier
from rolecall.tables.columns import PLACE_COLUMNS, Cell, Columns, Joined, Row, place_cells
from rolecall.tables.facts import facts, joint_confidence, whole
from rolecall.tables.selection import Selection
from rolecall.text.broken import whole_word

COLUMNS = Columns(
    ("subject", "relation", "objects", "happened", "confidence", "sentence", *PLACE_COLUMNS),
    ("event", "subject_start", "subject_end", "relation_start", "relation_end", "object_offsets"),
)

# How far a triple of each kind can stand alone, as tuned on CaRB's dev set.
_WEIGHTS = {
    "no object": 0.2,
    "long objects": 0.8,
    "supposed": 0.5,
    "infinitive": 0.4,
    "gerund": 0.35,
    "participle": 0.8,
    "complement": 0.7,
    "subordinate": 0.85,
    "naming": 0.6,
}
_FRAME_WEIGHT = 0.25
_LONG_OBJECTS = 18
_LONGEST_CHAIN = 4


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


def cells(document: Document, selection: Selection) -> Iterator[Row]:
    kept = {fact.event.number for fact in facts(document) if selection.keeps(fact)}
    document = whole(document)
    names = Participants(document)
    for passage, events in events_of(document):
        found = [
            (triple, event.frame, event.happened, event.number)
            for event in events
            if event.number in kept
            for triple in _event_triples(event, names)
        ]
        if "yes" in (selection.happened or ["yes"]):
            found += [
                (*pair, "yes", None)
                for pair in _naming_triples(passage, names)
                if selection.matches(pair[1])
            ]
        for triple, frame, happened, event_number in found:
            shared = place_cells(document, frame) | {"sentence": passage.sentence.text}
            yield {
                "subject": triple.subject.text,
                "relation": triple.relation.text,
                "objects": Joined(part.text for part in triple.objects),
                "confidence": round(triple.confidence, 3),
                "happened": happened,
                "event": event_number,
                "subject_start": triple.subject.start,
                "subject_end": triple.subject.end,
                "relation_start": triple.relation.start,
                "relation_end": triple.relation.end,
                "object_offsets": Cell([part.start, part.end] for part in triple.objects),
                **shared,
            }


def _part(passage: Passage, span: Span, names: Participants) -> _Part:
    first, stop = span
    while stop - first > 1 and passage.words[stop - 1] in (",", ";", ":", "."):
        stop -= 1
    text = names.resolved(passage, first, stop)
    return _Part(text, passage.tokens[first].start, passage.tokens[stop - 1].end)


def _noun(passage: Passage, argument: Argument) -> Span:
    first, stop = argument.tokens
    if passage.tags[passage.head(argument)].startswith("V"):
        return first, stop
    return first, nouns.without_asides(passage, first, stop)


def _event_triples(event: Event, names: Participants) -> Iterator[_Triple]:
    passage, subject = event.passage, _subject(event, names)
    if not subject or not event.is_verb:
        return
    indices = _relation_tokens(event)
    arguments = _objects(event, indices)
    spans = [_noun(passage, argument) for argument in arguments]
    if spans and spans[0][0] == indices[-1] + 1 and _has_preposition(passage, *spans[0]):
        indices.append(spans[0][0])
        spans[0] = (spans[0][0] + 1, spans[0][1])
    relation = _relation(event, indices)
    confidence = _confidence(event, spans)
    objects = [_part(passage, span, names) for span in spans]
    for position, (argument, span) in enumerate(zip(arguments, spans, strict=True)):
        if not is_modifier(argument.role) and len(parts := _listed(passage, span, names)) > 1:
            for part in parts:
                each = [*objects[:position], part, *objects[position + 1 :]]
                yield _Triple(subject, relation, each, confidence)
            return
    yield _Triple(subject, relation, objects, confidence)


def _subject(event: Event, names: Participants) -> _Part | None:
    if subject := event.subject:
        return _part(subject.passage, _noun(subject.passage, subject.argument), names)
    return _Part("you") if event.is_command else None


def _objects(event: Event, relation: Container[int]) -> list[Argument]:
    """Numbered arguments first. Comments on the clause count only if there is nothing else."""
    arguments = [
        argument
        for argument in event.frame.arguments
        if argument.role not in ("ARGM-MOD", "ARGM-NEG", "ARGM-DIS")
        and argument.tokens[0] not in relation
        and not (event.subject and argument is event.subject.argument)
        and event.passage.tags[argument.tokens[1] - 1] != "WRB"
    ]
    arguments.sort(key=lambda a: (is_modifier(a.role), a.tokens[0] < event.index))
    return [a for a in arguments if a.role not in ("ARGM-ADV", "ARGM-PRD")] or arguments


def _has_preposition(passage: Passage, first: int, stop: int) -> bool:
    is_amount = passage.words[first] in w.APPROXIMATIONS and passage.tags[first + 1] in ("CD", "$")
    is_link = passage.tags[first] in ("IN", "TO") and passage.words[first] not in w.CONJUNCTIONS
    return is_link and not is_amount and stop > first + 1 and passage.tags[first + 1] != "VB"


def _listed(passage: Passage, span: Span, names: Participants) -> list[_Part]:
    """Each of the things that a phrase lists, after any preposition that they share."""
    first, stop = span
    lead = _has_preposition(passage, first, stop)
    parts = [_part(passage, each, names) for each in nouns.conjuncts(passage, first + lead, stop)]
    for part in parts if lead else ():
        part.text = f"{passage.tokens[first].text} {part.text}"
    return parts


def _relation_tokens(event: Event) -> list[int]:
    """The verb group, after those that govern it for the same subject: "refused to buy"."""
    indices: set[int] = set()
    for _ in range(_LONGEST_CHAIN):
        predicate, parent = event.frame.predicate, event.parent
        indices.update(
            (predicate.index, *event.group.members), (p.index for p in predicate.particles)
        )
        if not parent or not event.is_complement or event.group.form == "finite":
            break
        start = (event.leader or event).group.start
        if parent.passage is not event.passage or parent.group.form == "nominal":
            break
        if not 0 < start - parent.index <= 2 or event.passage.tags[start - 1][:2] in ("NN", "PR"):
            break
        indices.update(range(parent.index, start))
        event = parent
    return sorted(indices)


def _relation(event: Event, indices: Sequence[int]) -> _Part:
    tokens, group = event.passage.tokens, event.group
    text = whole_word(tokens[indices[0]].text)
    for before, index in pairwise(indices):
        text += " " * (tokens[before].end != tokens[index].start) + whole_word(tokens[index].text)
    is_bare_participle = group.form == "participle" and indices[0] >= group.start
    lead = "be" if is_bare_participle else group.opening
    return _Part(f"{lead} {text}".lstrip(), tokens[indices[0]].start, tokens[indices[-1]].end)


def _confidence(event: Event, objects: Sequence[Span]) -> float:
    form, is_finite = event.group.form, event.group.form == "finite"
    traits = {
        "no object": not objects,
        "long objects": sum(stop - first for first, stop in objects) > _LONG_OBJECTS,
        "supposed": event.supposed,
        "infinitive": form in ("to", "bare") and event.container,
        "gerund": form == "ing",
        "participle": form == "participle",
        "complement": is_finite and event.is_complement,
        "subordinate": is_finite and event.container and not event.is_complement,
    }
    weight = prod(_WEIGHTS[trait] for trait, holds in traits.items() if holds)
    return weight * float((joint_confidence(event.frame) or 1) ** _FRAME_WEIGHT)


def _naming_triples(passage: Passage, names: Participants) -> Iterator[tuple[_Triple, Frame]]:
    """Each with a frame of "be", for the filters to test."""
    for name, description in chain(nouns.appositions(passage), nouns.titles(passage)):
        subject, objects = _part(passage, name, names), [_part(passage, description, names)]
        frame = Frame(make_predicate(passage.tokens, name[0], "be.01"), [])
        frame.predicate.lemma = "be"
        yield _Triple(subject, _Part("is"), objects, _WEIGHTS["naming"]), frame
