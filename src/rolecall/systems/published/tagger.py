"""Borrowing predicates, parts of speech and lemmas from another model."""

from collections.abc import Sequence

from msgspec.structs import replace

from rolecall.document import Sentence
from rolecall.runtime.annotator import Options, run
from rolecall.runtime.folder import ModelFolder
from rolecall.systems.table import open_annotator


class Tagger:
    def __init__(self, model: str) -> None:
        self._annotator = open_annotator(ModelFolder.find(model), "cpu", Options(), None)

    def __call__(self, sentences: Sequence[tuple[str, Sentence]]) -> list[Sentence]:
        """Set `predicates` where they are not given, and return tagged copies."""
        copies = [
            (text, replace(one, tokens=self._annotator.unanswered(one.tokens), frames=[]))
            for text, one in sentences
        ]
        run(self._annotator, copies, Options())
        for (_, sentence), (_, copy) in zip(sentences, copies, strict=True):
            sentence.predicates = sorted(frame.predicate.index for frame in copy.frames)
        return [copy for _, copy in copies]
