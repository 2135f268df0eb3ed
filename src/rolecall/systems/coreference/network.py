"""A mention-ranking network over a frozen encoder's states.

Mentions are head words, as in Dobrovolskii 2021. A GRU reads them in order, and each chooses one
antecedent or none. It learns by marginal likelihood, as in Lee et al. 2017.
"""

from typing import Annotated

import torch
from msgspec import Meta, Struct
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from rolecall.entities.features import COLUMNS, NO_ANTECEDENT, TRAITS
from rolecall.systems.system import Rate, Weight, Width

_PRODUCTS = 8
_IMPOSSIBLE = -1e4
# A mention's column, and the column of its antecedent that it may equal.
_COMPARED = (
    *((name, name) for name in ("sentence", "quotation", "governor", "whole", "first", "last")),
    *(("governor", "token"), ("token", "governor"), ("second_governor", "token")),
    *(("second_governor", "governor"), ("third_governor", "governor")),
    *(("governor", "second_governor"), ("second_governor", "second_governor")),
    *(("whole", "initials"), ("initials", "whole"), ("last", "first"), ("first", "last")),
)
_SENTENCE_STEPS, _MENTION_STEPS = (1.0, 2.0, 4.0), (1.0, 2.0, 4.0)
_PAIR_FEATURES = len(_COMPARED) + len(_SENTENCE_STEPS) + len(_MENTION_STEPS) + 4 + _PRODUCTS


class CoreferenceSettings(Struct, forbid_unknown_fields=True):
    width: Annotated[int, Meta(ge=16, multiple_of=16)] = 128
    pair_width: Width = 64
    state_dropout: Rate = 0.25
    dropout: Rate = 0.15
    rate: Weight = 2e-3
    weight_decay: Weight = 0.05
    type_weight: Weight = 0.5
    pronoun_weight: Weight = 1.5
    """Of a labelled pair in a text where only one pronoun is labelled, against one mention."""
    second_order: bool = True
    fewest: Width = 20
    """A word or other trait is learned if the training mentions have it this often."""


