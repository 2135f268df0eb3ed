"""The feature-based system's settings and labels, its two linear classifiers, and its parser."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
import torch
from msgspec import UNSET, Meta, Struct, UnsetType, field
from numpy.typing import NDArray
from torch import Tensor, nn

from rolecall.systems.common.labels import numbered
from rolecall.systems.published.features.parser import ChartParser
from rolecall.systems.published.senses import UsualSenses
from rolecall.systems.published.tagger import TaggerSettings
from rolecall.systems.published.vectors import UNKNOWN, WordTable
from rolecall.systems.system import Rate, Weight, Width


class Decoding(Struct, forbid_unknown_fields=True):
    ilp: bool = True
    """Otherwise each candidate takes its likeliest label, unless a surer one overlaps it."""
    frame_files: bool = True
    """Whether the ILP forbids the numbered roles that a lemma's rolesets lack."""
    seconds: Annotated[float, Meta(gt=0)] = 1.0
    """The solver's time limit for each predicate."""
    program: bool | UnsetType = UNSET
    """Another name for `ilp`, which stored models and recipes may use."""

    def __post_init__(self) -> None:
        if self.program is not UNSET:
            self.ilp, self.program = self.program, UNSET


class Settings(TaggerSettings, kw_only=True):
    """The shared settings are the parser's, except that `optimiser` serves the classifiers too."""

    identifier_cutoff: Width = 4
    classifier_cutoff: Width = 6
    """Features seen fewer times than these are dropped."""
    identifier_threshold: Rate = 0.02
    """A candidate survives above this probability. It is low, for recall."""
    linear_rate: Weight = 0.02
    feature_dropout: Rate = 0.2
    parser_layers: Width = 2
    parser_width: Width = 128
    parser_dropout: Rate = 0.2
    decoding: Decoding = field(default_factory=Decoding)


class Vocabulary(Struct):
    words: list[str]
    trained_words: int
    pos: list[str]
    phrases: list[str]
    roles: list[str]
    identifier_features: list[str]
    classifier_features: list[str]
    """Item 0 of each stands for any other feature, and has no weight."""
    frames: dict[str, list[str]]
    """For each lemma of the frame files, the numbered roles that its rolesets have."""
    usual: UsualSenses


class LinearClassifier(nn.Module):
    """Logistic regression on features that are strings."""

    def __init__(self, features: Sequence[str], labels: int, dropout: float) -> None:
        super().__init__()
        self._numbers, self._dropout = numbered(features), dropout
        self.weights = nn.EmbeddingBag(len(features), labels, mode="sum", padding_idx=UNKNOWN)
        nn.init.zeros_(self.weights.weight)
        self.bias = nn.Parameter(torch.zeros(labels))

    def number(self, rows: Sequence[Sequence[str]]) -> NDArray[np.int32]:
        """[candidates, features]"""
        return np.array([[self._numbers.get(f, UNKNOWN) for f in row] for row in rows], np.int32)

    def forward(self, features: NDArray[np.int32]) -> Tensor:
        """[candidates, labels]"""
        numbers = torch.from_numpy(features).to(self.bias.device)
        if not self.training:
            return self.bias + torch.as_tensor(self.weights(numbers))
        kept = torch.rand(numbers.shape, device=numbers.device) >= self._dropout
        return self.bias + torch.as_tensor(self.weights(numbers * kept)) / (1 - self._dropout)


class Network(nn.Module):
    def __init__(self, settings: Settings, vocabulary: Vocabulary) -> None:
        super().__init__()
        dropout = settings.feature_dropout
        self.identifier = LinearClassifier(vocabulary.identifier_features, 1, dropout)
        labels = len(vocabulary.roles) + 1  # NULL is the last.
        self.classifier = LinearClassifier(vocabulary.classifier_features, labels, dropout)
        self.parser = ChartParser(
            WordTable(vocabulary.trained_words, len(vocabulary.words), settings.vector_width),
            vocabulary.words,
            vocabulary.pos,
            vocabulary.phrases,
            layers=settings.parser_layers,
            width=settings.parser_width,
            dropout=settings.parser_dropout,
        )
