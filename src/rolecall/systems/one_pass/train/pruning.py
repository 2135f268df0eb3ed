"""Making a trained BERT encoder smaller, by taking out what its loss depends on least."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

Losses = Sequence[Callable[[], Tensor]]
"""Each gives the loss on one batch."""


@torch.no_grad()
def keep_layers(bert: Any, count: int, losses: Losses) -> None:
    """Drop, one at a time, the layer without which the loss is least."""
    while len(layers := list(bert.encoder.layer)) > count:

        def loss_without(number: int, layers: list[nn.Module] = layers) -> float:
            bert.encoder.layer = nn.ModuleList(layers[:number] + layers[number + 1 :])
            return sum(loss().item() for loss in losses)

        least = min(range(len(layers)), key=loss_without)
        bert.encoder.layer = nn.ModuleList(layers[:least] + layers[least + 1 :])
    bert.config.num_hidden_layers = len(layers)


def keep_neurons(bert: Any, count: int, losses: Losses) -> None:
    """Narrow each feed-forward block to its most important neurons."""
    if count >= bert.config.intermediate_size:
        return
    for layer, (importance, inputs) in zip(bert.encoder.layer, _watch(bert, losses), strict=True):
        kept = importance.topk(count).indices.sort().values
        widen, narrow = layer.intermediate.dense, layer.output.dense
        with torch.no_grad():
            # The kept neurons and the bias stand in for the rest, as well as least squares can.
            rows = nn.functional.pad(torch.cat(inputs), (0, 1), value=1.0)  # [pieces, neurons + 1]
            columns = torch.cat([kept, torch.tensor([len(importance)])])
            weight = torch.cat([narrow.weight, narrow.bias[:, None]], dim=1).double()
            products = (rows.T @ rows).double()
            products += 0.01 * products.diagonal().mean() * torch.eye(len(products))
            fitted = torch.linalg.solve(products[columns][:, columns], products[columns] @ weight.T)
        layer.intermediate.dense = _linear(widen.weight[kept], widen.bias[kept])
        layer.output.dense = _linear(fitted[:-1].T, fitted[-1])
    bert.config.intermediate_size = count


def _watch(bert: Any, losses: Losses) -> list[tuple[Tensor, list[Tensor]]]:
    """For each layer, its neurons' importance and their outputs.

    Importance is the squared change in the loss, to first order, if a neuron were silenced.
    """
    seen: list[tuple[Tensor, list[Tensor]]] = [
        (torch.zeros(bert.config.intermediate_size), []) for _ in bert.encoder.layer
    ]
    current: list[Tensor] = []

    def record(outputs: list[Tensor], _: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        current.append(inputs[0])  # [sentences, pieces, neurons]
        outputs.append(inputs[0].detach().flatten(0, 1))

    hooks = [
        layer.output.dense.register_forward_pre_hook(partial(record, outputs))
        for layer, (_, outputs) in zip(bert.encoder.layer, seen, strict=True)
    ]
    for loss in losses:
        gradients = torch.autograd.grad(loss(), current)
        for (importance, _), values, gradient in zip(seen, current, gradients, strict=True):
            importance += (values.detach() * gradient).sum(dim=1).square().sum(dim=0)
        current.clear()
    for hook in hooks:
        hook.remove()
    return seen


def _linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    layer = nn.Linear(weight.shape[1], len(weight))
    layer.load_state_dict({"weight": weight, "bias": bias})
    return layer
