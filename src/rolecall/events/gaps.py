"""A subject, object or destination that stands beside its verb, where the model left it out."""

import re
from collections.abc import Sequence
from itertools import pairwise

from rolecall.document import make_argument
from rolecall.events import words as w
from rolecall.events.event import Event, Phrase
from rolecall.events.nouns import NOMINAL, phrase_after, phrase_before
from rolecall.lexicon.descriptions import meaning_of
from rolecall.lexicon.links import links_of
from rolecall.roles import is_modifier

GUESSED = 0.5
"""The confidence of an argument that only its place vouches for."""
_BETWEEN_VERBS = re.compile(r"(, \w+ )*(,|or|, or|and/or)")
"""It may hold listed verbs that were taken for nouns."""
_TO_A_GOAL = ("to", "into")
_PLACES = ("destination", "goal", "end", "place", "path")


def fill_gaps(event: Event) -> None:
    """Frames without confidences are a person's, and are whole."""
    predicate, group = event.frame.predicate, event.group
    if predicate.confidence is None or not event.is_verb:
        return
    if not event.subject and group.form == "finite" and not group.inverted:
        _find_subject(event)
    if predicate.kind == "verb":
        _complete_phrases(event)
        _make_false_object_a_goal(event)
        _find_object(event)


def share_objects(events: Sequence[Event]) -> None:
    """In "copy, sell or rent the software", only the last verb stands beside the object."""
    for event, following in reversed(list(pairwise(events))):
        words, tags = event.passage.words, event.passage.tags
        link = " ".join(words[event.index + 1 : following.group.start])
        both = {tags[event.index], tags[following.index]}
        is_listed = _BETWEEN_VERBS.fullmatch(link) and (both <= {"VB", "VBP"} or both == {"VBG"})
        if is_listed and following.leader and event.frame.predicate.confidence is not None:
            for argument in following.frame.arguments:
                first, stop = argument.tokens
                if argument.role == "ARG1" and first > following.index and words[first] != "to":
                    _add(event, "ARG1", first, stop)


def lend_complement(event: Event) -> None:
    """Give a verb the clause that it governs, where its frame lacks one: "promised to pay"."""
    parent, passage = event.parent, event.passage
    if not parent or not event.is_complement or parent.passage is not passage or event.leader:
        return
    if parent.is_verb and parent.frame.predicate.confidence is not None:
        first = event.start if event.group.form == "finite" else event.group.start
        stop = max([event.index + 1, *(argument.tokens[1] for argument in event.frame.arguments)])
        if not first <= parent.index < stop:
            _add(parent, "ARG1", first, stop)


def _find_subject(event: Event) -> None:
    passage, stop = event.passage, event.passage.before(event.group.start) + 1
    stop -= passage.words[stop - 1] == ":"
    if passage.tags[stop - 1] in ("WDT", "WP"):
        stop -= 1 + (passage.words[stop - 2] == ",")
    if stop < 1 or not passage.tags[stop - 1].startswith(("NN", "PRP")):
        return
    first = phrase_before(passage, stop)
    if passage.tags[first - 1] in ("IN", "TO") and passage.words[first - 1] not in w.CONJUNCTIONS:
        return  # The noun is only the end of the subject.
    roles = links_of(event.frame.predicate.roleset).roles or ("ARG0",)
    role = "ARG0" if "ARG0" in roles and not event.group.passive else "ARG1"
    if _add(event, role, first, stop):
        added = next(a for a in event.frame.arguments if a.role == role)
        event.subject, event.start = Phrase(passage, added), first


def _complete_phrases(event: Event) -> None:
    """Give an argument that stops at "your" or "the new" its noun."""
    passage, arguments = event.passage, list(event.frame.arguments)
    limits = [argument.tokens[0] for argument in arguments[1:]] + [passage.size]
    for position, (argument, limit) in enumerate(zip(event.frame.arguments, limits, strict=False)):
        first, stop = argument.tokens
        is_cut = passage.tags[stop - 1] in ("PRP$", "JJ") and first > event.index
        if is_cut and passage.tags[stop].startswith(("NN", "JJ")):
            end = phrase_after(passage, stop, limit)
            if end > stop and not is_modifier(argument.role):
                whole = make_argument(passage.text, passage.tokens, argument.role, first, end)
                whole.confidence, whole.description = GUESSED, argument.description
                arguments[position] = whole
    event.frame.arguments = arguments


def _make_false_object_a_goal(event: Event) -> None:
    """What is driven never begins with "to"."""
    passage, frame = event.passage, event.frame
    if not event.is_motion or meaning_of(frame.predicate.roleset, "ARG1") in _PLACES:
        return
    for argument in frame.arguments:
        first = argument.tokens[0]
        is_goal = passage.words[first] in _TO_A_GOAL and passage.tags[first + 1].startswith(NOMINAL)
        if argument.role == "ARG1" and first == event.index + 1 and is_goal:
            goal = make_argument(passage.text, passage.tokens, "ARGM-GOL", *argument.tokens)
            goal.confidence = GUESSED
            frame.arguments = [goal if other is argument else other for other in frame.arguments]


def _find_object(event: Event) -> None:
    passage, frame = event.passage, event.frame
    first = event.index + 1
    claimed = {a.tokens[0]: a.tokens[1] for a in frame.arguments}
    claimed |= {p.index: p.index + 1 for p in frame.predicate.particles}
    is_adjacent = first not in claimed
    while first in claimed:
        first = claimed[first]
    word, tag = passage.words[first], passage.tags[first]
    has_preposition = tag in ("IN", "TO") and passage.tags[first + 1].startswith(NOMINAL)
    if frame.predicate.roleset == "be.01" and tag.startswith((*NOMINAL, "IN", "RB")):
        role = "ARG2"
    elif has_preposition and word in _TO_A_GOAL and event.is_motion:
        role = "ARGM-GOL"
    elif has_preposition and (introduced := _role_after(event, first)):
        role = introduced
    elif has_preposition and is_adjacent:
        role = "ARG0" if word == "by" and event.group.passive else "ARGM-ADV"
    elif is_adjacent and tag.startswith(NOMINAL) and not event.group.passive:
        role = "ARG1"
    else:
        return
    limit = min((start for start in claimed if start > first), default=passage.size)
    stop = phrase_after(passage, first, limit)
    if stop > first and not passage.tags[stop].startswith(("VBZ", "VBD", "VBP", "MD")):
        _add(event, role, first, stop)


def _role_after(event: Event, preposition: int) -> str | None:
    words, roles = event.passage.words, links_of(event.frame.predicate.roleset).roles
    if words[preposition] == "for" and w.MONEY.isdisjoint(words[preposition : preposition + 4]):
        return None
    meanings = w.PREPOSITIONS.get(words[preposition], ())
    return next((r for r, links in roles.items() if r > "ARG1" and links.meaning in meanings), None)


def _add(event: Event, role: str, first: int, stop: int) -> bool:
    passage, arguments = event.passage, event.frame.arguments
    if any(a.role == role or (a.tokens[0] < stop and first < a.tokens[1]) for a in arguments):
        return False
    found = make_argument(passage.text, passage.tokens, role, first, stop)
    found.confidence = GUESSED
    event.frame.arguments = sorted([*arguments, found], key=lambda argument: argument.start)
    return True
