"""The one-pass network's heads. `export.py` writes the same computation as ONNX graphs."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from rolecall.lexicon.rolesets import Roleset
from rolecall.systems.common.layers import PaddedBiLSTM, PooledDropout, RoundedLinear, take
from rolecall.systems.one_pass.network import MAX_DISTANCE, NO_CANDIDATE
from rolecall.systems.one_pass.train.composed import ComposedRoles
from rolecall.systems.one_pass.train.settings import Settings
from rolecall.systems.one_pass.vocabulary import Vocabulary

IMPOSSIBLE = -1e4


class Senses(NamedTuple):
    scores: Tensor  # [predicates, candidates]
    chosen: Tensor  # [predicates]: rolesets' numbers
    vectors: Tensor  # [predicates, sense width]: those rolesets'


class SenseHead(nn.Module):
    """Scores rolesets, most of which have a training example or two at best.

    So a roleset's vector is the sum of its own, of those of its features (sense number, particle,
    kinds of role) and of a projection of its gloss, the last two shared with other rolesets.
    """

    PRIOR_SCALE = 10  # Without it, the few updates that a roleset gets could not move its prior.

    features: Tensor
    glosses: Tensor

    def __init__(
        self,
        width: int,
        sense_width: int,
        features: Sequence[Sequence[int]],
        glosses: Tensor,
        *,
        is_open: bool,
    ) -> None:
        super().__init__()
        self.is_open = is_open
        padded = nn.utils.rnn.pad_sequence([torch.tensor([0, *row]) for row in features], True)
        self.register_buffer("features", padded, persistent=False)  # [rolesets, most features]
        self.register_buffer("glosses", glosses, persistent=False)  # [rolesets, width]
        self.query = RoundedLinear(width, sense_width)
        self.own = nn.Parameter(torch.zeros(len(features), sense_width))
        self.feature_vectors = nn.Embedding(int(padded.max()) + 1, sense_width, padding_idx=0)
        nn.init.zeros_(self.feature_vectors.weight)
        self.gloss_projection = RoundedLinear(glosses.shape[1], sense_width, bias=False)
        # How common each sense is. The frame files' examples show rare senses as often as
        # common ones, so they are scored without this term and do not distort it.
        self.prior = nn.Parameter(torch.zeros(len(features)))

    def vectors(self, rolesets: Tensor) -> Tensor:
        table = self.feature_vectors.weight
        marks = table.new_zeros(*rolesets.shape, len(table)).scatter_(
            -1, self.features[rolesets], 1
        )
        shared = marks[..., 1:] @ table[1:]  # Quicker than a lookup, when all rolesets are scored.
        vectors: Tensor = self.gloss_projection(self.glosses[rolesets])
        return take(self.own, rolesets) + shared + vectors

    def priors(self, rolesets: Tensor) -> Tensor:
        return self.PRIOR_SCALE * take(self.prior, rolesets)

    def forward(self, states: Tensor, candidates: Tensor, natural: Tensor) -> Senses:
        if self.is_open:
            everything = torch.arange(len(self.own), device=states.device)
            vectors = self.vectors(everything)  # [rolesets, sense width]
            scores = self.query(states) @ vectors.T + self.priors(everything) * natural[:, None]
            chosen = self._choose(scores)
            return Senses(scores, chosen, take(vectors, chosen))
        rolesets = candidates.clamp(min=0)
        distinct, places = rolesets.unique(return_inverse=True)
        vectors = take(self.vectors(distinct), places)  # [predicates, candidates, sense width]
        scores = (vectors * self.query(states)[:, None]).sum(dim=2)
        scores = scores + self.priors(rolesets) * natural[:, None]
        scores = scores.masked_fill(candidates == NO_CANDIDATE, IMPOSSIBLE)
        chosen = self._choose(scores)
        rows = torch.arange(len(chosen), device=chosen.device)
        return Senses(scores, rolesets[rows, chosen], vectors[rows, chosen])

    def _choose(self, scores: Tensor) -> Tensor:
        """The role head learns from the model's own choices, since it will meet its mistakes."""
        return scores.softmax(1).multinomial(1)[:, 0] if self.training else scores.argmax(1)


