"""Labelling a gold corpus and scoring the result."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from rolecall.document import Document, Sentence, Token
from rolecall.entities.gold import marked_entities
from rolecall.evaluation.parses import Parses
from rolecall.evaluation.scoring.coreference import CoreferenceScores
from rolecall.evaluation.scoring.offsets import TextScores
from rolecall.evaluation.scoring.signature import signature
from rolecall.evaluation.scoring.tallies import Accuracy, Tally
from rolecall.labeler import Labeler
from rolecall.runtime.annotator import Sources

Predicates = Literal["given", "predicted"]
Start = Literal["tokens", "sentences", "documents"]
"""What the model is given: gold tokens, each sentence's raw text, or each document's."""


@dataclass
class Evaluation:
    predicates: Predicates
    start: Start
    sentence_count: int = 0
    scores: TextScores = field(default_factory=TextScores)
    tokens: Tally = field(default_factory=Tally)
    sentences: Tally = field(default_factory=Tally)
    unlabelled_attachment: Accuracy = field(default_factory=Accuracy)
    labelled_attachment: Accuracy = field(default_factory=Accuracy)
    """Of every token, punctuation included, where both sides have trees over the same tokens."""
    coreference: CoreferenceScores = field(default_factory=CoreferenceScores)
    trees: set[str] = field(default_factory=set)
    tags: set[str] = field(default_factory=set)
    """Where the system got them. It can differ from sentence to sentence."""

    def add_sources(self, sources: Sources, *, from_parses: bool) -> None:
        given_trees = "parses" if from_parses else "gold"
        self.trees.add(given_trees if sources.trees == "input" else sources.trees)
        self.tags.add("gold" if sources.tags == "input" else sources.tags)

    def add(self, gold: Document, predicted: Document) -> None:
        if predicted.entities is not None:
            self.coreference.add(gold, predicted)
        if not gold.sentences:
            return
        self.sentence_count += len(gold.sentences)
        self.scores.add_sentences(gold.text, gold.sentences, predicted.sentences)
        _add_offsets(self.sentences, gold.sentences, predicted.sentences)
        _add_offsets(self.tokens, _tokens(gold), _tokens(predicted))
        if self.start == "tokens":
            for truth, guess in zip(_tokens(gold), _tokens(predicted), strict=True):
                if truth.head is not None and guess.head is not None:
                    self.unlabelled_attachment.add(attached := truth.head == guess.head)
                    self.labelled_attachment.add(attached and truth.relation == guess.relation)

    def to_dict(self) -> dict[str, Any]:
        """Percentages to two decimals. A figure with nothing to measure it on is None."""
        scores = self.scores
        accuracies = {
            "perfect": scores.perfect,
            "roleset_accuracy": scores.rolesets,
            "head_accuracy": scores.heads,
            "unlabelled_attachment": self.unlabelled_attachment,
            "labelled_attachment": self.labelled_attachment,
        }
        return {
            "predicates": self.predicates,
            "input": self.start,
            "sentences": self.sentence_count,
            **scores.arguments.to_dict(),
            **{name: a.rounded for name, a in accuracies.items()},
            "predicate_detection": scores.predicates.to_dict(),
            "tokenising": self.tokens.to_dict() if self.start != "tokens" else None,
            "sentence_splitting": self.sentences.to_dict() if self.start == "documents" else None,
            "coreference": self.coreference.to_dict() if self.coreference.documents else None,
            "signature": signature(
                scores.unit,
                senses=False,
                false_predicates=True,
                predicates=self.predicates,
                input=self.start,
                trees="+".join(sorted(self.trees)) or "none",
                tags="+".join(sorted(self.tags)) or "none",
            ),
        }


def evaluate(
    labeler: Labeler,
    corpus: Iterable[Document],
    predicates: Predicates = "given",
    start: Start = "tokens",
    on_sentence: Callable[[Sentence], None] | None = None,
    parses: Parses | None = None,
) -> Evaluation:
    waiting: deque[Document] = deque()
    evaluation = Evaluation(predicates, start)

    def inputs() -> Iterator[Document]:
        for gold in corpus:
            waiting.append(gold)
            document = hide_answers(labeler, gold, predicates, start)
            document = parses.give(document) if parses else document
            for sources in set(map(labeler.engine.annotator.sources, document.sentences)):
                evaluation.add_sources(sources, from_parses=parses is not None)
            yield document

    for predicted in labeler.engine.stream(inputs(), on_sentence=on_sentence):
        evaluation.add(waiting.popleft(), predicted)
    return evaluation


def hide_answers(
    labeler: Labeler, gold: Document, predicates: Predicates, start: Start = "tokens"
) -> Document:
    if start == "tokens":
        document = labeler.engine.prepare(gold, keep_predicates=predicates == "given")
        for sentence in document.sentences:
            sentence.tokens = labeler.engine.annotator.unanswered(sentence.tokens)
            if predicates == "predicted":
                sentence.predicates = None
        document.clusters = None
        return document if gold.sentences or marked_entities(gold) else Document(gold.text)
    spans = [(sentence.start, sentence.end) for sentence in gold.sentences]
    if not spans and marked_entities(gold):
        spans = [(0, len(gold.text))]
    if start == "documents" and spans:
        spans = [(spans[0][0], spans[-1][1])]
    sentences = []
    for first, stop in spans:
        for sentence in labeler.engine.segment(gold.text[first:stop]):
            items: list[Sentence | Token] = [sentence, *sentence.tokens]
            for item in items:
                item.start, item.end = item.start + first, item.end + first
            sentences.append(sentence)
    return Document(gold.text, sentences)


def _tokens(document: Document) -> list[Token]:
    return [token for sentence in document.sentences for token in sentence.tokens]


def _add_offsets(
    tally: Tally, gold: Iterable[Token | Sentence], predicted: Iterable[Token | Sentence]
) -> None:
    wanted, found = ({(item.start, item.end) for item in side} for side in (gold, predicted))
    tally.add(len(wanted & found), len(wanted), len(found))
