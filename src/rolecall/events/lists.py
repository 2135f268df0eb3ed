"""Items that finish their opening line: "The tenant must: (a) pay; (b) clean".

Trees go astray in long lists and end with the sentence, so items are found by their marks. An
opening becomes an event with no row, to which each item's verb is joined.
"""

from dataclasses import dataclass

from rolecall.document import Frame, make_predicate
from rolecall.events.clauses import new_event
from rolecall.events.event import Event, Phrase, stretch
from rolecall.events.marks import Place, inline_mark, line_mark
from rolecall.events.openings import ends_open, opening_at
from rolecall.events.parse import Parse
from rolecall.events.participants import SUPPLIED
from rolecall.lang.en.event_words import WORDS
from rolecall.lexicon.links import links_of

_BEFORE_ITEM = ("-LRB-", "-RRB-", "LS", ".", "NFP", "RB", "CC", ":", ",", "SYM")
_DEEPEST = 6


@dataclass(slots=True)
class _List:
    opening: Event
    place: Place | None = None
    """That of its latest item."""
    first_item: Event | None = None


class Lists:
    """Follows a document's lists from one sentence to the next."""

    def __init__(self) -> None:
        self._open: list[_List] = []
        self._is_unfinished = False
        self.is_item = False
        """Whether the latest sentence began an item."""

    def attach(
        self, tree: Parse, events: dict[int, Event], conditions: list[Phrase]
    ) -> list[Event]:
        """Join the items in a sentence to their openings. Returns the openings that it has."""
        starts: list[tuple[int, _List]] = []
        places = line_mark(tree)
        if places and (self._is_unfinished or places[0].number or not places[0].series.isdecimal()):
            starts += [(0, found)] if (found := self._continued_by(places)) else []
        self.is_item = bool(starts)
        if places and not starts:  # Numbered items may go on after a page's foot, but bullets not.
            is_marked = not places[0].series.isdecimal() and tree.size > 2
            self._open = [x for x in self._open if x.place and x.place.number and not is_marked]
        openings = []
        for index in _breaks(tree):
            places = inline_mark(tree, index) if tree.words[index] == "(" else []
            found = self._continued_by(places) if places else None
            if not found and (tree.words[index] != "(" or (places and places[0].number == 1)):
                start = starts[-1][0] if starts else 0
                openings.append(opening_at(tree, events, start, index, conditions))
                found = _List(openings[-1], places[0] if places else None)
                self._open = [*self._open[-_DEEPEST:], found]
            starts += [(index, found)] if found else []
        stops = [*(first for first, _ in starts[1:]), tree.size]
        for (first, found), stop in zip(starts, stops, strict=False):
            _join_item(tree, events, first, stop, found, conditions)
        last = tree.words[tree.size - 1]
        self._is_unfinished = (
            last in (":", ";", ",") or last in WORDS.coordinators or ends_open(tree)
        )
        if self._open and self._open[-1].place is None and last != ":" and not ends_open(tree):
            self._open.pop()
        return openings

    def _continued_by(self, places: list[Place]) -> _List | None:
        """The list that an item with this mark belongs to. Those inside that one are closed."""
        for depth, found in reversed(list(enumerate(self._open))):
            fitting = (
                p for p in places if (p.follows(found.place) if found.place else p.number <= 1)
            )
            if place := next(fitting, None):
                found.place = place
                del self._open[depth + 1 :]
                return found
        return None


def _breaks(tree: Parse) -> list[int]:
    """Where a list may open or go on: at a colon, a bracket, or the end of an unfinished line."""
    found = [] if tree.vocabulary.isdisjoint(":(") else range(1, tree.size)
    found = [
        i
        for i in found
        if tree.words[i] in (":", "(")
        and tree.tags[i - 1] != "CD"
        or tree.words[i] == ":"
        and i == tree.size - 1
    ]
    return [*found, tree.size] if ends_open(tree) else found


def _join_item(
    tree: Parse,
    events: dict[int, Event],
    first: int,
    stop: int,
    found: _List,
    conditions: list[Phrase],
) -> None:
    opening, begin = found.opening, first
    while begin < stop and (
        tree.tags[begin] in _BEFORE_ITEM
        or (begin < first + 2 and tree.words[begin + 1] in (")", "."))
    ):
        begin += 1
    if begin >= stop:
        return
    needs_verb = bool(opening.modal) or opening.form == "to"
    if needs_verb and not tree.is_verb(begin):
        _make_verb(tree, events, begin)
    is_inline = opening.tree is tree
    for event in filter(None, map(events.get, range(first, stop))):
        upper = event.first_conjunct or event.parent
        is_inner = upper and upper.tree is tree and first <= upper.node < stop
        if event.form == "noun" or event.is_item or (is_inner and event.index != begin):
            continue
        if event.own_subject is not None and event.own_subject >= first:
            event.conditions = [*opening.conditions, *event.conditions]
            if (
                opening.parent
                and opening.form == "finite"
                and not (is_inline and upper is None and event.modal and opening.supposed)
            ):
                event.parent, event.link, event.first_conjunct = opening.parent, "complement", None
                event.supposed |= opening.supposed
        elif needs_verb and (event.form == "bare" or event.index == begin or event.modal):
            join_to(event, opening)
        elif is_inline and found.first_item and event.index == begin:
            join_to(event, found.first_item)
        elif (
            not is_inline
            and event.verbs[0] == begin
            and (opening.subject or event.form != "finite")
        ):
            join_to(event, opening)
        found.first_item = found.first_item or event
    # Such an item is itself a condition: "may end it: (a) if the rent is late".
    is_condition = any(c.first <= begin + 2 and c.stop >= stop - 2 for c in conditions)
    if (owner := opening.parent) and not is_inline and (opening.supposed or is_condition):
        owner.conditions = [*owner.conditions, stretch(tree, begin, stop)][:_DEEPEST]


def join_to(event: Event, opening: Event) -> None:
    event.first_conjunct, event.is_item, event.own_subject = opening, True, None
    if event.tree.tags[event.index] in ("VB", "VBP") and event.verbs[0] < event.index - 3:
        event.verbs = [i for i in event.verbs if i >= event.index]  # Those are the opening's.
        event.form, event.modal = "bare", ""


def _make_verb(tree: Parse, events: dict[int, Event], index: int) -> None:
    """After "must:", the first word of "- report faults" is a verb, however it was tagged."""
    word, known = tree.words[index], events.get(index)
    head = tree.heads[index] if tree.relations[index] in ("compound", "amod") else index
    is_phrase = tree.tags[index] in ("NN", "NNP", "JJ") and tree.tags[index + 1] not in (
        "POS",
        "MD",
    )
    if not is_phrase or tree.relations[head].startswith("nsubj") or (known and known.is_checked):
        return
    if "ARG0" not in links_of(f"{word}.01").roles or tree.span(head)[1] <= index + 1:
        return
    frame = Frame(make_predicate(tree.tokens, index, f"{word}.01"), [])
    frame.predicate.kind, frame.predicate.lemma, frame.predicate.confidence = "verb", word, SUPPLIED
    if head in events and events[head].form == "noun":
        events[head].arguments = []
    tree.tags[index], events[index] = "VB", new_event(tree, [frame], index, index)
    events[index].form = "bare"
    events[index].arguments = [stretch(tree, index + 1, tree.span(head)[1], "ARG1")]
