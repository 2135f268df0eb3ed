"""The best well-formed BIO sequence, optionally with some labels used at most once.

Tag 0 is O. Label n begins with tag 2n + 1 and continues with tag 2n + 2.
"""

import heapq
import math
from collections.abc import Container, Iterable, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from rolecall.roles import is_core

Scores = NDArray[np.float32]
Span = tuple[int, int, int]
"""A label's number, its first token and the token after its last."""

OUTSIDE = 0
PREDICATE_LABEL = 0
"""The number of the role `V`, which marks the predicate's own token and each particle."""

_IMPOSSIBLE = -1e4
_NEGLIGIBLE = -60  # Lower scores would give subnormal numbers, which are slow.


def core_labels(roles: Sequence[str]) -> frozenset[int]:
    return frozenset(number for number, role in enumerate(roles) if is_core(role))


def begin_tag(label: int) -> int:
    return 2 * label + 1


def tag_mapping(source: Sequence[str], target: Sequence[str]) -> list[int]:
    """For each tag of the roles `source`, its number under `target`, or one past their last."""
    begins = {role: begin_tag(label) for label, role in enumerate(target)}
    mapping = [OUTSIDE]
    for role in source:
        missing = [begin_tag(len(target))] * 2
        mapping += [begins[role], begins[role] + 1] if role in begins else missing
    return mapping


def tags_of(spans: Iterable[Span], length: int) -> list[int]:
    tags = [OUTSIDE] * length
    for label, first, stop in spans:
        tags[first:stop] = [begin_tag(label)] + [begin_tag(label) + 1] * (stop - first - 1)
    return tags


