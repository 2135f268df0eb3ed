"""What the viewer's editor asks of the lexicon and the model."""

import re

import msgspec

from rolecall.document import AUXILIARY_ROLESETS
from rolecall.errors import InputError
from rolecall.lexicon.descriptions import GENERAL, Descriptions, Sense
from rolecall.lexicon.links import rolesets_by_alias
from rolecall.lexicon.word_forms import irregular_verbs, stems
from rolecall.runtime.engine import Engine
from rolecall.web.drafts import Draft, for_viewer
from rolecall.web.jobs import Job

_LINKS_NAMED = 3
_MOST_WORDS_FOUND = 12
_SENSE_NUMBER = re.compile(r"\.\w*$")


class _NewPredicate(msgspec.Struct):
    draft: Draft
    index: int


class Corrector:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._descriptions = Descriptions.from_data_folder()

    def senses(self, job: Job) -> bytes:
        """The rolesets of some lemmas, or of the words that name some rolesets."""
        return self._senses(msgspec.convert(job.json(), list[str]))

    def find_senses(self, job: Job) -> bytes:
        """The rolesets of a word in any form, or else of the words that begin so."""
        typed = _SENSE_NUMBER.sub("", "_".join(msgspec.convert(job.json(), str).lower().split()))
        known = rolesets_by_alias()
        words = [w for w in (typed, *irregular_verbs(typed), *stems(typed)) if w in known]
        begun = sorted(word for word in known if word.startswith(typed))
        return self._senses(words or begun[:_MOST_WORDS_FOUND])

    def _senses(self, words: list[str]) -> bytes:
        lemmas = (_SENSE_NUMBER.sub("", word) for word in words)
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
        document = wanted.draft.bare_document()
        if len(document.sentences) != 1:
            raise InputError("a predicate is added to one sentence")
        document.sentences[0].predicates = [wanted.index]
        (labelled,) = self._engine.stream([self._engine.prepare(document)])
        (frame,) = labelled.frames
        return msgspec.json.encode(frame)

    def complete(self, job: Job) -> bytes:
        """A document with all that follows from its corrections, which can reach any row."""
        draft = msgspec.convert(job.json(), Draft)
        for passage in draft.passages:
            for frame in passage.frames if passage.corrected else ():
                self._descriptions.fill(frame)
        return msgspec.json.encode(for_viewer(draft.document(), draft.title))


def _hint(sense: Sense) -> str:
    """PropBank's gloss is a download. Without it, linked frames and roles tell senses apart."""
    if sense.id in AUXILIARY_ROLESETS:
        return "auxiliary verb"
    links = sense.framenet or [f"like “{name.partition('-')[0]}”" for name in sense.verbnet]
    named = ", ".join(list(dict.fromkeys(links))[:_LINKS_NAMED]).replace("_", " ").lower()
    roles = ", ".join(r.description for r in sense.roles if r.description != GENERAL.get(r.role))
    return " ".join(filter(None, [named, roles and f"(with {roles})"]))
