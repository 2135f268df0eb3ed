"""From a batch of tag scores to each predicate's spans, with head words and confidences."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rolecall.decoding import bio
from rolecall.systems.one_pass.network import RoleInput, RoleOutput
from rolecall.systems.one_pass.vocabulary import Decoding


class ScoredSpan(NamedTuple):
    role: str
    first: int
    stop: int
    head: int
    confidence: float


class ArgumentDecoder:
    def __init__(self, roles: Sequence[str], settings: Decoding) -> None:
        self._roles = roles
        self._settings = settings
        self._core = bio.core_labels(roles)

    def tag_scores(self, batch: RoleInput, output: RoleOutput) -> bio.Scores:
        """[predicates, tokens, tags], with each token's best at zero."""
        scores = output.tag_scores / np.float32(self._settings.temperature)
        bio.fix_predicates(scores, batch.predicates - batch.tokens[:, 0])
        scores -= scores.max(axis=2, keepdims=True)
        return scores

    def __call__(self, batch: RoleInput, output: RoleOutput) -> Iterator[list[ScoredSpan]]:
        """Each predicate's spans. Those with the role `V` are its own token and its particles."""
        scores = self.tag_scores(batch, output)
        probabilities = np.exp(np.maximum(scores, -60))  # Floored: subnormal numbers are slow.
        probabilities /= probabilities.sum(axis=2, keepdims=True)
        greedy = scores.argmax(axis=2).tolist()
        heads = output.head_scores[:, :, 0].tolist()

        for row, length in enumerate(batch.lengths.tolist()):
            # The best tag at each token usually obeys every constraint, and is then the optimum.
            spans = bio.spans_of(greedy[row][:length])
            if spans is None or bio.first_repeat(spans, self._core):
                spans = bio.decode(scores[row, :length], self._core)
            own, kept, orphaned = probabilities[row, :length], [], set()
            for span in spans:
                label, first, stop = span
                if (confidence := bio.confidence(own, span)) < self._settings.argument_threshold:
                    orphaned.add(f"C-{self._roles[label]}")  # The rest of an argument goes with it.
                elif self._roles[label] not in orphaned:
                    head = max(range(first, stop), key=heads[row].__getitem__)
                    kept.append(ScoredSpan(self._roles[label], first, stop, head, confidence))
            yield kept


def best_of(scores: Sequence[float]) -> tuple[int, float]:
    """The position of the highest score, and its share of the softmax."""
    top = max(scores)
    return scores.index(top), 1 / sum(math.exp(score - top) for score in scores)