def spans_of(tags: Sequence[int]) -> list[Span] | None:
    """The spans of a tag sequence, or None if an inside tag continues nothing."""
    spans = []
    first = inside = 0  # `inside` is the tag that would continue the open span.
    for position, tag in enumerate(tags):
        if tag == inside:
            continue
        if inside:
            spans.append((inside // 2 - 1, first, position))
        if tag % 2:
            first, inside = position, tag + 1
        elif tag:
            return None
        else:
            inside = 0
    if inside:
        spans.append((inside // 2 - 1, first, len(tags)))
    return spans


def lenient_spans_of(tags: Sequence[int]) -> list[Span]:
    """The spans of any tag sequence. An inside tag that continues nothing begins one."""
    spans: list[Span] = []
    for position, tag in enumerate(tags):
        label, is_inside = divmod(tag - 1, 2)
        if is_inside and spans and (spans[-1][0], spans[-1][2]) == (label, position):
            spans[-1] = (label, spans[-1][1], position + 1)
        elif tag != OUTSIDE:
            spans.append((label, position, position + 1))
    return spans


def fix_predicates(scores: Scores, places: NDArray[np.int64]) -> None:
    """In `scores` [predicates, tokens, tags], make each row's own token a `V` of one token."""
    rows, begin = np.arange(len(scores)), begin_tag(PREDICATE_LABEL)
    scores[rows, places] = scores[:, :, begin + 1] = _IMPOSSIBLE
    scores[rows, places, begin] = 0


def log_softmax(scores: Scores) -> Scores:
    shifted: Scores = scores - scores.max(axis=-1, keepdims=True)
    shifted -= np.log(np.exp(np.maximum(shifted, _NEGLIGIBLE)).sum(axis=-1, keepdims=True))
    return shifted


def confidence(scores: Scores, span: Span) -> float:
    """A span is as sure as its weakest decision: to begin, to go on, or to end.

    `scores` [tokens, tags] are log-probabilities.
    """
    label, first, stop = span
    inside = begin_tag(label) + 1
    weakest = min([scores.item(first, inside - 1), *scores[first + 1 : stop, inside].tolist()])
    ends = 1 - math.exp(scores.item(stop, inside)) if stop < len(scores) else 1
    return min(math.exp(weakest), ends)


def boundary_confidence(scores: Scores, span: Span) -> float:
    """`confidence` that these tokens are an argument, whatever its label."""
    _, first, stop = span
    own = np.exp(scores[first : stop + 1, begin_tag(PREDICATE_LABEL + 1) :])
    begins, continues = own[0, 0::2].sum(), own[1:, 1::2].sum(axis=1)
    continues[stop - first - 1 :] = 1 - continues[stop - first - 1 :]  # The token after the span.
    return float(continues.min(initial=begins))


def viterbi(scores: Scores) -> tuple[float, list[Span]]:
    """The best well-formed sequence for `scores` [tokens, tags], with its total.

    Any tag may come before O or a beginning, so a step costs tags, not tags squared.
    """
    best = scores.astype(np.float64)  # [tokens, tags]: the best total of a prefix ending so
    best[0, 2::2] = -np.inf
    for position in range(1, len(best)):
        previous, row = best[position - 1], best[position]
        carried = row[2::2] + np.maximum(previous[1::2], previous[2::2])
        row += previous.max()
        row[2::2] = carried
    best_tags = best.argmax(axis=1).tolist()
    spans, position = [], len(best) - 1
    while position >= 0:
        tag, stop = best_tags[position], position + 1
        if tag != OUTSIDE:
            label = (tag - 1) // 2
            while tag % 2 == 0:
                position -= 1
                if best[position, tag - 1] >= best[position, tag]:
                    tag -= 1
            spans.append((label, position, stop))
        position -= 1
    return float(best[-1].max()), spans[::-1]


def viterbi_with_transitions(scores: Scores, transitions: Scores) -> list[Span]:
    """The best well-formed spans, when each step also earns `transitions` [to, from]."""
    tags = np.arange(len(transitions))
    is_inside = (tags > 0) & (tags % 2 == 0)
    continues = (tags[:, None] == tags) | (tags[:, None] - 1 == tags)
    steps = np.where(is_inside[:, None] & ~continues, -np.inf, transitions)
    best = scores.copy()  # [tokens, tags]: the best total of a prefix ending so
    best[0, is_inside] = -np.inf
    for position in range(1, len(best)):
        best[position] += (steps + best[position - 1]).max(axis=1)
    path = [int(best[-1].argmax())]
    for row in best[-2::-1]:
        path.append(int((row + steps[path[-1]]).argmax()))
    return lenient_spans_of(path[::-1])


def first_repeat(spans: Iterable[Span], unique: Container[int]) -> tuple[Span, Span] | None:
    seen: dict[int, Span] = {}
    for span in spans:
        if span[0] in unique and seen.setdefault(span[0], span) is not span:
            return seen[span[0]], span
    return None


def decode(scores: Scores, unique: Container[int] = (), max_branches: int = 12) -> list[Span]:
    """The best spans for `scores` [tokens, tags] in which no label of `unique` occurs twice.

    Branch and bound: where a label begins twice, either it does not begin at one of the places,
    or it begins nowhere else. That is exact within `max_branches`. Past it, each repeated label
    keeps its strongest beginning, so the constraint still holds and the work stays bounded.
    """
    order = count()
    total, spans = viterbi(scores)
    queue = [(-total, next(order), spans, scores)]
    for branch in count():
        _, _, spans, scores = heapq.heappop(queue)
        if (repeat := first_repeat(spans, unique)) is None:
            break
        tag = begin_tag(repeat[0][0])
        starts = [first for label, first, _ in spans if label == repeat[0][0]]
        strongest = max(starts, key=lambda first: scores[first, tag])
        only_there, not_there = scores.copy(), scores.copy()
        only_there[:, tag] = not_there[strongest, tag] = -np.inf
        only_there[strongest, tag] = scores[strongest, tag]
        if branch >= max_branches:
            queue.clear()
        for option in (only_there, not_there) if branch < max_branches else (only_there,):
            total, spans = viterbi(option)
            heapq.heappush(queue, (-total, next(order), spans, option))
    return spans
