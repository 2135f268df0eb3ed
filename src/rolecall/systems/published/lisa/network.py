"""LISA's settings, labels and network."""

import math
from collections.abc import Sequence
from typing import Annotated, NamedTuple

import torch
from msgspec import Meta, Struct
from torch import Tensor, nn

from rolecall.document import ROOT
from rolecall.systems.common.layers import PooledDropout, RoundedLinear, take
from rolecall.systems.published.base import (
    SentenceWindow,
    SharedSettings,
    padded,
    sent,
    tokens_of,
    words_of,
)
from rolecall.systems.published.lisa.inputs import ContextualInput, StaticInput
from rolecall.systems.published.senses import UsualSenses
from rolecall.systems.system import Rate, Weight, Width

_SLOPE = 0.1
_BIAS_GAIN = 10  # A bias must move by whole units, and Adam's steps are the size of a weight's.


class Settings(SharedSettings, kw_only=True):
    syntax: bool = True
    """Without it the system is SA: no parser, and no head that attends by the parse."""
    encoder: str | None = None
    """A frozen BERT encoder, by hub id or folder, in place of static vectors."""
    layers: Width = 12
    heads: Width = 8
    head_width: Width = 25
    feed_forward_width: Width = 800
    reach: Annotated[int, Meta(ge=0)] = 0
    """Not in the paper: each head learns a bias for each distance up to this, as do the arcs and
    the role tags. Without it, much of a short run goes on learning which words are neighbours."""
    tag_layer: Width = 3
    parse_layer: Width = 5
    """Counting from one. The layer after it has the syntax head."""
    tag_width: Width = 200
    arc_width: Width = 500
    relation_width: Width = 100
    role_width: Width = 200
    residual_dropout: Rate = 0.2
    """Of the input too."""
    dropout: Rate = 0.1
    label_smoothing: Rate = 0.1
    arc_weight: Weight = 1.0
    relation_weight: Weight = 0.1

    def __post_init__(self) -> None:
        if self.tag_layer > self.layers or (self.syntax and self.parse_layer >= self.layers):
            raise ValueError("tag_layer can be at most layers, and parse_layer must be less")


class Vocabulary(Struct):
    words: list[str]
    trained_words: int
    tags: list[tuple[str | None, bool]]
    """Each pair seen of a part of speech and whether the word is a predicate."""
    relations: list[str]
    roles: list[str]
    usual: UsualSenses


class Encoded(NamedTuple):
    tags: Tensor  # [windows, tokens, tags]
    arcs: Tensor | None  # [windows, dependents, heads]; the root's head is itself
    parser_states: Tensor  # [windows, tokens, width]
    states: Tensor  # [windows, tokens, width]


def given_heads(window: SentenceWindow) -> list[int]:
    """The root points to itself, as does a token headed outside its window."""
    heads = (ROOT if token.head is None else token.head for token in tokens_of(window))
    tokens = window.tokens
    return [head - tokens.start if head in tokens else own for own, head in enumerate(heads)]


def _with_one(vectors: Tensor) -> Tensor:
    return nn.functional.pad(vectors, (0, 1), value=1.0)


def _projection(inputs: int, width: int, dropout: nn.Module) -> nn.Module:
    return nn.Sequential(RoundedLinear(inputs, width), nn.LeakyReLU(_SLOPE), dropout)


class Bilinear(nn.Module):
    """Label k scores [a; 1] U_k [b; 1]."""

    def __init__(self, width: int, labels: int) -> None:
        super().__init__()
        self.weights = RoundedLinear(width, labels * (width + 1))  # Its bias is a's 1.
        nn.init.zeros_(self.weights.weight)
        nn.init.zeros_(self.weights.bias)

    def forward(self, a: Tensor, b: Tensor) -> Tensor:
        """[rows, width] and [rows, tokens, width] to [rows, tokens, labels]."""
        return torch.bmm(self.weights(a).unflatten(1, (-1, a.shape[1] + 1)), _with_one(b).mT).mT


