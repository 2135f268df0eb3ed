"""A document's events, each with its row and its participants."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from msgspec.structs import replace

from rolecall.document import Document, Entity, Frame
from rolecall.events import Event, Phrase, events_of
from rolecall.lang.en.amounts import Amount, amount_of
from rolecall.lang.en.relative_dates import Tense
from rolecall.lang.en.timeline import Timeline
from rolecall.lang.languages import is_english
from rolecall.tables.columns import Roles, Row, frame_cells
from rolecall.tables.names import PROPER_TAGS, is_called, name_key, names_of
from rolecall.text.broken import as_read

_PARTS = ("who", "what", "to_whom", "from_whom", "speaker", "where", "others")


class _Cast:
    """A document's entities, to look up. Only a filter or a collection needs it."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._names: dict[int, list[str]] = {}

    @cached_property
    def _mentions(self) -> list[tuple[int, int, Entity]]:
        entities = (entity for entity in self.document.entities or () if entity.name)
        found = ((start, end, entity) for entity in entities for start, end in entity.mentions)
        return sorted(found, key=lambda mention: mention[:2])

    def within(self, phrase: Phrase) -> Iterator[Entity]:
        first, stop = (
            bisect_left(self._mentions, edge, key=lambda mention: mention[0])
            for edge in (phrase.start, phrase.end)
        )
        return (entity for _, end, entity in self._mentions[first:stop] if end <= phrase.end)

    def names(self, entity: Entity) -> list[str]:
        if not entity.mentions:
            return [entity.name or ""]
        if id(entity) not in self._names:
            self._names[id(entity)] = names_of(self.document, entity)
        return self._names[id(entity)]


@dataclass
class Fact:
    """An event with its row. A participant that is no entity stands as one with no mentions."""

    event: Event
    row: Row
    _cast: _Cast

    @property
    def frames(self) -> list[Frame]:
        return self.event.frames

    @cached_property
    def doers(self) -> list[Entity]:
        return _distinct(e for phrase in self.event.phrases.get("who", ()) for e in _named(phrase))

    @cached_property
    def participants(self) -> list[Entity]:
        """Also those within a participant, as in "a stake in Orlo", but not within a clause."""
        found = list(self.doers)
        for column in _PARTS:
            for phrase in self.event.phrases.get(column, ()):
                if not phrase.tree.is_verb(phrase.head):
                    found += _named(phrase) if column not in ("who", "others") else ()
                    found += self._cast.within(phrase)
                    if self._cast.document.entities is None:
                        found += (Entity(name, None, []) for name in _proper_names(phrase))
        return _distinct(found)

    def has(self, name: str, among: list[Entity]) -> bool:
        """Whether one of its `doers` or `participants` has this among its names."""
        return any(is_called(name, self._cast.names(entity)) for entity in among)


def facts(document: Document, every: bool = False) -> Iterator[Fact]:
    """In text order, less those that a filter left out. With `every`, verbs with no row too.

    The rules always read the whole document, so a row is the same whatever else is kept.
    """
    hidden = {f.predicate.start for sentence in document.sentences for f in sentence.context}
    events = events_of(_unfiltered(document) if hidden else document, every)
    cast, timeline = _Cast(document), Timeline(document)
    by_sentence = {
        start: list(group) for start, group in groupby(events, lambda e: e.sentence.start)
    }
    for sentence in document.sentences:
        timeline.enter(sentence.start)
        for event in by_sentence.pop(sentence.start, ()):
            row = event.cells | frame_cells(document, event.frame)
            row |= {"date": None, "amount": None, "unit": None}
            row["others"] = Roles(row["others"]) if row["others"] else None
            if event.number and is_english(document.language):
                times = [(phrase.start, phrase.text) for phrase in event.phrases.get("when", ())]
                row["date"] = timeline.date_of(times, _tense(event))
                if amount := _amount(event):
                    row["amount"], row["unit"] = amount.number, amount.unit
            if not hidden.issuperset(frame.predicate.start for frame in event.frames):
                yield Fact(event, row, cast)


def known_names(document: Document, wanted: Iterable[str] = ()) -> set[str]:
    """The names by which a filter could find somebody. `wanted` spares a hopeless search."""
    names = {name for entity in document.entities or () for name in names_of(document, entity)}
    words = [name_key(name).rpartition(" ")[2] for name in wanted]
    if words and document.entities and document.text.isascii():
        text = document.text.lower().replace(".", "")
        if not any(word in text for word in words):
            return names
    return names | {e.name for fact in facts(document) for e in fact.participants if e.name}


def _unfiltered(document: Document) -> Document:
    sentences = [
        replace(s, frames=sorted(s.frames + s.context, key=lambda f: f.predicate.index), context=[])
        for s in document.sentences
    ]
    return replace(document, sentences=sentences)


def _tense(event: Event) -> Tense:
    if event.happened == "future" or event.duty or event.modal == "will":
        return "future"
    while event.form != "finite" and event.parent:
        if event.form == "to" and event.happened != "yes":
            return "future"
        event = event.parent
    is_perfect = any(event.tree.lemmas[i] == "have" for i in event.verbs if i != event.index)
    return "past" if event.past or is_perfect else "present"


def _amount(event: Event) -> Amount | None:
    """That of `how_much`, if it has only one."""
    found = {amount_of(phrase.text, event.lemma) for phrase in event.phrases.get("how_much", ())}
    amounts = [amount for amount in found if amount]
    if len(amounts) > 1:  # "paid $5m for 30%"
        amounts = [amount for amount in amounts if amount.is_money]
    return amounts[0] if len(amounts) == 1 else None


def _named(phrase: Phrase) -> Iterator[Entity]:
    """Each of those that the phrase lists."""
    tree = phrase.tree
    heads = [head for head in tree.conjuncts(phrase.head) if phrase.holds(head)]
    if not (entity := phrase.entity) or not entity.name or len(heads) == 1:
        yield entity if entity and entity.name else Entity(phrase.name, None, [])
    for head in heads if len(heads) > 1 else ():
        first, stop = tree.span(head)
        stop = tree.span(heads[1])[0] if head == phrase.head else stop
        first += tree.relations[first] == "cc"
        part = Phrase(tree, phrase.role, max(first, phrase.first), max(stop, head + 1), head)
        yield part.entity if part.entity and part.entity.name else Entity(part.name, None, [])


def _proper_names(phrase: Phrase) -> Iterator[str]:
    tokens = phrase.tree.tokens[phrase.first : phrase.stop]
    for is_proper, run in groupby(tokens, lambda token: token.pos in PROPER_TAGS):
        if is_proper:
            yield as_read(phrase.tree.text, run)


def _distinct(entities: Iterable[Entity]) -> list[Entity]:
    return list({id(e) if e.mentions else e.name: e for e in entities}.values())
