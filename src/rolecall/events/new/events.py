"""From a document's frames, trees and entities to its events."""

from rolecall.document import Document
from rolecall.events.new import conditions, participants
from rolecall.events.new.cells import AS_LABELLED, bare_cells, cells_of, place_phrases
from rolecall.events.new.clauses import arguments_of, clauses_of, new_event
from rolecall.events.new.duties import duty_of
from rolecall.events.new.event import Event
from rolecall.events.new.facts import confidence_of, is_fact
from rolecall.events.new.factuality import happened
from rolecall.events.new.genre import Genre, genre_of
from rolecall.events.new.linking import join, link_events, outermost_first
from rolecall.events.new.lists import Lists
from rolecall.events.new.negation import is_answered_no, is_negated
from rolecall.events.new.parse import Parse, parses_of
from rolecall.events.new.sections import Sections
from rolecall.events.new.speakers import Quotations, speaker_of
from rolecall.syntax.dependencies import has_tree


def events_of(document: Document, every: bool = False) -> list[Event]:
    """The events that get rows, in text order. With `every`, the other verbs too."""
    parses = [parse for parse in parses_of(document) if parse.size]
    is_english = (document.language or "en").lower().replace("_", "-").partition("-")[0] == "en"
    genre = genre_of(parses) if is_english else "other"
    lists, quotations, sections = Lists(), Quotations(), Sections(document)
    found: list[tuple[Event, str | None]] = []
    for tree, following in zip(parses, [*parses[1:], None], strict=False):
        if is_english and has_tree(tree.tokens):
            events = _by_rules(tree, following, genre, lists)
            quotations.follow(tree, events)
        else:
            events = _by_frames(tree)
        section = sections.of(tree, lists.is_item) if is_english else None
        found += [(event, section) for event in events]
    count = 0
    for event, _ in found:  # Only now, since a quotation or a list may end in a later sentence.
        if not event.cells:
            place_phrases(event)
        if event.cells or is_fact(event, genre):
            event.number = count = count + 1
    wanted = [
        (e, s)
        for e, s in found
        if e.number
        or (
            every
            and e.form != "noun"
            and e.frames
            and (e.frame.predicate.kind != "auxiliary" or e.node != e.index)
        )
    ]
    for event, section in wanted:
        event.cells = event.cells or cells_of(event)
        parent = event.parent
        if parent and not parent.number and parent.is_complement:  # "has to try to pay"
            parent = parent.parent
        event.cells |= {"event": event.number, "parent": parent and parent.number}
        event.cells |= {"section": section, "confidence": confidence_of(event)}
    return [event for event, _ in wanted]


def _by_rules(tree: Parse, following: Parse | None, genre: Genre, lists: Lists) -> list[Event]:
    in_contract = genre == "contract"
    by_node = clauses_of(tree)
    link_events(tree, by_node)
    found = conditions.conditions_in(tree, in_contract)
    conditions.attach_conditions(tree, by_node, found)
    openings = lists.attach(tree, by_node, found)
    events = sorted(by_node.values(), key=lambda event: event.index)
    conditions.share_last_conditions(events)
    is_denied = is_answered_no(tree, following)
    for event in outermost_first([*openings, *events]):
        shares_auxiliaries = join(event)
        if not event.subject:
            participants.find_participants(event)
        conditions.inherit_conditions(event, event.is_item or tree.subject(event.node) is None)
        event.negated |= is_negated(event, shares_auxiliaries) or (is_denied and not event.parent)
        event.question = not is_denied and conditions.is_question(event)
        event.duty = duty_of(event, genre)
        event.speaker = speaker_of(event)
        event.happened = happened(event, in_contract)
        participants.inherit_time(event)
    participants.share_with_conjuncts(events)
    return events


def _by_frames(tree: Parse) -> list[Event]:
    """With no tree, or in another language, only what the frames say."""
    events = []
    for frame in sorted(tree.sentence.frames, key=lambda frame: frame.predicate.index):
        if frame.predicate.kind == "auxiliary":
            continue
        index = frame.predicate.index
        event = new_event(tree, frame, [frame], index, index)
        event.verbs, event.form, event.arguments = [index], "finite", arguments_of(tree, frame)
        for phrase in event.arguments:
            if column := AS_LABELLED.get(phrase.role):
                event.phrases.setdefault(column, []).append(phrase)
        if subject := event.role("ARG0") or event.role("ARG1"):
            event.subject = subject
            event.arguments.remove(subject)
        event.negated = any(argument.role == "ARGM-NEG" for argument in frame.arguments)
        event.happened = "no" if event.negated else "unsure"
        event.cells = bare_cells(event)
        event.cells |= {"who_name": event.cells["who"], "what_name": event.cells["what"]}
        events.append(event)
    return events
