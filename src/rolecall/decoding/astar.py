"""A* search for the best BIO sequence under role and syntax constraints (He et al., 2017)."""

import heapq
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import count
from typing import NamedTuple, TypeAlias

import numpy as np

from rolecall.decoding import bio
from rolecall.errors import InputError
from rolecall.roles import PREDICATE, continued_role, referred_role

Phrases = Iterable[tuple[int, int]]
"""Each constituent's first token and the one after its last. Any one token is a constituent."""

_NONE = -1
_STEPS_A_TOKEN, _SPARE_STEPS = 10, 20_000


@dataclass(frozen=True)
class Penalties:
    """What each violation takes from a sequence's log-probability. Infinity forbids it."""

    bio: float = math.inf
    """An inside tag that continues nothing. Where it is allowed, it begins a span."""
    unique: float = 0
    """A core role's second span, and each after it."""
    continuation: float = 0
    """`C-X` with no `X` before it."""
    reference: float = 0
    """`R-X` with no `X` anywhere."""
    syntax: float = 0
    """An argument that is not a constituent."""

    @classmethod
    def of(cls, penalties: Mapping[str, float]) -> "Penalties":
        names = [field.name for field in fields(cls)]
        for name, penalty in penalties.items():
            if name not in names:
                raise InputError(f"{name!r} is not a constraint; choose from {', '.join(names)}")
            if not penalty >= 0:  # NaN too. A reward would make the first finisher no optimum.
                raise InputError(f"the penalty for {name} must be 0 or more, not {penalty}")
        return cls(**penalties)


class _State(NamedTuple):
    """All that a prefix's future cost depends on. Prefixes that share it are merged."""

    position: int = 0
    label: int = _NONE
    """Of the open span."""
    start: int = _NONE
    """Of the open span, while it may yet be charged for syntax."""
    seen: frozenset[int] = frozenset()
    """The labels so far that some constraint looks back at."""
    awaited: tuple[int, ...] = ()
    """For each reference so far, its role, until that is seen."""


_Path: TypeAlias = "tuple[int, _Path] | None"


class ConstrainedDecoder:
    def __init__(self, roles: Sequence[str], penalties: Penalties) -> None:
        self._penalties = penalties
        numbers = {role: number for number, role in enumerate(roles)}

        def bases(base_of: Callable[[str], str | None], penalty: float) -> dict[int, int]:
            derived = ((role, base) for role in roles if penalty and (base := base_of(role)))
            return {numbers[role]: numbers.get(base, _NONE) for role, base in derived}

        self._core = bio.core_labels(roles) if penalties.unique else frozenset()
        self._continues = bases(continued_role, penalties.continuation)
        self._refers = bases(referred_role, penalties.reference)
        self._watched = {*self._core, *self._continues.values(), *self._refers.values()}
        self._predicate = numbers.get(PREDICATE)

    def __call__(
        self, scores: bio.Scores, phrases: Phrases = (), max_steps: int | None = None
    ) -> list[bio.Span]:
        """The best spans for `scores` [tokens, tags].

        Exact within `max_steps`, which by default grows in line with the tokens. Past it the
        result is Viterbi's, less the spans that break a hard constraint.
        """
        ends = [{first + 1} for first in range(len(scores))]  # Of the phrases that begin there.
        for first, stop in phrases:
            ends[first].add(stop)
        steps = _SPARE_STEPS + _STEPS_A_TOKEN * len(scores) if max_steps is None else max_steps
        tags = self._search(scores, ends, steps)
        return self._fall_back(scores, ends) if tags is None else bio.lenient_spans_of(tags)

    def _search(self, scores: bio.Scores, ends: list[set[int]], steps: int) -> list[int] | None:
        # A tag costs what it loses against its token's best. Ordering prefixes by cost is then
        # ordering them by score plus heuristic, the best that the remaining tokens could add.
        regrets = scores.max(axis=1, keepdims=True) - scores
        ranked = np.argsort(regrets, axis=1, kind="stable")  # [tokens, tags]
        queue: list[tuple[float, int, float, _State, _Path, int]] = []
        order, closed = count(0, -1), set()  # Among equals the newest goes first, being deepest.

        def offer(cost: float, state: _State, path: _Path, rank: int) -> None:
            """Queue a prefix with its tag of this rank. The next rank waits until this is tried."""
            bound = cost
            if state.position < len(scores):
                bound += regrets.item(state.position, ranked.item(state.position, rank))
            if bound < math.inf:
                heapq.heappush(queue, (bound, next(order), cost, state, path, rank))

        offer(0, _State(), None, 0)
        while queue and (steps := steps - 1) >= 0:
            bound, _, cost, state, path, rank = heapq.heappop(queue)
            if state.position == len(scores):
                return _tags_of(path)
            if rank == 0:
                if state in closed:
                    continue
                closed.add(state)
            if rank + 1 < scores.shape[1]:
                offer(cost, state, path, rank + 1)
            tag = ranked.item(state.position, rank)
            penalty, after = self._extend(state, tag, ends)
            if after.position == len(scores):
                penalty += self._closing_penalty(after, ends)
                penalty += sum(self._penalties.reference for _ in after.awaited)
            offer(bound + penalty, after, (tag, path), 0)
        return None

    def _extend(self, state: _State, tag: int, ends: list[set[int]]) -> tuple[float, _State]:
        penalties = self._penalties
        position, _, start, seen, awaited = state
        label, is_inside = divmod(tag - 1, 2) if tag != bio.OUTSIDE else (_NONE, 0)
        if is_inside and label == state.label:
            # Longer than any phrase that begins with it, the span can be charged already.
            if start != _NONE and position >= max(ends[start]):
                return penalties.syntax, _State(position + 1, label, _NONE, seen, awaited)
            return 0, _State(position + 1, label, start, seen, awaited)

        penalty = self._closing_penalty(state, ends) + (penalties.bio if is_inside else 0)
        if label in self._core and label in seen:
            penalty += penalties.unique
        if label in self._continues and self._continues[label] not in seen:
            penalty += penalties.continuation
        if label in self._refers and self._refers[label] not in seen:
            awaited = tuple(sorted((*awaited, self._refers[label])))
        if label != _NONE and label in self._watched:
            seen, awaited = seen | {label}, tuple(role for role in awaited if role != label)
        is_checked = penalties.syntax and label not in (_NONE, self._predicate)
        start = position if is_checked else _NONE
        return penalty, _State(position + 1, label, start, seen, awaited)

    def _closing_penalty(self, state: _State, ends: list[set[int]]) -> float:
        fits = state.start == _NONE or state.position in ends[state.start]
        return 0 if fits else self._penalties.syntax

    def _fall_back(self, scores: bio.Scores, ends: list[set[int]]) -> list[bio.Span]:
        penalties = self._penalties
        spans = bio.decode(scores, self._core if penalties.unique == math.inf else ())
        if penalties.syntax == math.inf:
            spans = [s for s in spans if s[0] == self._predicate or s[2] in ends[s[1]]]
        earliest = {label: first for label, first, _ in reversed(spans)}

        def is_allowed(label: int, first: int) -> bool:
            if penalties.continuation == math.inf and label in self._continues:
                return earliest.get(self._continues[label], first) < first
            is_hard_reference = penalties.reference == math.inf and label in self._refers
            return not is_hard_reference or self._refers[label] in earliest

        return [span for span in spans if is_allowed(*span[:2])]


def _tags_of(path: _Path) -> list[int]:
    tags = []
    while path:
        tag, path = path
        tags.append(tag)
    return tags[::-1]
