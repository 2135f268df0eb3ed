"""A stand-in for AllenNLP's SRL predictor, with the same methods and the same shape of result."""

import json
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, NamedTuple, Protocol

from msgspec.structs import replace

from rolecall.document import Document, Frame
from rolecall.errors import InputError, ModelError
from rolecall.formats.corpora.bio import tags_of
from rolecall.formats.source import ignore
from rolecall.labeler import Labeler, load
from rolecall.runtime.folder import DEFAULT_MODEL

__all__ = ["Predictor", "SemanticRoleLabelerPredictor", "load_archive", "load_predictor"]

Result = dict[str, Any]

_PUBLISHED = re.compile(
    r"(structured-prediction-srl(-bert)?|(bert-base-)?srl(-model)?)([-.][\d.-]+)?(\.tar\.gz)?"
)
_NAMES = (None, "semantic_role_labeling", "semantic-role-labeling")


class _TaggedToken(Protocol):
    @property
    def text(self) -> str: ...

    @property
    def pos_(self) -> str: ...


class Instance(NamedTuple):
    words: list[str]
    verb_index: int


class Archive(NamedTuple):
    labeler: Labeler


def load_archive(archive_file: str | PathLike[str], cuda_device: int = -1, **_: Any) -> Archive:
    """Load a rolecall model. The names and URLs of AllenNLP's own stand for the bundled one."""
    name = re.split(r"[/\\]", str(archive_file).partition("?")[0].rstrip("/"))[-1]
    model = archive_file
    if _PUBLISHED.fullmatch(name):
        model = DEFAULT_MODEL
        message = f"rolecall's default model stands in for AllenNLP's {name}; labels will differ"
        warnings.warn(message, stacklevel=3)
    elif name.endswith(".tar.gz"):
        raise ModelError(
            f"{archive_file} is an AllenNLP archive, which rolecall cannot read, and not among its "
            f"published SRL models; use {DEFAULT_MODEL!r}, or a folder from `rolecall train`"
        )
    device: Any = "cuda" if cuda_device >= 0 else "cpu"
    return Archive(load(model, kinds=("verb", "auxiliary"), device=device))


def load_predictor(
    model_id: str, pretrained_models: Any = None, cuda_device: int = -1, overrides: Any = None
) -> "Predictor":
    return Predictor.from_archive(load_archive(model_id, cuda_device))


class Predictor:
    """Settings that only concern AllenNLP's own machinery are accepted and have no effect."""

    def __init__(
        self, model: Labeler, dataset_reader: Any = None, language: str = "en_core_web_sm"
    ) -> None:
        self._labeler = model

    @classmethod
    def from_path(
        cls,
        archive_path: str | PathLike[str],
        predictor_name: str | None = None,
        cuda_device: int = -1,
        dataset_reader_to_load: str = "validation",
        frozen: bool = True,
        import_plugins: bool = True,
        overrides: Any = "",
        **keywords: Any,
    ) -> "Predictor":
        archive = load_archive(archive_path, cuda_device)
        return cls.from_archive(archive, predictor_name, extra_args=keywords)

    @classmethod
    def from_archive(
        cls,
        archive: Archive,
        predictor_name: str | None = None,
        dataset_reader_to_load: str = "validation",
        frozen: bool = True,
        extra_args: Mapping[str, Any] | None = None,
    ) -> "Predictor":
        if predictor_name not in _NAMES:
            raise InputError(f"rolecall has the SRL predictor only, not {predictor_name!r}")
        return cls(archive.labeler, **extra_args or {})

    def predict(self, sentence: str) -> Result:
        return _result(self._labeler(sentence))

    def predict_tokenized(self, tokenized_sentence: Sequence[str]) -> Result:
        return _result(self._labeler.label_tokens(tokenized_sentence))

    def predict_json(self, inputs: Mapping[str, Any]) -> Result:
        return self.predict(inputs["sentence"])

    def predict_batch_json(self, inputs: Iterable[Mapping[str, Any]]) -> list[Result]:
        return list(map(_result, self._labeler.pipe([item["sentence"] for item in inputs])))

    def tokens_to_instances(self, tokens: Sequence[_TaggedToken]) -> list[Instance]:
        words = [token.text for token in tokens]
        return [
            Instance(words, i) for i, token in enumerate(tokens) if token.pos_ in ("VERB", "AUX")
        ]

    def predict_instances(self, instances: Sequence[Instance]) -> Result:
        verbs = [instance.verb_index for instance in instances]
        return _result(self._labeler.label_tokens(instances[0].words, verbs))

    @staticmethod
    def make_srl_string(words: Sequence[str], tags: Sequence[str]) -> str:
        pieces: list[str] = []
        is_open = False
        for word, tag in zip(words, tags, strict=False):
            if tag.startswith("I-") and is_open:
                pieces[-1] = f"{pieces[-1][:-1]} {word}]"
            elif is_open := tag.startswith(("B-", "I-")):
                pieces.append(f"[{tag[2:]}: {word}]" if tag[0] == "B" else f"[{word}]")
            else:
                pieces.append(word)
        return " ".join(pieces)

    def load_line(self, line: str) -> Any:
        return json.loads(line)

    def dump_line(self, outputs: Result) -> str:
        return json.dumps(outputs) + "\n"


SemanticRoleLabelerPredictor = Predictor


def _result(document: Document) -> Result:
    """One list of words for the whole text, though each of its sentences was labelled alone."""
    words = [word for sentence in document.sentences for word in sentence.words]
    verbs, before = [], 0
    for sentence in document.sentences:
        count = len(sentence.tokens)
        for frame in sentence.frames:
            bare = Frame(replace(frame.predicate, particles=[]), frame.arguments)
            tags = ["O"] * len(words)
            tags[before : before + count] = tags_of(bare, count, ignore)
            description = Predictor.make_srl_string(words, tags)
            verbs.append({"verb": frame.predicate.text, "description": description, "tags": tags})
        before += count
    return {"verbs": verbs, "words": words}
