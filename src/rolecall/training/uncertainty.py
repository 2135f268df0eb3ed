"""Uncertainty sampling: choosing the sentences that a student most needs a teacher for."""

import math
from collections.abc import Sequence

import numpy as np

from rolecall.document import Sentence, document_of_words
from rolecall.runtime.annotator import Annotator, Options, TagScores
from rolecall.runtime.pipeline import annotate

# Sentences compete only with their neighbours, or the strangest genre would take every place.
_NEIGHBOURS = 100


def least_certain(uncertainties: Sequence[float], count: int) -> list[int]:
    """The places of `count` sentences, with an equal share from each run of neighbours."""
    chosen: list[int] = []
    for first in range(0, len(uncertainties), _NEIGHBOURS):
        run = range(first, min(first + _NEIGHBOURS, len(uncertainties)))
        due = count * run.stop // len(uncertainties) - len(chosen)
        chosen += sorted(run, key=lambda place: -uncertainties[place])[:due]
    return chosen


def uncertainties_of(student: Annotator, text: Sequence[Sentence], threads: int) -> list[float]:
    """The uncertainty at each frame's least sure token, summed over a sentence.

    It is divided by the sentence's length, which is what the teacher's time goes by.
    """
    heard: dict[int, list[float]] = {}

    def hear(sentence: Sentence, _: int, scores: TagScores) -> None:
        uncertainty = 1 - float(np.exp(scores.tags.max(axis=1).min()))
        heard.setdefault(id(sentence), []).append(uncertainty)

    documents = (document_of_words([sentence.words]) for sentence in text)
    options = Options(on_tags=hear)
    labelled = annotate(student, options, documents, threads, lambda _: None)
    sentences = (document.sentences[0] for document in labelled)
    return [math.fsum(heard.pop(id(s), ())) / len(s.tokens) for s in sentences]
