"""The one seam between a model's language and the rules for its text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter

from rolecall.document import Kind, Sentence, Token
from rolecall.lang.en.foreign import is_foreign
from rolecall.lang.en.sentences import split
from rolecall.lang.en.tokens import LITERAL
from rolecall.layout import Block, Layout, Newlines
from rolecall.lexicon.word_forms import true_lemma
from rolecall.text.broken import ENTITY, whole_word
from rolecall.text.excerpt import Edit, Excerpt


@dataclass(frozen=True)
class Language:
    split: Callable[[str, Newlines], Iterator[list[Token]]]
    """From plain text to the tokens of each sentence."""
    is_foreign: Callable[[Sequence[Sentence]], bool]
    """Whether sentences are in some other language."""
    foreign_warning: str
    true_lemma: Callable[[str, Kind | None, str], str]
    """From a lower-case predicate, its kind and a model's guess, to a lemma that is a word."""

    def segment(
        self, text: str, layout: Layout | None = None, newlines: Newlines = "auto"
    ) -> list[Sentence]:
        """The sentences of a text, with their tokens. Without a layout it is plain text."""
        layout = layout or Layout([Block(0, len(text))])
        sentences = []
        for block in layout.blocks:
            excerpt = Excerpt(text, block.start, block.end, _edits(text, layout, block))
            for tokens in self.split(
                excerpt.text, block.newlines if newlines == "auto" else newlines
            ):
                if tokens := excerpt.restore(tokens):
                    sentences.append(Sentence(tokens[0].start, tokens[-1].end, tokens))
        return sentences


def _edits(text: str, layout: Layout, block: Block) -> list[Edit]:
    edits = [Edit(*skip) for skip in _within(layout.skips, block)]
    for start, end in _within(layout.literals, block):
        edits.append(Edit(start, end, LITERAL * (end - start)))
    for entity in ENTITY.finditer(text, block.start, block.end):
        if len(character := whole_word(entity[0])) == 1:
            edits.append(Edit(*entity.span(), character))
    return sorted(edits, key=itemgetter(0))


def _within(stretches: Sequence[tuple[int, int]], block: Block) -> list[tuple[int, int]]:
    first = bisect_right(stretches, block.start, key=itemgetter(1))
    stop = bisect_left(stretches, block.end, key=itemgetter(0))
    return [(max(start, block.start), min(end, block.end)) for start, end in stretches[first:stop]]


ENGLISH = Language(
    split,
    is_foreign,
    "the text does not look like English, and this model is for English: do not trust its labels",
    true_lemma,
)


def language_named(code: str) -> Language:
    """A language with no rules of its own is split as English is, and never warned of."""
    if re.split("[-_]", code.lower())[0] == "en":
        return ENGLISH
    return replace(
        ENGLISH, is_foreign=lambda sentences: False, true_lemma=lambda form, kind, guess: guess
    )
