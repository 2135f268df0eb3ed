"""The spaCy component `rolecall`, which fills `doc._.frames` and `doc._.entities`."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from rolecall import document as ours
from rolecall.errors import InputError, missing_extra
from rolecall.labeler import Labeler, load
from rolecall.layout import Newlines
from rolecall.runtime.folder import DEFAULT_MODEL
from rolecall.text.alignment import align

try:
    from spacy.language import Language
    from spacy.tokens import Doc, Span, Token

    from rolecall.integrations import _spacy_store as store
except ModuleNotFoundError as error:
    raise missing_extra("spacy", error) from None

__all__ = ["Argument", "Entity", "Frame", "Predicate", "as_document"]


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
    factuality: float | None = None
    verbnet: list[str] = field(default_factory=list)
    framenet: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Argument(_Spanned):
    role: str
    head: Token | None
    description: str | None
    confidence: float | None
    thematic: str | None = None


@dataclass(frozen=True)
class Frame:
    predicate: Predicate
    arguments: list[Argument]


@dataclass(frozen=True)
class Entity:
    name: str | None
    type: str | None
    mentions: list[Span]


class Component:
    def __init__(self, labeler: Labeler) -> None:
        self._labeler = labeler

    def __call__(self, doc: Doc) -> Doc:
        (labelled,) = self.pipe([doc])
        return labelled

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        """The labeller forms its own batches, by length, so `batch_size` has no effect."""
        waiting: deque[Doc] = deque()

        def documents() -> Iterator[ours.Document]:
            for doc in docs:
                waiting.append(doc)
                yield self._unlabelled(doc)

        for labelled in self._labeler.engine.stream(documents()):
            yield store.write(waiting.popleft(), labelled)

    def _unlabelled(self, doc: Doc) -> ours.Document:
        text = doc.text
        ours.check_length(len(text))
        tokens = [ours.Token(t.text, t.idx, t.idx + len(t)) for t in doc if not t.is_space]
        starts = [s.start_char for s in doc.sents] if doc.has_annotation("SENT_START") else None
        return ours.Document(text, align(text, tokens, self._labeler.engine.segment(text), starts))


@Language.factory(
    store.KEY,
    default_config={
        "model": DEFAULT_MODEL,
        "kinds": None,
        "threads": None,
        "newlines": "auto",
        "entities": True,
    },
)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    kinds: list[str] | None,
    threads: int | None,
    newlines: Newlines = "auto",
    entities: bool = True,
) -> Component:
    return Component(
        load(model, kinds=kinds, threads=threads, newlines=newlines, entities=entities)
    )


def as_document(doc: Doc | Span) -> ours.Document:
    """What the component found, as a rolecall document. Its tags are the model's, not spaCy's."""
    part = doc[:]
    document = ours.Document(doc.text, store.sentences(part) if len(doc) else [])
    tagged = {token.start for sentence in document.sentences for token in sentence.tokens}
    is_whole = all(frame.predicate.start in tagged for frame in document.frames)
    if not is_whole or (not tagged and any(map(str.isalnum, document.text))):
        raise InputError(
            "this spaCy document has not been through the rolecall component, or was copied "
            "without its user data; run the component on it"
        )
    document.entities = store.entities(part) if len(doc) else None
    ours.link_sentences(document)
    return document


def _frames(doc: Doc | Span) -> list[Frame]:
    part = doc[:]
    return [_frame(part, frame) for frame in store.frames(part)] if len(doc) else []


def _entities(doc: Doc | Span) -> list[Entity]:
    part = doc[:]

    def span(start: int, end: int) -> Span:
        return store.span_at(part.doc, part.start_char + start, part.start_char + end)

    found = store.entities(part) if len(doc) else None
    return [Entity(e.name, e.type, [span(*m) for m in e.mentions]) for e in found or ()]


def _frame(part: Span, frame: ours.Frame) -> Frame:
    def span(start: int, end: int, label: str = "") -> Span:
        return store.span_at(part.doc, part.start_char + start, part.start_char + end, label)

    found = frame.predicate
    predicate = Predicate(
        span(found.start, found.end, "V"),
        found.lemma,
        found.roleset,
        found.kind,
        found.confidence,
        [span(particle.start, particle.end, "V") for particle in found.particles],
        found.factuality,
        found.verbnet,
        found.framenet,
    )
    arguments = [
        Argument(
            span(a.start, a.end, a.role),
            a.role,
            None if a.head is None else span(a.head, a.head + 1)[0],
            a.description,
            a.confidence,
            a.thematic,
        )
        for a in frame.arguments
    ]
    return Frame(predicate, arguments)


# spaCy imports this module into every program, so another package's extension must stay.
for _holder in (Doc, Span):
    for _name, _getter in (("frames", _frames), ("entities", _entities)):
        if not _holder.has_extension(_name):
            _holder.set_extension(_name, getter=_getter)
