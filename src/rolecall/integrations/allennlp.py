"""Stand-ins for AllenNLP's SRL and Open IE predictors, with their methods and shape of result."""

import json
import re
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from operator import attrgetter
from os import PathLike
from os.path import isdir
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from rolecall.document import Document, Frame, Sentence, Token
from rolecall.errors import InputError, ModelError
from rolecall.labeler import Device, Labeler, load
from rolecall.roles import PREDICATE
from rolecall.runtime.folder import DEFAULT_MODEL

__all__ = [
    "OpenIePredictor",
    "Predictor",
    "SemanticRoleLabelerPredictor",
    "load_archive",
    "load_predictor",
]

Result = dict[str, Any]

_SRL, _OPEN_IE = "semantic_role_labeling", "open_information_extraction"
_DATE = r"[-.]\d{4}[\d.-]{4,8}"
_PUBLISHED = re.compile(
    rf"(?:(?:structured-prediction-srl(?:-bert)?|bert-base-srl|openie-model)(?:{_DATE})?"
    rf"|srl(?:-model)?{_DATE})(?:\.tar\.gz)?"
)
_SHORT_NAMES = ("srl", "srl-model", "srl.tar.gz", "srl-model.tar.gz")
"""Within a folder, these are more likely a user's own."""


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
    predictor_name: str = _SRL

    @property
    def model(self) -> Labeler:
        return self.labeler

    @property
    def dataset_reader(self) -> None:
        return None


def load_archive(archive_file: str | PathLike[str], cuda_device: int = -1, **_: Any) -> Archive:
    """Load a rolecall model. The names and URLs of AllenNLP's own stand for the bundled one."""
    place = str(archive_file)
    name = re.split(r"[/\\]", place.partition("?")[0].rstrip("/\\"))[-1]
    # An AllenNLP archive that was unpacked has its weights in this file.
    is_own = isdir(place) and not Path(place, "weights.th").exists()  # noqa: PTH112
    model, predictor_name = archive_file, _SRL
    if not is_own and (place in _SHORT_NAMES or _PUBLISHED.fullmatch(name)):
        model, predictor_name = DEFAULT_MODEL, _OPEN_IE if name.startswith("openie") else _SRL
        message = f"rolecall's default model stands in for AllenNLP's {name}; labels will differ"
        warnings.warn(message, stacklevel=3)
    elif not is_own and name.endswith(".tar.gz"):
        raise ModelError(
            f"{archive_file} is an AllenNLP archive, which rolecall cannot read, and not among its "
            f"published SRL models; use {DEFAULT_MODEL!r}, or a folder from `rolecall train`"
        )
    device: Device = "cuda" if cuda_device >= 0 else "cpu"
    return Archive(
        load(model, kinds=("verb", "auxiliary"), trees=False, entities=False, device=device),
        predictor_name,
    )


def load_predictor(
    model_id: str, pretrained_models: Any = None, cuda_device: int = -1, overrides: Any = None
) -> "Predictor":
    return Predictor.from_archive(load_archive(model_id, cuda_device))


class _Model:
    """What scripts call on `predictor._model`, which in AllenNLP is a PyTorch module."""

    def __init__(self, labeler: Labeler) -> None:
        self.labeler = labeler

    def to(self, device: object) -> "_Model":
        reload: Callable[..., Labeler] = self.labeler.__reduce__()[0]
        on_gpu = device >= 0 if isinstance(device, int) else str(device).startswith("cuda")
        try:
            self.labeler = reload(device="cuda" if on_gpu else "cpu")
        except ModelError as error:
            warnings.warn(f"the model stays where it is: {error}", stacklevel=2)
        return self

    def cuda(self, device: object = None) -> "_Model":
        return self.to("cuda")

    def cpu(self) -> "_Model":
        return self.to("cpu")

    def eval(self) -> "_Model":
        return self


