"""From a document's frames, trees and entities to its events."""

import re

from rolecall.document import Document
from rolecall.events import conditions, participants
from rolecall.events.cells import bare_cells, cells_of
from rolecall.events.clauses import arguments_of, clauses_of, new_event
from rolecall.events.columns import AS_LABELLED, placed_phrases
from rolecall.events.confidence import confidence_of
from rolecall.events.duties import duty_of
from rolecall.events.event import Event
from rolecall.events.facts import facts_among
from rolecall.events.factuality import happened
from rolecall.events.genre import Genre, genre_of
from rolecall.events.linking import join, link_events, outermost_first
from rolecall.events.lists import Lists, join_to
from rolecall.events.negation import is_answered_no, is_negated
from rolecall.events.openings import stranded_modals
from rolecall.events.parse import Parse, parses_of
from rolecall.events.sections import Sections
from rolecall.events.speakers import Quotations, speaker_of
from rolecall.syntax.dependencies import has_tree


def events_of(document: Document, every: bool = False) -> list[Event]:
    """The events that get rows, in text order. With `every`, the other verbs too."""
    parses = [parse for parse in parses_of(document) if parse.size]
    is_english = re.split("[-_]", (document.language or "en").lower())[0] == "en"
    genre = genre_of(parses) if is_english else "other"
    lists, quotations, sections = Lists(), Quotations(), Sections(document)
    found: dict[Event, str | None] = {}
    for tree, following in zip(parses, [*parses[1:], None], strict=False):
        if is_english and has_tree(tree.tokens):
            events = _by_rules(tree, following, genre, lists)
            quotations.follow(tree, events)
        else:
            events = _by_frames(tree)
        found |= dict.fromkeys(events, sections.of(tree, lists.is_item) if is_english else None)
    # Cells wait until now, since a later sentence may sign a quotation or add a condition.
    facts = facts_among([event for event in found if not event.cells], genre)
    for number, event in enumerate((e for e in found if e.cells or e in facts), 1):
        event.number = number
    wanted = [e for e in found if e.number or (every and e.form != "noun" and not e.is_silent)]
    for event in wanted:
        parent = event.parent
        if parent and not parent.number and parent.is_complement:  # "said that it has to pay"
            parent = parent.parent
        if not event.cells:
            event.phrases = placed_phrases(event)
            event.cells = cells_of(event)
        event.cells |= {"event": event.number, "parent": parent and parent.number}
        event.cells |= {"section": found[event], "confidence": confidence_of(event)}
    return wanted


def _by_rules(tree: Parse, following: Parse | None, genre: Genre, lists: Lists) -> list[Event]:
    in_contract = genre == "contract"
    by_node = clauses_of(tree)
    link_events(tree, by_node)
    is_rule = genre == "other" and "MD" in tree.tags
    found = conditions.attach_conditions(tree, by_node, in_contract or is_rule)
    openings = []
    for verb, opening in stranded_modals(tree, by_node):
        join_to(verb, opening)
        openings.append(opening)
    openings += lists.attach(tree, by_node, found)
    events = sorted(by_node.values(), key=lambda event: event.index)
    is_denied = is_answered_no(tree, following)
    for event in outermost_first([*openings, *events]):
        shares_negation = join(event)
        participants.find_participants(event)
        conditions.inherit_conditions(event)
        event.negated = is_negated(event, shares_negation) or (is_denied and not event.parent)
        event.question = not is_denied and conditions.is_question(event)
        event.duty = duty_of(event, genre)
        event.speaker = speaker_of(event)
        event.happened = happened(event, in_contract)
        participants.inherit_time(event)
    participants.share_objects(events)
    return events


def _by_frames(tree: Parse) -> list[Event]:
    """With no tree, or in another language, only what the frames say."""
    events = []
    for frame in sorted(tree.sentence.frames, key=lambda frame: frame.predicate.index):
        is_bare_noun = frame.predicate.kind == "noun" and not frame.arguments
        if frame.predicate.kind == "auxiliary" or (is_bare_noun and frame.predicate.confidence):
            continue
        index = frame.predicate.index
        event = new_event(tree, [frame], index, index)
        event.form, event.arguments = "finite", arguments_of(tree, frame)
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
