"""Labelling a gold corpus and scoring the result."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from msgspec.structs import replace

from rolecall.document import Document, Sentence, Token
from rolecall.labeler import Labeler, unlabelled
from rolecall.scoring.spans import SpanScores, Tally
from rolecall.text.sentences import segment

Predicates = Literal["given", "predicted"]
Start = Literal["tokens", "sentences", "documents"]
"""What the model is given: gold tokens, each sentence's raw text, or each document's."""


@dataclass
class Evaluation:
    predicates: Predicates
    start: Start
    sentence_count: int = 0
    scores: SpanScores = field(default_factory=SpanScores)
    tokens: Tally = field(default_factory=Tally)
    sentences: Tally = field(default_factory=Tally)

    def add(self, gold: Document, predicted: Document) -> None:
        self.sentence_count += len(gold.sentences)
        self.scores.add(gold.frames, predicted.frames)
        _add_offsets(self.sentences, gold.sentences, predicted.sentences)
        _add_offsets(self.tokens, _tokens(gold), _tokens(predicted))

    def to_dict(self) -> dict[str, Any]:
        """Percentages to two decimals. A figure with nothing to measure it on is None."""
        scores = self.scores
        accuracies = {
            "perfect": scores.perfect,
            "roleset_accuracy": scores.rolesets,
            "head_accuracy": scores.heads,
        }
        return {
            "predicates": self.predicates,
            "input": self.start,
            "sentences": self.sentence_count,
            **_figures(scores.arguments),
            **{name: round(a.value, 2) if a.total else None for name, a in accuracies.items()},
            "predicate_detection": _figures(scores.predicates),
            "tokenising": _figures(self.tokens) if self.start != "tokens" else None,
            "sentence_splitting": _figures(self.sentences) if self.start == "documents" else None,
        }


def evaluate(
    labeler: Labeler,
    corpus: Iterable[Document],
    predicates: Predicates = "given",
    start: Start = "tokens",
    on_sentence: Callable[[Sentence], None] | None = None,
) -> Evaluation:
    waiting: deque[Document] = deque()

    def inputs() -> Iterator[Document]:
        for gold in corpus:
            waiting.append(gold)
            yield _hide_answers(gold, predicates, start)

    evaluation = Evaluation(predicates, start)
    for predicted in labeler._stream(inputs(), on_sentence=on_sentence):
        evaluation.add(waiting.popleft(), predicted)
    return evaluation


def _hide_answers(gold: Document, predicates: Predicates, start: Start) -> Document:
    if start == "tokens":
        document = unlabelled(gold, keep_predicates=predicates == "given")
        for sentence in document.sentences:
            sentence.tokens = [
                Token(token.text, token.start, token.end) for token in sentence.tokens
            ]
            if predicates == "predicted":
                sentence.predicates = None
        return document if gold.sentences else replace(document, sentences=[])
    spans = [(sentence.start, sentence.end) for sentence in gold.sentences]
    if start == "documents" and spans:
        spans = [(spans[0][0], spans[-1][1])]
    sentences = []
    for first, stop in spans:
        for sentence in segment(gold.text[first:stop]):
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


def _figures(tally: Tally) -> dict[str, float]:
    return {
        "precision": round(tally.precision, 2),
        "recall": round(tally.recall, 2),
        "f1": round(tally.f1, 2),
        "correct": tally.correct,
        "excess": tally.excess,
        "missed": tally.missed,
    }
