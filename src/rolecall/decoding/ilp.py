"""The integer linear program (ILP) of Punyakanok, Roth and Yih (2008), solved by HiGHS."""

from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import coo_array

from rolecall.decoding import bio
from rolecall.roles import continued_role, referred_role

NULL = -1


class Assignment(NamedTuple):
    labels: list[int]
    """For each candidate, its role's number or NULL."""
    is_optimal: bool


class RoleIlp:
    def __init__(self, roles: Sequence[str]) -> None:
        self._roles, self._core = roles, bio.core_labels(roles)
        numbers = {role: number for number, role in enumerate(roles)}
        self._bases = {
            number: numbers.get(base, NULL)
            for number, role in enumerate(roles)
            if (base := continued_role(role) or referred_role(role))
        }

    def __call__(
        self,
        spans: Sequence[tuple[int, int]],
        probabilities: NDArray[np.float32],
        absent: Container[int],
        seconds: float,
    ) -> Assignment:
        """Maximise the sum of the chosen `probabilities` [candidates, roles and then NULL].

        `absent` has the roles that the predicate's frames lack. Out of time, the result still
        obeys every constraint.
        """
        gains = probabilities[:, :-1] - probabilities[:, -1:]  # Over choosing NULL.
        gains[:, [role for role in range(len(self._roles)) if role in absent]] = -np.inf
        labels = np.where(gains.max(axis=1) > 0, gains.argmax(axis=1), NULL).tolist()
        if self._kept(spans, labels, gains) == labels:  # Then nothing can do better.
            return Assignment(labels, True)

        # A choice that loses against NULL can pay only by allowing a reference or a continuation.
        useful = gains > 0
        for role, base in self._bases.items():
            if base != NULL and useful[:, role].any():
                useful[:, base] = np.isfinite(gains[:, base])
        choices: list[list[int]] = np.argwhere(useful).tolist()  # Each a candidate and a role.
        result = milp(
            -gains[useful],
            integrality=np.ones(len(choices)),
            bounds=Bounds(0, 1),
            constraints=self._constraints(spans, choices),
            options={"time_limit": seconds, "mip_rel_gap": 0},
        )
        if result.x is None:
            return Assignment(self._kept(spans, labels, gains), False)
        labels = [NULL] * len(spans)
        for number in np.flatnonzero(result.x > 0.5):
            labels[choices[number][0]] = choices[number][1]
        return Assignment(labels, result.success)

    def _constraints(
        self, spans: Sequence[tuple[int, int]], choices: Sequence[Sequence[int]]
    ) -> LinearConstraint:
        # Spans overlap only if one covers another's first token, so those tokens are enough.
        # They also give each candidate at most one role.
        groups = [
            [n for n, (one, _) in enumerate(choices) if spans[one][0] <= token < spans[one][1]]
            for token in {first for first, _ in spans}
        ]
        groups += [[n for n, (_, own) in enumerate(choices) if own == role] for role in self._core]
        cells = [(1, row, n) for row, group in enumerate(groups) for n in group]
        limits = [1] * len(groups)
        for n, choice in enumerate(choices):
            if choice[1] in self._bases:
                cells.append((1, len(limits), n))
                allowing = (
                    m for m, other in enumerate(choices) if self._allows(spans, other, choice)
                )
                cells += [(-1, len(limits), m) for m in allowing]
                limits.append(0)
        values, rows, columns = zip(*cells, strict=True)
        matrix = coo_array((values, (rows, columns)), shape=(len(limits), len(choices)))
        return LinearConstraint(matrix, ub=limits)

    def _allows(
        self, spans: Sequence[tuple[int, int]], base: Sequence[int], derived: Sequence[int]
    ) -> bool:
        is_reference = referred_role(self._roles[derived[1]]) is not None
        is_placed = is_reference or spans[base[0]][1] <= spans[derived[0]][0]
        return base[1] == self._bases[derived[1]] and is_placed

    def _kept(
        self, spans: Sequence[tuple[int, int]], labels: Sequence[int], gains: NDArray[np.float32]
    ) -> list[int]:
        """The labels, less those that break a constraint. The surer ones stay."""
        kept: dict[int, int] = {}
        for one in without_overlaps(spans, labels, gains):
            if not (labels[one] in self._core and labels[one] in kept.values()):
                kept[one] = labels[one]
        # Shorter names first, so that a `C-R-X` goes if its `R-X` does.
        for choice in sorted(kept.items(), key=lambda choice: len(self._roles[choice[1]])):
            others = kept.items()
            if choice[1] in self._bases and not any(self._allows(spans, o, choice) for o in others):
                del kept[choice[0]]
        return [kept.get(one, NULL) for one in range(len(labels))]


def without_overlaps(
    spans: Sequence[tuple[int, int]], labels: Sequence[int], scores: NDArray[np.float32]
) -> list[int]:
    """The labelled candidates, surest first, less any that overlaps a surer one."""
    labelled = [one for one, label in enumerate(labels) if label != NULL]
    kept, covered = [], set[int]()
    for one in sorted(labelled, key=lambda one: -scores.item(one, labels[one])):
        if covered.isdisjoint(tokens := range(*spans[one])):
            covered.update(tokens)
            kept.append(one)
    return kept
