"""From a batch of tag scores to each predicate's spans, with head words and confidences."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rolecall.decoding import bio
from rolecall.runtime.one_pass.network import RoleInput, RoleOutput
from rolecall.runtime.one_pass.vocabulary import PREDICATE_LABEL, Decoding

_CORE_ROLE = re.compile(r"A(RG)?[0-9A]")
_PREDICATE_TAG = bio.begin_tag(PREDICATE_LABEL)
_IMPOSSIBLE = -1e4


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
        self._core = frozenset(n for n, role in enumerate(roles) if _CORE_ROLE.fullmatch(role))

    def __call__(self, batch: RoleInput, output: RoleOutput) -> Iterator[list[ScoredSpan]]:
        """Each predicate's spans. Those with the role `V` are its own token and its particles."""
        scores = output.tag_scores / np.float32(self._settings.temperature)  # [preds, tokens, tags]
        rows, places = np.arange(len(scores)), batch.predicates - batch.tokens[:, 0]
        scores[rows, places] = scores[:, :, _PREDICATE_TAG + 1] = _IMPOSSIBLE
        scores[rows, places, _PREDICATE_TAG] = 0
        scores -= scores.max(axis=2, keepdims=True)
        odds = np.exp(np.maximum(scores, -60))  # Floored, since subnormal numbers are slow.
        totals = odds.sum(axis=2).tolist()  # [predicates, tokens]
        greedy = scores.argmax(axis=2).tolist()
        heads = output.head_scores[:, :, 0].tolist()

        for row, length in enumerate(batch.lengths.tolist()):
            # The best tag at each token usually obeys every constraint, and is then the optimum.
            spans = bio.spans_of(greedy[row][:length])
            if spans is None or bio.first_repeat(spans, self._core):
                spans = bio.decode(scores[row, :length], self._core)
            total, kept = totals[row], []
            for label, first, stop in spans:
                # A span is as sure as its weakest decision: to begin, to go on, or to end.
                inside = bio.begin_tag(label) + 1
                going_on = odds[row, first + 1 : stop, inside].tolist()
                confidence = min(
                    odds.item(row, first, inside - 1) / total[first],
                    1 - odds.item(row, stop, inside) / total[stop] if stop < length else 1,
                    *map(float.__truediv__, going_on, total[first + 1 : stop]),
                )
                if confidence >= self._settings.argument_threshold:
                    head = max(range(first, stop), key=heads[row].__getitem__)
                    kept.append(ScoredSpan(self._roles[label], first, stop, head, confidence))
            yield kept


def best_of(scores: Sequence[float]) -> tuple[int, float]:
    """The position of the highest score, and its share of the softmax."""
    top = max(scores)
    return scores.index(top), 1 / sum(math.exp(score - top) for score in scores)
