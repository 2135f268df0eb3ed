"""Static word vectors: reading GloVe and word2vec text files, and the tables made from them."""

import re
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from rolecall.formats.source import Source
from rolecall.text.pieces import normalise

UNKNOWN = 0

Vectors = dict[str, NDArray[np.float32]]

_INTEGER, _DECIMAL = re.compile(r"\d+(,\d{3})*"), re.compile(r"\d*(,\d{3})*\.\d+")
_SPACES = re.compile(r"[ \t]+")  # A word may have other white space within it.
_NUMBER = re.compile(r"[-+]?\d*\.?\d+([eE][-+]?\d+)?")
_LONGEST_LINE = 1 << 20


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


def word_list(counts: Counter[str], *vectors: Vectors) -> list[str]:
    """The unknown word, the training words, and then those that only a vectors file has."""
    return ["<unknown>", *dict.fromkeys([*counts, *(word for file in vectors for word in file)])]


def keeping_odds(counts: Counter[str], words: Sequence[str], alpha: float) -> Tensor:
    """Word dropout: a word seen f times becomes unknown with probability α / (f + α)."""
    return torch.tensor([1 - alpha / (counts[w] + alpha) if w in counts else 1.0 for w in words])


class WordTable(nn.Module):
    """Vectors by word number. Those past the training words could get no gradient, so are fixed."""

    others: Tensor

    def __init__(self, trained: int, total: int, width: int) -> None:
        super().__init__()
        self.trained = nn.Parameter(0.1 * torch.randn(trained, width))
        self.register_buffer("others", torch.zeros(total - trained, width))

    @torch.no_grad()
    def start_from(self, words: Sequence[str], vectors: Mapping[str, NDArray[np.float32]]) -> None:
        for number, word in enumerate(words):
            if word in vectors:
                beyond = number - len(self.trained)
                row = self.trained[number] if beyond < 0 else self.others[beyond]
                row.copy_(torch.from_numpy(vectors[word]))

    def forward(self, words: Tensor) -> Tensor:
        """A word that the table does not reach is the unknown one."""
        known = len(self.trained)
        found = nn.functional.embedding(words.masked_fill(words >= known, UNKNOWN), self.trained)
        if not len(self.others):
            return found
        other = self.others[(words - known).clamp(min=0)]
        return torch.where((words >= known)[..., None], other, found)
