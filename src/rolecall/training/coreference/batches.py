"""Blocks of mentions as tensors, and what the head loses on them."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from rolecall.entities.features import BLOCK, NO_ANTECEDENT, OVERLAP, LinkInput
from rolecall.systems.coreference.network import (
    CoreferenceNetwork,
    CoreferenceSettings,
    same_entity,
)
from rolecall.training.coreference.examples import UNLABELLED, Example

_NO_TYPE = -100
_TINY = 1e-4
_LONGEST_PIECE = 96


class Block(NamedTuple):
    """A document, or a part of a long one, as labelling would read it."""

    states: Tensor
    traits: Tensor
    columns: Tensor
    antecedents: Tensor  # [mentions, candidates]
    right: Tensor  # [mentions, 1 + candidates]: the right choices, if they are known
    types: Tensor
    pairs: list[tuple[int, int, bool]]
    """Where only one pronoun is labelled: two mentions, and whether they corefer."""
    first: int
    """Its first mention's place in the document."""


def blocks_of(
    example: Example, vocabulary: dict[str, int], types: Sequence[str], device: str
) -> Iterator[Block]:
    for first in range(0, max(len(example.mentions) - OVERLAP, 1), BLOCK - OVERLAP):
        part = slice(first, first + BLOCK)
        arrays = LinkInput.of(example.mentions[part], example.states[part], vocabulary)
        chains, antecedents = example.chains[part], arrays.antecedents
        same = (chains[antecedents] == chains[:, None]) & (antecedents != NO_ANTECEDENT)
        right = np.concatenate([~same.any(1, keepdims=True), same], axis=1)
        right[chains == UNLABELLED] = False
        pairs = []
        if example.is_one_pronoun:
            right[:] = False
            known = np.flatnonzero(chains != UNLABELLED).tolist()
            pairs = [(a, b, bool(chains[a] == chains[b])) for a in known for b in known if b < a]
        numbers = np.array(
            [types.index(t) if t in types else _NO_TYPE for t in example.types[part]]
        )
        tensors = (torch.from_numpy(array).to(device) for array in (*arrays, right, numbers))
        yield Block._make((*tensors, pairs, first))


def type_weights(blocks: Sequence[Block], count: int) -> Tensor:
    """Rare types count for more. Corpora that label only people would make a person of any name."""
    labels = torch.cat([block.types for block in blocks])
    counts = labels[labels != _NO_TYPE].bincount(minlength=count) + 1
    return counts.rsqrt() * counts.sum() / counts.sqrt().sum()


def epoch_batches(blocks: Sequence[Block], size: int, random: Random) -> list[list[Block]]:
    """About `size` mentions each. Long and short documents mix, so each step sees every corpus."""
    batches: list[list[Block]] = [[]]
    filled = 0
    for block in random.sample(blocks, len(blocks)):
        if filled >= size:
            batches.append([])
            filled = 0
        batches[-1].append(block)
        filled += len(block.states)
    return batches


def _joined(rows: Sequence[Tensor], padding: int) -> Tensor:
    """One under another. A short document has fewer candidates."""
    width = max(row.shape[1] for row in rows)
    return torch.cat([nn.functional.pad(r, (0, width - r.shape[1]), value=padding) for r in rows])


def _cut(length: int) -> Tensor:
    """The GRU's steps cannot run side by side, so it trains on pieces, cut at random places."""
    if length <= _LONGEST_PIECE:
        return torch.tensor([length])
    first = 1 + int(torch.randint(_LONGEST_PIECE, ()))
    return torch.tensor([0, *range(first, length, _LONGEST_PIECE), length]).diff()


def run(network: CoreferenceNetwork, batch: Sequence[Block]) -> tuple[Tensor, ...]:
    """The network's outputs for the blocks, end to end."""
    lengths = torch.tensor([len(block.states) for block in batch])
    own = _joined([block.antecedents for block in batch], NO_ANTECEDENT)
    shifts = (lengths.cumsum(0) - lengths).repeat_interleave(lengths).to(own.device)
    if network.training:
        lengths = torch.cat([_cut(length) for length in lengths.tolist()])
    outputs: tuple[Tensor, ...] = network(
        torch.cat([block.states for block in batch]).float(),
        torch.cat([block.traits for block in batch]),
        torch.cat([block.columns for block in batch]),
        torch.where(own == NO_ANTECEDENT, own, own + shifts[:, None]),
        lengths,
    )
    return outputs


def loss(
    network: CoreferenceNetwork,
    batch: Sequence[Block],
    settings: CoreferenceSettings,
    weights: Tensor,
) -> Tensor:
    """Summed over the batch."""
    types, *rounds = run(network, batch)
    wanted = torch.cat([block.types for block in batch])
    total = settings.type_weight * nn.functional.nll_loss(types, wanted, weights, reduction="sum")
    right = _joined([block.right for block in batch], False)
    for weight, links in zip((1, 0.3), rounds, strict=False):
        likelihoods = links.masked_fill(~right, -1e4).logsumexp(1)
        total = total - weight * (likelihoods * right.any(1)).sum()
    return total + settings.pronoun_weight * _pair_loss(batch, rounds[0])


def _pair_loss(batch: Sequence[Block], links: Tensor) -> Tensor:
    """The links between the two are unlabelled, so every way of joining them counts."""
    each = links.split([len(block.states) for block in batch])
    paired = [(block, own) for block, own in zip(batch, each, strict=True) if block.pairs]
    if not paired:
        return links.new_zeros(())
    chances = nn.utils.rnn.pad_sequence([own for _, own in paired], True, -1e4)[:, :, 1:].exp()
    width = chances.shape[2]
    places = [
        nn.functional.pad(b.antecedents, (0, width - b.antecedents.shape[1])) for b, _ in paired
    ]
    padded = nn.utils.rnn.pad_sequence(places, batch_first=True).clamp(min=0)
    square = chances.new_zeros(*chances.shape[:2], chances.shape[1])
    same = same_entity(square.scatter_add(2, padded, chances))
    pairs = [(row, *pair) for row, (block, _) in enumerate(paired) for pair in block.pairs]
    row, later, earlier, is_same = torch.tensor(pairs, device=links.device).T
    chance = same[row, later, earlier].clamp(0, 1)
    return -(torch.where(is_same.bool(), chance, 1 - chance) + _TINY).log().sum()
