"""Questions, and the "if" clauses of a sentence."""

from collections.abc import Iterator, Sequence

from rolecall.events import words as w
from rolecall.events.event import Event, near
from rolecall.events.linking import is_relative
from rolecall.events.passage import REACH, Passage
from rolecall.roles import is_modifier

_OPENERS = {
    phrase.partition(" ")[0]
    for phrase in w.CONDITIONS | w.BARE_CONDITIONS | w.SUPPOSITIONS | w.INVERTED_CONDITIONS
}
_OPEN_QUOTES = ("``", "“", "‘")


def mark_conditions(passage: Passage, events: Sequence[Event]) -> None:
    """Mark the events inside each conditional clause, and give it to those that depend on it."""
    if _OPENERS.isdisjoint(passage.vocabulary):
        return
    for first, stop, is_condition in _clauses(passage, events):
        around = near(events, first)
        for event in around:
            if first <= event.index < stop:
                event.supposed |= not (is_relative(event) and event.group.past)
        if is_condition:
            text = passage.read(first, stop)
            for event in _dependents(around, first, stop):
                event.condition = f"{event.condition}; {text}" if event.condition else text


def conditions_in(passage: Passage, events: Sequence[Event]) -> str | None:
    clauses = _clauses(passage, events)
    return "; ".join(passage.read(first, stop) for first, stop, holds in clauses if holds) or None


def _clauses(passage: Passage, events: Sequence[Event]) -> Iterator[tuple[int, int, bool]]:
    """Where each clause that supposes something lies, and whether it is a condition."""
    words, done = passage.words, 0
    arguments = {a.tokens[0]: a for event in events for a in event.frame.arguments}
    for first, word in enumerate(words):
        if word not in _OPENERS or first < done:
            continue
        if words[first + 1] == "any" and words[first + 2] in (")", ",", "."):
            continue  # "The fees, if any, are due" doubts only the noun.
        argument, around = arguments.get(first), near(events, first)
        is_adjunct = argument is not None and is_modifier(argument.role)
        if length := passage.phrase_at(first, w.SUPPOSITIONS):
            is_condition = False
        elif length := passage.phrase_at(first, w.CONDITIONS):
            is_condition = is_adjunct or not _is_asked(around, first)
        else:
            length, is_condition = 1, True
            if not ((word in w.BARE_CONDITIONS and is_adjunct) or _is_inverted(around, first)):
                continue
        done = first + length
        if argument and argument.tokens[1] > done + 1 and (is_adjunct or not is_condition):
            yield first, argument.tokens[1], is_condition
        else:
            bracket = passage.find((")",), done, done + REACH) if words[first - 1] == "(" else None
            yield first, bracket or _clause_end(passage, around, done), is_condition


def _is_asked(events: Sequence[Event], index: int) -> bool:
    """Whether an "if" means "whether", as in "asked if they paid"."""
    return any(
        index - 2 <= event.index < index
        and event.lemma in w.ASKING | w.CHECKING
        and (event.index == index - 1 or event.lemma in w.ASKING)
        for event in events
    )


def _is_inverted(events: Sequence[Event], index: int) -> bool:
    """ "Should you pay late, ..." and "Had they paid, ..."."""
    passage = events[0].passage if events else None
    if (
        not passage
        or passage.words[index] not in w.INVERTED_CONDITIONS
        or "?" in passage.vocabulary
    ):
        return False
    if passage.words[index - 1] in w.NEGATIVE_ADVERBS or passage.phrase_at(0, w.NEGATIVE_PHRASES):
        return False
    opens = index == 0 and passage.tags[1].startswith(("PRP", "NN", "DT", "EX"))
    return opens or any(e.group.inverted and e.group.start == index for e in events)


def _clause_end(passage: Passage, events: Sequence[Event], first: int) -> int:
    """For a clause that is no argument: the first stop after its verb, or before it has one."""
    words = passage.words
    verb = next((e for e in events if e.index >= first and e.group.form == "finite"), None)
    stop = first
    if verb and "," not in words[first : verb.start]:
        ends = (a.tokens[1] for a in verb.frame.arguments)
        stop = max(verb.index + 1, *ends, 0)
    end = passage.find((",", ";", ":", ".", ")", "then", "?", "!"), stop, stop + REACH)
    return min(stop + REACH, passage.size) if end is None else end


def _dependents(events: Sequence[Event], first: int, stop: int) -> list[Event]:
    outside = [e for e in events if not first <= e.index < stop and e.group.form != "nominal"]
    holding = [
        (argument, event)
        for event in outside
        for argument in event.frame.arguments
        if argument.tokens[0] <= first < argument.tokens[1]
    ]
    if labelled := [e for a, e in holding if a.tokens[0] == first and is_modifier(a.role)]:
        return labelled
    # In "said that if they pay, we leave", the saying depends on nothing.
    reports = {e for a, e in holding if e.governor.reports and not is_modifier(a.role)}
    outside = [event for event in outside if event not in reports]
    main = [e for e in outside if e.group.form in ("finite", "bare") and not is_relative(e)]
    earlier = [e for e in main if e.index < first]
    later = [e for e in main if e.index >= stop]
    is_fronted = not earlier or (later and later[0].start <= stop + 2 and not later[0].leader)
    return later[:1] if is_fronted else earlier[-1:]


def inherit_condition(event: Event) -> None:
    event.supposed |= bool(
        event.leader and event.leader.supposed and event.passage.words[event.group.start - 2] != ","
    )
    above = event.leader or (event.parent if event.is_complement else None)
    if above and event.group.form != "nominal":
        event.condition = event.condition or above.condition


def is_question(event: Event, events: Sequence[Event]) -> bool:
    """Whether one of a sentence's events is asked about, directly or after a verb like "wonder"."""
    passage, parent = event.passage, event.parent
    if event.leader:
        return event.leader.question
    if event.group.form == "nominal" or is_relative(event):
        return False
    is_indirect = parent and parent.lemma in w.ASKING and event.marker in ("whether", "if")
    if parent and event.is_complement and (parent.question or is_indirect):
        return True
    if event.container and not (parent and parent.governor.reports):
        return False
    if "?" not in passage.vocabulary:
        is_unmarked = passage.words[passage.size - 1] not in (".", "!")
        return (
            is_unmarked and event.group.inverted and event.group.start == 0 and not event.supposed
        )
    is_asked = event.group.inverted or passage.tags[0].startswith(("W", "MD", "VB"))
    if not is_asked and any(_is_later_clause(other, event) for other in near(events, event.index)):
        return False  # A statement that runs on: "I paid, so where is it?"
    for index in range(event.index + 1, min(event.index + REACH, passage.size)):
        word = passage.words[index]
        if "?" in word:
            return not event.supposed
        is_quote = word in _OPEN_QUOTES or passage.tags[index] == "``"
        if word in (";", "!", ":") or (is_quote and event.governor.reports):
            break
    return False


def _is_later_clause(other: Event, event: Event) -> bool:
    is_main = other.group.form == "finite" and not (other.container or other.leader)
    return is_main and other.index > event.index and not other.governor.reports
