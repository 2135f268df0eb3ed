"""Whose words an event stands in."""

from dataclasses import dataclass, field

from rolecall.events.new.event import Event, Phrase, subtree
from rolecall.events.new.parse import Parse
from rolecall.lang.en.event_words import WORDS

_CLOSERS = {"“": "”", '"': '"', "‘": "’", "'": "'", "``": "''", "«": "»", "„": "“"}
_DASHES = ("-", "--", "–", "—", "―")
_LONGEST_SIGNATURE = 16


def speaker_of(event: Event) -> Phrase | None:
    """The source that the clause names, or the subject of the verb of saying above it."""
    tree, parent = event.tree, event.parent
    for phrase in event.arguments:
        length = phrase.tree is tree and tree.match(phrase.first, WORDS.sources)
        if length and phrase.first + length < phrase.stop and not event.duty:
            first = phrase.first + length
            return Phrase(tree, "speaker", first, phrase.stop, tree.head_of(first, phrase.stop))
    if event.first_conjunct and event.first_conjunct.speaker:
        return event.first_conjunct.speaker
    if parent and event.is_complement and event.form != "noun":
        is_clause = event.form == "finite" and parent.has("reports clauses")
        if (is_clause or parent.has("reports")) and (sayer := _sayer(parent)):
            if event.form != "to" or not parent.passive:
                return sayer
    return parent and parent.speaker


def _sayer(event: Event) -> Phrase | None:
    return event.role("ARG0") or (None if event.passive else event.subject)


@dataclass(slots=True)
class _Quotation:
    closer: str
    speaker: Phrase | None = None
    events: list[Event] = field(default_factory=list)
    is_whole: bool = False
    """Whether it began a sentence, unlike a few words that a report quotes."""


class Quotations:
    """Follows quotations from one sentence to the next, until they are closed or signed."""

    def __init__(self) -> None:
        self._open: _Quotation | None = None
        self._unsigned: _Quotation | None = None
        self._last: Phrase | None = None
        """Who spoke in the sentence before."""
        self._end = 0

    def follow(self, tree: Parse, events: list[Event]) -> None:
        is_paragraph = "\n" in tree.text[self._end : tree.sentence.start]
        self._end = tree.sentence.end
        if self._unsigned and (signature := _signature(tree, 0)):
            _give(self._unsigned, signature)
        self._unsigned = None
        stretches = self._stretches(tree, is_paragraph)
        quoted = {i: q for q, first, stop in stretches for i in range(first, stop)}
        outside = [e for e in events if e.index not in quoted and e.form == "finite"]
        speakers = [s for e in outside if _is_tag(e, quoted) and (s := _sayer(e))]
        for quotation, _, stop in stretches:
            quotation.events += [e for e in events if quoted.get(e.index) is quotation]
            if signature := quotation is not self._open and _signature(tree, stop + 1):
                _give(quotation, signature)
            elif speaker := quotation.speaker or (speakers[0] if speakers else None):
                _give(quotation, speaker)
            elif quotation is not self._open and quotation.is_whole and not outside:
                self._unsigned = quotation
                if self._last:
                    _give(quotation, self._last, keep=True)
            if quotation.speaker:
                speakers.append(quotation.speaker)
        if speakers or (outside and not self._open):
            said = (s for e in outside if e.has("reports") and (s := _sayer(e)))
            self._last = speakers[0] if speakers else next(said, None)

    def _stretches(self, tree: Parse, is_paragraph: bool) -> list[tuple[_Quotation, int, int]]:
        """The quoted ranges of a sentence. A quotation's next paragraph opens with a new mark."""
        found, first = [], 0
        if self._open and is_paragraph and _is_blank_before(tree):
            if _CLOSERS.get(tree.words[0].replace("'", tree.tokens[0].text)) == self._open.closer:
                first = 1
            else:
                self._open = None
        begin = first
        for index in (
            range(begin, tree.size)
            if self._open or not tree.vocabulary.isdisjoint(_CLOSERS)
            else ()
        ):
            token = tree.tokens[index]
            before, after = (
                tree.text[token.start - 1 : token.start],
                tree.text[token.end : token.end + 1],
            )
            if self._open:
                is_apostrophe = token.text in "’'" and (
                    after.isalnum() or tree.tags[index] == "POS" and before == "s"
                )
                if token.text == self._open.closer and not is_apostrophe:
                    found.append((self._open, first, index))
                    self._open = None
            elif token.text in _CLOSERS and not before.isalnum() and not after.isspace():
                is_whole = index == 0 or tree.words[index - 1] == ":"
                self._open, first = _Quotation(_CLOSERS[token.text], is_whole=is_whole), index + 1
        return [*found, (self._open, first, tree.size)] if self._open else found


def _is_blank_before(tree: Parse) -> bool:
    return (
        tree.text[max(tree.sentence.start - 4, 0) : tree.sentence.start]
        .rstrip(" \t")
        .endswith("\n")
    )


def _is_tag(event: Event, quoted: dict[int, _Quotation]) -> bool:
    """Whether a verb beside a quotation presents it, as any verb can: "...," Noor muttered."""
    tree = event.tree
    if event.has("reports") or event.has("reports clauses"):
        return (
            any(
                p.first in quoted or p.stop - 2 in quoted or p.head in quoted
                for p in event.arguments
            )
            or tree.heads[event.node] in quoted
        )
    clauses = [*tree.dependents(event.node, "ccomp", "parataxis")]
    clauses += [tree.heads[event.node]] if tree.relations[event.node] == "parataxis" else []
    return any(clause in quoted for clause in clauses)


def _signature(tree: Parse, index: int) -> Phrase | None:
    """A name after a dash, which ends the sentence."""
    if (
        index == 0
        and tree.text[max(tree.sentence.start - 3, 0) : tree.sentence.start].strip()[-1:] in _DASHES
    ):
        index = -1
    elif index >= tree.size or tree.words[index] not in _DASHES:
        return None
    first = index + 1
    if not 0 < tree.size - first <= _LONGEST_SIGNATURE or not tree.tokens[first].text[0].isupper():
        return None
    if not {"VBD", "VBZ", "MD"}.isdisjoint(tree.tags[first:]):
        return None
    stop = next((i for i in range(first, tree.size) if tree.words[i] in (",", "(")), tree.size)
    first, stop = tree.trimmed(first, stop)
    return Phrase(tree, "speaker", first, stop, tree.head_of(first, stop))


def _give(quotation: _Quotation, speaker: Phrase, keep: bool = False) -> None:
    """Within the quotation, only what another is said to say has a speaker of its own."""
    for event in quotation.events:
        if (
            event.speaker in (None, quotation.speaker)
            or event.speaker.tree.words[event.speaker.head] in WORDS.first_person
        ):
            event.speaker = speaker
    quotation.speaker = speaker
    if not keep:
        quotation.events = []
