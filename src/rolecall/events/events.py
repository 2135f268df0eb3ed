"""From a document's frames to its events, each with its context."""

from collections.abc import Iterator

from rolecall.document import Document
from rolecall.events.conditions import inherit_condition, is_question, mark_conditions
from rolecall.events.duties import duty_of
from rolecall.events.event import Event
from rolecall.events.gaps import fill_gaps, lend_complement, share_objects
from rolecall.events.happened import decide
from rolecall.events.linking import inherit, linked_events, outermost_first
from rolecall.events.lists import Lists
from rolecall.events.names import Names
from rolecall.events.omissions import names_event
from rolecall.events.passage import Passage
from rolecall.events.speakers import Quotations, speaker_of


def events_of(document: Document) -> Iterator[tuple[Passage, list[Event]]]:
    """Each sentence with its events, in text order."""
    names = Names(document)
    lists, quotations, count = Lists(), Quotations(names), 0
    waiting: list[tuple[Passage, list[Event]]] = []
    for sentence in document.sentences:
        passage = Passage(document.text, sentence)
        events = linked_events(passage)
        lists.attach(passage, events)
        mark_conditions(passage, events)
        for event in outermost_first(events):
            inherit(event)
            fill_gaps(event)
            lend_complement(event)
            inherit_condition(event)
            event.question = is_question(event, events)
            decide(event)
            event.duty = duty_of(event)
            event.speaker = speaker_of(event, names)
        share_objects(events)
        quotations.follow(passage, events)
        events = list(filter(names_event, events))
        for event in events:
            event.number = count = count + 1
        waiting.append((passage, events))
        if not quotations.is_open:  # Its speaker may be named at its end.
            yield from waiting
            waiting = []
    yield from waiting
