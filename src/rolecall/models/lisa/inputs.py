"""LISA's two kinds of input: static vectors, or the layers of a frozen pretrained encoder."""

from collections.abc import Sequence
from itertools import accumulate

import torch
from torch import Tensor, nn

from rolecall.lexicon.inventory import Inventory
from rolecall.models.labels import numbered
from rolecall.models.published import padded
from rolecall.models.vectors import UNKNOWN, WordTable, word_key
from rolecall.text.pieces import WordEncoder


class StaticInput(nn.Module):
    kept: Tensor
    """For each word, the probability that training does not make it unknown."""

    def __init__(self, words: Sequence[str], trained_words: int, width: int) -> None:
        super().__init__()
        self.width, self._numbers = width, numbered(words)
        self.table = WordTable(trained_words, len(words), width)
        nn.init.normal_(self.table.trained)
        self.register_buffer("kept", torch.ones(len(words)), persistent=False)

    def forward(self, rows: Sequence[Sequence[str]]) -> Tensor:
        """[rows, tokens, width]"""
        numbers = ([self._numbers.get(word_key(word), UNKNOWN) for word in row] for row in rows)
        words = padded(numbers, self.kept.device)
        if self.training:
            words = words.where(self.kept[words].bernoulli().bool(), UNKNOWN)
        vectors: Tensor = self.table(words)
        return vectors


class ContextualInput(nn.Module):
    """A learned mix of the encoder's layers at each word's first piece, as in ELMo."""

    def __init__(self, name: str) -> None:
        from rolecall.models.pretrained import load_pretrained  # Slow, and often not needed.

        super().__init__()
        encoder, tokenizer, special = load_pretrained(name)
        self._frozen = (encoder.eval(),)  # In a tuple, so that it is neither trained nor saved.
        self._words = WordEncoder(tokenizer, special, Inventory([], [], {}, {}, {}))
        self.width: int = encoder.config.hidden_size
        self.mix = nn.Parameter(torch.zeros(encoder.config.num_hidden_layers + 1))

    def forward(self, rows: Sequence[Sequence[str]]) -> Tensor:
        """[rows, tokens, width]"""
        (encoder,), special, device = self._frozen, self._words.special, self.mix.device
        room = encoder.config.max_position_embeddings - 2
        sequences, firsts = [], []
        for row in rows:
            words = [self._words(word).pieces for word in row]
            if sum(map(len, words)) > room:
                words = [pieces[: max(room // len(row), 1)] for pieces in words]
            sequences.append([special.start, *(p for word in words for p in word), special.end])
            firsts.append(list(accumulate(map(len, words[:-1]), initial=1)))
        present = padded(([1] * len(sequence) for sequence in sequences), device)
        nn.Module.to(encoder, device)
        with torch.no_grad():
            output = encoder(padded(sequences, device), present, output_hidden_states=True)
            places = torch.arange(len(rows), device=device)[:, None], padded(firsts, device)
            layers = torch.stack([layer[places] for layer in output.hidden_states])
            # [layers, rows, tokens, width]
            layers = nn.functional.layer_norm(layers, (self.width,))
        mixed: Tensor = torch.tensordot(self.mix.softmax(dim=0), layers, dims=1)
        return mixed
