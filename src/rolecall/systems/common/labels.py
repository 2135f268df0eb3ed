"""Label sets and training targets that several systems need."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

from rolecall.decoding import bio
from rolecall.document import Frame, Sentence
from rolecall.errors import InputError

IGNORED = -100
"""A target that PyTorch's cross-entropy skips."""

Label = TypeVar("Label", bound=Hashable)


def commonest(labels: Iterable[Label | None], most: int | None = None) -> list[Label]:
    counts = Counter(label for label in labels if label is not None)
    return [label for label, _ in counts.most_common(most)]


def numbered(labels: Iterable[Label]) -> dict[Label | None, int]:
    return {label: number for number, label in enumerate(labels)}


def span_roles(sentences: Sequence[Sentence], system: str) -> list[str]:
    """The roles of a system that labels spans, `V` first."""
    if any(sentence.heads_only and sentence.frames for sentence in sentences):
        raise InputError(f"{system} needs spans, and the training data has heads with no trees")
    roles = (a.role for sentence in sentences for f in sentence.frames for a in f.arguments)
    return list(dict.fromkeys(["V", *commonest(roles)]))


def frame_tags(frame: Frame, roles: Mapping[str | None, int], length: int) -> list[int]:
    """A frame's BIO tags. An argument that they cannot express is ignored."""
    own = {frame.predicate.index, *(particle.index for particle in frame.predicate.particles)}
    spans = [(bio.PREDICATE_LABEL, index, index + 1) for index in own]
    unknown: list[int] = []
    for argument in frame.arguments:
        first, stop = argument.tokens
        if argument.role in roles and own.isdisjoint(range(first, stop)):
            spans.append((roles[argument.role], first, stop))
        else:
            unknown += range(first, stop)
    tags = bio.tags_of(spans, length)
    for index in unknown:
        tags[index] = IGNORED
    return tags
