"""The engine behind `Labeler`, the commands, the server and the integrations.

`prepare` turns any input into sentences, and is where bad input is refused. `stream` labels what it
made. They are apart so that a caller can handle one item's error, or change its sentences, between.
"""

import dataclasses
from bisect import bisect_right
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from rolecall.document import (
    KINDS,
    Document,
    Frame,
    Kind,
    ModelInfo,
    Sentence,
    check_document,
    check_length,
    keep_frames,
    kinds_named,
    link_sentences,
)
from rolecall.entities.features import Floats
from rolecall.errors import InputError
from rolecall.lang.languages import is_english, language_named
from rolecall.layout import Newlines
from rolecall.lexicon.descriptions import Descriptions
from rolecall.runtime.annotator import Annotator, Options
from rolecall.runtime.coreference import CoreferenceHead, EntityReader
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
        *,
        entities: bool = False,
        head: CoreferenceHead | None = None,
    ) -> None:
        self.finds_entities = entities and is_english(language)
        self.head = head
        """Without one, only a document with `clusters` gets entities."""
        self.annotator = annotator
        self.model = model
        self.options = options
        self.threads = threads
        self.language = language_named(language)
        self.newlines = newlines
        self._descriptions = Descriptions.from_data_folder()

    def segment(self, text: str) -> list[Sentence]:
        """Split raw text into sentences and tokens, in the way of the model's language."""
        return self.language.segment(text, None, self.newlines)

    def prepare(self, item: Input, *, keep_predicates: bool = False) -> Document:
        """A new document with sentences and tokens but no frames. Given tokens are kept.

        Raw text in another language than the model's gets no sentences.
        With `keep_predicates`, the predicates of the item's frames become the ones to label.
        """
        document = _document_of(item)
        check_length(len(document.text))
        sentences = [_without_frames(s, keep_predicates) for s in document.sentences]
        document = replace(document, sentences=sentences, entities=None, extra={**document.extra})
        return self.language.prepare(document, self.newlines)

    def stream(
        self,
        documents: Iterable[Document | Pause],
        kinds: Iterable[str] | None = None,
        *,
        trees: bool = False,
        threads: int | None = None,
        quick_start: bool = True,
        on_sentence: Callable[[Sentence], None] | None = None,
        on_states: Callable[[Sentence, Floats], None] | None = None,
        before_job: Callable[[], None] | None = None,
    ) -> Iterator[Document]:
        """Label documents that `prepare` made: in place, lazily and in order.

        `quick_start` makes the first batches small, so that the first result comes soon.
        `before_job` is called before each batch, on any thread. It can raise to stop the work.
        """
        wanted = self.options.kinds if kinds is None else kinds_named(kinds)
        keeps_trees = trees or self.options.trees
        finds_entities = self.finds_entities and self.annotator.gives_trees
        waiting: dict[int, _Waiting] = {}
        readers: dict[int, EntityReader] = {}

        def hear(sentence: Sentence, first: int, states: Floats) -> None:
            # Two chunks of these wait at once. A copy also lets the rest of its batch go.
            waiting[id(sentence)].states[first] = states.astype(np.float16)

        options = dataclasses.replace(
            self.options,
            # The rules for rows read every frame, so that a filter changes no cell.
            kinds=frozenset(KINDS) if keeps_trees and self.annotator.gives_trees else wanted,
            trees=keeps_trees or finds_entities,
            on_states=hear if on_states or (finds_entities and self.head) else None,
        )

        def begin(item: Document | Pause) -> Document | Pause:
            if isinstance(item, Document):
                is_read = finds_entities and (self.head or item.clusters is not None)
                if is_read and is_english(item.language):
                    readers[id(item)] = EntityReader(self.head, item)
                for sentence in item.sentences:
                    is_kept = has_tree(sentence.tokens) or options.trees != keeps_trees
                    arcs = [(t.head, t.relation) for t in sentence.tokens] if is_kept else []
                    waiting[id(sentence)] = _Waiting(readers.get(id(item)), arcs, {})
            return item

        def finish(sentence: Sentence) -> None:
            reader, arcs, parts = waiting.pop(id(sentence))
            windows = [parts[first] for first in sorted(parts)] or [np.empty((0, 0), np.float16)]
            states = np.concatenate(windows, dtype=np.float32)
            if reader:
                reader.read(sentence, states)
            if on_states:
                on_states(sentence, states)
            for token, arc in zip(sentence.tokens, arcs, strict=False):
                token.head, token.relation = arc
            self._finish_frames(sentence, None if options.kinds == wanted else wanted)
            if on_sentence:
                on_sentence(sentence)

        def sign(document: Document) -> Document:
            if reader := readers.pop(id(document), None):
                document.entities = reader.entities()
            document.model = self.model
            link_sentences(document)
            _drop_literal_frames(document)
            _place_frames(document)
            document.layout = None
            return document

        items, threads = map(begin, documents), threads or self.threads
        labelled = annotate(
            self.annotator, options, items, threads, finish, before_job, quick_start=quick_start
        )
        return map(sign, labelled)

    def _finish_frames(self, sentence: Sentence, kinds: Container[Kind] | None) -> None:
        threshold = self.options.argument_threshold
        sentence.frames.sort(key=lambda frame: frame.predicate.index)
        for frame in sentence.frames:
            if threshold and not self.annotator.bio_roles:
                _drop_unsure(frame, threshold)
            self._descriptions.fill(frame)
        if kinds is not None and sentence.predicates is None:
            kept = keep_frames(sentence, lambda frame: frame.predicate.kind in kinds)
            sentence.frames, sentence.context = kept.frames, kept.context
        sentence.predicates = None


class _Waiting(NamedTuple):
    """What is held for a sentence while it is labelled."""

    reader: EntityReader | None
    arcs: list[tuple[int | None, str | None]]
    """The heads and relations to give back: the input's own, or none if trees are unwanted."""
    states: dict[int, NDArray[np.float16]]
    """Each window's, by its first token."""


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
        sentence,
        tokens=tokens,
        frames=[],
        context=[],
        predicates=given,
        partial=False,
        heads_only=False,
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
            sentence.context = [f for f in sentence.context if f.predicate.start not in starts]


def _place_frames(document: Document) -> None:
    """Give each frame the page or the time at which its predicate stands."""
    if document.read_from is None:
        return
    for frame in (f for s in document.sentences for f in (*s.frames, *s.context)):
        frame.page = _in_force(document.read_from.pages, frame.predicate.start)
        frame.time = _in_force(document.read_from.times, frame.predicate.start)


def _in_force(changes: Sequence[tuple[int, Value]], offset: int) -> Value | None:
    count = bisect_right(changes, offset, key=itemgetter(0))
    return changes[count - 1][1] if count else None
