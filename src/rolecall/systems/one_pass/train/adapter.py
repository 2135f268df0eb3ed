"""Low-rank adapters (LoRA, Hu et al. 2022) over a frozen encoder."""

import math
from typing import Any

import torch
from torch import Tensor, nn

_GAIN = 2.0


class AdaptedLinear(nn.Module):
    """A frozen linear layer plus the product of two thin, trained matrices."""

    frozen: Tensor

    def __init__(self, layer: nn.Linear, rank: int) -> None:
        super().__init__()
        self.register_buffer("frozen", layer.weight.detach(), persistent=False)
        self.bias: nn.Parameter | None = layer.bias
        self.in_features, self.out_features = layer.in_features, layer.out_features
        self.down = nn.Parameter(torch.empty(rank, layer.in_features))
        nn.init.kaiming_uniform_(self.down, math.sqrt(5))
        self.up = nn.Parameter(torch.zeros(layer.out_features, rank))
        self._rounded = self.frozen

    @property
    def factors(self) -> tuple[Tensor, Tensor]:
        """[outputs, rank] and [rank, inputs], whose product is the change to the weight."""
        return _GAIN * self.up, self.down

    @property
    def weight(self) -> Tensor:
        return torch.addmm(self.frozen, *self.factors)

    def forward(self, inputs: Tensor) -> Tensor:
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


def add_adapters(encoder: nn.Module, rank: int) -> None:
    """Freeze the encoder but for its layer norms, and give each linear layer an adapter."""
    encoder.requires_grad_(False)
    for name, module in list(encoder.named_modules()):
        if isinstance(module, nn.Linear):
            encoder.set_submodule(name, AdaptedLinear(module, rank))
        elif isinstance(module, nn.LayerNorm):
            module.requires_grad_(True)


def adapt_only(bert: Any, first: int) -> None:
    """Freeze all below the layer numbered `first`, so that the backward pass can stop there."""
    bert.embeddings.requires_grad_(False)
    bert.encoder.layer[: first - 1].requires_grad_(False)


def merge_adapters(network: nn.Module) -> None:
    """Turn each adapted layer back into a plain one that gives the same outputs."""
    for name, module in list(network.named_modules()):
        if isinstance(module, AdaptedLinear):
            plain = nn.Linear(module.in_features, module.out_features, device="meta")
            plain.weight = nn.Parameter(module.weight.detach())
            plain.register_parameter("bias", module.bias)
            network.set_submodule(name, plain)
