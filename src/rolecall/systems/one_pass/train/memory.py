"""Remembering what frozen layers make of each sentence, since most come again every epoch."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from rolecall.systems.one_pass.network import NO_PIECE

_MOST_BYTES = 2 << 30


class Remembered:
    def __init__(self, compute: Callable[[Tensor, Tensor], Tensor]) -> None:
        """`compute` takes pieces and traits, and gives states [sentences, pieces, width]."""
        self._compute = compute
        self._states: dict[bytes, Tensor] = {}
        self._bytes = 0

    @torch.no_grad()
    def __call__(self, pieces: Tensor, traits: Tensor) -> Tensor:
        if not pieces.is_cpu:  # A GPU computes them faster than it could be sent them.
            return self._compute(pieces, traits)
        lengths = (pieces != NO_PIECE).sum(dim=1).tolist()
        both = torch.stack([pieces, traits], dim=2).numpy()
        keys = [row[:length].tobytes() for row, length in zip(both, lengths, strict=True)]
        found = {key: self._states[key] for key in keys if key in self._states}
        if new := [row for row, key in enumerate(keys) if key not in found]:
            for row, states in zip(new, self._compute(pieces[new], traits[new]), strict=True):
                found[keys[row]] = kept = states[: lengths[row]].half()
                if self._bytes < _MOST_BYTES:
                    self._states[keys[row]] = kept
                    self._bytes += kept.nbytes
        return nn.utils.rnn.pad_sequence([found[key] for key in keys], batch_first=True).float()
