"""From a document's frames to its events, each with its context."""

from collections.abc import Iterator

from rolecall.document import Argument, Document
from rolecall.events import words as w
from rolecall.events.conditions import inherit_condition, is_question, mark_conditions
from rolecall.events.event import Event
from rolecall.events.gaps import fill_gaps
from rolecall.events.happened import decide
from rolecall.events.linking import inherit, linked_events, outermost_first
from rolecall.events.lists import Lists
from rolecall.events.names import Names
from rolecall.events.passage import Passage
from rolecall.events.speakers import Quotations, speaker_of
from rolecall.roles import is_modifier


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
            inherit_condition(event)
            event.question = is_question(event, events)
            decide(event)
            event.speaker = speaker_of(event, names)
        quotations.follow(passage, events)
        events = list(filter(_is_event, events))
        for event in events:
            event.number = count = count + 1
        waiting.append((passage, events))
        if not quotations.is_open:  # Its speaker may be named at its end.
            yield from waiting
            waiting = []
    yield from waiting


def _is_event(event: Event) -> bool:
    passage, index, group = event.passage, event.index, event.group
    word = passage.words[index]
    if group.form == "nominal":
        if (
            event.frame.predicate.kind == "noun"
            and (event.frame.predicate.lemma or word).lower() in w.THINGS
        ):
            return False
        participants = sum(_is_participant(event, argument) for argument in event.frame.arguments)
        is_heading = not event.container and bool(passage.tags[index])
        return participants > is_heading
    if group.members:
        return True
    if passage.tags[index - 1] == "HYPH" and group.form in ("participle", "ing"):
        return False  # "a phone-based network"
    return word not in w.NO_EVENTS and (word not in w.PREPOSITIONAL_VERBS or bool(event.subject))


def _is_participant(noun: Event, argument: Argument) -> bool:
    if is_modifier(argument.role):
        return False
    tag, word = noun.passage.tags[argument.tokens[1] - 1], noun.passage.words[noun.index]
    if argument.tokens[0] > noun.index or tag in ("POS", "NNP", "NNPS", ""):
        return True
    if argument.tokens[1] < noun.index - 2:
        return True
    is_eventive = word.endswith(w.EVENT_ENDINGS) or word.removesuffix("s") in w.EVENT_NOUNS
    return is_eventive and tag.startswith(("NN", "PRP"))
