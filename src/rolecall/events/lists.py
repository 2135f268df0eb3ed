"""Lists whose items finish their opening line: "The tenant must: (a) pay; (b) clean"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rolecall.document import make_argument
from rolecall.events import negation
from rolecall.events import words as w
from rolecall.events.conditions import conditions_in
from rolecall.events.event import Event, Phrase, near
from rolecall.events.groups import Group, read_group
from rolecall.events.nouns import phrase_before
from rolecall.events.passage import REACH, Passage

_MARK = re.compile(r"[-–—*+•·▪◦‣()\[\].]|\(?(\d+(\.\d+)*|[a-z]|[ivx]+)[.)]*")
_BEFORE_LINE = re.compile(r"\n[ \t>]*((?:[-*+•]|\w{1,3}[.)])[ \t]+)?[*_\[]*\Z")
_ASIDES = ("do the following", "do any of the following", "the following", "do", "any of")
_LONGEST_ASIDE = 40


@dataclass(frozen=True)
class _Opening:
    """What an opening line leaves for each item to finish."""

    group: Group
    negations: set[int]
    subject: Phrase | None
    governor: Event | None
    marker: str
    gives_subject: bool = False
    """Whether the items bring their own tense, as after "content that:" or "if the tenant:"."""


class Lists:
    """Follows a document's lists from one sentence to the next."""

    def __init__(self) -> None:
        self._opening: _Opening | None = None
        self._condition: str | None = None
        """That of an opening line that is a sentence of its own."""
        self._unfinished = False

    def attach(self, passage: Passage, events: Sequence[Event]) -> None:
        """Link each verb that begins an item to the opening line."""
        if self._opening and not self._continues(passage, events):
            self._opening = None
        words = passage.words
        self._unfinished = words[-2:-1] in ([":"], [";"], [","], ["and"], ["or"])
        if not self._opening and ":" not in passage.vocabulary and not _ends_open(passage):
            return
        at = {event.group.start: event for event in events if event.group.form != "nominal"}
        may_start = True
        for index, word in enumerate(words[:-1]):
            if may_start and self._opening and index in at:
                _finish(at[index], self._opening)
                at[index].condition = self._condition
                may_start = False
            elif word == ":" or (index == passage.size - 1 and _ends_open(passage)):
                opening = _opening(passage, index + (word != ":"), near(events, index))
                is_last, may_start = index == passage.size - 1, True
                if opening or is_last:
                    self._opening = opening
                    self._condition = conditions_in(passage, events) if is_last else None
            elif word == ";" or (word == ")" and _MARK.fullmatch(words[index - 1])):
                may_start = True
            elif word not in w.COORDINATORS and not _MARK.fullmatch(word):
                may_start = False

    def _continues(self, passage: Passage, events: Sequence[Event]) -> bool:
        start, first = passage.sentence.start, passage.words[0]
        line = _BEFORE_LINE.search(passage.text, max(start - 24, 0), start)
        if not line:  # A further sentence of the same item.
            return True
        verb = next((event for event in events if event.is_verb), None)
        if verb and verb.subject and verb.group.form == "finite" and not verb.container:
            return False  # A numbered paragraph, which is whole.
        is_marked = bool(line[1]) or (bool(_MARK.fullmatch(first)) and first not in ("a", "i"))
        return self._unfinished or is_marked or passage.words[1] in (".", ")")


def _ends_open(passage: Passage) -> bool:
    """An opening line needs no colon if it ends in "must" or "shall not, without consent,"."""
    is_closed = passage.words[passage.size - 1] in (".", "?", "!")
    return not is_closed and _modal_end(passage, passage.size) is not None


def _modal_end(passage: Passage, stop: int) -> int | None:
    """Where a modal that still lacks its verb ends, with its "not"."""
    for index in range(stop - 1, max(stop - _LONGEST_ASIDE, 0), -1):
        if passage.tags[index] == "MD":
            end = index + 1 + (passage.words[index + 1] in w.NEGATIVE_ADVERBS)
            has_verb = any(tag[:1] == "V" for tag in passage.tags[end:stop])
            return end if passage.words[end] == "," or not has_verb else None
        if passage.tags[index] in ("VB", "VBZ", "VBD", "VBP"):
            break
    return None


def _opening(passage: Passage, colon: int, events: Sequence[Event]) -> _Opening | None:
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
        return _Opening(group, negations, subject, None, "")
    if group.form != "to" and words[before] != "from":
        return _subject_opening(passage, group)
    nearest = next((e for e in events if e.frame.predicate.index == before), None)
    governor = nearest or (earlier[-1] if earlier else None)
    subject = next((e.subject for e in reversed(earlier) if e.subject), None)
    if earlier and not subject:
        subject = _subject(passage, earlier[-1].group.start)
    if words[before] == "from":
        group.form = "ing"
    return _Opening(group, negations, subject, governor, words[before])


def _subject_opening(passage: Passage, group: Group) -> _Opening | None:
    is_relative = passage.words[group.start - 1] in ("that", "which", "who")
    stop = group.start - is_relative
    first = phrase_before(passage, stop)
    if first == stop or not (is_relative or passage.words[first - 1] in w.CONDITIONS):
        return None
    subject = Phrase(passage, make_argument(passage.text, passage.tokens, "ARG0", first, stop))
    return _Opening(group, set(), subject, None, "", gives_subject=True)


def _subject(passage: Passage, stop: int) -> Phrase | None:
    """The words before a verb group, back to the start of their clause."""
    words = passage.words
    edge = max(stop - REACH, 0)
    commas = [index for index in range(edge, stop) if words[index] == ","]
    if commas[1:] and commas[-1] == stop - 1:  # "The tenant, at its cost, must"
        stop = commas[-2]
    first = stop
    while first > edge and words[first - 1] not in (",", ";", ":", "that"):
        first -= 1
    while first < stop - 1 and words[first] not in ("a", "i") and _MARK.fullmatch(words[first]):
        first += 1
    if first == stop:
        return None
    return Phrase(passage, make_argument(passage.text, passage.tokens, "ARG0", first, stop))


def _finish(item: Event, opening: _Opening) -> None:
    if item.group.inverted:  # A question of its own.
        return
    if opening.gives_subject:
        item.subject, item.supposed = item.subject or opening.subject, True
        return
    if item.group.modal and item.passage.tags[item.group.start] == "MD":
        item.subject = item.subject or opening.subject
        return
    group = item.group
    item.group = replace(opening.group, start=group.start, members=group.members)
    item.group.passive = group.passive
    item.subject = opening.subject or item.subject
    item.negations = item.negations | opening.negations
    item.container = item.parent = opening.governor
    item.is_complement, item.marker, item.leader = bool(opening.governor), opening.marker, None
