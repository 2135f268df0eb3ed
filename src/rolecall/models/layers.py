"""Layers that are not particular to one system."""

import torch
from torch import Tensor, nn


class PooledDropout(nn.Module):
    """Dropout whose mask is a random slice of one pool, drawn once.

    On a CPU, drawing fresh masks takes about as long as a small encoder's matrix products.
    """

    pool: Tensor

    def __init__(self, rate: float, pool_size: int = 1 << 22) -> None:
        super().__init__()
        self.rate = rate
        kept = torch.rand(pool_size, generator=torch.Generator().manual_seed(0)) >= rate
        self.register_buffer("pool", kept / (1 - rate), persistent=False)

    def forward(self, values: Tensor) -> Tensor:
        spare = len(self.pool) - values.numel()
        if not self.training or self.rate == 0 or values.is_cuda or spare < len(self.pool) // 2:
            return nn.functional.dropout(values, self.rate, self.training)
        start = int(torch.randint(spare, ()))
        return values * self.pool[start : start + values.numel()].view(values.shape)


class PaddedBiLSTM(nn.Module):
    """A BiLSTM over padded rows, in which padding reaches neither direction.

    Packed sequences would do the same, but leave oneDNN's fast kernel.
    """

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(width, hidden, batch_first=True)
        self.backwards = nn.LSTM(width, hidden, batch_first=True)

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        rows, steps, _ = inputs.shape
        position = torch.arange(steps, device=inputs.device)
        mirror = torch.where(position < lengths[:, None], lengths[:, None] - 1 - position, position)
        mirror = (mirror + steps * torch.arange(rows, device=inputs.device)[:, None]).flatten()

        def reverse(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, mirror).view(rows, steps, -1)

        ahead, behind = self.forwards(inputs)[0], reverse(self.backwards(reverse(inputs))[0])
        return torch.cat([ahead, behind], dim=2)  # [rows, steps, 2 * hidden]


def take(table: Tensor, indices: Tensor) -> Tensor:
    """`table[indices]`, with a backward pass that is fast and gives the same sums every time."""
    return table.index_select(0, indices.flatten()).view(*indices.shape, *table.shape[1:])
