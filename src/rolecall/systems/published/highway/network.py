"""The highway system's settings, labels and two taggers."""

from collections.abc import Sequence
from typing import Literal

import torch
from msgspec import Struct
from torch import Tensor, nn

from rolecall.systems.common.layers import mirrored
from rolecall.systems.published.base import (
    Query,
    SentenceWindow,
    SharedSettings,
    padded,
    sent,
    words_of,
)
from rolecall.systems.published.highway.cell import HighwayLayer
from rolecall.systems.published.senses import UsualSenses
from rolecall.systems.published.vectors import Numbering, WordTable
from rolecall.systems.system import Rate, Width


class Settings(SharedSettings, kw_only=True):
    layers: Width = 8
    width: Width = 300
    indicator_width: Width = 100
    dropout: Rate = 0.1
    """Recurrent: one mask for each sequence and layer."""
    highway: bool = True
    orthonormal: bool = True
    plain_start: Literal["normal", "xavier"] = "normal"
    """How layers that are not orthonormal start: with deviation 0.01, or by Xavier's rule."""
    detector_layers: Width = 2
    detector_width: Width = 100


class Vocabulary(Struct):
    words: list[str]
    trained_words: int
    roles: list[str]
    usual: UsualSenses


class Tagger(nn.Module):
    """Unidirectional layers that alternate direction, each reading only the one below."""

    def __init__(self, inputs: int, layers: int, width: int, tags: int, settings: Settings) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            HighwayLayer(
                width if depth else inputs,
                width,
                settings.dropout,
                highway=settings.highway,
                start="orthonormal" if settings.orthonormal else settings.plain_start,
            )
            for depth in range(layers)
        )
        self.output = nn.Linear(width, tags)
        nn.init.normal_(self.output.weight, std=0.01)
        nn.init.zeros_(self.output.bias)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        """[rows, tokens, inputs] to [rows, tokens, tags]. Padding always comes after the words."""
        for depth, layer in enumerate(self.layers):
            states = layer(mirrored(states, lengths) if depth else states)
        scores: Tensor = self.output(states if len(self.layers) % 2 else mirrored(states, lengths))
        return scores


class Network(nn.Module):
    def __init__(self, settings: Settings, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.numbering = Numbering(vocabulary.words)
        shape = (vocabulary.trained_words, len(vocabulary.words), settings.vector_width)
        self.words, self.detector_words = WordTable(*shape), WordTable(*shape)
        self.indicator = nn.Embedding(2, settings.indicator_width)
        nn.init.normal_(self.indicator.weight, std=0.01)
        inputs, tags = shape[2] + settings.indicator_width, 2 * len(vocabulary.roles) + 1
        self.tagger = Tagger(inputs, settings.layers, settings.width, tags, settings)
        self.detector = Tagger(
            shape[2], settings.detector_layers, settings.detector_width, 2, settings
        )

    def tag_scores(self, queries: Sequence[Query]) -> Tensor:
        """[queries, tokens, tags]"""
        words, lengths = self._words(queries)
        flags = padded(([int(i == q.predicate) for i in q.tokens] for q in queries), words.device)
        inputs = torch.cat([self.words(words), self.indicator(flags)], dim=2)
        scores: Tensor = self.tagger(inputs, lengths)
        return scores

    def predicate_scores(self, windows: Sequence[SentenceWindow]) -> Tensor:
        """[windows, tokens, 2]"""
        words, lengths = self._words(windows)
        scores: Tensor = self.detector(self.detector_words(words), lengths)
        return scores

    def _words(self, items: Sequence[SentenceWindow | Query]) -> tuple[Tensor, Tensor]:
        words = self.numbering(map(words_of, items))
        return words, sent(torch.tensor([len(one.tokens) for one in items]), words.device)
