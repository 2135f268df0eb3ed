"""Choosing frames by lemma, roleset, role and confidence."""

from collections.abc import Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from rolecall.document import Document, Frame
from rolecall.errors import InputError
from rolecall.roles import long_role

Names = str | Iterable[str] | None


@dataclass(frozen=True)
class Selection:
    lemmas: frozenset[str]
    rolesets: frozenset[str]
    roles: frozenset[str]
    min_confidence: float

    @classmethod
    def of(cls, lemma: Names, roleset: Names, role: Names, min_confidence: float) -> "Selection":
        if not 0 <= min_confidence <= 1:
            raise InputError(f"a confidence is from 0 to 1, not {min_confidence}")
        roles = frozenset(long_role(name.upper()) for name in _lowered(role))
        lemmas = frozenset(name.replace(" ", "_") for name in _lowered(lemma))
        return cls(lemmas, _lowered(roleset), roles, min_confidence)

    def __bool__(self) -> bool:
        return bool(self.lemmas or self.rolesets or self.roles or self.min_confidence)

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
        sentences = [
            replace(sentence, frames=list(filter(self.matches, sentence.frames)))
            for sentence in document.sentences
        ]
        return replace(document, sentences=sentences)


def select(
    document: Document,
    *,
    lemma: Names = None,
    roleset: Names = None,
    role: Names = None,
    min_confidence: float = 0,
) -> Document:
    """The document with only the frames that pass every test given. Letter case is ignored.

    Args:
        document: A labelled document. It is not changed.
        lemma: One or several, of the predicate or its roleset: "acquire" finds "acquisition" too.
        roleset: One or several, such as "buy.01".
        role: One or several, all of which the frame must have.
        min_confidence: The least confidence of the predicate.
    """
    return Selection.of(lemma, roleset, role, min_confidence).apply(document)


def _lowered(names: Names) -> frozenset[str]:
    return frozenset(
        n.strip().lower() for n in ([names] if isinstance(names, str) else names or ())
    )
