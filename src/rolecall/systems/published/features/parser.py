"""A compact chart parser. A BiLSTM's states at a span's edges score its label, and CKY chooses."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from rolecall.decoding.chart import best_brackets
from rolecall.document import Constituent, Sentence, Token
from rolecall.systems.common.labels import IGNORED, numbered
from rolecall.systems.common.layers import PaddedBiLSTM, PooledDropout, RoundedLinear, take
from rolecall.systems.published.base import padded
from rolecall.systems.published.vectors import UNKNOWN, Numbering, WordTable

NO_PHRASE = 0

_POS_WIDTH = 48


def chains(sentence: Sentence) -> dict[tuple[int, ...], str]:
    """Each span that is a phrase, with its labels from the outermost in, joined by spaces."""
    found: dict[tuple[int, ...], str] = {}
    for phrase in sentence.constituents:
        span = tuple(phrase.tokens)
        found[span] = f"{found[span]} {phrase.label}" if span in found else phrase.label
    return found


class ChartParser(nn.Module):
    def __init__(
        self,
        table: WordTable,
        words: Sequence[str],
        pos: Sequence[str],
        labels: Sequence[str],
        *,
        layers: int,
        width: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.numbering, self._pos, self._labels = Numbering(words), numbered(pos), labels
        self._label_numbers = numbered(labels)
        self.table, self.pos = table, nn.Embedding(len(pos), _POS_WIDTH)
        inputs = table.trained.shape[1] + _POS_WIDTH
        self.layers = nn.ModuleList(
            PaddedBiLSTM(2 * width if depth else inputs, width) for depth in range(layers)
        )
        self.dropout = PooledDropout(dropout)
        self.edges = RoundedLinear(2 * width, 2 * width)
        self.output = nn.Sequential(
            nn.LayerNorm(width), nn.ReLU(), RoundedLinear(width, len(labels))
        )

    def forward(self, rows: Sequence[Sequence[Token]]) -> Tensor:
        """[spans, labels]: each row's spans in turn, in the order of `torch.triu_indices`."""
        words = self.numbering([token.text for token in row] for row in rows)
        device = words.device
        pos = padded(([self._pos.get(token.pos, UNKNOWN) for token in row] for row in rows), device)
        states = torch.cat([self.table(words), self.pos(pos)], dim=2)
        lengths = words.new_tensor(list(map(len, rows)))
        for layer in self.layers:
            states = layer(self.dropout(states), lengths)
        as_first, as_last = self.edges(self.dropout(states)).flatten(0, 1).chunk(2, dim=1)
        spans = [
            torch.triu_indices(len(r), len(r)) + n * words.shape[1] for n, r in enumerate(rows)
        ]
        firsts, lasts = torch.cat(spans, dim=1).to(device)
        scores: Tensor = self.output(take(as_first, firsts) + take(as_last, lasts))
        return scores

    def loss(self, sentences: Sequence[Sentence]) -> Tensor:
        targets = []
        for sentence in sentences:
            count = len(sentence.tokens)
            labels = torch.full((count, count), NO_PHRASE)
            for (first, stop), chain in chains(sentence).items():
                labels[first, stop - 1] = self._label_numbers.get(chain, IGNORED)
            targets.append(labels[tuple(torch.triu_indices(count, count))])
        scores = self([sentence.tokens for sentence in sentences]).float()
        wanted = torch.cat(targets).to(scores.device)
        return nn.functional.cross_entropy(scores, wanted, reduction="sum")

    def parse(self, rows: Sequence[Sequence[Token]]) -> list[list[Constituent]]:
        trees = []
        sizes = [len(row) * (len(row) + 1) // 2 for row in rows]
        for row, scores in zip(rows, self(rows).float().cpu().split(sizes), strict=True):
            firsts, lasts = torch.triu_indices(len(row), len(row))
            best = scores[:, 1:].max(dim=1)
            gains = torch.zeros(len(row) + 1, len(row) + 1)
            labels = torch.zeros_like(gains, dtype=torch.long)
            gains[firsts, lasts + 1] = scores[:, 1:].logsumexp(dim=1) - scores[:, NO_PHRASE]
            labels[firsts, lasts + 1] = best.indices + 1
            gains[0, len(row)] = 1  # The whole is always a phrase, and crosses nothing.
            trees.append(
                [
                    Constituent(label, [first, stop])
                    for first, stop in best_brackets(gains.numpy())
                    for label in self._labels[int(labels[first, stop])].split()
                ]
            )
        return trees
