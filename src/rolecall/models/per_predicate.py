"""What the systems that encode a sentence once for each predicate have in common."""

import threading
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
import torch
from msgspec import Meta, Struct
from msgspec.structs import replace
from safetensors.torch import load_file, save
from torch import Tensor, nn

from rolecall.document import Sentence
from rolecall.errors import InputError, ModelError
from rolecall.models.labels import IGNORED
from rolecall.models.system import System, TrainingData, Weight, Width
from rolecall.runtime.annotator import Annotator, Job, Options, length_batches
from rolecall.runtime.folder import ModelFolder
from rolecall.text.windows import windows

VOCABULARY, WEIGHTS = "vocabulary.json", "weights.safetensors"

_WINDOW_TOKENS = 200
_BATCH_TOKENS = 2000


class SharedSettings(Struct, forbid_unknown_fields=True, kw_only=True):
    optimiser: Literal["adam", "adadelta"]
    rate: Annotated[float, Meta(gt=0)]
    vectors: str | None = None
    """A GloVe or word2vec text file. Without one, vectors start at random."""
    vector_width: Width = 100
    most_vectors: Annotated[int, Meta(ge=0)] = 100_000
    """How many of a file's first words the model keeps, besides those of the training data."""
    word_dropout: Weight = 0.25
    """The α of α / (f + α), the probability that a word seen f times becomes unknown."""
    max_length: Width = 200
    """The most tokens in a training sentence."""


class Query(NamedTuple):
    """A predicate in a sentence, or in the window of a long one that centres it best."""

    text: str
    sentence: Sentence
    predicate: int
    tokens: range

    @classmethod
    def of(cls, instance: Sentence) -> "Query":
        return cls("", instance, instance.frames[0].predicate.index, range(len(instance.tokens)))


def padded(rows: Iterable[Sequence[int]], device: torch.device, fill: int = 0) -> Tensor:
    rows = list(rows)
    width = max(map(len, rows))
    return torch.tensor([[*row, *[fill] * (width - len(row))] for row in rows], device=device)


def token_loss(scores: Tensor, targets: Iterable[Sequence[int]]) -> Tensor:
    """Cross-entropy summed over tokens, for `scores` [rows, tokens, labels]."""
    wanted = padded(targets, scores.device, IGNORED).flatten()
    return nn.functional.cross_entropy(scores.flatten(0, 1).float(), wanted, reduction="sum")


def token_windows(sentence: Sentence) -> Iterator[tuple[range, range]]:
    """The tokens of each window, and those that it owns. They keep time linear in length."""
    yield from windows([1] * len(sentence.tokens), _WINDOW_TOKENS)


class PerPredicateSystem(System):
    """A recipe's `batch_size` counts predicates."""

    settings: SharedSettings
    vocabulary: Struct
    network: nn.Module

    def __init__(self, settings: Any, data: TrainingData, start: ModelFolder | None) -> None:
        super().__init__(settings, data, start)
        if start:
            raise InputError(f"a {start.config.system} model cannot be fine-tuned; drop --init")

    def optimiser(self) -> torch.optim.Optimizer:
        weights = [weight for weight in self.parameters() if weight.requires_grad]
        if self.settings.optimiser == "adadelta":
            return torch.optim.Adadelta(weights, self.settings.rate, rho=0.95, eps=1e-6)
        return torch.optim.Adam(weights, self.settings.rate, fused=True)

    def instances(self, sentence: Sentence) -> list[Sentence]:
        every = [frame.predicate.index for frame in sentence.frames]
        return [replace(sentence, frames=[frame], predicates=every) for frame in sentence.frames]

    def size(self, sentence: Sentence) -> int:
        return len(sentence.tokens)

    def cost(self, size: int) -> int:
        return 1

    @property
    def max_size(self) -> int:
        return self.settings.max_length

    def export(self, folder: Path, data: TrainingData) -> Struct:
        weights = {name: w.to("cpu", copy=True) for name, w in self.network.state_dict().items()}
        (folder / WEIGHTS).write_bytes(save(weights))
        (folder / VOCABULARY).write_bytes(msgspec.json.encode(self.vocabulary))
        return self.settings


def restore(
    network: nn.Module, folder: ModelFolder, device: str, options: Options, threads: int | None
) -> None:
    """Make a fresh network the folder's, ready to label."""
    if options.trees:
        raise ModelError(f"{folder.path}: a {folder.config.system} model gives no dependency trees")
    if device == "cuda" and not torch.cuda.is_available():
        raise ModelError("PyTorch finds no CUDA device; install a CUDA build of torch")
    try:
        network.load_state_dict(load_file(folder.file(WEIGHTS)))
    except RuntimeError:
        raise ModelError(f"{folder.path}: the weights do not fit the model's settings") from None
    network.to(device).eval()
    if threads:
        torch.set_num_threads(threads)


class PerPredicateAnnotator(Annotator):
    def __init__(self) -> None:
        self._turn = threading.Lock()  # PyTorch spreads each batch over the cores itself.

    def plan(self, sentences: Sequence[tuple[str, Sentence]], options: Options) -> list[Job]:
        def job() -> None:
            with self._turn, torch.no_grad():
                found = [sentence.predicates is None for _, sentence in sentences]
                self.prepare(sentences, options)
                for batch in self.batches(_queries(sentences)):
                    self.label(batch, options)
            for (_, sentence), was_found in zip(sentences, found, strict=True):
                frames = sentence.frames
                if was_found:
                    frames[:] = (f for f in frames if (f.predicate.kind or "verb") in options.kinds)

        return [job]

    @staticmethod
    def batches(queries: Iterable[Query]) -> list[list[Query]]:
        return length_batches(queries, lambda query: len(query.tokens), _BATCH_TOKENS)

    @abstractmethod
    def prepare(self, sentences: Sequence[tuple[str, Sentence]], options: Options) -> None:
        """Set each sentence's `predicates`, where they are not given."""

    @abstractmethod
    def label(self, queries: Sequence[Query], options: Options) -> None:
        """Add each query's frame to its sentence."""


def _queries(sentences: Iterable[tuple[str, Sentence]]) -> Iterator[Query]:
    for text, sentence in sentences:
        predicates = set(sentence.predicates or ())
        for tokens, owned in token_windows(sentence):
            yield from (Query(text, sentence, i, tokens) for i in owned if i in predicates)
