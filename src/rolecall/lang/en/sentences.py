"""From plain text to sentences: first its lines, then its broken words, tokens and stops."""

from collections.abc import Iterator

from rolecall.document import Token
from rolecall.lang.en import stops
from rolecall.lang.en.hyphens import word_breaks
from rolecall.lang.en.lines import paragraphs
from rolecall.lang.en.tokens import tokenise
from rolecall.layout import Newlines
from rolecall.text.excerpt import Edit, Excerpt


def split(text: str, newlines: Newlines) -> Iterator[list[Token]]:
    """The tokens of each sentence."""
    for start, end, marks in paragraphs(text, newlines):
        skips = sorted([*marks, *word_breaks(text, start, end)])
        paragraph = Excerpt(text, start, end, [Edit(*skip) for skip in skips])
        for tokens in stops.sentences(paragraph.text, tokenise(paragraph.text)):
            yield paragraph.restore(tokens)