class CoreferenceNetwork(nn.Module):
    Settings = CoreferenceSettings
    mean: Tensor
    scale: Tensor

    def __init__(self, settings: CoreferenceSettings, states: int, traits: int, types: int) -> None:
        super().__init__()
        width, pair = settings.width, settings.pair_width
        self.register_buffer("mean", torch.zeros(states))
        self.register_buffer("scale", torch.ones(states))
        self.state_dropout = nn.Dropout(settings.state_dropout)
        self.dropout = nn.Dropout(settings.dropout)
        self.project = nn.Linear(states, width)
        self.traits = nn.Embedding(traits, 16)
        self.spread = nn.Linear(TRAITS * 16, width, bias=False)
        self.reader = nn.GRU(width, width // 2, batch_first=True, bidirectional=True)
        self.norm = nn.LayerNorm(width)
        self.types = nn.Linear(width, types)
        self.coarse = PairScorer(width, 16) if settings.second_order else None
        self.recall = nn.Linear(width, width) if settings.second_order else None
        self.fine = PairScorer(width, pair)

    def forward(
        self,
        states: Tensor,
        traits: Tensor,
        columns: Tensor,
        antecedents: Tensor,
        lengths: Tensor | None = None,
    ) -> tuple[Tensor, ...]:
        """Log-probabilities: of types, then of no antecedent followed by each candidate.

        Several documents lie end to end, with their `lengths`.
        """
        own = self.project(self.state_dropout((states - self.mean) * self.scale))
        own = nn.functional.gelu(own + self.spread(self.dropout(self.traits(traits).flatten(1))))
        mentions = self.norm(own + self._read(self.dropout(own), lengths))
        types = self.types(self.dropout(mentions)).log_softmax(1)
        places = antecedents.clamp(min=0)
        features = _pair_features(columns, places)
        absent = (antecedents == NO_ANTECEDENT) * _IMPOSSIBLE
        rounds = []
        if self.coarse is not None and self.recall is not None:
            rounds.append(self.coarse(self.dropout(mentions), places, features, absent))
            expected = (rounds[0][:, None, 1:].exp() @ _rows(mentions, places))[:, 0]
            mentions = mentions + self.recall(self.dropout(expected))
        return types, self.fine(self.dropout(mentions), places, features, absent), *rounds

    def _read(self, mentions: Tensor, lengths: Tensor | None) -> Tensor:
        if lengths is None:
            read: Tensor = self.reader(mentions[None])[0][0]
            return read
        longest = int(lengths.max())
        present = (torch.arange(longest) < lengths[:, None]).flatten().nonzero()[:, 0]
        present = present.to(mentions.device)
        rows = mentions.new_zeros(len(lengths) * longest, mentions.shape[1])
        padded = rows.index_copy(0, present, mentions).view(len(lengths), longest, -1)
        packed = pack_padded_sequence(padded, lengths, batch_first=True, enforce_sorted=False)
        padded = pad_packed_sequence(self.reader(packed)[0], batch_first=True)[0]
        return padded.flatten(0, 1).index_select(0, present)


class PairScorer(nn.Module):
    """All that is wide is done once for a mention, so that a pair costs little."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.query, self.key = nn.Linear(width, 64), nn.Linear(width, 64)
        self.later, self.earlier = nn.Linear(width, hidden), nn.Linear(width, hidden, bias=False)
        self.pair = nn.Linear(_PAIR_FEATURES, hidden, bias=False)
        self.score = nn.Linear(hidden, 1)
        self.new = nn.Linear(width, 1)
        self.register_buffer("sums", torch.eye(_PRODUCTS).repeat_interleave(64 // _PRODUCTS, 0) / 4)

    def forward(self, mentions: Tensor, places: Tensor, features: Tensor, absent: Tensor) -> Tensor:
        products = (self.query(mentions)[:, None] * _rows(self.key(mentions), places)) @ self.sums
        hidden = self.pair(torch.cat([features, products], 2)) + self.later(mentions)[:, None]
        hidden = (hidden + _rows(self.earlier(mentions), places)).relu()
        scores = self.score(hidden)[:, :, 0] * 3 + products.sum(2) / 2 + absent
        return torch.cat([self.new(mentions), scores], 1).log_softmax(1)


def _rows(table: Tensor, places: Tensor) -> Tensor:
    return nn.functional.embedding(places, table)


def _pair_features(columns: Tensor, places: Tensor) -> Tensor:
    """[mentions, candidates, features]: which columns agree, and how far apart the two are."""
    own, other = ([COLUMNS.index(pair[side]) for pair in _COMPARED] for side in (0, 1))
    values = columns.float()  # Exact, as the longest document has fewer than 2 ** 24 tokens.
    agree = values[:, own][:, None] == _rows(values[:, other], places)
    order = torch.ones_like(values[:, :1]).cumsum(0)
    counts = torch.cat([values[:, :2], order], 1)
    apart = counts[:, None] - _rows(counts, places)  # In tokens, sentences and mentions.
    steps = values.new_tensor([*_SENTENCE_STEPS, *_MENTION_STEPS, 8.0])
    near = apart[:, :, [1] * len(_SENTENCE_STEPS) + [2] * len(_MENTION_STEPS) + [0]] <= steps
    return torch.cat([agree.float(), near.float(), (apart.abs() + 1).log() / 2], 2)


def same_entity(links: Tensor) -> Tensor:
    """The probability that two mentions end in one chain, from that of each link.

    `links` is [documents, mentions, mentions], strictly lower triangular. Two mentions corefer if
    their paths back meet, so the result is R diag(d) R', where R has the probability that a path
    passes a mention, and d, which counts only first meetings, makes the diagonal one.
    """
    identity = torch.eye(links.shape[1], device=links.device).expand_as(links)
    reach = torch.linalg.solve_triangular(identity - links, identity, upper=False)
    ones = torch.ones_like(links[:, :, :1])
    first = torch.linalg.solve_triangular(reach * reach, ones, upper=False)
    same: Tensor = reach @ (first * reach.mT)
    return same
