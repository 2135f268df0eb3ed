"""What the published systems share. They train and label in PyTorch, on whole tokens."""

import threading
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

import msgspec
import torch
from msgspec import Meta, Struct
from safetensors.torch import load_file, save
from torch import Tensor, nn

from rolecall.document import Sentence, Token
from rolecall.errors import InputError, ModelError
from rolecall.runtime.annotator import Annotator, Job, Options, length_batches
from rolecall.runtime.folder import ModelFolder
from rolecall.systems.common.labels import IGNORED
from rolecall.systems.system import System, TrainingData, Weight, Width
from rolecall.text.windows import windows

VOCABULARY, WEIGHTS = "vocabulary.json", "weights.safetensors"
WINDOW_TOKENS = 200

_BATCH_TOKENS = 2000


class SharedSettings(Struct, forbid_unknown_fields=True, kw_only=True):
    optimiser: Literal["adam", "nadam", "adadelta"]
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


class SentenceWindow(NamedTuple):
    """A sentence, or one window of a long one. Windows keep time linear in length."""

    text: str
    sentence: Sentence
    tokens: range
    owned: range
    """The tokens that it centres best, and so labels."""

    @classmethod
    def whole(cls, sentence: Sentence) -> "SentenceWindow":
        return cls("", sentence, range(len(sentence.tokens)), range(len(sentence.tokens)))


def sentence_windows(sentences: Iterable[tuple[str, Sentence]]) -> Iterator[SentenceWindow]:
    for text, sentence in sentences:
        for window in windows([1] * len(sentence.tokens), WINDOW_TOKENS):
            yield SentenceWindow(text, sentence, *window)


class Query(NamedTuple):
    """A predicate in its window."""

    text: str
    sentence: Sentence
    predicate: int
    tokens: range

    @classmethod
    def of(cls, instance: Sentence) -> "Query":
        return cls("", instance, instance.frames[0].predicate.index, range(len(instance.tokens)))


Item = TypeVar("Item", SentenceWindow, Query)


def batches(items: Iterable[Item]) -> list[list[Item]]:
    return length_batches(items, lambda item: len(item.tokens), _BATCH_TOKENS)


def tokens_of(item: SentenceWindow | Query) -> list[Token]:
    return item.sentence.tokens[item.tokens.start : item.tokens.stop]


def words_of(item: SentenceWindow | Query) -> list[str]:
    return [token.text for token in tokens_of(item)]


def padded(rows: Iterable[Sequence[int]], device: torch.device, fill: int = 0) -> Tensor:
    rows = list(rows)
    width = max(map(len, rows))
    return sent(torch.tensor([[*row, *[fill] * (width - len(row))] for row in rows]), device)


def sent(values: Tensor, device: torch.device) -> Tensor:
    """On the device. A plain copy would first wait for all the work that a GPU has queued."""
    return values.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else values


def token_loss(
    scores: Tensor, targets: Iterable[Sequence[int]], smoothing: float = 0, *, mean: bool = False
) -> Tensor:
    """Cross-entropy over tokens, summed unless `mean`, for `scores` [rows, tokens, labels]."""
    wanted = padded(targets, scores.device, IGNORED)
    flat = scores[:, : wanted.shape[1]].flatten(0, 1).float()
    total = nn.functional.cross_entropy(
        flat, wanted.flatten(), reduction="sum", label_smoothing=smoothing
    )
    return total / (wanted != IGNORED).sum().clamp(min=1) if mean else total


class PublishedSystem(System):
    settings: SharedSettings
    vocabulary: Struct
    network: nn.Module

    def __init__(self, settings: Any, data: TrainingData, start: ModelFolder | None) -> None:
        super().__init__(settings, data, start)
        if start:
            raise InputError(f"a {start.config.system} model cannot be fine-tuned; drop --init")

    def weight_groups(self) -> list[dict[str, Any]]:
        return [{"params": [weight for weight in self.parameters() if weight.requires_grad]}]

    def optimiser(self) -> torch.optim.Optimizer:
        weights = self.weight_groups()
        if self.settings.optimiser == "adadelta":
            return torch.optim.Adadelta(weights, self.settings.rate, rho=0.95, eps=1e-6)
        if self.settings.optimiser == "nadam":
            return torch.optim.NAdam(weights, self.settings.rate, (0.9, 0.98), 1e-12, foreach=True)
        return torch.optim.Adam(weights, self.settings.rate, fused=True)

    def size(self, sentence: Sentence) -> int:
        return len(sentence.tokens)

    @property
    def max_size(self) -> int:
        return self.settings.max_length

    def export(self, folder: Path, data: TrainingData) -> Struct:
        weights = {name: w.to("cpu", copy=True) for name, w in self.network.state_dict().items()}
        (folder / WEIGHTS).write_bytes(save(weights))
        (folder / VOCABULARY).write_bytes(msgspec.json.encode(self.vocabulary))
        return self.settings


def restore(network: nn.Module, folder: ModelFolder, device: str, threads: int | None) -> None:
    """Make a fresh network the folder's, ready to label."""
    if device == "cuda" and not torch.cuda.is_available():
        raise ModelError("PyTorch finds no CUDA device; install a CUDA build of torch")
    try:
        network.load_state_dict(load_file(folder.file(WEIGHTS)))
    except RuntimeError:
        raise ModelError(f"{folder.path}: the weights do not fit the model's settings") from None
    network.to(device).eval()
    if threads:
        torch.set_num_threads(threads)


class PublishedAnnotator(Annotator):
    def __init__(self) -> None:
        self._turn = threading.Lock()  # PyTorch spreads each batch over the cores itself.

    def plan(self, sentences: Sequence[tuple[str, Sentence]], options: Options) -> list[Job]:
        def job() -> None:
            finding = [sentence for _, sentence in sentences if sentence.predicates is None]
            with self._turn, torch.no_grad():
                self.annotate(sentences, options)
            for frames in (sentence.frames for sentence in finding):
                frames[:] = [f for f in frames if (f.predicate.kind or "verb") in options.kinds]

        return [job]

    @abstractmethod
    def annotate(self, sentences: Sequence[tuple[str, Sentence]], options: Options) -> None:
        """Add a frame for each predicate, given or found, whatever its kind."""
