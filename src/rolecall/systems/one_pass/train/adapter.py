"""Low-rank adapters (LoRA, Hu et al. 2022) over a frozen encoder."""

import math

import torch
from torch import Tensor, nn

from rolecall.systems.one_pass.train.int8 import Int8Weight, is_fast_here

_GAIN = 2.0


class AdaptedLinear(nn.Module):
    """A frozen linear layer plus the product of two thin, trained matrices."""

    frozen: Tensor

    def __init__(self, layer: nn.Linear, rank: int, *, int8: bool = False) -> None:
        super().__init__()
        self.register_buffer("frozen", layer.weight.detach(), persistent=False)
        self.bias: nn.Parameter | None = layer.bias
        self.in_features, self.out_features = layer.in_features, layer.out_features
        self.down = nn.Parameter(torch.empty(rank, layer.in_features))
        nn.init.kaiming_uniform_(self.down, math.sqrt(5))
        self.up = nn.Parameter(torch.zeros(layer.out_features, rank))
        self._rounded = self.frozen
        self._int8 = Int8Weight(self.frozen) if int8 and is_fast_here() else None

    @property
    def factors(self) -> tuple[Tensor, Tensor]:
        """[outputs, rank] and [rank, inputs], whose product is the change to the weight."""
        return _GAIN * self.up, self.down

    def start_from(self, up: Tensor, down: Tensor) -> None:
        """Take another adapter's `factors`, whose rank may be lower."""
        self.up.data[:, : len(down)], self.down.data[: len(down)] = up / _GAIN, down

    @property
    def weight(self) -> Tensor:
        return torch.addmm(self.frozen, *self.factors)

    def forward(self, inputs: Tensor) -> Tensor:
        if self._int8 and inputs.is_cpu:
            outputs = self._int8.linear(inputs.flatten(0, -2), *self.factors)
            outputs = outputs if self.bias is None else outputs.add_(self.bias)
            return outputs.view(*inputs.shape[:-1], -1)
        weight, device = self.frozen, inputs.device.type
        if torch.is_autocast_enabled(device):  # It would round the frozen weight at every step.
            kind = torch.get_autocast_dtype(device)
            if (self._rounded.dtype, self._rounded.device) != (kind, weight.device):
                self._rounded = weight.to(kind)
            weight = self._rounded
        rows, (up, down) = inputs.flatten(0, -2).to(weight.dtype), self.factors
        outputs = nn.functional.linear(rows, weight, self.bias)
        outputs.addmm_((rows @ down.T).to(weight.dtype), up.T.to(weight.dtype))
        return outputs.view(*inputs.shape[:-1], -1)


def add_adapters(encoder: nn.Module, rank: int, *, int8: bool = False) -> None:
    """Freeze the encoder but for its layer norms, and give each linear layer an adapter."""
    encoder.requires_grad_(False)
    for name, module in list(encoder.named_modules()):
        if isinstance(module, nn.Linear):
            encoder.set_submodule(name, AdaptedLinear(module, rank, int8=int8))
        elif isinstance(module, nn.LayerNorm):
            module.requires_grad_(True)


def merge_adapters(network: nn.Module) -> None:
    """Turn each adapted layer back into a plain one that gives the same outputs."""
    for name, module in list(network.named_modules()):
        if isinstance(module, AdaptedLinear):
            plain = nn.Linear(module.in_features, module.out_features, device="meta")
            plain.weight = nn.Parameter(module.weight.detach())
            plain.register_parameter("bias", module.bias)
            network.set_submodule(name, plain)
