"""What the trainer needs of a system."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Annotated, Any, ClassVar

import msgspec
import torch

from rolecall.document import Document, Sentence
from rolecall.lexicon.rolesets import Roleset
from rolecall.runtime.annotator import Annotator
from rolecall.runtime.folder import ModelFolder
from rolecall.systems.common.soft_labels import SoftLabels

Width = Annotated[int, msgspec.Meta(ge=1)]
Rate = Annotated[float, msgspec.Meta(ge=0, lt=1)]
Weight = Annotated[float, msgspec.Meta(ge=0)]

MENTION = "@"
"""In a training sentence, begins the label of a constituent that is an entity's mention."""


@dataclass(frozen=True)
class TrainingData:
    train: list[Sentence]
    dev: list[Document]
    examples: list[Sentence]
    """Further sentences, of which each epoch takes a share."""
    replay: list[Sentence]
    """Sentences that a model being fine-tuned should not forget. Each epoch takes a sample."""
    rolesets: list[Roleset]
    unlabelled: list[Sentence] = field(default_factory=list)
    """For a teacher to label."""
    soft_labels: SoftLabels | None = None
    fine_tuning: bool = False
    """Whether the run adjusts its starting model, which keeps its own decoder and calibration.

    Otherwise a starting model only gives the first weights of a new one, as in distillation.
    """
    has_dev: bool = True
    """False where `dev` is only the training sentences again."""


class System(torch.nn.Module, ABC):
    Settings: ClassVar[type[msgspec.Struct]]
    """The schema of a recipe's `[model]` table."""
    finds_predicates: ClassVar[bool] = False
    """Whether dev is also scored on the predicates that the system finds."""
    detector_weights: ClassVar[tuple[str, ...]] = ()
    """Prefixes of the weights that serve only to find them. These have their own best epoch."""
    prepares_arrays: ClassVar[bool] = False
    """Whether `prepare` does enough work to be worth other processes, when training on a GPU."""
    guides: Sequence[ModelFolder] = ()
    """The trained models that its settings had it learn from, which its card must name."""

    @abstractmethod
    def __init__(self, settings: Any, data: TrainingData, start: ModelFolder | None) -> None:
        """Build vocabularies and weights: fresh ones, or those of `start`, extended to the data.

        They are the same for the same data and seed, which is what lets a run resume.
        """
        super().__init__()

    @abstractmethod
    def optimiser(self) -> torch.optim.Optimizer:
        """An optimiser at the peak learning rates, which the trainer's schedule scales."""

    def adapt(self, sentence: Sentence) -> Sentence:
        """A training sentence in the form that the system learns, such as spans for heads."""
        return sentence

    def instances(self, sentence: Sentence) -> list[Sentence]:
        """What a sentence becomes in batches, such as a copy for each predicate."""
        return [sentence]

    @abstractmethod
    def size(self, sentence: Sentence) -> int:
        """A sentence's length, as the system reads it."""

    def cost(self, size: int) -> int:
        """What an instance padded to `size` takes of the recipe's `batch_size`."""
        return size

    @property
    @abstractmethod
    def max_size(self) -> int:
        """The largest sentence that can be trained on. The trainer reports any that it skips."""

    @abstractmethod
    def loss(self, sentences: Sequence[Sentence], random: Random) -> torch.Tensor:
        """The loss summed over a batch. The trainer divides it by the recipe's `batch_size`."""

    def prepare(self, sentences: Sequence[Sentence], random: Random) -> Any:
        """The part of `loss` that needs no weights, for a system that splits it in two."""
        return sentences, random

    def prepared_loss(self, prepared: Any) -> torch.Tensor:
        """The rest of `loss`."""
        return self.loss(*prepared)

    @abstractmethod
    def annotator(self) -> Annotator:
        """Labels with the current weights."""

    @abstractmethod
    def export(self, folder: Path, data: TrainingData) -> msgspec.Struct:
        """Write what labelling needs into `folder`, and return the settings for `config.json`."""
