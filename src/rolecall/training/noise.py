"""Rewriting treebank sentences to look like speech, headlines and careless typing."""

from collections.abc import Callable
from random import Random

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
from rolecall.training.recipe import Noise

_UNSPOKEN = frozenset(".,;:!?\"'()[]-*")
_ARTICLES = frozenset({"a", "an", "the"})
_FILLERS = ("uh", "um", "uh", "um", "er", "ah")

Plan = list[int | str]
"""The new sentence: positions of old tokens, and words to insert."""


def add_noise(sentence: Sentence, noise: Noise, random: Random) -> Sentence:
    words = sentence.words
    everything: Plan = list(range(len(words)))
    unstopped = everything[:-1] if set(words[-1]) <= set(".!?") else everything
    draw = random.random()
    if (draw := draw - noise.speech) < 0:
        plan: Plan = []
        hesitation = random.choice((0, 0.06))
        for index, word in enumerate(words):
            if random.random() < hesitation:
                plan.append(random.choice(_FILLERS))
            if not set(word) <= _UNSPOKEN:
                plan.append(index)
        return rewrite(sentence, plan, random.choice((str.lower, str)))
    if (draw := draw - noise.headline) < 0:
        plan = [i for i in range(len(unstopped)) if words[i].lower() not in _ARTICLES]
        return rewrite(sentence, plan, random.choice((str, _capitalise)))
    if (draw := draw - noise.lower_case) < 0:
        return rewrite(sentence, everything, str.lower)
    if (draw := draw - noise.upper_case) < 0:
        return rewrite(sentence, everything, str.upper)
    return rewrite(sentence, unstopped, str) if draw < noise.no_final_stop else sentence


def _capitalise(word: str) -> str:
    return word[:1].upper() + word[1:]


def rewrite(sentence: Sentence, plan: Plan, recase: Callable[[str], str]) -> Sentence:
    """The planned sentence with its labels carried over, or the old one if a predicate would go."""
    moved = {old: new for new, old in enumerate(plan) if isinstance(old, int)}
    if not moved or any(frame.predicate.index not in moved for frame in sentence.frames):
        return sentence
    sources = [
        sentence.tokens[old] if isinstance(old, int) else Token(old, 0, 0, old, "UH")
        for old in plan
    ]
    document = document_of_words([[recase(source.text) for source in sources]])
    result = document.sentences[0]
    result.partial = sentence.partial

    def move(index: int | None) -> int | None:
        return index if index is None or index == ROOT else moved.get(index)

    def move_range(first: int, stop: int) -> tuple[int, int] | None:
        kept = [moved[old] for old in range(first, stop) if old in moved]
        return (kept[0], kept[-1] + 1) if kept else None

    for token, source in zip(result.tokens, sources, strict=True):
        token.lemma, token.pos = source.lemma, source.pos
        token.head, token.relation = move(source.head), source.relation
    for constituent in sentence.constituents:
        if span := move_range(*constituent.tokens):
            result.constituents.append(Constituent(constituent.label, list(span)))
    for frame in sentence.frames:
        old = frame.predicate
        particles = [moved[part.index] for part in old.particles if part.index in moved]
        arguments = [
            make_argument(document.text, result.tokens, argument.role, *span, move(argument.head))
            for argument in frame.arguments
            if (span := move_range(*argument.tokens))
        ]
        predicate = make_predicate(result.tokens, moved[old.index], old.roleset, particles)
        result.frames.append(Frame(predicate, arguments))
    return result
