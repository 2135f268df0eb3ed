"""Lists whose items finish their opening line: "The tenant must: (a) pay; (b) clean"."""

import re
from bisect import insort
from collections.abc import Sequence
from dataclasses import replace

from rolecall.document import Frame, make_predicate
from rolecall.events import words as w
from rolecall.events.conditions import conditions_in
from rolecall.events.event import Event, near
from rolecall.events.gaps import GUESSED
from rolecall.events.linking import event_of
from rolecall.events.nouns import NOMINAL
from rolecall.events.openings import MARK, Opening, ends_open, read_opening
from rolecall.events.passage import Passage
from rolecall.lexicon.links import links_of

_BEFORE_LINE = re.compile(r"\n[ \t>]*((?:[-*+•]|\w{1,3}[.)])[ \t]+)?[*_\[]*\Z")
_LEADING_MARK = re.compile(r"[ \t>]*([-*+•]|\(?\w{1,3}[.)])(?=\s)")


class Lists:
    """Follows a document's lists from one sentence to the next."""

    def __init__(self) -> None:
        self._opening: Opening | None = None
        self._condition: str | None = None
        """That of an opening line that is a sentence of its own."""
        self._unfinished = False
        self._style = ""
        """How the latest line is marked and indented."""
        self._outer: tuple[str, Opening, str | None] | None = None
        """The style, opening and condition of a list, one of whose items has opened another."""
        self._is_first_item = False

    def attach(self, passage: Passage, events: list[Event]) -> None:
        """Link each verb that begins an item to the opening line."""
        self._leave_inner_list(passage)
        if self._opening and not self._continues(passage, events):
            self._opening = None
        words = passage.words
        self._unfinished = words[-2:-1] in ([":"], [";"], [","], ["and"], ["or"])
        if not self._opening and ":" not in passage.vocabulary and not ends_open(passage):
            return
        at = {event.group.start: event for event in events if event.group.form != "nominal"}
        may_start = True
        for index, word in enumerate(words[:-1]):
            opening = self._opening if may_start else None
            if opening and (item := at.get(index) or _mistagged(passage, index, opening, events)):
                _finish(item, opening)
                item.condition = self._condition
                may_start = False
            elif word == ":" or (index == passage.size - 1 and ends_open(passage)):
                opening = read_opening(passage, index + (word != ":"), near(events, index))
                is_last, may_start = index == passage.size - 1, True
                if is_last and self._opening and self._style:
                    self._outer = self._style, self._opening, self._condition
                    self._is_first_item = True
                if opening or is_last:
                    self._opening = opening
                    self._condition = conditions_in(passage, events) if is_last else None
            elif word == ";" or (
                word == ")" and words[index - 1] != "s" and MARK.fullmatch(words[index - 1])
            ):
                may_start = True
            elif word not in w.COORDINATORS and not MARK.fullmatch(word):
                may_start = False

    def _leave_inner_list(self, passage: Passage) -> None:
        """A line that is marked like the items of the outer list takes that list up again."""
        if not (line := _line_start(passage)):
            return
        mark = _LEADING_MARK.match(passage.text, line.start() + 1)
        self._style = _shape(mark[0]) if mark else ""
        if self._outer and self._style in (self._outer[0], ""):
            if self._style and not self._is_first_item:
                _, self._opening, self._condition = self._outer
            self._outer = None
        self._is_first_item = False

    def _continues(self, passage: Passage, events: Sequence[Event]) -> bool:
        line, first = _line_start(passage), passage.words[0]
        if not line:  # A further sentence of the same item.
            return True
        verb = next((event for event in events if event.is_verb), None)
        if verb and verb.subject and verb.group.form == "finite" and not verb.container:
            return False  # A numbered paragraph, which is whole.
        is_marked = bool(line[1]) or (bool(MARK.fullmatch(first)) and first not in ("a", "i"))
        return self._unfinished or is_marked or passage.words[1] in (".", ")")


def _line_start(passage: Passage) -> re.Match[str] | None:
    start = passage.sentence.start
    return _BEFORE_LINE.search(passage.text, max(start - 24, 0), start)


def _shape(mark: str) -> str:
    """The same for "(a)" and "(b)", and another for "(ii)" or "2."."""
    for pattern, sign in ((r"\d+", "1"), (r"\b[ivx]+\b", "#"), ("[a-z]+", "a"), ("[A-Z]+", "A")):
        mark = re.sub(pattern, sign, mark)
    return mark


def _mistagged(passage: Passage, index: int, opening: Opening, events: list[Event]) -> Event | None:
    """Add the event of "- report faults", where the opening line shows a noun to be a verb."""
    word, tags, governor = passage.words[index], passage.tags, opening.governor
    needs_verb = opening.group.modal or (governor and governor.governor.traits)  # "agrees to:"
    is_phrase = tags[index + 1].startswith(NOMINAL) and tags[index] in ("NN", "NNP", "JJ", "AFX")
    if opening.takes_gerunds or not (needs_verb and is_phrase) or tags[index + 1] == "POS":
        return None
    following = near(events, index)
    if "ARG0" not in links_of(f"{word}.01").roles or any(
        event.is_verb and event.start == index for event in following
    ):
        return None
    tags[index] = "VB"
    predicate = make_predicate(passage.tokens, index, f"{word}.01")
    predicate.kind, predicate.lemma, predicate.confidence = "verb", word, GUESSED
    page, time = next(((f.page, f.time) for f in passage.sentence.frames), (None, None))
    item = event_of(passage, Frame(predicate, [], page, time))
    for noun in following:  # These took the verb for a part of their phrase.
        if not noun.is_verb and index <= noun.index <= index + 2:
            noun.frame.arguments = []
    insort(events, item, key=lambda event: event.frame.predicate.index)
    return item


def _finish(item: Event, opening: Opening) -> None:
    if item.group.inverted:  # A question of its own.
        return
    if item.group.form == "ing" and not (opening.takes_gerunds or opening.gives_subject):
        return  # "is limited to: providing"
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
