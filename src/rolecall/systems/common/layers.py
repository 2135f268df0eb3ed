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


class RoundedLinear(nn.Linear):
    """A linear layer that rounds its number of rows up while training in bfloat16.

    oneDNN compiles a bfloat16 kernel for each shape that it meets, and a head's rows (words,
    predicates, their pairs) would otherwise be a new shape at nearly every step.
    """

    def forward(self, inputs: Tensor) -> Tensor:
        if not _compiles_each_shape(self):
            return super().forward(inputs)
        rows = inputs.flatten(0, -2)
        padded = nn.functional.pad(rows, (0, 0, 0, _padding(len(rows), 64)))
        return super().forward(padded)[: len(rows)].view(*inputs.shape[:-1], -1)


def _compiles_each_shape(layer: nn.Module) -> bool:
    """In float32 a new shape costs less than the rows and steps that rounding would add."""
    return layer.training and torch.is_autocast_enabled("cpu")


def _padding(size: int, least: int) -> int:
    """What rounds `size` up to one of four steps in its octave, or to a multiple of `least`."""
    return -size % max(least, 1 << max(size.bit_length() - 3, 0))


class PaddedBiLSTM(nn.Module):
    """A BiLSTM over padded rows, in which padding reaches neither direction.

    Packed sequences would do the same, but leave oneDNN's fast kernel.
    """

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(width, hidden, batch_first=True)
        self.backwards = nn.LSTM(width, hidden, batch_first=True)

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        given_rows, given_steps, _ = inputs.shape
        if torch.is_autocast_enabled("cpu"):
            # Given float32, PyTorch picks oneDNN before it casts, even where that lacks bfloat16.
            inputs = inputs.to(torch.get_autocast_dtype("cpu"))
        if _compiles_each_shape(self):  # For the same reason as `RoundedLinear`.
            more_rows, more_steps = _padding(given_rows, 8), _padding(given_steps, 2)
            inputs = nn.functional.pad(inputs, (0, 0, 0, more_steps, 0, more_rows))
            lengths = nn.functional.pad(lengths, (0, more_rows))
        ahead = self.forwards(inputs)[0]
        behind = mirrored(self.backwards(mirrored(inputs, lengths))[0], lengths)
        return torch.cat([ahead, behind], dim=2)[:given_rows, :given_steps]  # [.., 2 * hidden]


def mirrored(values: Tensor, lengths: Tensor) -> Tensor:
    """`values` [rows, steps, width] with each row reversed, and its padding still at the end."""
    rows, steps, _ = values.shape
    position = torch.arange(steps, device=values.device)
    mirror = torch.where(position < lengths[:, None], lengths[:, None] - 1 - position, position)
    firsts = steps * torch.arange(rows, device=values.device)[:, None]
    return take(values.flatten(0, 1), mirror + firsts)


def take(table: Tensor, indices: Tensor) -> Tensor:
    """`table[indices]`, with a backward pass that is fast and gives the same sums every time."""
    return table.index_select(0, indices.flatten()).view(*indices.shape, *table.shape[1:])
