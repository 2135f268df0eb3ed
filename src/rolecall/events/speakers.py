"""Whose words an event stands in."""

from dataclasses import dataclass, field

from rolecall.events.event import Event, Phrase, stretch
from rolecall.events.marks import line_mark
from rolecall.events.parse import Parse
from rolecall.lang.en.event_words import WORDS

_CLOSERS = {"“": "”", '"': '"', "‘": "’", "'": "'", "``": "''", "«": "»", "„": "“"}
_DASHES = ("-", "--", "–", "—", "―")
_LONGEST_SIGNATURE = 16


def speaker_of(event: Event) -> Phrase | None:
    """The source that the clause names, or the subject of the verb of saying above it."""
    tree, parent = event.tree, event.parent
    for phrase in event.arguments if not event.duty and event.form == "finite" else ():
        length = phrase.tree is tree and tree.match(phrase.first, WORDS.sources)
        if length and phrase.first + length < phrase.stop:
            return stretch(tree, phrase.first + length, phrase.stop)
    if event.first_conjunct and event.first_conjunct.speaker:
        return event.first_conjunct.speaker
    if parent and event.is_complement and not parent.supposed:
        is_clause = event.form == "finite" and parent.has("reports", "reports clauses")
        if is_clause or (event.form == "ing" and parent.has("reports")):
            return _sayer(parent) or parent.speaker
    return parent.speaker if parent else None


def _sayer(event: Event) -> Phrase | None:
    doer = event.role("ARG0")
    if event.passive:
        return doer if doer and doer.has_preposition else None
    return doer or event.subject


@dataclass(slots=True, eq=False)
class _Quotation:
    closer: str
    is_whole: bool
    """Whether it began a sentence, unlike a few words that a report quotes."""
    speaker: Phrase | None = None
    unsigned: list[Event] = field(default_factory=list)

    def sign(self, speaker: Phrase) -> None:
        for event in self.unsigned:
            event.speaker = speaker
        self.speaker, self.unsigned = speaker, []


class Quotations:
    """Follows quotations from one sentence to the next, until they are closed and signed."""

    def __init__(self) -> None:
        self._open: _Quotation | None = None
        self._unsigned: _Quotation | None = None
        self._last: Phrase | None = None
        """Who spoke last, for a quotation that names nobody."""
        self._is_announced = False

    def follow(self, tree: Parse, events: list[Event]) -> None:
        if self._unsigned and (signature := _signature(tree, 0)):
            self._unsigned.sign(signature)
        self._unsigned = None
        stretches = self._stretches(tree)
        quoted = {i: found for found, first, stop in stretches for i in range(first, stop)}
        outside = [e for e in events if e.index not in quoted and e.form != "noun"]
        tags = [s for e in outside if quoted and _is_tag(e, quoted) and (s := _sayer(e))]
        for event in events:  # Within one, only what another is said to say has another speaker.
            found, said = quoted.get(event.index), event.speaker
            if found and (not said or said.tree.words[said.head] in WORDS.first_person):
                found.unsigned.append(event)
                event.speaker = self._last if found.is_whole and not outside else said
        for quotation, _, stop in stretches:
            signature = None if quotation is self._open else _signature(tree, stop + 1)
            if speaker := signature or quotation.speaker or (tags[0] if tags else None):
                quotation.sign(speaker)
                tags.append(speaker)
            elif quotation is not self._open:
                self._unsigned = quotation
        if tags or (outside and not self._open):
            tags += [s for e in outside if e.has("reports") and e.form != "to" and (s := _sayer(e))]
            self._last = tags[0] if tags else None
        self._is_announced = tree.words[tree.size - 1] == ":" and bool(tags) and not self._open

    def _stretches(self, tree: Parse) -> list[tuple[_Quotation, int, int]]:
        """The quoted ranges of a sentence. A quotation's next paragraph opens with a new mark."""
        text, found, first = tree.text, [], 0
        if self._open and line_mark(tree):
            first = int(_CLOSERS.get(tree.tokens[0].text) == self._open.closer)
            self._open = self._open if first else None
        if self._is_announced and tree.tokens[0].text not in _CLOSERS:  # A block quotation.
            self._open = _Quotation("", True, self._last)
        has_marks = self._open or not tree.vocabulary.isdisjoint(_CLOSERS)
        for index, token in enumerate(tree.tokens[first:], first) if has_marks else ():
            before, after = text[token.start - 1 : token.start], text[token.end : token.end + 1]
            if self._open and token.text == self._open.closer:
                is_owner = tree.tags[index] == "POS" and before == "s"
                if token.text not in "’'" or not (after.isalnum() or is_owner):
                    found.append((self._open, first, index))
                    self._open = None
            elif (
                not self._open and token.text in _CLOSERS and after.strip() and not before.isalnum()
            ):
                is_whole = index == 0 or tree.words[index - 1] == ":"
                self._open, first = _Quotation(_CLOSERS[token.text], is_whole), index + 1
        return [*found, (self._open, first, tree.size)] if self._open else found


def _is_tag(event: Event, quoted: dict[int, _Quotation]) -> bool:
    """Whether a verb presents a quotation. Any verb can, beside a whole one: "Noor muttered"."""
    tree = event.tree
    clauses = tree.dependents(event.node, "ccomp", "parataxis")
    clauses += [tree.heads[event.node]] if tree.relations[event.node] == "parataxis" else []
    if event.has("reports", "reports clauses"):
        clauses += [i for p in event.arguments if p.tree is tree for i in (p.head, p.stop - 2)]
        return any(index in quoted for index in clauses) or tree.words[event.index + 1] == ":"
    return any(index in quoted and tree.subject(index) in quoted for index in clauses)


def _signature(tree: Parse, dash: int) -> Phrase | None:
    """A name after a dash, which a reader may have taken for a bullet."""
    start = tree.sentence.start
    is_passed = dash == 0 and tree.text[max(start - 3, 0) : start].strip()[-1:] in _DASHES
    if not is_passed and (dash >= tree.size or tree.words[dash] not in _DASHES):
        return None
    first = dash + (not is_passed)
    if not 0 < tree.size - first <= _LONGEST_SIGNATURE or not tree.tokens[first].text[0].isupper():
        return None
    stop = next((i for i in range(first, tree.size) if tree.words[i] in (",", "(")), tree.size)
    is_clause = not {"VBD", "VBZ", "MD"}.isdisjoint(tree.tags[first:])
    return None if is_clause else stretch(tree, first, stop)
