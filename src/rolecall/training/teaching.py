"""Asking a teacher about training sentences and unlabelled text, and keeping its answers."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from rolecall.corpora.corpus import fingerprint
from rolecall.document import Document, Sentence, document_of_words
from rolecall.errors import ModelError
from rolecall.files import replacing
from rolecall.labeler import load
from rolecall.runtime.annotator import Options, TagScores
from rolecall.runtime.folder import ModelFolder
from rolecall.runtime.pipeline import annotate
from rolecall.systems.one_pass.train.lessons import Lessons, Opinion, opinion_key
from rolecall.systems.system import TrainingData

_SENTENCES_A_PART = 4000
_TAUGHT_TOKENS = range(3, 71)  # Longer ones are mostly lists, and cost their length squared.


class Teacher:
    """One BIO model or an ensemble."""

    def __init__(self, models: Sequence[str], threads: int | None, device: str) -> None:
        configs = [ModelFolder.find(model).config for model in models]
        self.identity = [[config.sha256, config.settings] for config in configs]
        self._labeler = load(models, threads=threads, device="cuda" if device == "cuda" else "cpu")
        if not self._labeler._annotator.bio_roles:
            raise ModelError(f"{models[0]} gives no BIO tags, which a teacher must")

    def teach(self, data: TrainingData, cache: Path, say: Callable[[str], None]) -> TrainingData:
        """Answers are kept in parts, so that a stopped run loses one part at most."""
        seen = set(map(fingerprint, data.train))
        unlabelled = {
            key: sentence.words
            for sentence in data.examples + data.unlabelled
            if len(sentence.tokens) in _TAUGHT_TOKENS and (key := fingerprint(sentence)) not in seen
        }
        asked: list[tuple[list[str], list[int] | None]] = [(w, None) for w in unlabelled.values()]
        asked += [(s.words, [f.predicate.index for f in s.frames]) for s in data.train if s.frames]
        lessons = Lessons(list(self._labeler._annotator.bio_roles), [], {})
        for first in range(0, len(asked), _SENTENCES_A_PART):
            part = asked[first : first + _SENTENCES_A_PART]
            name = hashlib.sha256(msgspec.json.encode([self.identity, part])).hexdigest()[:16]
            if not (path := cache / f"lessons-{name}.msgpack").is_file():
                say(f"The teacher has read {first:,} of {len(asked):,} sentences.")
                cache.mkdir(parents=True, exist_ok=True)
                with replacing(path) as scratch:
                    scratch.write_bytes(msgspec.msgpack.encode(self._answer(part)))
            try:
                answers = msgspec.msgpack.decode(path.read_bytes(), type=Lessons)
            except msgspec.DecodeError as error:
                raise ModelError(f"{path}: damaged ({error}); delete it to ask again") from None
            lessons.sentences += answers.sentences
            lessons.opinions |= answers.opinions
        return replace(data, lessons=lessons)

    def _answer(self, asked: Iterable[tuple[list[str], list[int] | None]]) -> Lessons:
        teacher, documents = self._labeler._annotator, list[Document]()
        lessons = Lessons(list(teacher.bio_roles), [], {})
        for words, predicates in asked:
            documents.append(document_of_words([words]))
            documents[-1].sentences[0].predicates = predicates

        def hear(sentence: Sentence, predicate: int, scores: TagScores) -> None:
            if len(scores.tags) == len(sentence.tokens):  # Not a window of a longer sentence.
                opinion = Opinion.of(scores, beside_gold=sentence.predicates is not None)
                lessons.opinions[opinion_key(sentence, predicate)] = opinion

        options = Options(trees=teacher.gives_trees, on_tags=hear)
        for document in annotate(
            teacher, options, documents, self._labeler._threads, lambda _: None
        ):
            if document.sentences[0].predicates is None:
                lessons.sentences += document.sentences
        return lessons
