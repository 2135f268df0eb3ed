"""A corpus being prepared: its splits, and what was left out of them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from rolecall.document import Document, Sentence
from rolecall.lexicon.rolesets import Roleset

SPLITS = ("train", "dev", "test")
EXAMPLES = "examples"
"""The split that holds further training sentences, which a recipe may mix in."""

PENN_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}


@dataclass
class Corpus:
    splits: dict[str, list[Document]] = field(default_factory=lambda: {s: [] for s in SPLITS})
    rolesets: list[Roleset] = field(default_factory=list)
    losses: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """For each reason, the names of the things that it left out."""


def sentences_of(documents: Iterable[Document]) -> Iterator[Sentence]:
    return (sentence for document in documents for sentence in document.sentences)


def fingerprint(sentence: Sentence) -> str:
    """Equal for two sentences that differ only in case, punctuation or tokenising."""
    return re.sub(r"[\W_]+", "", "".join(sentence.words).lower())


class HeldOut:
    """Dev and test sentences. A long run of shared words counts, since splitting may differ."""

    _RUN_WORDS = 8

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._marks = {mark for sentence in sentences for mark in self._marks_of(sentence)}

    def __contains__(self, sentence: Sentence) -> bool:
        return not self._marks.isdisjoint(self._marks_of(sentence))

    def _marks_of(self, sentence: Sentence) -> Iterator[str]:
        yield fingerprint(sentence)
        words = re.findall(r"[^\W_]+", " ".join(sentence.words).lower())
        for first in range(len(words) - self._RUN_WORDS + 1):
            yield " ".join(words[first : first + self._RUN_WORDS])


def first_sentences(documents: Iterable[Document], limit: int | None) -> Iterator[Document]:
    """The documents, cut off after `limit` sentences in all."""
    for document in documents:
        if limit is not None:
            del document.sentences[limit:]
            limit -= len(document.sentences)
        yield document
        if limit == 0:
            return
