"""A trained model that gives a new encoder a quick start.

The new model takes over its heads, and reads them through a projection of its own states. At
first it also learns to imitate the guide's states, which say far more of each word than labels do.
"""

from collections.abc import Iterable
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import PreTrainedModel

from rolecall.errors import InputError
from rolecall.runtime.folder import ModelFolder
from rolecall.systems.common.layers import take
from rolecall.systems.common.pretrained import is_bert
from rolecall.systems.one_pass.train.adapter import add_adapters
from rolecall.systems.one_pass.train.encoder import Encoder
from rolecall.systems.one_pass.train.export_encoder import ENCODER_CONFIG
from rolecall.systems.one_pass.train.memory import Remembered
from rolecall.systems.one_pass.train.restore import StartingModel

_RIDGE = 0.05


def open_guide(name: str, pretrained: PreTrainedModel, tokenizer: Tokenizer) -> StartingModel:
    folder = ModelFolder.find(name)
    if ENCODER_CONFIG in folder.config.sha256 and is_bert(pretrained):
        guide = StartingModel(folder)
        if guide.tokenizer.get_vocab() == tokenizer.get_vocab():
            return guide
    raise InputError(
        f"{name} cannot guide {pretrained.name_or_path}: both must have encoders of BERT's family "
        "with the same word pieces; name another guide, or none with --set model.guide="
    )


class Guide(nn.Module):
    words_seen: Tensor
    spread: Tensor

    def __init__(self, model: StartingModel, words: int, *, int8: bool) -> None:
        super().__init__()
        encoder = model.trained_encoder().eval()
        if int8:
            add_adapters(encoder.pretrained, 1, int8=True)
        self._encoders = [encoder.requires_grad_(False)]  # In a list, so no checkpoint holds it.
        self._states = Remembered(self._piece_states)
        self._words, self.width = words, encoder.width
        self.register_buffer("words_seen", torch.zeros((), dtype=torch.long))
        self.register_buffer("spread", torch.ones(encoder.width))

    def _piece_states(self, pieces: Tensor, traits: Tensor) -> Tensor:
        every = torch.arange(pieces.numel(), device=pieces.device)
        states: Tensor = self._encoders[0].to(pieces.device)(pieces, traits, every)
        return states.view(*pieces.shape, -1)

    def _word_states(self, pieces: Tensor, traits: Tensor, word_starts: Tensor) -> Tensor:
        return take(self._states(pieces, traits).flatten(0, 1), word_starts)  # [words, width]

    @torch.no_grad()
    def fit_projection(self, encoder: Encoder, batches: Iterable[dict[str, Tensor]]) -> None:
        """Start the projection as a ridge regression onto the guide's states."""
        pairs = [(encoder.unprojected(**batch), self._word_states(**batch)) for batch in batches]
        own, wanted = (torch.cat(side) for side in zip(*pairs, strict=True))
        # A layer in mid-encoder has a few huge channels. Its norm is made to even them out.
        bert: Any = encoder.pretrained
        norm, spread = bert.encoder.layer[-1].output.LayerNorm, _spread(own)
        norm.weight /= spread
        norm.bias.sub_(own.mean(0)).div_(spread)
        own = (own - own.mean(0)) / spread
        covariance = own.T @ own / len(own) + _RIDGE * torch.eye(own.shape[1])
        projection: Any = encoder.projection
        projection.weight.copy_(torch.linalg.solve(covariance, own.T @ wanted / len(own)).T)
        projection.bias.copy_(wanted.mean(0))
        self.spread.copy_(_spread(wanted))

    def loss(self, states: Tensor, batch: dict[str, Tensor]) -> Tensor:
        """It fades to nothing, so that the new model can do better than its guide."""
        share = 1 - int(self.words_seen) / self._words
        if share <= 0:
            return states.new_zeros(())
        self.words_seen += len(states)
        errors = (states.float() - self._word_states(**batch)) / self.spread
        return share * errors.square().mean(dim=1).sum()


def _spread(states: Tensor) -> Tensor:
    return states.std(0, correction=0).clamp(min=1e-3)
