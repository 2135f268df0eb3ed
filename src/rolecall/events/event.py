"""An event: a frame, its place among the others, and what the rules find out about it."""

from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from rolecall.document import Entity, Frame, Sentence
from rolecall.events.names import name_of
from rolecall.events.parse import Parse
from rolecall.lang.en.event_words import WORDS, Governor

Happened = Literal["yes", "no", "future", "unsure"]
HAPPENED: tuple[Happened, ...] = get_args(Happened)
DUTIES = ("must", "must not", "may")

Form = Literal["finite", "to", "bare", "ing", "participle", "noun"]
Link = Literal["", "complement", "adverbial", "relative", "subject", "nominal"]


@dataclass(slots=True, eq=False)
class Phrase:
    """A range of tokens. It may lie in another sentence than its event, as a list's party does."""

    tree: Parse
    role: str
    first: int
    stop: int
    head: int
    description: str | None = None
    confidence: float | None = None
    rest: "tuple[Phrase, ...]" = ()
    """The pieces that continue it."""

    @property
    def start(self) -> int:
        return self.tree.tokens[self.first].start

    @property
    def end(self) -> int:
        return self.tree.tokens[self.stop - 1].end

    @property
    def text(self) -> str:
        text = self.tree.read(self.first, self.stop)
        return " ".join((text, *(piece.text for piece in self.rest))) if self.rest else text

    @property
    def name(self) -> str:
        """Its entity's name, or else its words, less preposition, apposition and the like."""
        name = name_of(self.tree, self.first, self.stop, self.head)
        return " ".join((name, *(piece.text for piece in self.rest))) if self.rest else name

    @property
    def entity(self) -> Entity | None:
        return self.tree.entities.get(self.head)

    @property
    def is_core(self) -> bool:
        return not self.role.startswith("ARGM")

    @property
    def has_preposition(self) -> bool:
        return self.tree.relations[self.first] == "case" and self.first < self.head

    @property
    def is_person(self) -> bool:
        is_typed = self.entity is not None and self.entity.type == "person"
        return is_typed or self.tree.words[self.head] in WORDS.personal_pronouns

    def holds(self, index: int) -> bool:
        return self.first <= index < self.stop


def stretch(tree: Parse, first: int, stop: int, role: str = "") -> Phrase:
    first, stop = tree.trimmed(first, stop)
    return Phrase(tree, role, first, stop, tree.head_of(first, stop))


def subtree(tree: Parse, head: int, role: str, verb: int) -> Phrase:
    """A token's descendants, as far as they lie on its side of a verb."""
    first, stop = tree.span(head)
    if first <= verb < stop and verb != head:
        first, stop = tree.trimmed(*((first, verb) if head < verb else (verb + 1, stop)))
    return Phrase(tree, role, min(first, head), max(stop, head + 1), head)


@dataclass(slots=True, eq=False)
class Event:
    tree: Parse
    frame: Frame
    frames: list[Frame]
    """All that are folded into it, as a copula's and its adjective's are."""
    index: int
    """The token that bears its tense: the predicate, or its copula or light verb."""
    node: int
    """The head of its clause in the tree, which for a copula is the complement."""
    lemma: str
    governor: Governor
    """What it does to its own complement."""
    is_checked: bool
    """Whether a person made or corrected one of its frames, which then has no confidence."""
    arguments: list[Phrase] = field(default_factory=list)
    """In text order, without the subject."""
    subject: Phrase | None = None

    verbs: list[int] = field(default_factory=list)
    """Its auxiliaries, negation, verb and particles, as far as they lie in its sentence."""
    form: Form = "noun"
    modal: str = ""
    past: bool = False
    passive: bool = False
    marker: str = ""
    """The conjunction or preposition that opens its clause."""
    own_subject: int | None = None
    """The token that the tree makes its subject."""

    parent: "Event | None" = None
    link: Link = ""
    """How it depends on its parent."""
    first_conjunct: "Event | None" = None
    """The event that it is joined to, or the opening line of its list."""
    is_item: bool = False

    negated: bool = False
    question: bool = False
    supposed: bool = False
    """Whether it lies in an "if" clause or the like."""
    conditions: list[Phrase] = field(default_factory=list)
    speaker: Phrase | None = None
    happened: Happened = "unsure"
    duty: str | None = None

    number: int | None = None
    """In its document. An event that gets no row has none."""
    phrases: dict[str, list[Phrase]] = field(default_factory=dict)
    """By column."""
    cells: dict[str, Any] = field(default_factory=dict)

    @property
    def sentence(self) -> Sentence:
        return self.tree.sentence

    @property
    def is_complement(self) -> bool:
        return self.link == "complement"

    @property
    def needs_verb(self) -> bool:
        """Of an opening line: whether it breaks off at a modal or at "to"."""
        return bool(self.modal) or self.form == "to"

    @property
    def is_command(self) -> bool:
        return self.form == "bare" and not self.parent and self.own_subject is None

    @property
    def is_copula(self) -> bool:
        return self.node != self.index

    @property
    def adjective(self) -> int | None:
        """That of a copula, which is part of `did`."""
        is_adjective = self.node > self.index and self.tree.tags[self.node][:2] in ("JJ", "VB")
        is_bare = is_adjective and self.tree.child(self.node, "det", "case") is None
        return self.node if is_bare else None

    @property
    def is_set_off(self) -> bool:
        """Whether a comma stands before its clause."""
        first = self.first_conjunct or self
        return first.tree.words[first.tree.span(first.node)[0] - 1] == ","

    @property
    def is_act(self) -> bool:
        """Whether it is a plain verb in the active voice."""
        is_other = self.passive or self.is_copula or self.is_silent or self.form == "noun"
        return len(self.frames) == 1 and not is_other

    @property
    def is_silent(self) -> bool:
        """Whether it only serves others, as "has to" and a list's opening line do."""
        return not self.frames or (self.frame.predicate.kind == "auxiliary" and not self.is_copula)

    @property
    def verb(self) -> str:
        """The lemma of the token that bears its tense."""
        return self.tree.lemmas[self.index]

    def has(self, *traits: str) -> bool:
        return not self.governor.traits.isdisjoint(traits)

    def role(self, role: str) -> Phrase | None:
        return next((p for p in (self.subject, *self.arguments) if p and p.role == role), None)
