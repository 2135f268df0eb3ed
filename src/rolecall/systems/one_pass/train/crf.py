"""The training side of `decoding/crf.py`."""

import torch
from torch import Tensor


def log_partition(scores: Tensor, lengths: Tensor) -> Tensor:
    """The log of the share of each row's probability that falls on well-formed BIO sequences.

    `scores` [rows, tokens, tags] are log-probabilities. Added to their cross-entropy, this makes
    it a CRF's loss.
    """
    present = (torch.arange(scores.shape[1], device=scores.device) < lengths[:, None])[:, :, None]
    odds = scores.exp() * present
    begins, insides = odds[:, :, 1::2], odds[:, :, 2::2]
    frees = (odds[:, :, :1] + begins.sum(dim=2, keepdim=True) + ~present).clamp(min=1e-12)
    is_open, totals = torch.zeros_like(begins[:, 0]), []
    for free, begin, inside in zip(*(x.unbind(1) for x in (frees, begins, insides)), strict=True):
        continued = is_open * inside
        totals.append(free + continued.sum(dim=1, keepdim=True))
        is_open = (begin + continued) / totals[-1]
    return torch.cat(totals, dim=1).log().sum(dim=1)
