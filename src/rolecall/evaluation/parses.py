"""Giving sentences the dependency trees of a separate CoNLL-U file."""

from collections.abc import Iterator
from pathlib import Path

from rolecall.document import Document, Sentence
from rolecall.evaluation.scoring.pairing import mismatch
from rolecall.formats.inputs import Inputs
from rolecall.syntax.dependencies import has_tree


class Parses:
    """The file has the same sentences as the input, in the same order."""

    def __init__(self, path: Path, encoding: str | None) -> None:
        self._inputs = Inputs([path], "conllu", encoding=encoding)
        self._parses: Iterator[Sentence] = (s for d in self._inputs for s in d.sentences)

    def give(self, document: Document) -> Document:
        for sentence in filter(lambda sentence: sentence.tokens, document.sentences):
            if (parse := next(self._parses, None)) is None:
                words = " ".join(sentence.words)[:40]
                raise self._inputs.error(f"the parses end here, with none for {words!r}")
            if cause := mismatch(sentence, parse):
                raise self._inputs.error(f"{cause} in the input")
            if not has_tree(parse.tokens):
                raise self._inputs.error("this sentence has no tree")
            for token, parsed in zip(sentence.tokens, parse.tokens, strict=True):
                token.head, token.relation = parsed.head, parsed.relation
        return document

    def check_used_up(self) -> None:
        if next(self._parses, None) is not None:
            raise self._inputs.error("the input has ended, and this parse is left over")
