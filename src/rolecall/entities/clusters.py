"""Entities from a record's own `clusters`, which take the place of the model's links."""

from collections.abc import Sequence
from dataclasses import replace

from rolecall.document import Document, Entity, Sentence
from rolecall.entities.gold import token_range
from rolecall.entities.mentions import Mention, head_among
from rolecall.entities.naming import Types, name_of
from rolecall.entities.phrases import PROPER
from rolecall.syntax.tree import Tree
from rolecall.text.broken import as_read


class Clusters:
    """The chains and their mentions stay as they were given. They gain a name and a type."""

    def __init__(self, document: Document) -> None:
        self._text = document.text
        self._chains = [sorted({(a, b) for a, b in own}) for own in document.clusters or () if own]
        spans = ((*span, chain) for chain, own in enumerate(self._chains) for span in own)
        self._waiting = sorted(spans, reverse=True)
        self._members: list[list[int]] = [[] for _ in self._chains]
        self._phrases: list[list[Mention]] = [[] for _ in self._chains]

    def read(self, sentence: Sentence, tree: Tree, found: dict[int, Mention], count: int) -> None:
        """Take the next sentence with its mentions, which `count` others come before."""
        numbers = {head: count + place for place, head in enumerate(found)}
        while self._waiting and self._waiting[-1][0] < sentence.end:
            start, end, chain = self._waiting.pop()
            if not (tokens := token_range(sentence, start, end)):
                continue
            head, words = (
                head_among(tree, found, *tokens),
                as_read(self._text, sentence.tokens[slice(*tokens)]),
            )
            if head is not None:
                self._members[chain].append(numbers[head])
                own = found[head]
                self._phrases[chain].append(own if own.name in words else replace(own, name=words))
                continue
            # A part of a longer name or compound. A verb gives no phrase, and so no name.
            inner = tree.head_of(*tokens)
            if tree.tags[inner].startswith("NN") and (whole := found.get(tree.heads[inner])):
                part = replace(whole, name=words, words=tuple(words.split()))
                part.form = "name" if tree.tags[inner] in PROPER else "noun"
                self._phrases[chain].append(part)

    def entities(self, mentions: Sequence[Mention], types: Types) -> list[Entity]:
        types = types.with_hints(mentions)
        return [
            Entity(name_of(phrases), types.of(members, mentions), [list(span) for span in spans])
            for spans, members, phrases in zip(
                self._chains, self._members, self._phrases, strict=True
            )
        ]
