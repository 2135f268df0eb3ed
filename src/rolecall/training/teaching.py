"""Asking a teacher about training sentences and unlabelled text, and keeping its answers."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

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

_SENTENCES_A_PART = 4000
_TAUGHT_TOKENS = range(3, 71)  # Longer ones are mostly lists, and cost their length squared.


class Teacher:
    """One BIO model or an ensemble."""

    def __init__(self, models: Sequence[str], threads: int | None, device: str) -> None:
        self.folders = list(map(ModelFolder.find, models))
        self.identity = [[one.config.sha256, one.config.settings] for one in self.folders]
        labeler = load(models, threads=threads, device="cuda" if device == "cuda" else "cpu")
        self._annotator, self._threads = labeler.engine.annotator, labeler.engine.threads
        if not self._annotator.bio_roles:
            raise ModelError(f"{models[0]} gives no BIO tags, which a teacher must")

    def teach(
        self, data: TrainingData, cache: Path, say: Callable[[str], None], most: int | None = None
    ) -> TrainingData:
        text = data.examples + data.unlabelled
        if most is not None and most < len(text):
            text = Random(0).sample(text, most)
        return replace(data, soft_labels=self.label(text, data.train, cache, say))

    def label(
        self, text: list[Sentence], gold: list[Sentence], cache: Path, say: Callable[[str], None]
    ) -> SoftLabels:
        """Answers are kept in parts, so that a stopped run loses one part at most."""
        seen = set(map(fingerprint, gold))
        unlabelled = {
            key: sentence.words
            for sentence in text
            if len(sentence.tokens) in _TAUGHT_TOKENS and (key := fingerprint(sentence)) not in seen
        }
        asked: list[tuple[list[str], list[int] | None]] = [(w, None) for w in unlabelled.values()]
        asked += [(s.words, [f.predicate.index for f in s.frames]) for s in gold if s.frames]
        soft_labels = SoftLabels(list(self._annotator.bio_roles), [], {})
        for first in range(0, len(asked), _SENTENCES_A_PART):
            part = asked[first : first + _SENTENCES_A_PART]
            name = hashlib.sha256(msgspec.json.encode([self.identity, part])).hexdigest()[:16]
            if not (path := cache / f"soft-labels-{name}.msgpack").is_file():
                say(f"The teacher has read {first:,} of {len(asked):,} sentences.")
                cache.mkdir(parents=True, exist_ok=True)
                with replacing(path) as scratch:
                    scratch.write_bytes(msgspec.msgpack.encode(self._answer(part)))
            try:
                answers = msgspec.msgpack.decode(path.read_bytes(), type=SoftLabels)
            except msgspec.DecodeError as error:
                raise ModelError(f"{path}: damaged ({error}); delete it to ask again") from None
            soft_labels.sentences += answers.sentences
            soft_labels.tags |= answers.tags
        return soft_labels

    def _answer(self, asked: Iterable[tuple[list[str], list[int] | None]]) -> SoftLabels:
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
