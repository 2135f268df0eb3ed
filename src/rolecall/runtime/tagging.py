"""From one predicate's BIO scores to its arguments, for any system that has such scores."""

from collections.abc import Iterable, Sequence

import numpy as np

from rolecall.decoding import bio
from rolecall.document import Frame, Particle, Sentence, make_argument
from rolecall.runtime.annotator import CONFIDENCE_DIGITS, TagScores


def phrases_of(sentence: Sentence, scores: TagScores) -> list[tuple[int, int]]:
    """The constituents that begin among the scored tokens, counted from the first of those."""
    edges = ([edge - scores.first for edge in phrase.tokens] for phrase in sentence.constituents)
    return [(first, stop) for first, stop in edges if 0 <= first < len(scores.tags)]


def fill_frame(
    text: str,
    sentence: Sentence,
    frame: Frame,
    scores: TagScores,
    roles: Sequence[str],
    spans: Iterable[bio.Span],
) -> None:
    """Set the frame's arguments and particles to `spans`, which count from `scores.first`."""
    probabilities, shift, tokens = np.exp(scores.tags), scores.first, sentence.tokens
    frame.arguments, frame.predicate.particles = [], []
    for span in spans:
        label, first, stop = span
        if label != bio.PREDICATE_LABEL:
            argument = make_argument(text, tokens, roles[label], first + shift, stop + shift)
            if scores.heads is not None:
                argument.head = shift + first + int(scores.heads[first:stop].argmax())
            argument.confidence = round(bio.confidence(probabilities, span), CONFIDENCE_DIGITS)
            frame.arguments.append(argument)
        elif (index := first + shift) != frame.predicate.index:
            token = tokens[index]
            frame.predicate.particles.append(Particle(index, token.text, token.start, token.end))
