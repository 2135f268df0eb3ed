"""What a teacher made of some sentences, for a student to learn from."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from rolecall.document import Sentence
from rolecall.runtime.annotator import TagScores

LIKELIEST = 4


class SoftTags(Struct, array_like=True):
    """Each token's likeliest role tags for one predicate."""

    tags: bytes
    probabilities: bytes
    beside_gold: bool

    @classmethod
    def of(cls, scores: TagScores, *, beside_gold: bool) -> "SoftTags":
        order = np.argsort(-scores.tags, axis=1)[:, :LIKELIEST]
        order = np.pad(order, ((0, 0), (0, LIKELIEST - order.shape[1])), "edge")
        odds = np.exp(np.take_along_axis(scores.tags, order, axis=1))
        odds /= odds.sum(axis=1, keepdims=True)
        return cls(order.astype("<u2").tobytes(), odds.astype("<f2").tobytes(), beside_gold)

    def arrays(self) -> "Likeliest":
        return Likeliest(
            np.frombuffer(self.tags, "<u2").reshape(-1, LIKELIEST),
            np.frombuffer(self.probabilities, "<f2").reshape(-1, LIKELIEST),
        )


class Likeliest(NamedTuple):
    tags: NDArray[np.uint16]  # [tokens, likeliest]
    probabilities: NDArray[np.float16]


class SoftLabels(Struct):
    roles: list[str]
    """The teacher's, which its tags stand for."""
    sentences: list[Sentence]
    """Model-labelled: the teacher found their predicates, frames, tags and trees."""
    tags: dict[str, SoftTags]
    """On those, and on the gold sentences, by `soft_tags_key`."""


def soft_tags_key(sentence: Sentence, predicate: int) -> str:
    """It ignores letter case, so that soft tags follow a sentence rewritten in another."""
    return f"{predicate} {' '.join(sentence.words).lower()}"
