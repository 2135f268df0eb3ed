"""What an experiment keeps, so that its table can be rebuilt: settings, indices and labels."""

import hashlib
import lzma
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rolecall.corpora.corpus import sentences_of
from rolecall.document import Document, Frame, Sentence, make_argument, make_predicate
from rolecall.errors import InputError
from rolecall.files import replacing

BareFrame = tuple[int, str | None, list[tuple[str, int, int]]]
"""A predicate's token and roleset, and each argument's role and tokens."""


class Training(Struct):
    recipe: dict[str, Any]
    limit: int | None
    dev_f1: list[float]
    """Each time that dev was scored."""
    minutes: float


class Decoding(Struct):
    seconds: float
    stray_inside_tags: int


class Cost(Struct):
    sentences_a_second: float
    megabytes: float
    core_minutes: float
    """Of training, where the experiment did it."""


class Result(Struct):
    trainings: list[Training]
    corpus_sha256: str
    heads_only: bool
    frames: list[list[BareFrame]]
    """For each sentence."""
    decoding: Decoding | None = None
    cost: Cost | None = None
    trees: dict[str, float] = {}
    """Scores of the trees that the system used, by name."""

    @classmethod
    def of(
        cls, trainings: list[Training], labelled: Sequence[Document], decoding: Decoding | None
    ) -> "Result":
        sentences = list(sentences_of(labelled))
        frames = [list(map(_bare, sentence.frames)) for sentence in sentences]
        heads_only = any(sentence.heads_only for sentence in sentences)
        return cls(trainings, _digest(labelled), heads_only, frames, decoding)

    def save(self, path: Path) -> None:
        with replacing(path) as scratch:
            scratch.write_bytes(lzma.compress(msgspec.json.encode(self)))

    @classmethod
    def load(cls, path: Path, gold: Sequence[Document]) -> "Result":
        try:
            result = msgspec.json.decode(lzma.decompress(path.read_bytes()), type=cls)
        except (lzma.LZMAError, msgspec.DecodeError) as error:
            raise InputError.at(path, None, f"damaged ({error}); delete it to run again") from None
        if result.corpus_sha256 != _digest(gold):
            raise InputError.at(path, None, "made for other sentences; choose another --results")
        return result

    def documents(self, gold: Sequence[Document]) -> list[Document]:
        """The gold documents, with the predicted frames in place of their own."""
        rows = iter(self.frames)

        def labelled(text: str, sentence: Sentence) -> Sentence:
            tokens = sentence.tokens
            frames = [
                Frame(
                    make_predicate(tokens, index, roleset),
                    [make_argument(text, tokens, *span) for span in spans],
                )
                for index, roleset, spans in next(rows)
            ]
            return replace(sentence, frames=frames, heads_only=self.heads_only)

        return [replace(d, sentences=[labelled(d.text, s) for s in d.sentences]) for d in gold]


def _bare(frame: Frame) -> BareFrame:
    spans = [(a.role, a.tokens[0], a.tokens[1]) for a in frame.arguments]
    return frame.predicate.index, frame.predicate.roleset, spans


def _digest(documents: Sequence[Document]) -> str:
    words = [sentence.words for sentence in sentences_of(documents)]
    return hashlib.sha256(msgspec.json.encode(words)).hexdigest()
