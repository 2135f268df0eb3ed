"""What a reader knows of a text's shape, for the sentence splitter. Offsets count code points."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

Newlines = Literal["auto", "break", "join"]
"""Whether a single newline ends a sentence: as the layout shows, always, or never."""
NEWLINES: tuple[Newlines, ...] = get_args(Newlines)


class Block(NamedTuple):
    """A paragraph, heading, item or cell. No sentence crosses its edges."""

    start: int
    end: int
    newlines: Newlines = "auto"
    """What the format says of the newlines inside. The user's own choice overrides it."""


class Layout(NamedTuple):
    """Each list is in text order, and the stretches of one list do not overlap."""

    blocks: Sequence[Block]
    """Text outside the blocks gets no tokens."""
    skips: Sequence[tuple[int, int]] = ()
    """Stretches to read as if they were not there, such as markup and the times of a cue."""
    literals: Sequence[tuple[int, int]] = ()
    """Stretches that are one token each and never a predicate, such as code within a sentence."""
