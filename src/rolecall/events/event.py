"""An event: a frame, its place among the others, and what the rules find out about it."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

from rolecall.document import Argument, Frame
from rolecall.events.governors import Governor
from rolecall.events.groups import Group
from rolecall.events.passage import REACH, Passage
from rolecall.lexicon.links import links_of

Happened = Literal["yes", "no", "unsure"]
HAPPENED: tuple[Happened, ...] = get_args(Happened)


@dataclass(slots=True, frozen=True)
class Phrase:
    """An argument, with the sentence that it lies in."""

    passage: Passage
    argument: Argument


@dataclass(slots=True, eq=False)
class Event:
    passage: Passage
    frame: Frame
    index: int
    """The token that bears its tense: the predicate, or its light verb."""
    group: Group
    governor: Governor
    """What it does to its own complement."""
    start: int
    """The first token of its clause: that of its subject, or else of its group."""
    subject: Phrase | None
    """It is not among the frame's arguments if the event takes it from another."""

    container: "Event | None" = None
    """The event in whose argument it lies."""
    parent: "Event | None" = None
    """The container, if this event heads that argument."""
    is_complement: bool = False
    """Whether the parent governs it, and is not merely modified by it."""
    leader: "Event | None" = None
    """The first of the verbs that it is joined to, or an adjective's copula."""
    marker: str = ""
    """The preposition or conjunction that introduces it."""
    negations: set[int] = field(default_factory=set)
    """The offsets of the negative words that reach it."""

    number: int | None = None
    """In its document. A predicate that names no event has none."""
    happened: Happened = "unsure"
    is_denied: bool = False
    """Whether the text rules it out, beyond leaving it in the future or in doubt."""
    question: bool = False
    supposed: bool = False
    """Whether it lies in an "if" clause or the like."""
    condition: str | None = None
    speaker: str | None = None
    duty: str | None = None

    @property
    def complement_form(self) -> str:
        """As `governors.toml` names it."""
        if self.group.form == "ing" and self.marker == "from":
            return "from"
        return _COMPLEMENT_FORMS[self.group.form]

    @property
    def is_verb(self) -> bool:
        """True also of a noun with a light verb."""
        predicate = self.frame.predicate
        return predicate.kind in ("verb", None) or self.index != predicate.index

    @property
    def is_motion(self) -> bool:
        classes = links_of(self.frame.predicate.roleset).verbnet
        return any(name.startswith(_MOTION_CLASSES) for name in classes)

    @property
    def adverbs(self) -> set[str]:
        words = self.passage.words
        return {words[index] for index in self.group.members} | {
            words[argument.tokens[1] - 1]
            for argument in self.frame.arguments
            if argument.role == "ARGM-ADV" and argument.tokens[1] - argument.tokens[0] <= 2
        }

    @property
    def is_command(self) -> bool:
        return self.group.form == "bare" and not self.container

    @property
    def lemma(self) -> str:
        predicate = self.frame.predicate
        return (predicate.roleset or "").rpartition(".")[0] or (predicate.lemma or "").lower()


_COMPLEMENT_FORMS = {"finite": "that", "to": "to", "bare": "to", "nominal": "noun"}
_COMPLEMENT_FORMS |= {"ing": "ing", "participle": "ing"}
_MOTION_CLASSES = ("run-51", "drive-11", "nonvehicle-51", "vehicle-51", "escape-51", "carry-11")


def near(events: Sequence[Event], index: int) -> Sequence[Event]:
    """Of a sentence's events, those within reach of a token."""
    first, stop = (
        bisect_left(events, edge, key=lambda event: event.frame.predicate.index)
        for edge in (index - REACH, index + REACH)
    )
    return events[first:stop]
