"""From one predicate's BIO scores to its arguments, for any system that has such scores."""

from collections.abc import Iterable, Sequence

from rolecall.decoding import bio
from rolecall.document import Frame, Particle, Sentence, make_argument
from rolecall.roles import continued_role
from rolecall.runtime.annotator import CONFIDENCE_DIGITS, TagScores, Thresholds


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
    thresholds: Thresholds,
) -> None:
    """Set the frame's arguments and particles to `spans`, which count from `scores.first`."""
    shift, tokens = scores.first, sentence.tokens
    heads = None if scores.heads is None else scores.heads.tolist()
    frame.arguments, frame.predicate.particles = [], []
    left_out = set()
    for span in spans:
        label, first, stop = span
        role, confidence = roles[label], bio.confidence(scores.tags, span)
        if confidence < thresholds.argument and not _has_sure_ends(scores, span, thresholds):
            left_out.add(role)
        elif left_out and continued_role(role) in left_out:
            continue  # The rest of an argument goes with it.
        elif label != bio.PREDICATE_LABEL:
            argument = make_argument(text, tokens, role, first + shift, stop + shift)
            if heads:
                argument.head = shift + max(range(first, stop), key=heads.__getitem__)
            argument.confidence = round(confidence, CONFIDENCE_DIGITS)
            frame.arguments.append(argument)
        elif (index := first + shift) != frame.predicate.index:
            token = tokens[index]
            frame.predicate.particles.append(Particle(index, token.text, token.start, token.end))


def _has_sure_ends(scores: TagScores, span: bio.Span, thresholds: Thresholds) -> bool:
    least = thresholds.boundary
    return least is not None and bio.boundary_confidence(scores.tags, span) >= least
