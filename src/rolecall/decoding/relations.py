"""Each token's dependency relation, given its head, so that a clause has one subject and object."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_SLOTS = (("nsubj", "nsubj:pass", "csubj", "csubj:pass"), ("obj",))
"""Universal Dependencies allows a head one dependent of each group."""


class Relations:
    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        slots = ([n for n, name in enumerate(names) if name in slot] for slot in _SLOTS)
        self._rivals = {number: tuple(slot) for slot in slots for number in slot}

    def best(self, scores: NDArray[np.float32], heads: Sequence[int]) -> list[str]:
        """For `scores` [tokens, relations]. The surest token gets a slot that several want."""
        best = scores.argmax(axis=1).tolist()
        wanting = [token for token, number in enumerate(best) if number in self._rivals]
        if len({(heads[token], self._rivals[best[token]]) for token in wanting}) < len(wanting):
            taken: dict[int, list[int]] = {}
            margins = np.diff(np.sort(scores[wanting], axis=1)[:, -2:], axis=1)[:, 0]
            for place in np.argsort(-margins, kind="stable").tolist():
                token = wanting[place]
                own, filled = scores[token].copy(), taken.setdefault(heads[token], [])
                own[filled] = -np.inf
                best[token] = int(own.argmax())
                filled += self._rivals.get(best[token], ())
        return [self._names[number] for number in best]