class RoleHead(nn.Module):
    """Tags the tokens for each predicate, given its state, sense and position."""

    def __init__(
        self, width: int, vocabulary: Vocabulary, rolesets: Sequence[Roleset], settings: Settings
    ) -> None:
        super().__init__()
        inner = settings.role_width
        self.token = RoundedLinear(width, 2 * inner)
        self.predicate = RoundedLinear(width, 2 * inner)
        self.product = RoundedLinear(inner, inner)
        self.sense = RoundedLinear(settings.sense_width, inner)
        self.distance = nn.Embedding(2 * MAX_DISTANCE + 1, inner)
        nn.init.normal_(self.distance.weight, std=0.3)
        # The frame files' examples leave out many modifiers. This lets the head tell them apart.
        self.example_style = nn.Parameter(torch.zeros(inner))
        self.norm = nn.LayerNorm(inner)
        self.lstm = PaddedBiLSTM(inner, settings.lstm_width)
        self.hidden = RoundedLinear(inner + 2 * settings.lstm_width, settings.output_width)
        self.tags = RoundedLinear(settings.output_width, 2 * len(vocabulary.roles) + 1)
        self.span_head = RoundedLinear(settings.output_width, 1)
        self.dropout = PooledDropout(settings.head_dropout)
        self.composed = None
        if settings.composed_roles:
            widths = settings.sense_width, settings.output_width
            self.composed = ComposedRoles(vocabulary, rolesets, *widths)

    def forward(
        self, states: Tensor, batch: dict[str, Tensor], senses: Senses, natural: Tensor
    ) -> tuple[Tensor, Tensor]:
        token_term, token_factor = take(self.token(states), batch["tokens"]).chunk(2, dim=2)
        own_term, own_factor = self.predicate(take(states, batch["predicates"])).chunk(2, dim=1)
        own_term = own_term + self.sense(senses.vectors) + self.example_style * ~natural[:, None]
        pairs = self.norm(  # [predicates, tokens, role width]
            token_term
            + own_term[:, None]
            + self.product(token_factor * own_factor[:, None])
            + self.distance(batch["distances"])
        )
        context = torch.cat([pairs, self.lstm(pairs, batch["lengths"])], dim=2)
        hidden = functional.relu(self.hidden(self.dropout(context)))
        tags = self.tags(hidden)
        if self.composed:
            tags = tags + self.composed(hidden, senses.vectors, senses.chosen)
        return tags, self.span_head(hidden)


class FactualityHead(nn.Module):
    """Scores whether each predicate's event happened, from the strongest cues in its sentence.

    A maximum over the tokens is blind to their padding, so the score is the same in any batch.
    """

    def __init__(self, width: int, inner: int, dropout: float) -> None:
        super().__init__()
        self.token = RoundedLinear(width, 2 * inner)
        self.predicate = RoundedLinear(width, 2 * inner)
        self.distance = nn.Embedding(2 * MAX_DISTANCE + 1, inner)
        nn.init.normal_(self.distance.weight, std=0.3)
        self.hidden = RoundedLinear(2 * inner, inner)
        self.score = RoundedLinear(inner, 1)
        self.dropout = PooledDropout(dropout)

    def forward(self, states: Tensor, batch: dict[str, Tensor]) -> Tensor:
        token_term, token_factor = take(self.token(states), batch["tokens"]).chunk(2, dim=2)
        own_term, own_factor = self.predicate(take(states, batch["predicates"])).chunk(2, dim=1)
        cues = token_term + token_factor * own_factor[:, None] + self.distance(batch["distances"])
        pooled = torch.cat([cues.amax(dim=1), own_term], dim=1)  # [predicates, 2 * inner]
        scores: Tensor = self.score(functional.relu(self.hidden(self.dropout(pooled))))
        return scores[:, 0]

    def loss(self, states: Tensor, batch: dict[str, Tensor], wanted: Tensor) -> Tensor:
        """Two people judged each event and often disagree, so large errors count only linearly."""
        return functional.smooth_l1_loss(
            self(states, batch).float(), wanted, reduction="sum", beta=1.5
        )


class ParserHead(nn.Module):
    """Scores arcs by a product of dependent and head vectors, and relations from the dependent."""

    def __init__(self, width: int, arc_width: int, relations: int) -> None:
        super().__init__()
        self.dependent = RoundedLinear(width, arc_width)
        self.head = RoundedLinear(width, arc_width)
        self.bilinear = RoundedLinear(arc_width, arc_width)
        nn.init.zeros_(self.bilinear.weight)
        self.relation = RoundedLinear(width, relations)

    def forward(self, states: Tensor) -> Tensor:
        """Arc scores [..., dependents, heads] for `states` [..., words, width]."""
        dependents: Tensor = self.bilinear(functional.gelu(self.dependent(states)))
        return dependents @ functional.gelu(self.head(states)).transpose(-1, -2)
