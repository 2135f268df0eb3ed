"""Documents on their way to the viewer, and back with a person's work on them."""

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rolecall.document import (
    Argument,
    Document,
    Frame,
    Predicate,
    Sentence,
    check_document,
    kind_of,
    link_sentences,
    record_fields,
)
from rolecall.errors import InputError
from rolecall.rows import with_trees
from rolecall.views.outline import Outline, outline
from rolecall.web.links import Link, relinked

_TAGS = {"verb": "VB", "noun": "NN", "adjective": "JJ"}
_VERB_TAGS = {"ed": "VBD", "ing": "VBG", "s": "VBZ"}


class Work(Struct, omit_defaults=True):
    """The keys in which a record says what a person has done. Sentences are counted from 0."""

    checked_sentences: list[int] = []
    corrected_sentences: list[int] = []
    corrected_links: list[Link] = []

    @classmethod
    def taken_from(cls, document: Document) -> "Work":
        """A key of another shape is the user's own, and stays in the record."""
        work = cls()
        for key in [key for key in cls.__struct_fields__ if key in document.extra]:
            try:
                value = getattr(msgspec.convert({key: document.extra[key]}, cls), key)
            except msgspec.ValidationError:
                continue
            setattr(work, key, value)
            del document.extra[key]
        # A record of 0.2 shows a correction only by its lack of a confidence.
        is_own = [[label.confidence is None for label in labels_of(s)] for s in document.sentences]
        if not work.corrected_sentences and not all(map(all, is_own)):
            work.corrected_sentences = [n for n, each in enumerate(is_own) if any(each)]
        return work


class DraftSentence(Struct):
    sentence: str
    frames: list[Frame]
    checked: bool = False
    corrected: bool = False


class Draft(Struct):
    record: str
    passages: list[DraftSentence]
    title: str | None = None
    links: list[Link] = []

    def document(self) -> Document:
        """With the corrections made, and the trees that rows need."""
        (document,) = with_trees([self.bare_document()])
        document = relinked(document, self.links)
        check_document(document)
        return document

    def bare_document(self) -> Document:
        try:
            document = Document.from_dict(msgspec.json.decode(self.record))
            document.sentences = list(map(_sentence, self.passages))
        except (msgspec.DecodeError, RecursionError) as error:
            raise InputError(f"not a valid record: {error}") from None
        check_document(document)
        link_sentences(document)
        for passage, sentence in zip(self.passages, document.sentences, strict=True):
            if passage.corrected:
                _retag(sentence)
        return document


def _sentence(passage: DraftSentence) -> Sentence:
    sentence = msgspec.json.decode(passage.sentence, type=Sentence)
    added = {frame.predicate.index for frame in passage.frames}
    context = [frame for frame in sentence.context if frame.predicate.index not in added]
    return replace(sentence, frames=passage.frames, context=context)


def labels_of(sentence: Sentence) -> list[Predicate | Argument]:
    labels: list[Predicate | Argument] = [frame.predicate for frame in sentence.frames]
    return labels + [argument for frame in sentence.frames for argument in frame.arguments]


def _retag(sentence: Sentence) -> None:
    """A model learns a predicate's kind from its tag, so that follows the kind that was chosen."""
    for predicate in (frame.predicate for frame in sentence.frames):
        token = sentence.tokens[predicate.index]
        if predicate.kind in _TAGS and kind_of(None, token.pos) not in (None, predicate.kind):
            endings = _VERB_TAGS.items() if predicate.kind == "verb" else ()
            fitting = (tag for ending, tag in endings if token.text.endswith(ending))
            token.pos = next(fitting, _TAGS[predicate.kind])


def for_viewer(document: Document, title: str | None, work: Work | None = None) -> Outline:
    """An outline from which the viewer can make a draft."""
    shown = outline(document, title)
    shown.record = msgspec.json.encode(record_fields(replace(document, sentences=[]))).decode()
    shown.work = work
    for passage, sentence in zip(shown.passages, document.sentences, strict=True):
        passage.sentence = msgspec.json.encode(replace(sentence, frames=[])).decode()
    return shown