class Predictor:
    """Settings that only concern AllenNLP's own machinery are accepted and have no effect."""

    def __init__(
        self, model: Labeler, dataset_reader: Any = None, language: str = "en_core_web_sm"
    ) -> None:
        self._model = _Model(model)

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
        name = (predictor_name or archive.predictor_name).replace("-", "_")
        if name not in (_SRL, _OPEN_IE):
            raise InputError(
                f"rolecall has the Open IE and SRL predictors only, not {predictor_name!r}"
            )
        kind = OpenIePredictor if name == _OPEN_IE and cls is Predictor else cls
        return kind(archive.labeler, **extra_args or {})

    def predict(self, sentence: str) -> Result:
        return self.predict_batch_json([{"sentence": sentence}])[0]

    def predict_tokenized(self, tokenized_sentence: Sequence[str]) -> Result:
        return self._result(self._model.labeler.label_tokens(tokenized_sentence))

    def predict_json(self, inputs: Mapping[str, Any]) -> Result:
        return self.predict(inputs["sentence"])

    def predict_batch_json(self, inputs: Iterable[Mapping[str, Any]]) -> list[Result]:
        documents = self._model.labeler.pipe([item["sentence"] for item in inputs])
        return [self._result(document, _spacy_words(document.text)) for document in documents]

    def tokens_to_instances(self, tokens: Sequence[_TaggedToken]) -> list[Instance]:
        words = [token.text for token in tokens]
        return [
            Instance(words, i) for i, token in enumerate(tokens) if token.pos_ in ("VERB", "AUX")
        ]

    def predict_instances(self, instances: Sequence[Instance]) -> Result:
        verbs = [instance.verb_index for instance in instances]
        return self._result(self._model.labeler.label_tokens(instances[0].words, verbs))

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

    def _result(self, document: Document, tokens: list[Token] | None = None) -> Result:
        """One list of words for the whole text, though each of its sentences was labelled alone."""
        tokens = tokens or [token for sentence in document.sentences for token in sentence.tokens]
        words, verbs = [token.text for token in tokens], []
        for sentence in document.sentences:
            for frame, verb in self._verbs(sentence, tokens):
                tags = _tags(frame, verb, tokens)
                description = self.make_srl_string(words, tags)
                verb_text = " ".join(words[verb.start : verb.stop])
                verbs.append({"verb": verb_text, "description": description, "tags": tags})
        return {"verbs": verbs, "words": words}

    def _verbs(self, sentence: Sentence, tokens: list[Token]) -> Iterator[tuple[Frame, range]]:
        """Each frame, with the one word of its verb: the "elected" of "re", "-", "elected"."""
        for frame in sentence.frames:
            yield frame, _covering(tokens, frame.predicate.start, frame.predicate.end)[-1:]


SemanticRoleLabelerPredictor = Predictor


class OpenIePredictor(Predictor):
    """A verb takes in the auxiliaries and particles beside it, which get no entry of their own."""

    def _verbs(self, sentence: Sentence, tokens: list[Token]) -> Iterator[tuple[Frame, range]]:
        auxiliaries = {
            f.predicate.index for f in sentence.frames if f.predicate.kind == "auxiliary"
        }
        for frame in sentence.frames:
            first = last = frame.predicate.index
            if first in auxiliaries:
                continue
            while first - 1 in auxiliaries:
                first -= 1
            while any(particle.index == last + 1 for particle in frame.predicate.particles):
                last += 1
            yield frame, _covering(tokens, sentence.tokens[first].start, sentence.tokens[last].end)


def _covering(tokens: list[Token], start: int, end: int) -> range:
    """The tokens that overlap a stretch of the text. One that is empty is overlapped by itself."""
    first = bisect_right(tokens, start - (start == end), key=attrgetter("end"))
    return range(first, bisect_left(tokens, end + (start == end), key=attrgetter("start")))


def _tags(frame: Frame, verb: range, tokens: list[Token]) -> list[str]:
    """Where one of these tokens holds parts of two spans, the verb has it, or the earlier span."""
    tags = ["O"] * len(tokens)
    arguments = [(a.role, _covering(tokens, a.start, a.end)) for a in frame.arguments]
    for role, span in [(PREDICATE, verb), *arguments]:
        for index in span:
            if tags[index] == "O":
                goes_on = index > span.start and tags[index - 1][2:] == role
                tags[index] = f"{'I' if goes_on else 'B'}-{role}"
    return tags


def _spacy_words(text: str) -> list[Token] | None:
    if not (split := _spacy_tokenizer()):
        return None
    return [Token(t.text, t.idx, t.idx + len(t)) for t in split(text) if not t.is_space]


@cache
def _spacy_tokenizer() -> Any:
    try:
        import spacy
    except ModuleNotFoundError:
        message = (
            "`words` can differ from AllenNLP's, which spaCy splits; to match them, install spacy"
        )
        warnings.warn(message, stacklevel=2)
        return None
    return spacy.blank("en").tokenizer
