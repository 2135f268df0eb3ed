"""The one seam between a model's language and the rules for its text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from operator import itemgetter

from rolecall.document import Document, Kind, Sentence, link_sentences
from rolecall.lang import universal
from rolecall.lang.en import sentences as english
from rolecall.lang.en.tokens import LITERAL
from rolecall.lang.identification import Sample
from rolecall.layout import Block, Layout, Newlines
from rolecall.lexicon.word_forms import true_lemma
from rolecall.text.broken import ESCAPE, whole_word
from rolecall.text.excerpt import Edit, Excerpt


@dataclass(frozen=True)
class Language:
    code: str
    """ISO 639's, with no region. For a model of many languages it is "mul"."""

    def prepare(self, document: Document, newlines: Newlines = "auto") -> Document:
        """Give a document its `language` and, unless it has them, its sentences, in place.

        Raw text that is clearly not in this language gets none. English has no `language` under an
        English model, unless the record came with one.
        """
        given = document.language
        first = ENGLISH if self == MULTILINGUAL else self
        sentences = document.sentences or first.segment(document.text, document.layout, newlines)
        code = self._of(Sample(sentences), given)
        if document.sentences or code == first.code:
            document.sentences = sentences
        elif self == MULTILINGUAL:
            document.sentences = Language(code).segment(document.text, document.layout, newlines)
        if not sentences or (code == self.code == "en" and given is None):
            document.language = None
        elif given is None or language_named(given).code != code:
            document.language = code
        link_sentences(document)
        return document

    def _of(self, sample: Sample, given: str | None) -> str:
        """A record's own `language` may be a locale's or a program's, so the text comes first."""
        if self != MULTILINGUAL:
            return sample.clearly_other_than(self.code) or self.code
        if given is None or sample.is_mostly_english:
            return sample.likeliest()
        code = language_named(given).code
        return (is_english(code) and sample.clearly_other_than(code)) or code

    def segment(
        self, text: str, layout: Layout | None = None, newlines: Newlines = "auto"
    ) -> list[Sentence]:
        """The sentences of a text, with their tokens. Without a layout it is plain text."""
        if self == MULTILINGUAL:
            return self.prepare(Document(text, layout=layout), newlines).sentences
        split = english.split if self == ENGLISH else partial(universal.split, self.code)
        layout = layout or Layout([Block(0, len(text))])
        sentences = []
        for block in layout.blocks:
            excerpt = Excerpt(text, block.start, block.end, _edits(text, layout, block))
            for tokens in split(excerpt.text, block.newlines if newlines == "auto" else newlines):
                if tokens := excerpt.restore(tokens):
                    sentences.append(Sentence(tokens[0].start, tokens[-1].end, tokens))
        return sentences

    def true_lemma(self, form: str, kind: Kind | None, guess: str) -> str:
        """From a lower-case predicate, its kind and a model's guess, to a lemma that is a word."""
        return true_lemma(form, kind, guess) if self in (ENGLISH, MULTILINGUAL) else guess


ENGLISH, MULTILINGUAL = Language("en"), Language("mul")


def language_named(code: str) -> Language:
    return Language(re.split("[-_]", code.lower())[0])


def is_english(code: str | None) -> bool:
    """Of a document's or a sentence's `language`. One that names none is English."""
    return code is None or code == "en" or language_named(code) == ENGLISH


def passed_over(document: Document) -> str | None:
    """Why a document that has been prepared has no sentences, if its language is the cause."""
    if document.sentences or document.language is None:
        return None
    cause = f"in another language ({document.language}), so not labelled"
    return f"{cause}; give --model multilingual"


def _edits(text: str, layout: Layout, block: Block) -> list[Edit]:
    edits = [Edit(*skip) for skip in _within(layout.skips, block)]
    for start, end in _within(layout.literals, block):
        edits.append(Edit(start, end, LITERAL * (end - start)))
    for escape in ESCAPE.finditer(text, block.start, block.end):
        if len(reading := whole_word(escape[0])) == 1 or escape[0][0] == "<":
            edits.append(Edit(*escape.span(), reading))
    return sorted(edits, key=itemgetter(0))


def _within(stretches: Sequence[tuple[int, int]], block: Block) -> list[tuple[int, int]]:
    first = bisect_right(stretches, block.start, key=itemgetter(1))
    stop = bisect_left(stretches, block.end, key=itemgetter(0))
    return [(max(start, block.start), min(end, block.end)) for start, end in stretches[first:stop]]
