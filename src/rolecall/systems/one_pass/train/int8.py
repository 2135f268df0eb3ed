"""An adapted layer's products with its frozen weight, forwards and backwards, in int8.

On an x86 processor they take half the time of float32's, or less. Each row gets its own scale.
"""

from typing import Any

import torch
from torch import Tensor

from rolecall.runtime.quantising import WEIGHT_LEVELS, quantise_rows

_LEVELS = 254  # One is spare, for rounding the zero point.


def is_fast_here() -> bool:
    return bool(torch.backends.mkldnn.is_available() and torch.cpu.get_capabilities().get("avx2"))


class _Matrix:
    def __init__(self, weight: Tensor) -> None:
        """`weight` is [outputs, inputs]."""
        rows, self._scales = map(torch.from_numpy, quantise_rows(weight.numpy(), WEIGHT_LEVELS))
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        self._sums = rows.sum(1) * self._scales
        self._packed = torch.ops.onednn.qlinear_prepack(rows.contiguous(), None)

    def __call__(self, rows: Tensor) -> Tensor:
        least, most = rows.amin(1, True).clamp_(max=0), rows.amax(1, True).clamp_(min=0)
        steps = (most - least).clamp_(min=1e-20) / _LEVELS  # [rows, 1]
        # Zero must stay exact, since most of a feed-forward layer's neurons give nearly that.
        zero = (-least / steps).ceil_()
        levels = torch.addcmul(zero + 0.5, rows, 1 / steps).to(torch.uint8)  # The cast rounds down.
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            *(levels, 1.0, 0),
            *(self._packed, self._scales, self._zeros, None),
            *(1.0, 0, torch.float32, "none", [], ""),
        )
        return product.addmm_(zero, self._sums[None], alpha=-1).mul_(steps)


class Int8Weight:
    """It is rounded on first use, once its inputs can be seen."""

    def __init__(self, weight: Tensor) -> None:
        self._weight = weight
        self._forwards: _Matrix | None = None
        self._backwards: _Matrix | None = None

    def forwards(self, rows: Tensor) -> Tensor:
        if self._forwards is None:
            # A few channels are large and nearly constant, and would take most of the levels.
            middle = rows.median(0).values
            steady = middle.abs() > (rows - middle).abs().mean(0)
            self._centre = middle * steady
            self._forwards, self._shift = _Matrix(self._weight), self._weight @ self._centre
        return self._forwards(rows - self._centre).add_(self._shift)

    def backwards(self, gradient: Tensor) -> Tensor:
        self._backwards = self._backwards or _Matrix(self._weight.T)
        return self._backwards(gradient)

    def linear(self, rows: Tensor, up: Tensor, down: Tensor) -> Tensor:
        with torch.autocast("cpu", enabled=False):
            outputs: Tensor = _Adapted.apply(rows.float(), up, down, self)  # type: ignore[no-untyped-call]
            return outputs


class _Adapted(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, up: Tensor, down: Tensor, frozen: Int8Weight) -> Tensor:
        outputs = frozen.forwards(rows)
        if not context.needs_input_grad[0] and not up.requires_grad and not up.any():
            return outputs  # A layer below the adapted ones.
        thin = rows @ down.T  # [rows, rank]
        context.save_for_backward(rows, thin, up, down)
        context.frozen = frozen
        return outputs.addmm_(thin, up.T)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, Tensor, Tensor, None]:
        (gradient,), (rows, thin, up, down) = gradients, context.saved_tensors
        of_thin, of_rows = gradient @ up, None
        if context.needs_input_grad[0]:
            of_rows = context.frozen.backwards(gradient).addmm_(of_thin, down)
        return of_rows, (thin.T @ gradient).T, of_thin.T @ rows, None
