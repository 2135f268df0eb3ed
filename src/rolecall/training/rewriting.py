"""Making a new sentence from the tokens of a labelled one, with its labels carried over."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rolecall.document import (
    ROOT,
    Constituent,
    Frame,
    Sentence,
    Token,
    document_of_words,
    make_argument,
    make_predicate,
)


class NewWord(NamedTuple):
    text: str
    pos: str | None
    replaces: int | None = None
    """The old token whose place it takes in every span. Several may share one."""
    lemma: str | None = None


Plan = Sequence[int | NewWord]
"""The new sentence: positions of old tokens, and new words."""


def rewrite(sentence: Sentence, plan: Plan, recase: Callable[[str], str] = str) -> Sentence:
    """The planned sentence, or the old one if a predicate would go."""
    places: dict[int, list[int]] = {}
    for new, step in enumerate(plan):
        if (old := step if isinstance(step, int) else step.replaces) is not None:
            places.setdefault(old, []).append(new)
    if not places or any(frame.predicate.index not in places for frame in sentence.frames):
        return sentence
    sources = [
        sentence.tokens[step]
        if isinstance(step, int)
        else Token(step.text, 0, 0, step.lemma or step.text, step.pos)
        for step in plan
    ]
    document = document_of_words([[recase(source.text) for source in sources]])
    result = document.sentences[0]
    result.partial = sentence.partial

    def move(index: int | None) -> int | None:
        if index is None or index == ROOT:
            return index
        return places[index][0] if index in places else None

    def move_range(first: int, stop: int) -> tuple[int, int] | None:
        kept = [new for old in range(first, stop) for new in places.get(old, ())]
        return (min(kept), max(kept) + 1) if kept else None

    for token, source in zip(result.tokens, sources, strict=True):
        token.lemma, token.pos = source.lemma, source.pos
        token.head, token.relation = move(source.head), source.relation
    for constituent in sentence.constituents:
        if span := move_range(*constituent.tokens):
            result.constituents.append(Constituent(constituent.label, list(span)))
    for frame in sentence.frames:
        own = frame.predicate
        particles = [places[part.index][0] for part in own.particles if part.index in places]
        arguments = [
            make_argument(document.text, result.tokens, argument.role, *span, move(argument.head))
            for argument in frame.arguments
            if (span := move_range(*argument.tokens))
        ]
        predicate = make_predicate(result.tokens, places[own.index][0], own.roleset, particles)
        predicate.factuality = own.factuality
        result.frames.append(Frame(predicate, sorted(arguments, key=lambda a: a.start)))
    return result
