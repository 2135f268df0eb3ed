"""A sentence as the rules read it."""

from collections.abc import Container

from rolecall.document import Argument, Sentence
from rolecall.text.broken import as_read

_LONGEST_PHRASE = 4


class Passage:
    def __init__(self, text: str, sentence: Sentence) -> None:
        self.text = text
        self.sentence = sentence
        self.tokens = tokens = sentence.tokens
        self.size = len(tokens)
        # An empty word follows the last. It is also what index -1 finds, before the first.
        self.words = [token.text.lower().replace("’", "'") for token in tokens] + [""]
        self.tags = [token.pos or "" for token in tokens] + [""]
        self.auxiliaries = {
            frame.predicate.index
            for frame in sentence.frames
            if frame.predicate.kind == "auxiliary"
        }

    def phrase_at(self, first: int, phrases: Container[str]) -> int:
        """The length of the longest of `phrases` that begins at a token, or 0."""
        phrase, found = "", 0
        for length, word in enumerate(self.words[first : first + _LONGEST_PHRASE], 1):
            phrase = f"{phrase} {word}" if phrase else word
            if phrase in phrases:
                found = length
        return found

    def read(self, first: int, stop: int) -> str:
        """Tokens on one line, less any markup between them."""
        if first >= stop:
            return ""
        text = self.text[self.tokens[first].start : self.tokens[stop - 1].end]
        if text.replace(" ", "").isalnum() and "  " not in text:
            return text
        return as_read(self.text, self.tokens[first:stop])

    def head(self, argument: Argument) -> int:
        """The argument's head, or for want of one its last token."""
        return argument.tokens[1] - 1 if argument.head is None else argument.head