class DistanceBias(nn.Module):
    """A score for each signed distance between two tokens, in each of `channels`."""

    def __init__(self, reach: int, channels: int) -> None:
        super().__init__()
        self._reach = reach
        self.table = nn.Parameter(torch.zeros(2 * reach + 1, channels))

    def start_near(self) -> None:
        """Channels begin by looking left and right in turn, each pair further than the last."""
        distances = torch.arange(-self._reach, self._reach + 1)[:, None]
        channels = torch.arange(self.table.shape[1])
        penalty = (distances - (channels % 2 * 2 - 1)).abs() * 2 * 0.25 ** (channels // 2)
        self.table.data = -penalty.clamp(max=8) / _BIAS_GAIN

    def forward(self, origins: Tensor, tokens: int) -> Tensor:
        """[origins, tokens, channels]"""
        distances = torch.arange(tokens, device=origins.device) - origins[:, None]
        numbers = distances.clamp(-self._reach, self._reach) + self._reach
        return _BIAS_GAIN * take(self.table, numbers)

    def pairs(self, tokens: int) -> Tensor:
        """[channels, tokens, tokens]"""
        return self.forward(torch.arange(tokens, device=self.table.device), tokens).permute(2, 0, 1)


def _distance_bias(settings: Settings, channels: int) -> DistanceBias | None:
    return DistanceBias(settings.reach, channels) if settings.reach else None


class Layer(nn.Module):
    def __init__(self, settings: Settings, residual_dropout: nn.Module, dropout: nn.Module) -> None:
        super().__init__()
        self._heads, self.residual_dropout, self.dropout = settings.heads, residual_dropout, dropout
        width, wide = settings.heads * settings.head_width, settings.feed_forward_width
        self.attention, self.merge = RoundedLinear(width, 3 * width), RoundedLinear(width, width)
        self.feed_forward = nn.Sequential(
            _projection(width, wide, dropout),
            _projection(wide, wide, dropout),
            RoundedLinear(wide, width),
        )
        self.first_norm, self.second_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.distances = _distance_bias(settings, settings.heads)
        if self.distances:
            self.distances.start_near()

    def forward(self, states: Tensor, padding: Tensor, parse: Tensor | None) -> Tensor:
        """`parse` [rows, tokens, tokens] takes the place of the first head's attention."""
        parts = self.attention(states).unflatten(2, (3, self._heads, -1))
        query, key, value = parts.permute(2, 0, 3, 1, 4)  # Each [rows, heads, tokens, head width]
        with torch.autocast(states.device.type, enabled=False):  # Too many shapes to compile.
            scores = query.float() @ key.float().mT / math.sqrt(query.shape[3])
            if self.distances:
                scores = scores + self.distances.pairs(states.shape[1])
            weights = self.dropout(scores.masked_fill(padding[:, None, None], -math.inf).softmax(3))
            if parse is not None:
                weights = torch.cat([parse[:, None], weights[:, 1:]], dim=1)
            attended = (weights @ value.float()).transpose(1, 2).flatten(2)
        states = self.first_norm(states + self.residual_dropout(self.merge(attended)))
        out: Tensor = self.second_norm(states + self.residual_dropout(self.feed_forward(states)))
        return out


class Parser(nn.Module):
    def __init__(self, width: int, relations: int, settings: Settings, dropout: nn.Module) -> None:
        super().__init__()
        self.for_arcs = _projection(width, 2 * settings.arc_width, dropout)
        self.for_relations = _projection(width, 2 * settings.relation_width, dropout)
        self.arcs = RoundedLinear(settings.arc_width, settings.arc_width)  # [d; 1] U
        nn.init.zeros_(self.arcs.weight)
        self.relations = Bilinear(settings.relation_width, relations)
        self.distances = _distance_bias(settings, 1)

    def arc_scores(self, states: Tensor) -> Tensor:
        """[rows, dependents, heads]"""
        dependents, heads = self.for_arcs(states).chunk(2, dim=2)
        scores = torch.bmm(self.arcs(dependents), heads.mT).float()
        return scores + self.distances.pairs(states.shape[1]) if self.distances else scores

    def relation_scores(self, states: Tensor, heads: Tensor) -> Tensor:
        """[rows, tokens, relations], for the arcs to `heads` [rows, tokens]."""
        dependents, governors = self.for_relations(states).flatten(0, 1).chunk(2, dim=1)
        firsts = heads.shape[1] * torch.arange(len(heads), device=heads.device)[:, None]
        scores: Tensor = self.relations(dependents, take(governors, (heads + firsts).view(-1, 1)))
        return scores.reshape(*heads.shape, -1)


class Network(nn.Module):
    transitions: Tensor
    """[to, from]: how often, in training, one role tag followed another."""

    def __init__(self, settings: Settings, vocabulary: Vocabulary) -> None:
        super().__init__()
        self._settings = settings
        width, tags = settings.heads * settings.head_width, 2 * len(vocabulary.roles) + 1
        self.input = (
            ContextualInput(settings.encoder)
            if settings.encoder
            else StaticInput(vocabulary.words, vocabulary.trained_words, settings.vector_width)
        )
        dropouts = PooledDropout(settings.residual_dropout), PooledDropout(settings.dropout)
        self.project = nn.Sequential(dropouts[0], RoundedLinear(self.input.width, width))
        self.layers = nn.ModuleList(Layer(settings, *dropouts) for _ in range(settings.layers))
        self.tagger = nn.Sequential(
            _projection(width, settings.tag_width, dropouts[1]),
            RoundedLinear(settings.tag_width, len(vocabulary.tags)),
        )
        relations = max(len(vocabulary.relations), 1)
        self.parser = Parser(width, relations, settings, dropouts[1]) if settings.syntax else None
        self.for_roles = _projection(width, 2 * settings.role_width, dropouts[1])
        self.roles = Bilinear(settings.role_width, tags)
        self.distances = _distance_bias(settings, tags)
        self.register_buffer("transitions", torch.zeros(tags, tags))

    def forward(self, windows: Sequence[SentenceWindow], heads: Tensor | None = None) -> Encoded:
        """With `heads` [windows, tokens], the syntax head attends to those, not by the parser."""
        states = self.project(self.input(list(map(words_of, windows))))
        states = states + sent(_positions(*states.shape[1:]), states.device)
        padding = padded(([0] * len(p.tokens) for p in windows), states.device, 1).bool()
        arcs, parse, parser_states = None, None, states
        for depth, layer in enumerate(self.layers, 1):
            states, parse = layer(states, padding, parse), None
            if depth == self._settings.tag_layer:
                tags = self.tagger(states)
            if self.parser and depth == self._settings.parse_layer:
                parser_states = states
                arcs = self.parser.arc_scores(states).masked_fill(padding[:, None], -math.inf)
                if heads is None:
                    parse = arcs.softmax(dim=2)
                else:
                    parse = nn.functional.one_hot(heads, heads.shape[1]).float()
        return Encoded(tags, arcs, parser_states, states)

    def role_scores(self, states: Tensor, predicates: Sequence[tuple[int, int]]) -> Tensor:
        """[predicates, tokens, role tags], for predicates given by their row and token."""
        rows, places = sent(torch.tensor(predicates), states.device).T
        as_predicates, as_roles = self.for_roles(states).chunk(2, dim=2)
        chosen = take(as_predicates.flatten(0, 1), rows * states.shape[1] + places)
        scores: Tensor = self.roles(chosen, take(as_roles, rows))
        return scores + self.distances(places, states.shape[1]) if self.distances else scores


def _positions(tokens: int, width: int) -> Tensor:
    """Sinusoids, [tokens, width]."""
    angles = torch.arange(tokens)[:, None] * 1e-4 ** (torch.arange(0, width, 2) / width)
    return torch.cat([angles.sin(), angles.cos()], dim=1)[:, :width]
