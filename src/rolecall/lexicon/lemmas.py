"""Lemmas as edits to a word's ending, so that a classifier can choose one for any word."""

from os.path import commonprefix
from typing import NamedTuple


class LemmaRule(NamedTuple):
    keep_case: bool
    remove: int
    append: str

    @classmethod
    def between(cls, word: str, lemma: str) -> "LemmaRule":
        shared = len(commonprefix([word.lower(), lemma.lower()]))  # noqa: RUF071 (not paths)
        return cls(lemma != lemma.lower(), len(word.lower()) - shared, lemma[shared:])

    def apply(self, word: str) -> str:
        if not self.keep_case:
            word = word.lower()
        if self.remove > len(word):
            return word
        return word[: len(word) - self.remove] + self.append or word
