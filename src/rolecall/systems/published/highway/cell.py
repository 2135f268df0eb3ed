"""One highway LSTM layer.

With h' and c' the previous step's states, z = [h'; x], and m the layer's dropout mask:

    i, o, r = σ(W z + b)        f = σ(W z + b + 1)        g = tanh(W z + b)
    c = f c' + i g              h = m (r o tanh(c) + (1 − r) (W x + b))

The mixed h also feeds the next step, so no stock LSTM computes this.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

# The blocks of the weights, in order. The first three reach h through c, and the last reads only x.
CANDIDATE, INPUT, FORGET, OUTPUT, HIGHWAY, SKIP = range(6)
_BLOCKS = 6
_ALWAYS_OPEN = 1e4
_STARTS: dict[str, Callable[[Tensor], Tensor]] = {
    "orthonormal": nn.init.orthogonal_,
    "xavier": nn.init.xavier_uniform_,
    "normal": partial(nn.init.normal_, std=0.01),
}


class HighwayLayer(nn.Module):
    offsets: Tensor

    def __init__(
        self, inputs: int, width: int, dropout: float, *, highway: bool, start: str = "orthonormal"
    ) -> None:
        super().__init__()
        self.dropout = dropout
        self.input = nn.Linear(inputs, _BLOCKS * width)
        self.recurrent = nn.Parameter(torch.empty(SKIP * width, width))
        nn.init.zeros_(self.input.bias)
        for block in (*self.input.weight.data.split(width), *self.recurrent.data.split(width)):
            _STARTS[start](block)
        offsets = torch.zeros(_BLOCKS, width)
        offsets[FORGET] = 1
        offsets[HIGHWAY] = 0 if highway else _ALWAYS_OPEN  # With r = 1 it is a plain LSTM.
        self.register_buffer("offsets", offsets.flatten(), persistent=False)

    def forward(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        """[rows, steps, inputs] to [rows, steps, width], from left to right."""
        if mask is None:  # Drawn once for each row, and reused at every step.
            mask = self.recurrent.new_full((len(inputs), self.recurrent.shape[1]), 1 - self.dropout)
            mask = mask.bernoulli() if self.training else mask
        bias = self.input.bias + self.offsets
        projected = nn.functional.linear(inputs.transpose(0, 1), self.input.weight, bias)
        with torch.autocast(inputs.device.type, enabled=False):
            weights = self.recurrent.to(projected.dtype)
            states: Tensor = _Recurrence.apply(projected, weights, mask)  # type: ignore[no-untyped-call]
        return states.transpose(0, 1)


class _Recurrence(torch.autograd.Function):
    """The loop over steps, with its gradient written out.

    Autograd would run dozens of small operations a step, and a product for the weights' gradient
    at each. Here all that does not depend on a later step is computed for every step at once.
    Products are in the type of `recurrent`, which may be bfloat16, and states in that of `mask`.
    """

    @staticmethod
    def forward(context: Any, projected: Tensor, recurrent: Tensor, mask: Tensor) -> Tensor:
        steps, rows, width = len(projected), *mask.shape
        gates = mask.new_empty(projected.shape).copy_(projected).view(steps, rows, _BLOCKS, width)
        cells = mask.new_zeros(steps + 1, rows, width)  # Step 0 is the start.
        states = torch.zeros_like(cells)
        weights = recurrent.T.contiguous()
        for step, now in enumerate(gates):
            now[:, :SKIP].flatten(1).add_(states[step].to(weights.dtype) @ weights)
            now[:, INPUT:SKIP].sigmoid_()
            candidate, entry, forget, output, highway, skip = now.unbind(1)
            cell = torch.mul(forget, cells[step], out=cells[step + 1])
            cell.addcmul_(entry, candidate.tanh_())
            torch.mul(skip.lerp(cell.tanh().mul_(output), highway), mask, out=states[step + 1])
        context.save_for_backward(gates, cells, states, recurrent, mask)
        return states[1:]

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, None]:
        gates, cells, states, recurrent, mask = context.saved_tensors
        candidate, entry, forget, output, highway, skip = gates.unbind(2)  # [steps, rows, width]
        squashed, passed = cells[1:].tanh(), mask * highway
        carried, lstm_state = mask - passed, output * squashed
        to_cell = passed * (output - lstm_state * squashed)
        slopes = torch.stack(  # [steps, rows, blocks, width]: of c for three, then of h for three
            [
                entry * (1 - candidate.square()),
                candidate * entry * (1 - entry),
                cells[:-1] * forget * (1 - forget),
                passed * lstm_state * (1 - output),
                carried * highway * (lstm_state - skip),
                carried,
            ],
            dim=2,
        )
        of_cell, later = torch.zeros_like(mask), None
        for step in reversed(range(len(gates))):
            of_state = gradients[0][step]
            if later is not None:
                of_state = of_state + later.to(recurrent.dtype) @ recurrent
            of_cell.addcmul_(of_state, to_cell[step])
            slopes[step, :, :OUTPUT] *= of_cell[:, None]
            slopes[step, :, OUTPUT:] *= of_state[:, None]
            of_cell *= forget[step]
            later = slopes[step, :, :SKIP].flatten(1)
        slopes, before = slopes.to(recurrent.dtype), states[:-1].to(recurrent.dtype)
        of_blocks = slopes.flatten(0, 1).flatten(1).T @ before.flatten(0, 1)  # [6 * width, width]
        return slopes.flatten(2), of_blocks[: len(recurrent)], None
