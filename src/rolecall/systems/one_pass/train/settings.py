"""The `[model]` table of a one-pass recipe."""

from typing import Annotated

from msgspec import Meta, Struct, field

from rolecall.systems.one_pass.vocabulary import Decoding
from rolecall.systems.system import Rate, Weight, Width


class LossWeights(Struct, forbid_unknown_fields=True):
    """Relative to the loss of the role tags."""

    predicate: Weight = 1.0
    sense: Weight = 1.0
    span_head: Weight = 0.3
    pos: Weight = 0.4
    lemma: Weight = 0.3
    arc: Weight = 0.4
    relation: Weight = 0.2
    brackets: Weight = 0.2
    mention: Weight = 0.5
    factuality: Weight = 1.0
    guide: Weight = 8.0


class Settings(Struct, forbid_unknown_fields=True):
    encoder: str
    """A pretrained encoder: a hub id or a folder."""
    adapter_rank: Width | None = None
    """Freezes the encoder, and trains adapters of this rank over its linear layers."""
    adapted_layers: tuple[Annotated[int, Meta(ge=1)], Width] | None = None
    """The first and last layer with adapters, from 1. Those below stay as they are, and those
    above are dropped. Both save time."""
    int8_products: bool = False
    """Multiplies by the weights beneath the adapters in int8, on an x86 processor."""
    guide: str | None = None
    """A trained model with the same word pieces, whose heads this one starts from. If it is an
    adapter over the same encoder, of no higher rank, this one goes on with its adapters too."""
    guided_words: Width = 800_000
    """For how many words of training the encoder also imitates the guide's states."""
    layers: Width | None = None
    feed_forward_width: Width | None = None
    """These two prune the encoder of the model that `--init` names."""
    encoder_rate: Rate = 2e-4
    head_rate: Rate = 1.5e-3
    weight_decay: Weight = 0.05
    role_width: Width = 192
    lstm_width: Width = 128
    output_width: Width = 256
    sense_width: Width = 128
    arc_width: Width = 128
    factuality_width: Width = 96
    composed_roles: bool = False
    """Gives `ARG0` to `ARG4` further weights, which are made anew for each roleset."""
    crf: bool = False
    """Trains the role tags as a CRF. Labelling is slower, and a teacher's tags count as hard."""
    open_senses: bool = False
    """Chooses among all rolesets and uses no lexicon, as other languages need."""
    code_switching: Rate = 0
    """How often a word is replaced by a piece of another language that lies next to it."""
    encoder_dropout: Rate = 0.1
    head_dropout: Rate = 0.15
    word_dropout: Rate = 0.04
    """How often a word that is not a predicate is replaced by the unknown piece."""
    lexicon_dropout: Rate = 0.15
    """How often a word is shown as if the inventory did not list it."""
    loss: LossWeights = field(default_factory=LossWeights)
    decoding: Decoding = field(default_factory=Decoding)
