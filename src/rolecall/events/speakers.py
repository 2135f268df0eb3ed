"""Who says, reports or claims an event."""

from bisect import bisect_left
from collections.abc import Sequence

from rolecall.events.event import Event
from rolecall.events.names import Names
from rolecall.events.passage import REACH, Passage

_BEFORE_SOURCE = ("", ",", "(", "but", "and", "”", '"')
_AFTER_SOURCE = (",", ";", ":", ".", ")", "–", "—")


def speaker_of(event: Event, names: Names) -> str | None:
    passage, parent = event.passage, event.parent
    if "according" in passage.vocabulary and (source := _source(event, names)):
        return source
    if parent and event.is_complement and (voice := _voice(parent, names)):
        traits, form = parent.governor.traits, event.group.form
        if form == "finite" and parent.governor.reports:
            return voice
        # "told them to pay" reports nothing, but "claims to have paid" and "denies paying" do.
        is_claim = form == "ing" or (
            form == "to" and parent.lemma not in ("tell", "warn", "remind")
        )
        if is_claim and "reports" in traits:
            return voice
    above = event.leader or event.container
    return above.speaker if above else None


def _voice(report: Event, names: Names) -> str | None:
    if report.negations:
        return None
    for argument in report.frame.arguments:
        if argument.role == "ARG0":
            return names.bare(report.passage, *argument.tokens)
    if (subject := report.subject) and not report.group.passive and not report.frame.arguments:
        return names.bare(subject.passage, *subject.argument.tokens)
    return None


def _source(event: Event, names: Names) -> str | None:
    """The police, in "According to the police, he fled"."""
    passage, words = event.passage, event.passage.words
    first = passage.find(("according",), event.index - REACH, event.index + REACH)
    if first is None or words[first + 1] != "to" or words[first - 1] not in _BEFORE_SOURCE:
        return None  # "paid according to the contract"
    stop = passage.find(_AFTER_SOURCE, first, first + REACH) or min(first + REACH, passage.size)
    is_bracketed = (
        passage.words[stop] == ")" and passage.find(("(",), event.index, first) is not None
    )
    if is_bracketed and words[first - 1] != "(":
        return None
    if first <= event.index < stop or stop == first + 2:
        return None
    is_own = any(argument.tokens[0] == first for argument in event.frame.arguments)
    return names.bare(passage, first + 2, stop) if is_own or not event.container else None


class Quotations:
    """Gives a quotation of several sentences the speaker that one of them, or the last, names."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._quoted: list[Event] | None = None
        """The events of the quotation that is open."""
        self._speaker: str | None = None
        """Of the paragraph's last report."""
        self._end = 0

    @property
    def is_open(self) -> bool:
        return self._quoted is not None

    def follow(self, passage: Passage, events: Sequence[Event]) -> None:
        start, is_open = passage.sentence.start, self.is_open
        if "\n" in passage.text[self._end or start : start]:
            self._quoted, self._speaker, is_open = None, None, False
        self._end = passage.sentence.end
        marks = [i for i, word in enumerate(passage.words) if word in ("“", "”", '"', "``", "''")]
        if not marks and not is_open:
            self._speaker = None
            return
        inside: list[Event] = self._quoted or []
        outside: list[Event] = []
        for event in events:
            is_inside = (is_open + bisect_left(marks, event.index)) % 2
            (inside if is_inside else outside).append(event)
        for event in outside:
            if event.governor.reports:
                self._speaker = _voice(event, self._names) or self._speaker
                break
        else:
            if outside:  # The sentence quotes a name or a term, and no one's speech.
                inside, self._speaker = [], None
        if self._speaker:
            for event in inside:
                event.speaker = event.speaker or self._speaker
            inside = []
        self._quoted = inside if (is_open + len(marks)) % 2 else None
