"""Giving a system another's trees, and measuring the trees that it used."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from rolecall.corpora.corpus import sentences_of
from rolecall.document import Document, Sentence
from rolecall.evaluation.labelling import Evaluation, hide_answers
from rolecall.evaluation.scoring.tallies import Accuracy, Tally
from rolecall.labeler import Labeler, load
from rolecall.syntax.conversion import as_heads
from rolecall.syntax.dependencies import has_tree
from rolecall.syntax.phrases import leaves_of
from rolecall.systems.published.features.candidates import prune


def _pairs(
    first: Sequence[Document], second: Sequence[Document]
) -> Iterator[tuple[Sentence, Sentence]]:
    return zip(sentences_of(first), sentences_of(second), strict=True)


def _with_parses(
    documents: Sequence[Document], parser: Labeler
) -> Iterator[tuple[Sentence, Sentence]]:
    parsed = parser.engine.stream([hide_answers(parser, one, "given") for one in documents])
    return _pairs(documents, list(parsed))


def lack_dependencies(documents: Sequence[Document]) -> bool:
    return not all(has_tree(sentence.tokens) for sentence in sentences_of(documents))


def give_dependencies(documents: Sequence[Document], model: str, threads: int | None) -> None:
    for sentence, own in _with_parses(documents, load(model, entities=False, threads=threads)):
        for token, source in zip(sentence.tokens, own.tokens, strict=True):
            token.head, token.relation = source.head, source.relation


def give_constituents(documents: Sequence[Document], model: Path, threads: int | None) -> None:
    for sentence, own in _with_parses(documents, load(model, syntax="own", threads=threads)):
        sentence.constituents = own.constituents


def as_own_heads(documents: Sequence[Document], *, by_dependencies: bool) -> list[Document]:
    """Otherwise by constituents, whatever dependencies the input had."""

    def cut(text: str, sentence: Sentence) -> Sentence:
        if not by_dependencies:
            tokens = [replace(token, head=None, relation=None) for token in sentence.tokens]
            sentence = replace(sentence, tokens=tokens)
        return as_heads(text, sentence)

    return [replace(d, sentences=[cut(d.text, s) for s in d.sentences]) for d in documents]


def attachment(gold: Sequence[Document], used: Sequence[Document]) -> dict[str, float]:
    scores = Evaluation("given", "tokens")
    for truth, guess in zip(gold, used, strict=True):
        scores.add(truth, guess)
    found = {"UAS": scores.unlabelled_attachment, "LAS": scores.labelled_attachment}
    return {name: accuracy.value for name, accuracy in found.items() if accuracy.total}


def bracketing(gold: Sequence[Document], used: Sequence[Document]) -> dict[str, float]:
    """The F1 of labelled brackets, and the share of gold spans that pruning keeps."""
    brackets, kept = Tally(), Accuracy()
    for truth, guess in _pairs(gold, used):
        wanted, found = ({(c.label, *c.tokens) for c in s.constituents} for s in (truth, guess))
        brackets.add(len(wanted & found), len(wanted), len(found))
        leaves = leaves_of(guess)
        for frame in truth.frames:
            candidates = {(node.first, node.stop) for node in prune(leaves[frame.predicate.index])}
            for argument in frame.arguments:
                kept.add(tuple(argument.tokens) in candidates)
    return {"Brackets": brackets.f1, "Pruning recall": kept.value}
