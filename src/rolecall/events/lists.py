"""Items that finish their opening line: "The tenant must: (a) pay; (b) clean".

Trees go astray in long lists and end with the sentence, so items are found by their marks. An
opening becomes an event with no row, to which each item's verb is joined.
"""

from dataclasses import dataclass
from itertools import pairwise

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

    def attach(self, tree: Parse, events: dict[int, Event], found: list[Phrase]) -> list[Event]:
        """Join a sentence's items to their openings, given its conditions. Returns its openings."""
        line, openings = self._begin_line(tree), []
        starts = {0: line} if line else {}
        for index in _breaks(tree):
            is_bracket = tree.words[index] == "("
            places = inline_mark(tree, index) if is_bracket else []
            if going_on := self._continued_by(places):
                starts[index] = going_on
            elif not is_bracket or (places and places[0].number == 1):
                openings.append(opening_at(tree, events, next(reversed(starts), 0), index, found))
                starts[index] = _List(openings[-1], places[0] if places else None)
                self._open = [*self._open[-_DEEPEST:], starts[index]]
        for first, stop in pairwise([*starts, tree.size]):
            if (begin := _past_mark(tree, first, stop)) < stop:
                _join_item(tree, events, range(first, stop), begin, starts[first])
                _add_as_condition(stretch(tree, begin, stop), starts[first].opening, found)
        last = tree.words[tree.size - 1]
        is_opening = last == ":" or ends_open(tree)
        self._is_unfinished = is_opening or last == ";" or last in WORDS.coordinators
        if self._open and not self._open[-1].place and not is_opening:
            self._open.pop()
        return openings

    def _begin_line(self, tree: Parse) -> _List | None:
        """The list that a sentence goes on with, if it begins a line."""
        places, found = line_mark(tree), None
        is_marked = bool(places) and not places[0].series.isdecimal()
        if is_marked or self._is_unfinished:
            found = self._continued_by(places)
        first = tree.tokens[_past_mark(tree, 0, tree.size - 1)]
        is_whole = first.text[0].isupper() and first.pos != "VBG" and places[:1] == [(".1", 1)]
        if found and is_whole and not (found.opening.needs_verb or found.opening.supposed):
            self._open, found = [], None  # After "these terms:", "1. Rent." is a clause.
        if places and not found:  # Numbered items may go on after a page's foot, but bullets not.
            is_over = is_marked and tree.size > 2
            self._open = [x for x in self._open if x.place and x.place.number and not is_over]
        self.is_item = found is not None
        return found

    def _continued_by(self, places: list[Place]) -> _List | None:
        """The list that an item with this mark belongs to. Those inside that one are closed."""
        for depth, found in reversed(list(enumerate(self._open))):
            for place in places:
                if place.follows(found.place) if found.place else place.number <= 1:
                    found.place = place
                    del self._open[depth + 1 :]
                    return found
        return None


def _breaks(tree: Parse) -> list[int]:
    """Where a list may open or go on: at a colon, a bracket, or the end of an unfinished line."""
    indices = () if tree.vocabulary.isdisjoint(":(") else range(1, tree.size)
    words, tags = tree.words, tree.tags
    found = [i for i in indices if words[i] == "(" or (words[i] == ":" and tags[i + 1] != "CD")]
    return [*found, tree.size] if ends_open(tree) else found


def _past_mark(tree: Parse, first: int, stop: int) -> int:
    for index in range(first, stop):
        word = tree.words[index]
        is_count = index < first + 2 and (len(word) == 1 or not word.strip("ivx0123456789."))
        is_count &= tree.words[index + 1] in (")", ".")
        if not is_count and tree.tags[index] not in _BEFORE_ITEM:
            return index
    return stop


def _join_item(
    tree: Parse, events: dict[int, Event], item: range, begin: int, found: _List
) -> None:
    opening, is_inline = found.opening, found.opening.tree is tree
    if opening.needs_verb and not tree.is_verb(begin):
        _make_verb(tree, events, begin)
    for event in filter(None, map(events.get, item)):
        upper, is_first = event.first_conjunct or event.parent, event.index == begin
        is_inner = upper and upper.tree is tree and upper.node in item and not is_first
        is_tensed = event.form == "finite"
        if event.form == "noun" or event.is_item or is_inner:
            continue
        if event.own_subject is not None and event.own_subject in item:  # A whole clause.
            event.conditions = [*opening.conditions, *event.conditions]
            is_consequence = is_inline and opening.supposed and event.modal
            if opening.parent and opening.form == "finite" and not is_consequence:
                event.parent, event.link, event.first_conjunct = opening.parent, "complement", None
                event.supposed |= opening.supposed
        elif opening.needs_verb and (is_first or event.form == "bare" or event.modal):
            join_to(event, opening)
        elif is_inline and is_first and found.first_item:
            join_to(event, found.first_item)
        elif not is_inline and event.verbs[0] == begin and (opening.subject or not is_tensed):
            join_to(event, opening)
        found.first_item = found.first_item or event


def _add_as_condition(item: Phrase, opening: Event, found: list[Phrase]) -> None:
    """An item may be the condition of its opening line: "may end it: (a) if the rent is late"."""
    is_condition = any(c.first <= item.first + 2 and c.stop >= item.stop - 1 for c in found[:2])
    owner = opening.parent if opening.tree is not item.tree else None
    if owner and (opening.supposed or is_condition):
        owner.conditions = [*owner.conditions, item][:_DEEPEST]


def join_to(event: Event, opening: Event) -> None:
    event.first_conjunct, event.is_item, event.own_subject = opening, True, None
    if event.tree.tags[event.index] in ("VB", "VBP") and event.verbs[0] < event.index - 3:
        event.verbs = [i for i in event.verbs if i >= event.index]  # Those are the opening's.
        event.form, event.modal = "bare", ""


def _make_verb(tree: Parse, events: dict[int, Event], index: int) -> None:
    """After "must:", the first word of "- report faults" is a verb, however it was tagged."""
    word, known = tree.words[index], events.get(index)
    head = tree.heads[index] if tree.relations[index] in ("compound", "amod") else index
    tag, following = tree.tags[index : index + 2]
    is_phrase = tag in ("NN", "NNP", "JJ") and following not in ("POS", "MD")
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
