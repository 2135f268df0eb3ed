"""The pretrained encoder, as the one-pass network uses it."""

import math
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from rolecall.systems.common.layers import PooledDropout, RoundedLinear, take
from rolecall.systems.common.pretrained import is_bert
from rolecall.systems.one_pass.network import NO_PIECE
from rolecall.systems.one_pass.train.memory import Remembered
from rolecall.text.pieces import TRAITS


class Encoder(nn.Module):
    """A pretrained encoder that also sees what its pieces hide: case, and the lexicon."""

    def __init__(
        self, pretrained: PreTrainedModel, dropout: float, projected_width: int | None = None
    ) -> None:
        super().__init__()
        self.pretrained = pretrained
        self.width: int = projected_width or pretrained.config.hidden_size
        table: Any = pretrained.get_input_embeddings()
        self.traits = nn.Embedding(TRAITS, table.embedding_dim)
        nn.init.zeros_(self.traits.weight)
        self.projection = None
        if projected_width:
            self.projection = RoundedLinear(pretrained.config.hidden_size, projected_width)
        # Frozen, so that words never seen in training stay comparable with those that were.
        table.requires_grad_(False)
        self._frozen_layers = 0
        self._frozen_states = Remembered(self._through_frozen)
        shared = PooledDropout(dropout)
        for name, module in list(pretrained.named_modules()):
            if not isinstance(module, nn.Dropout):
                continue
            if name.endswith("self.dropout"):  # Of attention weights.
                module.p = 0
            elif is_bert(pretrained):
                pretrained.set_submodule(name, shared)
            else:  # Its code may read the layer's rate.
                module.p = dropout

    def freeze(self, layers: int) -> None:
        """Freeze a BERT's lowest layers and all below them. Training then runs them seldom."""
        bert: Any = self.pretrained
        for part in (self.traits, bert.embeddings, bert.encoder.layer[:layers]):
            part.requires_grad_(False)
        self._frozen_layers = layers

    def forward(self, pieces: Tensor, traits: Tensor, word_starts: Tensor) -> Tensor:
        states = self.unprojected(pieces, traits, word_starts)
        return states if self.projection is None else self.projection(states)

    def unprojected(self, pieces: Tensor, traits: Tensor, word_starts: Tensor) -> Tensor:
        bert: Any = self.pretrained
        if self._frozen_layers and self.training:
            trained = bert.encoder.layer[self._frozen_layers :]
            hidden = _through(trained, self._frozen_states(pieces, traits), pieces)
        else:
            embedded = self._embedded(pieces, traits)
            output = bert(inputs_embeds=embedded, attention_mask=pieces != NO_PIECE)
            hidden = output.last_hidden_state
        return take(hidden.flatten(0, 1), word_starts)  # [words, width]

    def _embedded(self, pieces: Tensor, traits: Tensor) -> Tensor:
        table = self.pretrained.get_input_embeddings()
        embedded: Tensor = table(pieces.clamp(min=0)) + self.traits(traits)
        return embedded

    def _through_frozen(self, pieces: Tensor, traits: Tensor) -> Tensor:
        bert: Any = self.pretrained
        dropout = bert.embeddings.dropout.eval()  # All the layers share it.
        hidden = bert.embeddings(inputs_embeds=self._embedded(pieces, traits))
        hidden = _through(bert.encoder.layer[: self._frozen_layers], hidden, pieces)
        dropout.train()
        return hidden


def _through(layers: Iterable[Any], hidden: Tensor, pieces: Tensor) -> Tensor:
    """Run some of a BERT's layers over `hidden` [sentences, pieces, width]."""
    # Eager attention adds this to its scores, [sentences, heads, pieces, pieces].
    mask = torch.where(pieces == NO_PIECE, -math.inf, 0)[:, None, None]
    for layer in layers:
        hidden = layer(hidden, mask)
    return hidden
