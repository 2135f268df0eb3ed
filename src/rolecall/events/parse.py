"""A sentence as the rules read it: its tree, with its text and its entities."""

from bisect import bisect_left
from collections.abc import Iterator
from operator import attrgetter

from rolecall.document import Document, Entity, Sentence
from rolecall.syntax.tree import Tree
from rolecall.text.broken import as_read

_START = attrgetter("start")


class Parse(Tree):
    def __init__(self, text: str, sentence: Sentence) -> None:
        super().__init__(sentence.tokens)
        self.text, self.sentence = text, sentence
        self.vocabulary = set(self.words)
        self.entities: dict[int, Entity] = {}
        """By the head of each mention."""
        visible = "".join(text[sentence.start : sentence.end].split())
        self.is_plain = visible == "".join([token.text for token in self.tokens])
        """False if a reader passed over markup in the sentence, or a line's end broke a word."""

    def read(self, first: int, stop: int) -> str:
        """Tokens on one line, less any markup between them."""
        text = self.text[self.tokens[first].start : self.tokens[stop - 1].end]
        if self.is_plain and text.isprintable() and "  " not in text and "&" not in text:
            return text
        return as_read(self.text, self.tokens[first:stop])

    def is_noun(self, index: int) -> bool:
        return self.tags[index].startswith(("NN", "PRP"))

    def is_name(self, index: int) -> bool:
        return self.tags[index].startswith("NNP")

    def is_verb(self, index: int) -> bool:
        return self.tags[index].startswith("VB")


def parses_of(document: Document) -> Iterator[Parse]:
    entities = document.entities or ()
    mentions = sorted((*span, n) for n, entity in enumerate(entities) for span in entity.mentions)
    for sentence in document.sentences:
        parse = Parse(document.text, sentence)
        low, high = (bisect_left(mentions, (edge,)) for edge in (sentence.start, sentence.end))
        for start, end, number in mentions[low:high]:
            first, stop = (bisect_left(parse.tokens, edge, key=_START) for edge in (start, end))
            if first < stop:
                parse.entities.setdefault(parse.head_of(first, stop), entities[number])
        yield parse
