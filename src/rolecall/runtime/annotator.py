"""What a system must offer to get raw text, every format and the scorers for nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from rolecall.document import KINDS, Kind, Sentence

Job = Callable[[], None]


@dataclass(frozen=True)
class Options:
    kinds: frozenset[Kind] = frozenset(KINDS)
    """The kinds of predicate to find. Given predicates get frames whatever their kind."""
    trees: bool = False
    """Whether tokens get a dependency head and relation."""


class Annotator(Protocol):
    def plan(self, sentences: Sequence[tuple[str, Sentence]], options: Options) -> list[Job]:
        """Split the labelling of sentences, each with its document's text, into jobs.

        The sentences come with bare tokens and no frames. The jobs fill them in. They may run in
        any order and on any threads, so they may append a sentence's frames in any order.
        """
        ...
