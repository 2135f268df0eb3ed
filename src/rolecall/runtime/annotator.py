"""What a system must offer to get raw text, every format and the scorers for nothing."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeVar

from rolecall.decoding.bio import Scores
from rolecall.document import KINDS, Kind, Sentence, Token

CONFIDENCE_DIGITS, FACTUALITY_DIGITS = 3, 2

Syntax = Literal["own", "input"]
Job = Callable[[], None]
Item = TypeVar("Item")


class TagScores(NamedTuple):
    """A BIO model's scores for one predicate, on the tokens from `first` on."""

    first: int
    tags: Scores  # [tokens, tags]: log-probabilities
    heads: Scores | None = None  # [tokens]: how like the head of its span each token is


class Thresholds(NamedTuple):
    """Which of a BIO model's spans become arguments."""

    argument: float = 0.0
    """Spans with a lower confidence are left out."""
    boundary: float | None = None
    """But one whose boundaries are this sure is kept, however unsure its label."""


class Sources(NamedTuple):
    """Where a system gets a sentence's syntax: "input", "own", "none" or another model's name."""

    trees: str
    tags: str


@dataclass(frozen=True)
class Options:
    kinds: frozenset[Kind] = frozenset(KINDS)
    """The kinds of predicate to find. Given predicates get frames whatever their kind."""
    trees: bool = False
    """Whether tokens get a dependency head and relation."""
    syntax: Syntax | None = None
    """Whose trees a system that uses syntax reads. It is fixed when the model is loaded."""
    on_tags: Callable[[Sentence, int, TagScores], None] | None = None
    """Hears a BIO model's scores for each predicate, by its token."""
    argument_threshold: float | None = None
    """The confidence under which arguments are left out. None is the model's own."""
    on_states: Callable[[Sentence, int, Scores], None] | None = None
    """Hears the encoder's states, [tokens, width], for a sentence's tokens from this one on."""


class Annotator(ABC):
    bio_roles: Sequence[str] = ()
    """The roles that a BIO model's tags stand for, `V` first. Other systems have none."""
    thresholds = Thresholds()
    reads_tags = False
    """Whether it needs the input's own parts of speech and lemmas."""
    reads_heads = False
    """Whether it needs the input's own dependency trees."""
    uses_syntax = False
    gives_trees = False

    @abstractmethod
    def plan(self, sentences: Sequence[tuple[str, Sentence]], options: Options) -> list[Job]:
        """Split the labelling of sentences, each with its document's text, into jobs.

        The sentences come with tokens and no frames. The jobs fill them in. They may run in
        any order and on any threads, so they may append a sentence's frames in any order.
        """

    def thresholds_under(self, options: Options) -> Thresholds:
        asked = options.argument_threshold
        return self.thresholds if asked is None else Thresholds(asked)

    def sources(self, sentence: Sentence) -> Sources:
        """What labelling this input sentence will rest on, for a score's signature."""
        trees = "input" if self.reads_heads else "own" if self.uses_syntax else "none"
        return Sources(trees, "input" if self.reads_tags else "own")

    def unanswered(self, gold: Iterable[Token]) -> list[Token]:
        """Gold tokens, with nothing that the system should work out for itself."""
        tokens = []
        for token in gold:
            tags = (token.lemma, token.pos) if self.reads_tags else (None, None)
            arc = (token.head, token.relation) if self.reads_heads else (None, None)
            tokens.append(Token(token.text, token.start, token.end, *tags, *arc))
        return tokens


def run(annotator: Annotator, sentences: Sequence[tuple[str, Sentence]], options: Options) -> None:
    """Label sentences now, on this thread."""
    for job in annotator.plan(sentences, options):
        job()


def length_batches(
    items: Iterable[Item], length: Callable[[Item], int], size: int
) -> list[list[Item]]:
    """Items of like length together, at most `size` in all once they are padded."""
    batches: list[list[Item]] = []
    for item in sorted(items, key=length):
        if not batches or length(item) * (len(batches[-1]) + 1) > size:
            batches.append([])
        batches[-1].append(item)
    return batches
