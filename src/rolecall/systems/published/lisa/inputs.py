"""LISA's two kinds of input: static vectors, or the layers of a frozen pretrained encoder."""

from collections.abc import Sequence
from itertools import accumulate

import torch
from torch import Tensor, nn

from rolecall.lexicon.inventory import Inventory
from rolecall.systems.published.base import padded
from rolecall.systems.published.vectors import Numbering, WordTable
from rolecall.text.pieces import WordEncoder

_MOST_KEPT_BYTES = 2_500_000_000


class StaticInput(nn.Module):
    def __init__(self, words: Sequence[str], trained_words: int, width: int) -> None:
        super().__init__()
        self.width, self.numbering = width, Numbering(words)
        self.table = WordTable(trained_words, len(words), width)
        nn.init.normal_(self.table.trained)

    def forward(self, rows: Sequence[Sequence[str]]) -> Tensor:
        """[rows, tokens, width]"""
        vectors: Tensor = self.table(self.numbering(rows))
        return vectors


class ContextualInput(nn.Module):
    """A learned mix of the encoder's layers at each word's first piece, as in ELMo."""

    def __init__(self, name: str) -> None:
        from rolecall.systems.common import pretrained  # Slow, and often not needed.

        super().__init__()
        encoder, tokenizer, special = pretrained.load_pretrained(name)
        self._frozen = (encoder.eval(),)  # In a tuple, so that it is neither trained nor saved.
        self._words = WordEncoder(tokenizer, special, Inventory([], [], {}, {}, {}))
        self._room = pretrained.most_pieces(encoder) - 2
        self.width: int = encoder.config.hidden_size
        self.mix = nn.Parameter(torch.zeros(encoder.config.num_hidden_layers + 1))
        self._kept: dict[tuple[str, ...], Tensor] = {}
        self._kept_bytes = 0

    def forward(self, rows: Sequence[Sequence[str]]) -> Tensor:
        """[rows, tokens, width]"""
        keys = list(map(tuple, rows))
        new = [key for key in dict.fromkeys(keys) if not (self.training and key in self._kept)]
        encoded = dict(zip(new, self._encode(new), strict=True)) if new else {}
        # The frozen encoder costs more than all the rest, and would repeat itself every epoch.
        if self.training and self._kept_bytes < _MOST_KEPT_BYTES:
            self._kept |= encoded
            self._kept_bytes += sum(layers.nbytes for layers in encoded.values())
        found = [encoded[key] if key in encoded else self._kept[key] for key in keys]
        layers = nn.utils.rnn.pad_sequence(found, batch_first=True).float()
        return (layers * self.mix.softmax(dim=0)[:, None]).sum(dim=2)

    @torch.no_grad()
    def _encode(self, rows: Sequence[Sequence[str]]) -> list[Tensor]:
        """For each row, [tokens, layers, width]."""
        (encoder,), special, device = self._frozen, self._words.special, self.mix.device
        sequences, firsts = [], []
        for row in rows:
            words = [self._words(word).pieces for word in row]
            if sum(map(len, words)) > self._room:
                words = [pieces[: max(self._room // len(row), 1)] for pieces in words]
            sequences.append([special.start, *(p for word in words for p in word), special.end])
            firsts.append(list(accumulate(map(len, words[:-1]), initial=1)))
        present = padded(([1] * len(sequence) for sequence in sequences), device)
        nn.Module.to(encoder, device)
        output = encoder(padded(sequences, device), present, output_hidden_states=True)
        layers = nn.functional.layer_norm(torch.stack(output.hidden_states, dim=2), (self.width,))
        kind = torch.bfloat16 if self.training else layers.dtype  # To keep twice as many.
        return [own[places].to(kind) for own, places in zip(layers, firsts, strict=True)]
