"""The spaCy component `rolecall`, which puts frames in `doc._.frames`. It needs no import."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, cast

import msgspec

from rolecall import document as ours
from rolecall.errors import missing_extra
from rolecall.labeler import Labeler, load
from rolecall.runtime.folder import DEFAULT_MODEL
from rolecall.text.english.sentences import group_sentences

try:
    from spacy.language import Language
    from spacy.tokens import Doc, Span, SpanGroup, Token
except ModuleNotFoundError as error:
    raise missing_extra("spacy", error) from None

__all__ = ["Argument", "Frame", "Predicate"]

_KEY = "rolecall"


@dataclass(frozen=True)
class _Spanned:
    span: Span

    @property
    def text(self) -> str:
        return self.span.text


@dataclass(frozen=True)
class Predicate(_Spanned):
    lemma: str | None
    roleset: str | None
    kind: str | None
    confidence: float | None
    particles: list[Span]


@dataclass(frozen=True)
class Argument(_Spanned):
    role: str
    head: Token | None
    description: str | None
    confidence: float | None


@dataclass(frozen=True)
class Frame:
    predicate: Predicate
    arguments: list[Argument]


class Component:
    def __init__(self, labeler: Labeler) -> None:
        self._labeler = labeler

    def __call__(self, doc: Doc) -> Doc:
        return _store(doc, self._labeler(_document(doc)))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        """The labeller forms its own batches, by length, so `batch_size` has no effect."""
        waiting: deque[Doc] = deque()

        def documents() -> Iterator[ours.Document]:
            for doc in docs:
                waiting.append(doc)
                yield _document(doc)

        for labelled in self._labeler.pipe(documents()):
            yield _store(waiting.popleft(), labelled)


@Language.factory(_KEY, default_config={"model": DEFAULT_MODEL, "kinds": None, "threads": None})
def make_component(
    nlp: Language, name: str, model: str, kinds: list[str] | None, threads: int | None
) -> Component:
    return Component(load(model, kinds=kinds, threads=threads))


def _document(doc: Doc) -> ours.Document:
    def words(tokens: Iterable[Token]) -> list[ours.Token]:
        return [ours.Token(t.text, t.idx, t.idx + len(t)) for t in tokens if not t.is_space]

    text = doc.text
    if doc.has_annotation("SENT_START"):
        groups = filter(None, map(words, doc.sents))
        return ours.Document(text, [ours.Sentence(g[0].start, g[-1].end, g) for g in groups])
    return ours.Document(text, group_sentences(text, words(doc)))


def _store(doc: Doc, labelled: ours.Document) -> Doc:
    """Plain data in a span group, which every kind of saving keeps, as `user_data` is not."""
    stored = []
    for sentence in labelled.sentences:
        for frame in sentence.frames:
            data = msgspec.to_builtins(frame)
            for argument in data["arguments"]:  # By character, to outlive retokenising.
                if "head" in argument:
                    argument["head"] = sentence.tokens[argument["head"]].start
            stored.append(data)
    frames = [_frame(doc, data) for data in stored]
    spans = [part.span for frame in frames for part in (frame.predicate, *frame.arguments)]
    doc.spans[_KEY] = SpanGroup(doc, name=_KEY, attrs={"frames": stored}, spans=spans)
    return doc


def _frame(doc: Doc, data: dict[str, Any]) -> Frame:
    def span(start: int, end: int, label: str = "") -> Span:
        # Expanding finds a span for any offsets inside the text.
        return cast(Span, doc.char_span(start, end, label, alignment_mode="expand"))

    found = data["predicate"]
    predicate = Predicate(
        span(found["start"], found["end"], "V"),
        **{key: found.get(key) for key in ("lemma", "roleset", "kind", "confidence")},
        particles=[span(part["start"], part["end"], "V") for part in found.get("particles", ())],
    )
    arguments = [
        Argument(
            span(a["start"], a["end"], a["role"]),
            a["role"],
            span(a["head"], a["head"] + 1)[0] if "head" in a else None,
            a.get("description"),
            a.get("confidence"),
        )
        for a in data["arguments"]
    ]
    return Frame(predicate, arguments)


def _frames(doc: Doc) -> list[Frame]:
    stored = doc.spans[_KEY].attrs.get("frames", []) if _KEY in doc.spans else []
    return [_frame(doc, data) for data in stored]


# spaCy imports this module into every program, so another package's extension must stay.
if not Doc.has_extension("frames"):
    Doc.set_extension("frames", getter=_frames)
