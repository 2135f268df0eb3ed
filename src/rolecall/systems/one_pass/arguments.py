"""From a batch of the role head's scores to each predicate's best spans."""

from collections.abc import Container, Iterator

import numpy as np

from rolecall.decoding import bio
from rolecall.decoding.crf import log_marginals
from rolecall.systems.one_pass.network import RoleInput, RoleOutput


def decode_batch(
    batch: RoleInput, output: RoleOutput, temperature: float, core: Container[int], *, crf: bool
) -> Iterator[tuple[bio.Scores, list[bio.Span]]]:
    """Each predicate's log-probabilities [tokens, tags], and spans that repeat no `core` label."""
    scores = output.tag_scores / np.float32(temperature)
    bio.fix_predicates(scores, batch.predicates - batch.tokens[:, 0])
    scores = bio.log_softmax(scores)
    if crf:
        scores = log_marginals(scores, batch.lengths)
    greedy = scores.argmax(axis=2).tolist()
    for own, tags, length in zip(scores, greedy, batch.lengths.tolist(), strict=True):
        # The best tag at each token usually obeys every constraint, and is then the optimum.
        spans = bio.spans_of(tags[:length])
        if spans is None or bio.first_repeat(spans, core):
            spans = bio.decode(own[:length], core)
        yield own[:length], spans
