"""The arrays that go into and come out of the network, under PyTorch or ONNX Runtime alike.

The words of all a batch's sentences lie in one flat list, without padding.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from rolecall.lexicon.inventory import UNKNOWN
from rolecall.text.pieces import SpecialPieces, Word

Integers = NDArray[np.int64]
Floats = NDArray[np.float32]

MAX_DISTANCE = 16
"""Tokens further than this from the predicate share a position embedding."""
MAX_FACTUALITY = 3.0
NO_PIECE = NO_CANDIDATE = -1
CPU_BATCH_PIECES, GPU_BATCH_PIECES = 640, 6000


class EncoderInput(NamedTuple):
    pieces: Integers  # [sentences, pieces]
    traits: Integers  # [sentences, pieces]
    word_starts: Integers  # [words], into the flattened pieces

    @classmethod
    def of(cls, sentences: Sequence[Sequence[Word]], special: SpecialPieces) -> "EncoderInput":
        """Shorter sentences are padded with `NO_PIECE`, for a network that `mixes_lengths`."""
        width = 2 + max(sum(len(word.pieces) for word in words) for words in sentences)
        pieces: list[int] = []
        traits: list[int] = []
        starts = []
        for words in sentences:
            pieces.append(special.start)
            for word in words:
                starts.append(len(pieces))
                traits.append(word.trait)
                pieces += word.pieces
            pieces.append(special.end)
            pieces += [NO_PIECE] * (-len(pieces) % width)
        word_starts = np.array(starts, np.int64)
        piece_traits = np.zeros(len(pieces), np.int64)
        piece_traits[word_starts] = traits
        shape = (len(sentences), width)
        return cls(
            np.array(pieces, np.int64).reshape(shape), piece_traits.reshape(shape), word_starts
        )

    def packed(self) -> dict[str, Integers]:
        """The sentences end to end in one row, without their padding.

        Each of `groups` is the first piece, the stop and the length of a run of equal lengths.
        """
        present = self.pieces != NO_PIECE
        groups, first = [], 0
        for length, run in groupby(present.sum(axis=1).tolist()):
            groups.append((first, first := first + length * len(list(run)), length))
        return {
            "pieces": self.pieces[present][None],
            "traits": self.traits[present][None],
            "places": present.nonzero()[1].astype(np.int64)[None],
            "word_starts": present.cumsum(dtype=np.int64)[self.word_starts] - 1,
            "groups": np.array(groups, np.int64),
        }


class EncoderOutput(NamedTuple):
    states: Floats  # [words, width]
    predicate_scores: Floats  # [words, 1]
    pos_scores: Floats  # [words, tags]
    lemma_scores: Floats  # [words, rules]


class Query(NamedTuple):
    """A predicate to label, by positions among the batch's words."""

    predicate: int
    first: int
    length: int
    candidates: Sequence[int]


class RoleInput(NamedTuple):
    predicates: Integers  # [predicates], into the words
    tokens: Integers  # [predicates, tokens], into the words; the last is repeated as padding
    distances: Integers  # [predicates, tokens]
    lengths: Integers  # [predicates]
    candidates: Integers  # [predicates, rolesets], padded with NO_CANDIDATE

    @classmethod
    def of(cls, queries: Sequence[Query]) -> "RoleInput":
        predicates, firsts, lengths = np.array([query[:3] for query in queries], np.int64).T.copy()
        tokens = firsts[:, None] + np.minimum(np.arange(lengths.max()), lengths[:, None] - 1)
        distances = (tokens - predicates[:, None]).clip(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE
        width = max(1, *(len(query.candidates) for query in queries))
        candidates = np.full((len(queries), width), NO_CANDIDATE, np.int64)
        for row, query in zip(candidates, queries, strict=True):
            numbers = query.candidates or [UNKNOWN]
            row[: len(numbers)] = numbers
        return cls(predicates, tokens, distances, lengths, candidates)


class RoleOutput(NamedTuple):
    sense_scores: Floats  # [predicates, rolesets]: the candidates, or with `open_senses` all
    tag_scores: Floats  # [predicates, tokens, tags]
    head_scores: Floats  # [predicates, tokens, 1]: how like the head of its span each token is


class ParserOutput(NamedTuple):
    arc_scores: Floats  # [words, words]: a row a dependent; the root points to itself
    relation_scores: Floats  # [words, relations]


class Network(Protocol):
    mixes_lengths: bool
    """Whether one batch may hold sentences with different numbers of pieces."""

    @property
    def batch_pieces(self) -> int:
        """How many word pieces it is quickest to be given at once."""
        ...

    def encode(self, batch: EncoderInput) -> EncoderOutput: ...

    def label(self, states: Floats, batch: RoleInput) -> RoleOutput: ...

    def score_factuality(self, states: Floats, batch: RoleInput) -> Floats | None:
        """Each predicate's factuality, or None if the model has no head for it."""
        ...

    def parse(self, states: Floats) -> ParserOutput:
        """Score the arcs among all these words, whether or not they share a sentence."""
        ...
