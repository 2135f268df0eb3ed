"""An adapted layer's products with its frozen weight, forwards and backwards, in int8.

With VNNI they take under half the time of bfloat16's. Each row gets its own scale.
"""

from typing import Any

import torch
from torch import Tensor

SMOOTHING = 0.7
"""How much of an input channel's size moves into the weights (SmoothQuant, Xiao et al. 2023)."""


def _quantised(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Overwrites `rows`. Returns them in int8, and their scales [rows, 1]."""
    scales = torch.maximum(rows.amax(1, True), -rows.amin(1, True)).clamp_(min=1e-20) / 127
    return rows.div_(scales).round_().to(torch.int8), scales


class _Matrix:
    def __init__(self, weight: Tensor, sample: Tensor) -> None:
        """`weight` is [outputs, inputs], and `sample` shows how large each input channel gets."""
        reach = sample.abs().amax(0).float().clamp(min=1e-12)
        reach = reach.clamp(min=reach.median())
        heaviest = weight.abs().amax(0).clamp(min=1e-3)
        self._smoothing = heaviest ** (1 - SMOOTHING) / reach**SMOOTHING
        self._rows, scales = _quantised(weight.contiguous() / self._smoothing)
        self._scales = scales.T

    def __call__(self, inputs: Tensor) -> Tensor:
        rows, scales = _quantised(inputs * self._smoothing)
        return (torch._int_mm(rows, self._rows.T) * scales).mul_(self._scales)


class Int8Weight:
    """It is rounded on first use, once the sizes of its inputs and gradients can be seen."""

    def __init__(self, weight: Tensor) -> None:
        self._weights = {"forwards": weight, "backwards": weight.T}
        self._matrices: dict[str, _Matrix] = {}

    def product(self, direction: str, rows: Tensor) -> Tensor:
        if direction not in self._matrices:
            self._matrices[direction] = _Matrix(self._weights[direction], rows)
        return self._matrices[direction](rows)

    def linear(self, rows: Tensor, bias: Tensor | None, up: Tensor, down: Tensor) -> Tensor:
        with torch.autocast("cpu", enabled=False):
            outputs: Tensor = _Adapted.apply(rows.float(), up, down, self)  # type: ignore[no-untyped-call]
            return outputs if bias is None else outputs.add_(bias)


class _Adapted(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, up: Tensor, down: Tensor, frozen: Int8Weight) -> Tensor:
        outputs = frozen.product("forwards", rows)
        if not up.requires_grad and not up.any():  # A layer below the adapted ones.
            return outputs
        thin = rows @ down.T  # [rows, rank]
        context.save_for_backward(rows, thin, up, down)
        context.frozen = frozen
        return outputs.addmm_(thin, up.T)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, Tensor, Tensor, None]:
        (gradient,), (rows, thin, up, down) = gradients, context.saved_tensors
        of_thin, of_rows = gradient @ up, None
        if context.needs_input_grad[0]:
            of_rows = context.frozen.product("backwards", gradient).addmm_(of_thin, down)
        return of_rows, (thin.T @ gradient).T, of_thin.T @ rows, None
