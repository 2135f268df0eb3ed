"""A sentence as the rules read it."""

import re
from collections.abc import Container

from rolecall.document import Argument, Frame, Sentence
from rolecall.text.broken import as_read

REACH = 150
"""How many tokens away a rule looks, which keeps its work linear in a sentence's length."""
_LONGEST_PHRASE = 4
_ITEM_NUMBER = re.compile(r"\d\d?|[a-r]|[ivx]+")  # Not the "(s)" of a plural.


class Passage:
    def __init__(self, text: str, sentence: Sentence) -> None:
        self.text = text
        self.sentence = sentence
        self.tokens = tokens = sentence.tokens
        self.size = len(tokens)
        # An empty word follows the last. It is also what index -1 finds, before the first.
        self.words = [token.text.lower().replace("’", "'") for token in tokens] + [""]
        self.tags = [token.pos or "" for token in tokens] + [""]
        self.vocabulary = set(self.words)
        visible = "".join(text[sentence.start : sentence.end].split())
        self.is_plain = visible == "".join([token.text for token in tokens])
        """False if a reader passed over markup in the sentence, or a line's end broke a word."""
        subjects = {  # Where an argument begins that runs up to its participle.
            argument.tokens[0]
            for frame in sentence.frames
            if self.tags[frame.predicate.index] in ("VBN", "VBG")
            for argument in frame.arguments
            if argument.tokens[1] == frame.predicate.index
        }
        self.auxiliaries = {
            frame.predicate.index
            for frame in sentence.frames
            if frame.predicate.kind == "auxiliary" or self._is_stranded_be(frame, subjects)
        }

    def _is_stranded_be(self, frame: Frame, subjects: Container[int]) -> bool:
        """In "Is the shop closed?", a copula whose participle took its subject is an auxiliary."""
        if frame.predicate.roleset != "be.01" or frame.arguments:
            return False
        first = frame.predicate.index + 1
        return first + (self.tags[first] == "RB") in subjects

    def phrase_at(self, first: int, phrases: Container[str]) -> int:
        """The length of the longest of `phrases` that begins at a token, or 0."""
        phrase, found = "", 0
        for length, word in enumerate(self.words[first : first + _LONGEST_PHRASE], 1):
            phrase = f"{phrase} {word}" if phrase else word
            if phrase in phrases:
                found = length
        return found

    def before(self, index: int) -> int:
        """The token before this one, passing over the "(a)" of an item."""
        words = self.words
        is_marked = index > 2 and words[index - 1] == ")" and words[index - 3] == "("
        return index - (4 if is_marked and _ITEM_NUMBER.fullmatch(words[index - 2]) else 1)

    def read(self, first: int, stop: int) -> str:
        """Tokens on one line, less any markup between them."""
        if first >= stop:
            return ""
        text = self.text[self.tokens[first].start : self.tokens[stop - 1].end]
        if self.is_plain and text.isprintable() and "  " not in text:
            return text
        return as_read(self.text, self.tokens[first:stop])

    def written(self, argument: Argument) -> str:
        """The argument's own text, unless markup would show in it."""
        return argument.text if self.is_plain else self.read(*argument.tokens)

    def find(self, words: Container[str], first: int, stop: int) -> int | None:
        """The first of these words in a range of tokens, which may overrun the sentence."""
        indices = range(max(first, 0), min(stop, self.size))
        return next((index for index in indices if self.words[index] in words), None)

    def head(self, argument: Argument) -> int:
        """The argument's head, or for want of one its last token."""
        return argument.tokens[1] - 1 if argument.head is None else argument.head
