"""Turning a sentence's arguments from spans into head words, and back."""

from functools import partial

from msgspec.structs import replace

from rolecall.document import Argument, Frame, Sentence, make_argument
from rolecall.errors import InputError
from rolecall.syntax import constituents, dependencies


def as_heads(text: str, sentence: Sentence) -> Sentence:
    """The sentence with each argument cut down to its head word."""
    if sentence.heads_only:
        return sentence
    tokens, find = sentence.tokens, None
    if dependencies.has_tree(tokens):
        find = partial(dependencies.span_head, tokens, dependencies.depths(tokens))
    elif sentence.constituents:
        find = partial(constituents.span_head, sentence)

    def cut(argument: Argument) -> Argument:
        first, stop = argument.tokens
        head = first if stop - first == 1 else argument.head
        if head is None:
            if find is None:
                raise InputError(
                    f"the head of {argument.text[:40]!r} cannot be found without a tree; "
                    "`rolecall convert --parse` adds one"
                )
            head = find(first, stop)
        return _moved(text, sentence, argument, head, head + 1, head)

    frames = [Frame(frame.predicate, list(map(cut, frame.arguments))) for frame in sentence.frames]
    return replace(sentence, frames=frames, heads_only=True)


def as_spans(text: str, sentence: Sentence) -> Sentence:
    """The sentence with each head word grown into its phrase, if there is a tree to do it by."""
    tokens = sentence.tokens
    if not sentence.heads_only or not dependencies.has_tree(tokens):
        return sentence
    dependencies.depths(tokens)  # Refuses a cycle.
    children, frames = dependencies.children_of(tokens), []
    for frame in sentence.frames:
        others = {argument.tokens[0] for argument in frame.arguments}
        others.update(particle.index for particle in frame.predicate.particles)
        arguments = []
        for argument in frame.arguments:
            head, predicate = argument.tokens[0], frame.predicate.index
            span = (head, head + 1)
            if head != predicate:
                span = dependencies.head_span(tokens, children, head, predicate, others)
            arguments.append(_moved(text, sentence, argument, *span, head))
        frames.append(Frame(frame.predicate, arguments))
    return replace(sentence, frames=frames, heads_only=False)


def _moved(
    text: str, sentence: Sentence, old: Argument, first: int, stop: int, head: int
) -> Argument:
    new = make_argument(text, sentence.tokens, old.role, first, stop, head)
    new.description, new.confidence = old.description, old.confidence
    return new
