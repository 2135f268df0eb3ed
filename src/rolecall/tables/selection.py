"""The filters. They choose among rows, and never change a cell of one that they keep."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from rolecall.document import Document, Frame, keep_frames
from rolecall.errors import InputError
from rolecall.events import DUTIES, HAPPENED
from rolecall.lang.en.dates import date_range, full_date
from rolecall.lexicon.word_forms import irregular_verbs, true_lemma
from rolecall.roles import long_role
from rolecall.tables.facts import Fact, facts, known_names
from rolecall.tables.names import NameSearch

Names = str | Iterable[str] | None


@dataclass(frozen=True)
class Selection:
    """An event passes if it passes every test that is given."""

    lemmas: frozenset[str] = frozenset()
    rolesets: frozenset[str] = frozenset()
    roles: frozenset[str] = frozenset()
    min_confidence: float = 0
    happened: frozenset[str] = frozenset()
    who: tuple[str, ...] = ()
    about: tuple[str, ...] = ()
    duties: frozenset[str] = frozenset()
    since: str | None = None
    until: str | None = None
    columns: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        lemma: Names = None,
        roleset: Names = None,
        role: Names = None,
        min_confidence: float = 0,
        happened: Names = None,
        *,
        who: Names = None,
        about: Names = None,
        duty: Names = None,
        since: object = None,
        until: object = None,
        columns: Names = None,
    ) -> "Selection":
        """From the filters as a user gives them."""
        if not 0 <= min_confidence <= 1:
            raise InputError(f"a confidence is from 0 to 1, not {min_confidence}")
        first, last = _date("since", since), _date("until", until)
        if first and last and date_range(first)[0] > date_range(last)[1]:
            raise InputError(f"since {first} is after until {last}, so no event can pass")
        return cls(
            frozenset(each for word in _lowered(lemma) for each in _lemmas_of_word(word)),
            _lowered(roleset),
            frozenset(long_role(name.upper()) for name in _lowered(role)),
            min_confidence,
            _among("happened", happened, HAPPENED),
            _listed(who),
            _listed(about),
            _among("duty", duty, DUTIES),
            first,
            last,
            _listed(columns),
        )

    @property
    def reads_events(self) -> bool:
        """Whether frames alone cannot answer it."""
        return any((self.happened, self.who, self.about, self.duties, self.since, self.until))

    @property
    def reads_frames(self) -> bool:
        return any((self.lemmas, self.rolesets, self.roles, self.min_confidence))

    def __bool__(self) -> bool:
        return self.reads_frames or self.reads_events

    def __str__(self) -> str:
        tests = {
            "who": " or ".join(self.who),
            "about": " or ".join(self.about),
            "lemma": " or ".join(sorted(self.lemmas)),
            "roleset": " or ".join(sorted(self.rolesets)),
            "role": " and ".join(sorted(self.roles)),
            "happened": " or ".join(sorted(self.happened)),
            "duty": " or ".join(sorted(self.duties)),
            "since": self.since,
            "until": self.until,
            "confidence at least": self.min_confidence,
        }
        return "; ".join(f"{name} {value}" for name, value in tests.items() if value)

    def keeps(self, fact: Fact) -> bool:
        return not self or (
            self.matches(*fact.frames)
            and self.keeps_row(fact.row)
            and (not self.who or any(fact.has(name, fact.doers) for name in self.who))
            and (not self.about or any(fact.has(name, fact.participants) for name in self.about))
        )

    def keeps_row(self, row: Mapping[str, Any]) -> bool:
        """The tests of an event's own cells. Its date must lie wholly within the limits."""
        if self.since or self.until:
            if not row["date"]:
                return False
            first, last = date_range(row["date"])
            if self.since and first < date_range(self.since)[0]:
                return False
            if self.until and last > date_range(self.until)[1]:
                return False
        return (not self.happened or row["happened"] in self.happened) and (
            not self.duties or row["duty"] in self.duties
        )

    def matches(self, *frames: Frame) -> bool:
        """Whether one of an event's frames passes, with the roles of them all."""
        roles = {argument.role.upper() for frame in frames for argument in frame.arguments}
        return self.roles <= roles and any(map(self._is_wanted, frames))

    def _is_wanted(self, frame: Frame) -> bool:
        predicate = frame.predicate
        return (
            (not self.lemmas or not self.lemmas.isdisjoint(lemmas_of(frame)))
            and (not self.rolesets or (predicate.roleset or "").lower() in self.rolesets)
            and (predicate.confidence is None or predicate.confidence >= self.min_confidence)
        )

    def apply(self, document: Document) -> Document:
        """The document with the frames that pass. The others move to each sentence's `context`."""
        if not self:
            return document
        if self.reads_events:
            kept = filter(self.keeps, facts(document))
            frames = [frame for fact in kept for frame in fact.frames if self._is_wanted(frame)]
        else:
            frames = list(filter(self.matches, document.frames))
        wanted = set(map(id, frames))
        sentences = [keep_frames(s, lambda frame: id(frame) in wanted) for s in document.sentences]
        return replace(document, sentences=sentences)

    def watching(self, documents: Iterable[Document]) -> Iterator[Document]:
        """The documents as they are, and at the end a warning of each name that none has."""
        search = NameSearch([*self.who, *self.about])
        for document in documents:
            if search.nearest:
                search.meet(known_names(document, search.nearest))
            yield document
        search.warn()


def lemmas_of(frame: Frame) -> set[str]:
    """The predicate's own lemma and that of its roleset: "acquire" too for "acquisition"."""
    predicate = frame.predicate
    lemmas = predicate.lemma or predicate.text, (predicate.roleset or "").rpartition(".")[0]
    return {lemma.lower() for lemma in lemmas if lemma}


def _lemmas_of_word(typed: str) -> set[str]:
    """What "bought", "sales" or "picked up" can be a form of. "Fell" is "fall" and itself."""
    word, *particles = typed.replace("_", " ").split()
    lemmas = {
        *irregular_verbs(word),
        true_lemma(word, "verb", word),
        true_lemma(word, "noun", word),
    }
    return {"_".join([lemma, *particles]) for lemma in (word, *lemmas)}


def _listed(names: Names) -> tuple[str, ...]:
    stripped = (name.strip() for name in ([names] if isinstance(names, str) else names or ()))
    listed = tuple(dict.fromkeys(stripped))
    if listed and not any(name.strip("_") for name in listed):
        raise InputError("a filter's value is empty")
    return tuple(name for name in listed if name.strip("_"))


def _lowered(names: Names) -> frozenset[str]:
    return frozenset(name.lower() for name in _listed(names))


def _among(option: str, names: Names, allowed: tuple[str, ...]) -> frozenset[str]:
    values = frozenset(name.replace("_", " ").replace("-", " ") for name in _lowered(names))
    if unknown := sorted(values.difference(allowed)):
        choices = f"{', '.join(allowed[:-1])} or {allowed[-1]}"
        raise InputError(f"{option} is {choices}, not {unknown[0]!r}")
    return values


def _date(option: str, value: object) -> str | None:
    """From text, a year's number, or a `date` or `datetime`."""
    if value is None:
        return None
    if (iso := full_date(str(value))) is None:
        raise InputError(
            f"{option} needs a date such as 2031, 2031-03 or 2031-03-04, not {value!r}"
        )
    return iso
