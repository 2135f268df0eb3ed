"""What the viewer's editor asks of the lexicon and the model."""

import msgspec
from msgspec.structs import replace

from rolecall.document import AUXILIARY_ROLESETS, Document, kind_of
from rolecall.errors import InputError
from rolecall.lexicon.descriptions import GENERAL, Descriptions, Sense
from rolecall.runtime.engine import Engine
from rolecall.views.outline import outline
from rolecall.web.drafts import Draft
from rolecall.web.jobs import Job

_LINKS_NAMED = 3


class _Word(msgspec.Struct):
    lemma: str
    roleset: str | None = None


class _NewPredicate(msgspec.Struct):
    draft: Draft
    index: int


class Corrector:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._descriptions = Descriptions.from_data_folder()

    def senses(self, job: Job) -> bytes:
        """The rolesets of a predicate's lemma, and of the word that names its present one."""
        word = msgspec.convert(job.json(), _Word)
        lemmas = (word.lemma, (word.roleset or "").rpartition(".")[0])
        senses = {sense.id: sense for lemma in lemmas for sense in self._descriptions.senses(lemma)}
        return msgspec.json.encode(
            [
                {
                    "id": sense.id,
                    "gloss": sense.name,
                    "hint": _hint(sense),
                    "roles": {role.role: role.description for role in sense.roles},
                }
                for sense in senses.values()
            ]
        )

    def propose(self, job: Job) -> bytes:
        """The model's frame for a word that the user says is a predicate."""
        wanted = msgspec.convert(job.json(), _NewPredicate)
        document = _document(wanted.draft)
        document.sentences = [replace(document.sentences[-1], predicates=[wanted.index])]
        (labelled,) = self._engine.stream([self._engine.prepare(document)])
        (frame,) = labelled.frames
        frame.predicate.confidence = None
        return msgspec.json.encode(frame)

    def complete(self, job: Job) -> bytes:
        """The last passage, with all that follows from its corrected senses and roles."""
        document = _document(msgspec.convert(job.json(), Draft))
        sentence = document.sentences[-1]
        for frame in sentence.frames:
            predicate = frame.predicate
            if predicate.confidence is None:  # A person chose the sense.
                kind = kind_of(predicate.roleset, sentence.tokens[predicate.index].pos)
                predicate.kind = kind or predicate.kind
            self._descriptions.fill(frame)
        return msgspec.json.encode(outline(document).passages[-1])


def _document(draft: Draft) -> Document:
    if not draft.passages:
        raise InputError("there is no sentence")
    return draft.document()


def _hint(sense: Sense) -> str:
    """PropBank's gloss is a download. Without it, linked frames and roles tell senses apart."""
    if sense.id in AUXILIARY_ROLESETS:
        return "auxiliary verb"
    links = sense.framenet or [f"like “{name.partition('-')[0]}”" for name in sense.verbnet]
    named = ", ".join(list(dict.fromkeys(links))[:_LINKS_NAMED]).replace("_", " ").lower()
    roles = ", ".join(r.description for r in sense.roles if r.description != GENERAL.get(r.role))
    return " ".join(filter(None, [named, roles and f"(with {roles})"]))
