"""A dependency tree from a constituency tree, for corpora that have only the second."""

from functools import cache

from msgspec.structs import replace

from rolecall.document import ROOT, Sentence
from rolecall.syntax.constituents import span_head
from rolecall.syntax.dependencies import has_tree
from rolecall.syntax.phrases import Node, leaves_of


def with_dependencies(sentence: Sentence) -> Sentence:
    """The sentence with dependencies, if it has none and has constituents to make them from.

    A word depends on the content head of the smallest phrase that it is in and does not head. Its
    relation is the label of the largest phrase that it heads, or else its part of speech.
    """
    if has_tree(sentence.tokens) or not sentence.constituents:
        return sentence

    @cache
    def head_of(phrase: Node) -> int:
        return span_head(sentence, phrase.first, phrase.stop)

    tokens = []
    for index, (token, leaf) in enumerate(zip(sentence.tokens, leaves_of(sentence), strict=True)):
        largest = leaf
        while largest.parent and head_of(largest.parent) == index:
            largest = largest.parent
        if largest.parent:
            head, relation = head_of(largest.parent), largest.label or "dep"
        else:
            head, relation = ROOT, "root"
        tokens.append(replace(token, head=head, relation=relation))
    return replace(sentence, tokens=tokens)
