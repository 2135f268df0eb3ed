"""What the opening line of a list leaves for each item to finish."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rolecall.document import make_argument
from rolecall.events import negation
from rolecall.events import words as w
from rolecall.events.event import Event, Phrase
from rolecall.events.groups import Group, read_group
from rolecall.events.linking import controlled_object
from rolecall.events.nouns import phrase_before
from rolecall.events.passage import REACH, Passage

MARK = re.compile(r"[-–—*+•·▪◦‣()\[\].]|\(?(\d+(\.\d+)*|[a-z]|[ivx]+)[.)]*")
_ASIDES = ("do the following", "do any of the following", "the following", "do", "any of")
_LONGEST_ASIDE = 40


@dataclass(frozen=True)
class Opening:
    group: Group
    negations: set[int]
    subject: Phrase | None
    governor: Event | None
    marker: str
    gives_subject: bool = False
    """Whether the items bring their own tense, as after "content that:" or "if the tenant:"."""
    takes_gerunds: bool = False


def ends_open(passage: Passage) -> bool:
    """An opening line needs no colon if it ends in "must" or "shall not, without consent,"."""
    is_closed = passage.words[passage.size - 1] in (".", "?", "!")
    return not is_closed and _modal_end(passage, passage.size) is not None


def _modal_end(passage: Passage, stop: int) -> int | None:
    """Where a modal or "to" that still lacks its verb ends, with its "not"."""
    for index in range(stop - 1, max(stop - _LONGEST_ASIDE, 0), -1):
        if passage.tags[index] == "MD":
            end = index + 1 + (passage.words[index + 1] in w.NEGATIVE_ADVERBS)
            has_verb = any(tag[:1] == "V" for tag in passage.tags[end:stop])
            return end if passage.words[end] == "," or not has_verb else None
        if passage.words[index : index + 2] == ["to", ","] and passage.words[stop] == ":":
            return index + 1
        if passage.tags[index] in ("VB", "VBZ", "VBD", "VBP"):
            break
    return None


def read_opening(passage: Passage, colon: int, events: Sequence[Event]) -> Opening | None:
    if ban := _ban(passage, colon, events):
        return ban
    words, end = passage.words, colon
    for aside in _ASIDES:
        if words[max(end - (length := aside.count(" ") + 1), 0) : end] == aside.split():
            end -= length
    end = _modal_end(passage, end) or end
    group = read_group(passage, end, "bare", ())
    before = group.start - 1
    group.opening = passage.read(group.start, end) if group.form == "finite" else ""
    earlier = [e for e in events if e.index < group.start and e.group.form != "nominal"]
    negations = negation.in_group(passage, group)
    if group.form == "finite":
        subject = _subject(passage, group.start)
        negations |= negation.in_arguments(passage, [subject.argument] if subject else [])
        return Opening(group, negations, subject, None, "")
    if group.form != "to" and words[before] != "from":
        return _subject_opening(passage, group)
    nearest = next((e for e in events if e.frame.predicate.index == before), None)
    governor = nearest or (earlier[-1] if earlier else None)
    subject = next((e.subject for e in reversed(earlier) if e.subject), None)
    if governor and (taker := controlled_object(governor, group.start)):
        subject = taker
    if earlier and not subject:
        subject = _subject(passage, earlier[-1].group.start)
    if governor and governor.lemma == "be":  # "The only remedy is to:"
        subject = None
    if is_from := words[before] == "from":
        group.form = "ing"
    return Opening(group, negations, subject, governor, words[before], takes_gerunds=is_from)


def _ban(passage: Passage, colon: int, events: Sequence[Event]) -> Opening | None:
    """As in "The rules prohibit:" and "You may not use the site for acts such as:"."""
    for event in events:
        if event.index == colon - 1 and "must not" in event.governor.traits:
            return Opening(Group(colon, "ing"), set(), None, event, "", takes_gerunds=True)
        is_banned = event.group.modal in w.MODAL_DUTIES and event.negations and event.index < colon
        has_examples = event.lemma in w.DOING and passage.words[colon - 1] in w.BEFORE_EXAMPLES
        if is_banned and has_examples and passage.find(w.EXCEPTIONS, event.index, colon) is None:
            group = replace(event.group, opening=passage.read(event.group.start, event.index))
            return Opening(group, event.negations, event.subject, None, "", takes_gerunds=True)
    return None


def _subject_opening(passage: Passage, group: Group) -> Opening | None:
    is_relative = passage.words[group.start - 1] in ("that", "which", "who")
    stop = group.start - is_relative
    first = phrase_before(passage, stop)
    if first == stop or not (is_relative or passage.words[first - 1] in w.CONDITIONS):
        return None
    subject = Phrase(passage, make_argument(passage.text, passage.tokens, "ARG0", first, stop))
    return Opening(group, set(), subject, None, "", gives_subject=True)


def _subject(passage: Passage, stop: int) -> Phrase | None:
    """The words before a verb group, back to the start of their clause."""
    words = passage.words
    edge = max(stop - REACH, 0)
    commas = [index for index in range(edge, stop) if words[index] == ","]
    if commas[1:] and commas[-1] == stop - 1:  # "The tenant, at its cost, must"
        stop = commas[-2]
    if words[stop - 1] == "and":  # "We do not and cannot"
        stop = passage.find(w.DO | w.MODALS, stop - 3, stop) or stop
    first = stop
    while first > edge and words[first - 1] not in (",", ";", ":", "that"):
        first -= 1
    while first < stop - 1 and words[first] not in ("a", "i") and MARK.fullmatch(words[first]):
        first += 1
    if first == stop:
        return None
    return Phrase(passage, make_argument(passage.text, passage.tokens, "ARG0", first, stop))
