"""Lining up gold and predicted sentences, and refusing files that do not line up."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from os import PathLike
from pathlib import Path

from rolecall.document import Document, Sentence
from rolecall.entities.gold import marked_entities
from rolecall.errors import InputError
from rolecall.evaluation.scoring.matching import Unit
from rolecall.formats import registry
from rolecall.formats.corpora.columns import TableFormat
from rolecall.formats.corpora.conll09 import Conll09
from rolecall.formats.corpora.dialect import NO_WORD
from rolecall.formats.inputs import Inputs
from rolecall.syntax.conversion import as_heads
from rolecall.text.pieces import normalise

Corpus = str | PathLike[str] | Iterable[Document]
"""A file, a folder or documents."""

_READERS = registry.CORPUS_READERS | {"conll09": TableFormat(Conll09(trees=False)).read}


class Side:
    """The gold corpus or one system's output, read once."""

    def __init__(self, corpus: Corpus, form: str | None, role: str, encoding: str | None) -> None:
        self._inputs, self.name, self._count = None, role, 0
        if isinstance(corpus, str | PathLike):
            self.name = str(corpus)
            corpus = self._inputs = Inputs(
                [Path(corpus)], form, readers=_READERS, encoding=encoding
            )
        self._documents = iter(corpus)
        self.sources = self._inputs.sources if self._inputs else []

    @property
    def format(self) -> str | None:
        return self._inputs.format if self._inputs else None

    @property
    def place(self) -> str:
        return self._inputs.place if self._inputs else f"{self.name}, sentence {self._count}"

    def has_only_chains(self) -> bool:
        """Whether the first document has chains, and either no sentences or none with frames."""
        if (first := next(self._documents, None)) is None:
            return False
        self._documents = chain([first], self._documents)
        has_roles = any(sentence.frames or not sentence.partial for sentence in first.sentences)
        return marked_entities(first) is not None and not has_roles

    def documents(self) -> Iterator[Document]:
        return self._documents

    def __iter__(self) -> Iterator[tuple[Document, Sentence]]:
        for document in self._documents:
            if document.text.strip() and not document.sentences:
                raise InputError(f"{self.place}: this record has not been labelled")
            for sentence in document.sentences:
                if sentence.tokens:
                    self._count += 1
                    indices = {frame.predicate.index for frame in sentence.frames}
                    if len(indices) != len(sentence.frames):
                        raise InputError(f"{self.place}: a predicate has two frames")
                    yield document, sentence


@dataclass(frozen=True)
class Pair:
    gold: Sentence
    predicted: list[Sentence]
    """One for each system."""
    unit: Unit
    genre: str | None
    documents: tuple[Document, Document]
    """Those that hold the gold sentence and the first system's."""


def pairs(gold: Side, systems: Sequence[Side], unit: Unit | None) -> Iterator[Pair]:
    """By default the unit is heads if any side has only heads, and spans otherwise."""
    sides, count, warned = [gold, *systems], 0, False
    for count, entries in enumerate(zip_longest(*sides), 1):
        if None in entries:
            ended = sides[entries.index(None)]
            longer = next(side for side, entry in zip(sides, entries, strict=True) if entry)
            raise InputError(
                f"{longer.place}: this sentence has no counterpart, "
                f"since {ended.name} ends after {count - 1:,} sentences"
            )
        document, truth = entries[0]
        unit = unit or ("heads" if any(sentence.heads_only for _, sentence in entries) else "spans")
        sentences = []
        for side, (own_document, sentence) in zip(sides, entries, strict=True):
            if cause := sentence is not truth and mismatch(truth, sentence):
                message = f"{side.place}: {cause} at {gold.place}"
                # CoNLL-2009's scorer lets no word affect a score.
                if gold.format != "conll09" or len(sentence.tokens) != len(truth.tokens):
                    raise InputError(message)
                if not warned:
                    warnings.warn(f"{message}; scoring it all the same", stacklevel=3)
                warned = True
            try:
                sentences.append(_in_unit(own_document.text, sentence, unit))
            except InputError as error:
                raise InputError(f"{side.place}: {error}") from None
        genre = document.extra.get("genre")
        genre = genre if isinstance(genre, str) else None
        yield Pair(sentences[0], sentences[1:], unit, genre, (document, entries[1][0]))
    if count == 0:
        raise InputError(f"{gold.name}: there are no sentences to score")


def document_pairs(gold: Side, system: Side) -> Iterator[tuple[Document, Document]]:
    """For chains alone, which need the same texts but not the same sentences."""
    for truth, guess in zip_longest(gold.documents(), system.documents()):
        if truth is None or guess is None:
            longer, ended = (system, gold) if truth is None else (gold, system)
            raise InputError(f"{longer.place}: this document has no counterpart in {ended.name}")
        if truth.text != guess.text:
            raise InputError(f"{system.place}: the text is not that of {gold.place}")
        if marked_entities(guess) is None:
            raise InputError(f'{system.place}: this record has no "entities" or "clusters"')
        yield truth, guess


def mismatch(gold: Sentence, predicted: Sentence) -> str | None:
    if len(gold.tokens) != len(predicted.tokens):
        return f"the sentence has {len(predicted.tokens)} tokens, but {len(gold.tokens)}"
    for number, (wanted, found) in enumerate(zip(gold.tokens, predicted.tokens, strict=True), 1):
        if wanted.text != found.text and NO_WORD not in (wanted.text, found.text):  # noqa: SIM102
            if _comparable(wanted.text) != _comparable(found.text):
                return f"token {number} is {found.text[:40]!r}, but {wanted.text[:40]!r}"
    return None


def _comparable(word: str) -> str:
    """Without what formats and systems commonly change: case, escapes and inner spaces."""
    return "".join(normalise(word).lower().replace("_", " ").split())


def _in_unit(text: str, sentence: Sentence, unit: Unit) -> Sentence:
    if unit == "heads":
        return as_heads(text, sentence)
    if sentence.heads_only:
        raise InputError("this sentence has only head words, so it can be scored on heads alone")
    return sentence
