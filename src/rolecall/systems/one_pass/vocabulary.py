"""The labels that the network's outputs stand for, and the settings of its decoder."""

import gzip
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta
from tokenizers import Tokenizer

from rolecall.lexicon.inventory import Inventory
from rolecall.lexicon.lemmas import LemmaRule
from rolecall.runtime.folder import ModelFolder
from rolecall.text.pieces import SpecialPieces, WordEncoder

SYSTEM = "one-pass"
VOCABULARY, TOKENIZER = "vocabulary.json", "tokenizer.json"
ENCODER, ROLES, PARSER = "encoder.onnx", "roles.onnx", "parser.onnx"
FACTUALITY = "factuality.onnx"
"""Only a model that was trained on factuality has it."""
_PACKED_TOKENIZER = f"{TOKENIZER}.gz"
_LARGEST_PLAIN_TOKENIZER = 4_000_000  # Bytes. That of a multilingual encoder is far larger.


class Vocabulary(msgspec.Struct):
    """A list is empty where the training data had no such labels."""

    roles: list[str]
    pos: list[str]
    lemma_rules: list[LemmaRule]
    relations: list[str]
    special_pieces: SpecialPieces
    inventory: Inventory
    crf: bool = False
    """Whether the role scores are a CRF's, which become probabilities only over a whole row."""
    open_senses: bool = False
    """Whether every roleset is scored for every predicate, so that no lexicon is needed."""

    def word_encoder(self, tokenizer: Tokenizer) -> WordEncoder:
        inventory = None if self.open_senses else self.inventory
        return WordEncoder(tokenizer, self.special_pieces, inventory)


class Decoding(msgspec.Struct, forbid_unknown_fields=True):
    window: Annotated[int, Meta(ge=20, le=510)] = 160
    """The most word pieces that the encoder reads at once."""
    predicate_threshold: Annotated[float, Meta(gt=0, lt=1)] = 0.5
    argument_threshold: Annotated[float, Meta(ge=0, lt=1)] = 0.0
    """Spans with a lower confidence are left out."""
    boundary_threshold: Annotated[float, Meta(ge=0, le=1)] | None = None
    """But one whose boundaries are this sure is kept, however unsure its label."""
    sense_threshold: Annotated[float, Meta(ge=0, le=1)] = 0.0
    """A predicate that no lexicon lists gets no roleset that is less sure than this."""
    temperature: Annotated[float, Meta(gt=0)] = 1.0
    """Divides the role scores. Above 1, it tempers confidences."""


def save_tokenizer(tokenizer: Tokenizer, folder: Path) -> None:
    content = tokenizer.to_str().encode()
    if len(content) > _LARGEST_PLAIN_TOKENIZER:
        (folder / _PACKED_TOKENIZER).write_bytes(gzip.compress(content, mtime=0))
    else:
        (folder / TOKENIZER).write_bytes(content)


def load_tokenizer(folder: ModelFolder) -> Tokenizer:
    if _PACKED_TOKENIZER in folder.config.sha256:
        packed = folder.file(_PACKED_TOKENIZER).read_bytes()
        return Tokenizer.from_str(gzip.decompress(packed).decode())
    return Tokenizer.from_file(str(folder.file(TOKENIZER)))
