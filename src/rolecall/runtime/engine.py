"""The engine behind `Labeler`, the commands, the server and the integrations.

`prepare` turns any input into sentences, and is where bad input is refused. `stream` labels what it
made. They are apart so that a caller can handle one item's error, or change its sentences, between.
"""

import dataclasses
import warnings
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any, TypeVar

from msgspec.structs import replace

from rolecall.document import (
    Document,
    Frame,
    ModelInfo,
    Sentence,
    check_document,
    check_length,
    kinds_named,
    link_sentences,
)
from rolecall.errors import InputError
from rolecall.lang.languages import language_named
from rolecall.layout import Layout, Newlines
from rolecall.lexicon.descriptions import Descriptions
from rolecall.runtime.annotator import Annotator, Options
from rolecall.runtime.pipeline import Pause, annotate
from rolecall.syntax.dependencies import has_tree

Input = str | Mapping[str, Any] | Document
Value = TypeVar("Value")


class Engine:
    """A loaded model with its settings. One engine can serve many threads."""

    def __init__(
        self,
        annotator: Annotator,
        model: ModelInfo,
        options: Options,
        threads: int,
        language: str,
        newlines: Newlines,
    ) -> None:
        self.annotator = annotator
        self.model = model
        self.options = options
        self.threads = threads
        self.language = language_named(language)
        self.newlines = newlines
        self._descriptions = Descriptions.from_data_folder()
        self._has_warned_of_language = False

    def segment(self, text: str, layout: Layout | None = None) -> list[Sentence]:
        """Split raw text into sentences and tokens, in the way of the model's language."""
        sentences = self.language.segment(text, layout, self.newlines)
        if not self._has_warned_of_language and self.language.is_foreign(sentences):
            self._has_warned_of_language = True
            warnings.warn(self.language.foreign_warning, stacklevel=2)
        return sentences

    def prepare(self, item: Input, *, keep_predicates: bool = False) -> Document:
        """A new document with sentences and tokens but no frames. Given tokens are kept.

        With `keep_predicates`, the predicates of the item's frames become the ones to label.
        """
        document = _document_of(item)
        check_length(len(document.text))
        sentences = [_without_frames(s, keep_predicates) for s in document.sentences]
        sentences = sentences or self.segment(document.text, document.layout)
        return replace(document, sentences=sentences, extra={**document.extra})

    def stream(
        self,
        documents: Iterable[Document | Pause],
        kinds: Iterable[str] | None = None,
        *,
        trees: bool = False,
        on_sentence: Callable[[Sentence], None] | None = None,
        before_job: Callable[[], None] | None = None,
    ) -> Iterator[Document]:
        """Label documents that `prepare` made: in place, lazily and in order.

        `before_job` is called before each batch, on any thread. It can raise to stop the work.
        """
        options = dataclasses.replace(
            self.options,
            kinds=self.options.kinds if kinds is None else kinds_named(kinds),
            trees=trees or self.options.trees,
        )
        given_trees: dict[int, list[tuple[int | None, str | None]]] = {}

        def begin(item: Document | Pause) -> Document | Pause:
            for sentence in item.sentences if isinstance(item, Document) else ():
                if has_tree(sentence.tokens):
                    given_trees[id(sentence)] = [(t.head, t.relation) for t in sentence.tokens]
            return item

        def finish(sentence: Sentence) -> None:
            for token, arc in zip(sentence.tokens, given_trees.pop(id(sentence), ()), strict=False):
                token.head, token.relation = arc
            sentence.predicates = None
            sentence.frames.sort(key=lambda frame: frame.predicate.index)
            for frame in sentence.frames:
                if options.argument_threshold and not self.annotator.bio_roles:
                    _drop_unsure(frame, options.argument_threshold)
                self._descriptions.fill(frame)
            if on_sentence:
                on_sentence(sentence)

        items = map(begin, documents)
        labelled = annotate(self.annotator, options, items, self.threads, finish, before_job)
        return map(self._sign, labelled)

    def _sign(self, document: Document) -> Document:
        document.model = self.model
        link_sentences(document)
        _drop_literal_frames(document)
        _place_frames(document)
        document.layout = None
        return document


def _document_of(item: Input) -> Document:
    if isinstance(item, str):
        return Document(str(item))
    if isinstance(item, Mapping):
        return Document.from_dict(item)
    if not isinstance(item, Document):
        raise InputError(f"expected a string, a record or a Document, not {type(item).__name__}")
    check_document(item)
    return item


def _without_frames(sentence: Sentence, keep_predicates: bool) -> Sentence:
    given = sentence.predicates
    if keep_predicates and given is None:
        given = [frame.predicate.index for frame in sentence.frames]
    tokens = [replace(token) for token in sentence.tokens]
    return replace(
        sentence, tokens=tokens, frames=[], predicates=given, partial=False, heads_only=False
    )


def _drop_unsure(frame: Frame, threshold: float) -> None:
    """For a system with no BIO tags. The others apply the threshold as they build a frame."""
    frame.arguments = [
        a for a in frame.arguments if a.confidence is None or a.confidence >= threshold
    ]


def _drop_literal_frames(document: Document) -> None:
    """Code and the like can be in an argument, but is no predicate."""
    if document.layout and (starts := {start for start, _ in document.layout.literals}):
        for sentence in document.sentences:
            sentence.frames = [f for f in sentence.frames if f.predicate.start not in starts]


def _place_frames(document: Document) -> None:
    """Give each frame the page or the time at which its predicate stands."""
    if document.read_from is None:
        return
    for frame in document.frames:
        frame.page = _in_force(document.read_from.pages, frame.predicate.start)
        frame.time = _in_force(document.read_from.times, frame.predicate.start)


def _in_force(changes: Sequence[tuple[int, Value]], offset: int) -> Value | None:
    count = bisect_right(changes, offset, key=itemgetter(0))
    return changes[count - 1][1] if count else None
