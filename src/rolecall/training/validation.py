"""Scoring a model on labelled sentences, during a run and after it."""

from collections.abc import Iterable, Sequence

from rolecall.document import Document, Sentence
from rolecall.evaluation.scoring.offsets import TextScores
from rolecall.runtime.annotator import Annotator, Options, run

Gold = tuple[str, Sentence]
"""A labelled sentence, with its document's text."""


def gold_of(documents: Iterable[Document]) -> list[Gold]:
    return [(document.text, sentence) for document in documents for sentence in document.sentences]


def answers(annotator: Annotator, gold: Iterable[Gold], *, given: bool) -> list[Sentence]:
    """The model's own frames. A partial sentence's predicates are always given."""
    asked = []
    for text, truth in gold:
        places = [f.predicate.index for f in truth.frames] if given or truth.partial else None
        tokens = annotator.unanswered(truth.tokens)
        sentence = Sentence(truth.start, truth.end, tokens, predicates=places, table=truth.table)
        asked.append((text, sentence))
    run(annotator, asked, Options())
    return [sentence for _, sentence in asked]


def scores_of(gold: Sequence[Gold], predicted: Sequence[Sentence]) -> TextScores:
    scores = TextScores()
    for (text, truth), guess in zip(gold, predicted, strict=True):
        scores.add_sentences(text, [truth], [guess])
    return scores
