"""Choosing frames by lemma, roleset, role and confidence."""

from collections.abc import Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from rolecall.document import Document, Frame
from rolecall.errors import InputError
from rolecall.events.event import HAPPENED, Event
from rolecall.events.events import events_of
from rolecall.roles import long_role

Names = str | Iterable[str] | None


@dataclass(frozen=True)
class Selection:
    lemmas: frozenset[str] = frozenset()
    rolesets: frozenset[str] = frozenset()
    roles: frozenset[str] = frozenset()
    min_confidence: float = 0
    happened: frozenset[str] = frozenset()

    @classmethod
    def of(
        cls,
        lemma: Names,
        roleset: Names,
        role: Names,
        min_confidence: float,
        happened: Names = None,
    ) -> "Selection":
        verdicts = _lowered(happened)
        if unknown := sorted(verdicts.difference(HAPPENED)):
            raise InputError(f"happened is yes, no or unsure, not {unknown[0]!r}")
        if not 0 <= min_confidence <= 1:
            raise InputError(f"a confidence is from 0 to 1, not {min_confidence}")
        roles = frozenset(long_role(name.upper()) for name in _lowered(role))
        lemmas = frozenset(name.replace(" ", "_") for name in _lowered(lemma))
        return cls(lemmas, _lowered(roleset), roles, min_confidence, verdicts)

    def __bool__(self) -> bool:
        return any((self.lemmas, self.rolesets, self.roles, self.min_confidence, self.happened))

    def __str__(self) -> str:
        tests = {
            "lemma": " or ".join(sorted(self.lemmas)),
            "roleset": " or ".join(sorted(self.rolesets)),
            "role": " and ".join(sorted(self.roles)),
            "happened": " or ".join(sorted(self.happened)),
            "confidence at least": self.min_confidence,
        }
        return "; ".join(f"{name} {value}" for name, value in tests.items() if value)

    def keeps(self, event: Event) -> bool:
        return not self or (
            event.happened in (self.happened or HAPPENED) and self.matches(event.frame)
        )

    def matches(self, frame: Frame) -> bool:
        predicate = frame.predicate
        roleset = (predicate.roleset or "").lower()
        lemmas = {(predicate.lemma or predicate.text).lower(), roleset.rpartition(".")[0]}
        return (
            (not self.lemmas or not self.lemmas.isdisjoint(lemmas))
            and (not self.rolesets or roleset in self.rolesets)
            and self.roles <= {argument.role.upper() for argument in frame.arguments}
            and (predicate.confidence is None or predicate.confidence >= self.min_confidence)
        )

    def apply(self, document: Document) -> Document:
        """The document with only the frames that pass, each as it was."""
        sentences = [
            replace(s, frames=list(filter(self.matches, s.frames))) for s in document.sentences
        ]
        if self.happened:
            for sentence, (_, events) in zip(sentences, events_of(document), strict=True):
                kept = {e.frame.predicate.index for e in events if e.happened in self.happened}
                sentence.frames = [f for f in sentence.frames if f.predicate.index in kept]
        return replace(document, sentences=sentences)


def select(
    document: Document,
    *,
    lemma: Names = None,
    roleset: Names = None,
    role: Names = None,
    min_confidence: float = 0,
    happened: Names = None,
) -> Document:
    """The document with only the frames that pass every test given. Letter case is ignored.

    Args:
        document: A labelled document. It is not changed.
        lemma: One or several, of the predicate or its roleset: "acquire" finds "acquisition" too.
        roleset: One or several, such as "buy.01".
        role: One or several, all of which the frame must have.
        min_confidence: The least confidence of the predicate.
        happened: One or several of "yes", "no" and "unsure", as `event_rows` gives them.
    """
    return Selection.of(lemma, roleset, role, min_confidence, happened).apply(document)


def _lowered(names: Names) -> frozenset[str]:
    return frozenset(
        n.strip().lower() for n in ([names] if isinstance(names, str) else names or ())
    )
