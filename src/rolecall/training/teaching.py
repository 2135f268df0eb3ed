"""Asking a teacher about training sentences and unlabelled text, and keeping its answers."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from typing import Literal, TypeVar

import msgspec

from rolecall.corpora.corpus import fingerprint
from rolecall.document import Document, Sentence, document_of_words
from rolecall.errors import ModelError
from rolecall.files import replacing
from rolecall.labeler import load
from rolecall.runtime.annotator import Options, TagScores
from rolecall.runtime.folder import ModelFolder
from rolecall.runtime.pipeline import annotate
from rolecall.systems.common.soft_labels import SoftLabels, SoftTags, soft_tags_key
from rolecall.systems.system import TrainingData
from rolecall.training.uncertainty import least_certain, uncertainties_of

_SENTENCES_A_PART = 4000
_TAUGHT_TOKENS = range(3, 111)  # Longer ones are mostly lists, and cost their length squared.

_Question = tuple[list[str], list[int] | None]
"""A sentence's words, and its predicates if they are given."""
_Answer = TypeVar("_Answer")


class Teacher:
    """One BIO model or an ensemble."""

    def __init__(self, models: Sequence[str], threads: int | None, device: str) -> None:
        self.folders = list(map(ModelFolder.find, models))
        self.identity = list(map(_identity, self.folders))
        self._device: Literal["cpu", "cuda"] = "cuda" if device == "cuda" else "cpu"
        labeler = load(models, threads=threads, device=self._device)
        self._annotator, self._threads = labeler.engine.annotator, labeler.engine.threads
        if not self._annotator.bio_roles:
            raise ModelError(f"{models[0]} gives no BIO tags, which a teacher must")

    def teach(
        self,
        data: TrainingData,
        cache: Path,
        say: Callable[[str], None],
        most: int | None = None,
        student: ModelFolder | None = None,
    ) -> TrainingData:
        """Read `most` sentences of the text: those that `student` doubts most, or any."""
        text = data.examples + data.unlabelled
        if most is not None and most < len(text):
            if student:
                text = self._uncertain(student, _teachable(text, data.train), most, cache, say)
            else:
                text = Random(0).sample(text, most)
        return replace(data, soft_labels=self.label(text, data.train, cache, say))

    def _uncertain(
        self,
        student: ModelFolder,
        text: list[Sentence],
        most: int,
        cache: Path,
        say: Callable[[str], None],
    ) -> list[Sentence]:
        def read() -> list[float]:
            say(f"The student is reading {len(text):,} sentences, to find those that it doubts.")
            labeler = load(student.path, threads=self._threads, device=self._device)
            if not labeler.engine.annotator.bio_roles:
                raise ModelError(f"{student.path} gives no BIO tags, which show how sure it is")
            return uncertainties_of(labeler.engine.annotator, text, self._threads)

        question = [_identity(student), [sentence.words for sentence in text]]
        uncertainties = _kept(cache, "doubts", question, read, list[float])
        return [text[place] for place in least_certain(uncertainties, most)]

    def label(
        self, text: list[Sentence], gold: list[Sentence], cache: Path, say: Callable[[str], None]
    ) -> SoftLabels:
        """Answers are kept in parts, so that a stopped run loses one part at most."""
        given: list[_Question] = [
            (s.words, [f.predicate.index for f in s.frames]) for s in gold if s.frames
        ]
        free: list[_Question] = [(sentence.words, None) for sentence in _teachable(text, gold)]
        soft_labels, read = SoftLabels(list(self._annotator.bio_roles), [], {}), 0

        def ask(part: list[_Question]) -> SoftLabels:
            say(f"The teacher has read {read:,} of {len(given) + len(free):,} sentences.")
            return self._answer(part)

        # Apart, so that another choice of text finds the answers on the gold sentences kept.
        for part in _parts(given) + _parts(free):
            question = [self.identity, part]
            answers = _kept(cache, "soft-labels", question, partial(ask, part), SoftLabels)
            soft_labels.sentences += answers.sentences
            soft_labels.tags |= answers.tags
            read += len(part)
        return soft_labels

    def _answer(self, asked: Iterable[_Question]) -> SoftLabels:
        teacher, documents = self._annotator, list[Document]()
        soft_labels = SoftLabels(list(teacher.bio_roles), [], {})
        for words, predicates in asked:
            documents.append(document_of_words([words]))
            documents[-1].sentences[0].predicates = predicates

        def hear(sentence: Sentence, predicate: int, scores: TagScores) -> None:
            if len(scores.tags) == len(sentence.tokens):  # Not a window of a longer sentence.
                soft = SoftTags.of(scores, beside_gold=sentence.predicates is not None)
                soft_labels.tags[soft_tags_key(sentence, predicate)] = soft

        options = Options(trees=teacher.gives_trees, on_tags=hear)
        for document in annotate(teacher, options, documents, self._threads, lambda _: None):
            if document.sentences[0].predicates is None:
                soft_labels.sentences += document.sentences
        return soft_labels


def _identity(model: ModelFolder) -> list[object]:
    return [model.config.sha256, model.config.settings]


def _teachable(text: list[Sentence], gold: list[Sentence]) -> list[Sentence]:
    """One of each sentence that is of a length to teach and has no gold labels."""
    seen = set(map(fingerprint, gold))
    distinct = {
        key: sentence
        for sentence in text
        if len(sentence.tokens) in _TAUGHT_TOKENS and (key := fingerprint(sentence)) not in seen
    }
    return list(distinct.values())


def _parts(asked: list[_Question]) -> list[list[_Question]]:
    return [asked[at : at + _SENTENCES_A_PART] for at in range(0, len(asked), _SENTENCES_A_PART)]


def _kept(
    cache: Path, kind: str, question: object, answer: Callable[[], _Answer], form: type[_Answer]
) -> _Answer:
    """The answer to a question, worked out only if `cache` does not have it."""
    name = hashlib.sha256(msgspec.json.encode(question)).hexdigest()[:16]
    if not (path := cache / f"{kind}-{name}.msgpack").is_file():
        cache.mkdir(parents=True, exist_ok=True)
        with replacing(path) as scratch:
            scratch.write_bytes(msgspec.msgpack.encode(answer()))
    try:
        return msgspec.msgpack.decode(path.read_bytes(), type=form)
    except msgspec.DecodeError as error:
        raise ModelError(f"{path}: damaged ({error}); delete it to ask again") from None
