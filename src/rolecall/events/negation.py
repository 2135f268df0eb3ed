"""Finding the negative words that reach an event."""

from collections.abc import Container, Iterable

from rolecall.document import Argument
from rolecall.events import words as w
from rolecall.events.event import Event
from rolecall.events.groups import Group
from rolecall.events.passage import Passage
from rolecall.roles import is_modifier

_NEGATIVE = w.NEGATIVE_OPENERS | w.NEGATIVE_ADVERBS
_PLACES_AND_TIMES = ("ARGM-LOC", "ARGM-TMP", "ARGM-GOL", "ARGM-DIR", "ARGM-COM", "ARGM-EXT")


def has_negative_word(passage: Passage) -> bool:
    return not _NEGATIVE.isdisjoint(passage.vocabulary)


def negations_of(event: Event, clauses: Container[int]) -> set[int]:
    """`clauses` has the starts of the arguments that hold a clause, whose negations are its own."""
    passage = event.passage
    found = in_group(passage, event.group)
    if passage.words[event.group.start - 1] == "nor":
        found.add(passage.tokens[event.group.start - 1].start)
    arguments = [a for a in event.frame.arguments if a.role == "ARGM-NEG" or a.start not in clauses]
    return found | in_arguments(passage, arguments)


def in_group(passage: Passage, group: Group) -> set[int]:
    return {
        passage.tokens[index].start
        for index in group.members
        if passage.words[index] in _NEGATIVE and not passage.phrase_at(index, w.FALSE_NEGATIVES)
    }


def in_arguments(passage: Passage, arguments: Iterable[Argument]) -> set[int]:
    return {
        passage.tokens[index].start
        for argument in arguments
        if (index := _negative_word(passage, argument)) is not None
        and not passage.phrase_at(index, w.FALSE_NEGATIVES)
    }


def _negative_word(passage: Passage, argument: Argument) -> int | None:
    words, role, (first, stop) = passage.words, argument.role, argument.tokens
    if role == "ARGM-NEG":
        return first
    if _NEGATIVE.isdisjoint(words[first:stop]) or role == "ARGM-DIS":
        return None
    if words[first : first + 2] == ["not", "to"]:
        return None  # It belongs to the infinitive.
    if passage.phrase_at(first, w.NEGATIVE_PHRASES):
        return first + (words[first] != "no")
    if passage.phrase_at(first, w.EMPTY_PHRASES) and words[first + 1] != "nobody":
        return first + 1 if words[first + 1 : first + 3] == ["no", "one"] else None
    if is_modifier(role) and role not in _PLACES_AND_TIMES:  # "left with no money"
        return first if stop == first + 1 and words[first] in w.NEGATIVE_ADVERBS else None
    index = first + (passage.tags[first] in ("IN", "TO", "RB") and words[first] not in _NEGATIVE)
    if words[index] in w.NEGATIVE_OPENERS and words[first] not in w.NEARLY:
        return None if (words[index], stop) == ("no", index + 1) else index  # "said no"
    head = passage.head(argument)  # "members of neither party"
    return head + 2 if words[head + 1 : head + 3] in (["of", "neither"], ["of", "none"]) else None


def own_negations(event: Event) -> set[int]:
    """Not those that it shares with an event above, as "sign" does in "Nobody tried to sign"."""
    negations, above = event.negations, event.container
    while negations and above:
        negations, above = negations - above.negations, above.container
    return negations
