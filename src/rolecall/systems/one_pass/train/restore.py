"""Starting from an exported model, to fine-tune it. This needs no download and no checkpoint."""

from typing import TYPE_CHECKING, Any

import msgspec
import torch
from safetensors.numpy import load_file as load_arrays
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.utils import parametrize
from transformers import BertConfig, BertModel, PreTrainedModel

from rolecall.errors import InputError
from rolecall.runtime.folder import ModelFolder
from rolecall.systems.one_pass import vocabulary as files
from rolecall.systems.one_pass.adapter import (
    ADAPTER,
    PRETRAINED,
    Pretrained,
    factors,
    missing_constants,
)
from rolecall.systems.one_pass.train.adapter import AdaptedLinear
from rolecall.systems.one_pass.train.encoder import Encoder
from rolecall.systems.one_pass.train.export import FUNCTIONS, RANGES
from rolecall.systems.one_pass.train.export_encoder import ENCODER_CONFIG
from rolecall.systems.one_pass.train.onnx_weights import StoredWeights
from rolecall.systems.one_pass.train.settings import Settings
from rolecall.systems.one_pass.vocabulary import Decoding, Vocabulary

if TYPE_CHECKING:
    from rolecall.systems.one_pass.train.system import OnePassSystem

# A new role must catch up with ones trained for hours, at a rate low enough not to harm them.
_NEW_ROLE_GAIN = 40.0
_PROJECTION = "encoder.projection.bias"


class _ScaledRows(nn.Module):
    """Stores a weight's last rows divided by a gain, which multiplies their learning rate."""

    gains: Tensor

    def __init__(self, rows: int, first_scaled: int) -> None:
        super().__init__()
        gains = torch.where(torch.arange(rows) < first_scaled, 1.0, _NEW_ROLE_GAIN)
        self.register_buffer("gains", gains[:, None], persistent=False)

    def forward(self, weight: Tensor) -> Tensor:
        return weight * self.gains


class StartingModel:
    def __init__(self, folder: ModelFolder) -> None:
        self.folder = folder
        if ENCODER_CONFIG not in folder.config.sha256:
            raise InputError(f"{folder.path}: --init takes only encoders of BERT's family")
        self.has_factuality = files.FACTUALITY in folder.config.sha256
        graphs = [
            files.ENCODER,
            files.ROLES,
            files.PARSER,
            *[files.FACTUALITY] * self.has_factuality,
        ]
        self._stored = StoredWeights(map(folder.file, graphs), missing_constants(folder))
        self.vocabulary = folder.read_json(files.VOCABULARY, Vocabulary)
        self.tokenizer = files.load_tokenizer(folder)
        self.ranges = load_file(folder.file(RANGES))
        self.projected_width = None
        if _PROJECTION in self._stored:
            self.projected_width = len(self._stored[_PROJECTION])

    def settings(self, wanted: Settings, *, own_decoding: bool) -> Settings:
        """The recipe's settings, with this model's sizes."""
        stored = self._stored
        if self.has_factuality:
            width = len(stored["factuality.hidden.bias"])
            wanted = msgspec.structs.replace(wanted, factuality_width=width)
        return msgspec.structs.replace(
            wanted,
            role_width=len(stored["roles.product.bias"]),
            lstm_width=stored["roles.lstm.forwards.weight_hh_l0"].shape[2],
            output_width=len(stored["roles.hidden.bias"]),
            sense_width=len(stored["senses.query.bias"]),
            arc_width=len(stored["parser.head.bias"]),
            composed_roles=wanted.composed_roles or FUNCTIONS in stored,
            crf=self.vocabulary.crf if own_decoding else wanted.crf,
            open_senses=self.vocabulary.open_senses,
            decoding=self.folder.settings(Decoding) if own_decoding else wanted.decoding,
        )

    def encoder(self) -> PreTrainedModel:
        sizes = self.folder.read_json(ENCODER_CONFIG, dict[str, Any])
        sizes["attn_implementation"] = "eager"
        config = BertConfig(**sizes)
        model = BertModel(config, add_pooling_layer=False)
        with torch.no_grad():
            model.embeddings.word_embeddings.weight.copy_(self._stored.table("word_embeddings"))
            model.embeddings.position_embeddings.weight.copy_(self._stored["positions"])
            model.embeddings.token_type_embeddings.weight.zero_()  # Export put it in the positions.
        return model

    def trained_encoder(self) -> Encoder:
        encoder = Encoder(self.encoder(), 0, self.projected_width)
        holder = nn.ModuleDict({"encoder": encoder})  # The stored names begin so.
        holder.load_state_dict(self._stored.parameters(holder), strict=False)
        return encoder

    def is_adapter_for(self, settings: Settings) -> bool:
        """Whether a run with these settings can go on with this model's very adapters."""
        if PRETRAINED not in self.folder.config.sha256 or self.projected_width:
            return False
        ranks = (len(up) for up, _ in self._factors().values())
        is_same = self.folder.read_json(PRETRAINED, Pretrained).repository == settings.encoder
        return is_same and max(ranks) <= (settings.adapter_rank or 0)

    def _factors(self) -> dict[str, tuple[Tensor, ...]]:
        """By layer, its adapter's up and down, each [rank, width]."""
        stored = factors(load_arrays(self.folder.file(ADAPTER)))
        return {layer: tuple(map(torch.from_numpy, pair)) for layer, *pair in stored}

    @torch.no_grad()
    def copy_adapters(self, encoder: Encoder) -> None:
        """With all else that is trained beside them: the layer norms, and the words' traits."""
        holder = nn.ModuleDict({"encoder": encoder})
        for name, parameter in holder.named_parameters():
            if name in self._stored and ("LayerNorm" in name or "traits" in name):
                parameter.copy_(self._stored[name])
        own = self._factors()
        for name, layer in encoder.pretrained.named_modules():
            if isinstance(layer, AdaptedLinear) and name in own:
                up, down = own[name]
                layer.start_from(up.T, down)

    def _weights(self, system: "OnePassSystem") -> dict[str, Tensor]:
        system.senses.gloss_projection.weight.zero_()  # Export added the glosses to the vectors.
        return self._stored.parameters(system) | {
            "senses.own": self._stored.table("senses.vectors"),
            "senses.prior": self._stored["priors"] / system.senses.PRIOR_SCALE,
        }

    @torch.no_grad()
    def copy_into(self, system: "OnePassSystem", *, heads_only: bool = False) -> None:
        """New roles and rolesets come after the old ones, so the old rows keep their places."""
        for tagger in system.taggers.values():  # Those that were not exported must not disturb.
            tagger.get_parameter("weight").zero_()
        tags = system.roles.tags
        tags.weight.zero_()
        tags.bias.zero_()
        weights = self._weights(system)
        for name, values in weights.items():
            if not (heads_only and name.startswith("encoder.")):
                system.get_parameter(name)[: len(values)] = values
        if system.roles.composed and FUNCTIONS in self._stored:  # The new data may have no lexicon.
            system.roles.composed.functions[: len(self._stored[FUNCTIONS])] = self._stored[
                FUNCTIONS
            ]
        if (old := len(weights["roles.tags.bias"])) < tags.out_features:
            parametrize.register_parametrization(
                tags, "weight", _ScaledRows(tags.out_features, old)
            )
