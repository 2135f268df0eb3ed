"""Static word vectors: reading GloVe and word2vec text files, and the tables made from them."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from rolecall.document import Sentence
from rolecall.source import Source
from rolecall.systems.common.labels import numbered
from rolecall.systems.published.base import SharedSettings, padded
from rolecall.text.pieces import normalise

UNKNOWN = 0

Vectors = dict[str, NDArray[np.float32]]

_INTEGER, _DECIMAL = re.compile(r"\d+(,\d{3})*"), re.compile(r"\d*(,\d{3})*\.\d+")
_SPACES = re.compile(r"[ \t]+")  # A word may have other white space within it.
_NUMBER = re.compile(r"[-+]?\d*\.?\d+([eE][-+]?\d+)?")
_LONGEST_LINE = 1 << 20


@lru_cache(1 << 16)
def word_key(text: str) -> str:
    word = normalise(text).lower()
    if _INTEGER.fullmatch(word):
        return "<integer>"
    return "<decimal>" if _DECIMAL.fullmatch(word) else word


def read_vectors(path: str | None, width: int, wanted: Container[str], most: int) -> Vectors:
    """The vectors of the file's first `most` words, which are its commonest, and of `wanted`."""
    if path is None:
        return {}
    source, rows = Source(Path(path).expanduser()), 0
    found: Vectors = {}
    for number, line in source.lines(_LONGEST_LINE):
        word, *rest = _SPACES.split(line.strip(" \t"), maxsplit=1)
        if not word or (not rows and re.fullmatch(r"\s*\d+\s+\d+\s*", line)):  # word2vec's header.
            continue
        rows, key = rows + 1, word_key(word)
        if rows > 1 and (key in found or (rows > most and key not in wanted)):
            continue
        cells = "".join(rest).split()
        if rows > 1 and len(cells) > width and not _NUMBER.fullmatch(cells[0]):
            continue  # A phrase, such as the ". . ." of the largest GloVe file.
        if len(cells) != width:
            cause = f"a vector of {len(cells)} values, where the recipe's width is {width}"
            raise source.error(number, cause)
        try:
            found[key] = np.array(cells, np.float32)
        except ValueError as error:
            raise source.error(number, error) from None
        if not np.isfinite(found[key]).all():
            raise source.error(number, "a value is not finite")
    if not found:
        raise source.error(None, "there are no vectors in the file")
    return found


def keeping_odds(
    counts: Counter[str], names: Sequence[str], alpha: float, pretrained: Container[str] = ()
) -> Tensor:
    """For each name, the probability that training does not make it unknown.

    Word dropout makes a word seen f times unknown with probability α / (f + α). Without it,
    nothing would train the unknown word's vector, so the words most like unseen ones stand in for
    it half the time: the rarest of those that have no pretrained vector.
    """
    if alpha:
        odds = {name: 1 - alpha / (count + alpha) for name, count in counts.items()}
    else:
        lacking = {name: count for name, count in counts.items() if name not in pretrained}
        fewest = min((lacking or counts).values(), default=0)
        odds = {name: 0.5 for name, count in (lacking or counts).items() if count == fewest}
    return torch.tensor([odds.get(name, 1.0) for name in names])


class Numbering(nn.Module):
    """Numbers words or lemmas, and makes some of them unknown while training."""

    kept: Tensor

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__()
        self.numbers = numbered(names)
        self.register_buffer("kept", torch.ones(len(names)), persistent=False)

    def of_words(self, rows: Iterable[Iterable[str]]) -> Tensor:
        """[rows, tokens], with none dropped."""
        numbers = ([self.numbers.get(word_key(word), UNKNOWN) for word in row] for row in rows)
        return padded(numbers, self.kept.device)

    def dropped(self, numbers: Tensor) -> Tensor:
        if not self.training:
            return numbers
        return numbers.where(self.kept[numbers].bernoulli().bool(), UNKNOWN)

    def forward(self, rows: Iterable[Iterable[str]]) -> Tensor:
        return self.dropped(self.of_words(rows))


class WordTable(nn.Module):
    """Vectors by word number. Those past the training words could get no gradient, so are fixed."""

    others: Tensor

    def __init__(self, trained: int, total: int, width: int) -> None:
        super().__init__()
        self.trained = nn.Parameter(0.1 * torch.randn(trained, width))
        self.register_buffer("others", torch.zeros(total - trained, width))

    def forward(self, words: Tensor) -> Tensor:
        """A word that the table does not reach is the unknown one."""
        known = len(self.trained)
        found = nn.functional.embedding(words.masked_fill(words >= known, UNKNOWN), self.trained)
        if not len(self.others):
            return found
        other = self.others[(words - known).clamp(min=0)]
        return torch.where((words >= known)[..., None], other, found)


class TrainingWords:
    """What a fresh network takes from the training sentences and the vectors files."""

    def __init__(
        self, sentences: Iterable[Sentence], settings: SharedSettings, *more: tuple[str | None, int]
    ) -> None:
        """`more` has the path and the width of any file besides `settings.vectors`."""
        counts = Counter(word_key(word) for sentence in sentences for word in sentence.words)
        self._files = [
            read_vectors(path, width, counts, settings.most_vectors)
            for path, width in ((settings.vectors, settings.vector_width), *more)
        ]
        self.names = ["<unknown>", *dict.fromkeys(chain(counts, *self._files))]
        """The training words come before those that only a file has."""
        self.trained = 1 + len(counts)
        self.kept = keeping_odds(counts, self.names, settings.word_dropout, self._files[0])

    @torch.no_grad()
    def fill(self, table: WordTable, file: int = 0, *, unit_deviation: bool = False) -> None:
        if not (vectors := self._files[file]):
            return
        if not table.trained.requires_grad:  # What the file lacks is then one and the same vector.
            table.trained.zero_()
        scale = (float(np.std(list(vectors.values()))) or 1) if unit_deviation else 1
        for number, word in enumerate(self.names):
            if word in vectors:
                beyond = number - self.trained
                row = table.trained[number] if beyond < 0 else table.others[beyond]
                row.copy_(torch.from_numpy(vectors[word] / scale))
