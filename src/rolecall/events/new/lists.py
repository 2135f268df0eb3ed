"""Items that finish their opening line: "The tenant must: (a) pay; (b) clean".

Trees go astray in long lists and end with the sentence, so items are found by their marks. An
opening becomes an event with no row, to which each item's verb is joined.
"""

import re
from dataclasses import dataclass

from rolecall.document import Frame, make_predicate
from rolecall.events.new.clauses import new_event, noun_before
from rolecall.events.new.event import Event, Phrase, subtree
from rolecall.events.new.parse import Parse
from rolecall.events.new.participants import SUPPLIED
from rolecall.lang.en.event_words import WORDS, full_modal
from rolecall.lexicon.links import links_of

_MARK = r"[-*+•▪◦·–]|\(?(?:\d{1,2}|[a-zA-Z]|[ivx]{1,5}|[IVX]{1,5})[.)]|\d+(?:\.\d+)+\.?"
_LINE = re.compile(rf"([ \t>]*)(?:({_MARK})(?=\s|[*_\[]|\Z))?")
_INLINE = re.compile(r"(?<!\S)\((\d{1,2}|[a-zA-Z]|[ivx]{1,5})\)(?=\s)")
_FIRST_MARKS = ("a", "A", "i", "1")
_REACH = 80
_DEEPEST = 8


@dataclass(slots=True)
class _List:
    opening: Event
    style: str | None = None
    mark: str = ""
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
        openings = _stranded_modals(tree, events)
        starts: list[tuple[int, _List]] = []
        self.is_item = False
        if line := line_of(tree):
            indent, mark = line
            if (mark or self._is_unfinished) and (found := self._list_for(mark, indent)):
                starts.append((0, found))
                self.is_item = True
            else:
                self._open.clear()
        outer = len(self._open)
        for index, mark in _breaks(tree):
            found = self._list_for(mark, "inline", outer) if mark else None
            if found is None and (not mark or mark[1:-1] in _FIRST_MARKS):
                opening = _opening(tree, events, index, conditions, starts[-1][0] if starts else 0)
                openings.append(opening)
                found = _List(opening, _style(mark, "inline") if mark else None, mark)
                self._open = [*self._open[-_DEEPEST:], found]
            if found and index < tree.size - 1:
                starts.append((index + 1 if not mark else index, found))
        for (first, found), (stop, _) in zip(
            starts, [*starts[1:], (tree.size, None)], strict=False
        ):
            _join_item(tree, events, first, stop, found, conditions)
        last = tree.words[tree.size - 1]
        self._is_unfinished = last in (":", ";", ",") or last in WORDS.coordinators
        if last != ":" and not _ends_open(tree):
            self._open = self._open[:outer]
        return openings

    def _list_for(self, mark: str, indent: str, lowest: int = 0) -> _List | None:
        """The list that an item with this mark belongs to. Those inside that one are closed."""
        if self._open and self._open[-1].style is None:
            self._open[-1].style, self._open[-1].mark = _style(mark, indent), mark
            return self._open[-1]
        for depth in reversed(range(len(self._open))):
            found = self._open[depth]
            style = _style(mark, indent, found.mark)
            if found.style and (
                style == found.style
                or (indent == "inline" or "inline" in found.style)
                and mark
                and style.split()[-1:] == found.style.split()[-1:]
            ):
                if mark.strip("().") in _FIRST_MARKS and mark.strip("().") != "i":
                    continue
                del self._open[depth + 1 :]
                found.mark = mark
                return found
        return None


def line_of(tree: Parse) -> tuple[str, str] | None:
    """The indent and the mark of a sentence that begins a line."""
    start, text = tree.sentence.start, tree.text
    edge = text.rfind("\n", max(start - 40, 0), start) + 1
    if edge == 0 and start > 40:
        return None
    line = _LINE.match(text, edge)
    assert line
    return None if text[line.end() : start].strip(" \t*_[#") else (line[1], line[2] or "")


def _style(mark: str, indent: str, previous: str = "") -> str:
    """The same for "(a)" and "(b)", and another for "(ii)" or "2."."""
    letters, before = mark.strip("()."), previous.strip("().")
    is_next_letter = len(letters) == len(before) == 1 and ord(letters) == ord(before) + 1
    if not is_next_letter:
        mark = re.sub(r"\b[ivx]+\b", "#", mark)
    mark = re.sub("[A-Z]+", "A", re.sub("[a-z]+", "a", re.sub(r"\d+", "1", mark)))
    return f"{indent if indent == 'inline' else len(indent) // 2} {mark}"


def _breaks(tree: Parse) -> list[tuple[int, str]]:
    """Each colon, with an empty mark, and each mark within the line."""
    found = []
    if not tree.vocabulary.isdisjoint((":", "(")):
        for index, word in enumerate(tree.words):
            if word == ":" and not (tree.tags[index - 1] == tree.tags[index + 1] == "CD"):
                found.append((index, ""))
            elif word == "(" and index and tree.tags[index - 1] != "CD":
                mark = _INLINE.match(tree.text, tree.tokens[index].start)
                if mark and tree.lemmas[index - 1] not in WORDS.divisions:
                    found.append((index, mark[0]))
    return [*found, (tree.size, "")] if _ends_open(tree) else found


def _ends_open(tree: Parse) -> bool:
    """As a line does that breaks off at "shall not" or "agrees to", with no colon."""
    last = tree.size - 1
    return (
        tree.words[last] == ","
        or "MD" in tree.tags[max(last - 1, 0) :]
        and tree.tags[last] in ("MD", "RB")
        or tree.tags[last] == "TO"
    )


def _opening(
    tree: Parse, events: dict[int, Event], stop: int, conditions: list[Phrase], start: int
) -> Event:
    """What the words before a colon or a first mark leave for the items to finish."""
    last = _before_asides(tree, stop, conditions)
    word, tag = tree.words[last], tree.tags[last]
    before = [
        events[i]
        for i in range(max(stop - _REACH, 0), stop)
        if i in events and not _is_aside(tree, i, last)
    ]
    if (modal := _modal_before(tree, last)) is not None:
        opening = _modal_opening(tree, modal)
        opening.first_conjunct = None
    else:
        opening = _silent(tree, last)
        governors = [event for event in before if event.governor.traits or event.form != "noun"]
        main = next((e for e in reversed(governors) if e.link == "" and not e.supposed), None)
        nearest = governors[-1] if governors else None
        if word in WORDS.infinitive_markers:
            opening.form, opening.parent, opening.link = "to", nearest, "complement"
            opening.negated = tree.words[last - 1] in WORDS.negative_adverbs
        elif (
            word in WORDS.relative_pronouns
            and tree.is_noun(last - 1)
            and not (main and main.has("reports"))
        ):
            noun = next(
                (p for p in (nearest.arguments if nearest else ()) if p.holds(last - 1)), None
            )
            first, head = (
                (noun.first, noun.head)
                if noun and noun.head < last
                else (noun_before(tree, last - 1, last, "").first, last - 1)
            )
            opening.subject, opening.supposed = Phrase(tree, "ARG0", first, last, head), True
        elif word in WORDS.complementizers or (nearest and nearest.index == last) or tag == "IN":
            opening.parent, opening.link, opening.marker = (
                nearest,
                "complement",
                word if tag == "IN" else "",
            )
            opening.supposed = word in WORDS.conditions
        elif (subject := _lone_subject(tree, last, conditions)) is not None:
            opening.subject, opening.supposed = subject, True
        else:
            opening.first_conjunct = main
        opening.conditions = [] if opening.first_conjunct or opening.parent else []
    opening.conditions += [
        c
        for c in conditions
        if start <= c.first < stop
        and c.stop <= stop + 1
        and c.stop - c.first > 1
        and not opening.supposed
    ]
    return opening


def _is_aside(tree: Parse, index: int, last: int) -> bool:
    return index > last and tree.tags[last] in ("MD", "RB", "TO")


def _lone_subject(tree: Parse, last: int, conditions: list[Phrase]) -> Phrase | None:
    """The subject in "if the tenant: (a) pays late"."""
    for condition in conditions:
        if tree.is_noun(last) and 0 < last - condition.first <= 6:
            if not any(map(tree.is_verb, range(condition.first, last))):
                first = condition.first + max(tree.match(condition.first, WORDS.conditions), 1)
                first += tree.words[first] in WORDS.complementizers
                return Phrase(tree, "ARG0", min(first, last), last + 1, last)
    return None


def _before_asides(tree: Parse, stop: int, conditions: list[Phrase]) -> int:
    """The last token before `stop`, past brackets and whatever commas set off after a modal."""
    last = max(stop - 1, 0)
    for index in reversed(range(max(stop - _REACH, 0), stop)):
        if tree.tags[index] in ("MD", "TO") and _is_stranded(tree, index):
            end = index + (tree.words[index + 1] in WORDS.negative_adverbs)
            if _aside_end(tree, end + 1, stop) >= stop - 1:
                last = end
    while last and tree.words[last] in (",", ":", "-", "—"):
        last -= 1
    return last


def _is_stranded(tree: Parse, index: int) -> bool:
    index += 1 + (tree.words[index + 1] in WORDS.negative_adverbs)
    return tree.words[index] in (",", "(", ":", "") or tree.tags[index] == "IN"


def _aside_end(tree: Parse, first: int, stop: int) -> int:
    """The first bare verb from here that is in no brackets and has no "to" or modal of its own."""
    depth = 0
    for index in range(first, stop):
        depth += (tree.words[index] == "(") - (tree.words[index] == ")")
        if depth < 0:
            return 0
        before = index - 1 - (tree.tags[index - 1] == "RB")
        if not depth and tree.tags[index] == "VB" and tree.tags[before] not in ("TO", "MD", "CC"):
            return index
    return stop


def _modal_before(tree: Parse, last: int) -> int | None:
    while last > 0 and tree.tags[last] in ("RB", "CC", "DT"):  # "shall not", "may either"
        last -= 1
    return last if tree.tags[last] == "MD" else None


def _silent(tree: Parse, index: int) -> Event:
    frame = Frame(make_predicate(tree.tokens, index, None), [])
    frame.predicate.kind = "auxiliary"
    event = new_event(tree, frame, [], index, index)
    event.verbs, event.form = [index], "finite"
    return event


def _modal_opening(tree: Parse, modal: int) -> Event:
    opening = _silent(tree, modal)
    opening.modal = full_modal(tree.words[modal])
    subjects = (
        i
        for i in reversed(range(max(modal - _REACH, 0), modal))
        if tree.relations[i] in ("nsubj", "nsubj:pass", "root")
    )
    subject = tree.subject(tree.heads[modal]) if tree.heads[modal] > modal else tree.subject(modal)
    if subject is None or subject > modal:
        subject = next(
            (i for i in subjects if not tree.is_verb(i)),
            modal - 1 if tree.is_noun(modal - 1) else None,
        )
    if subject is not None:
        opening.subject = subtree(tree, subject, "ARG0", modal)
    return opening


def _stranded_modals(tree: Parse, events: dict[int, Event]) -> list[Event]:
    """In "may, but need not, pay", join the verb after the aside to the modal before it."""
    openings = []
    for modal in (i for i, tag in enumerate(tree.tags) if tag == "MD" and _is_stranded(tree, i)):
        stop = min(modal + _REACH, tree.size)
        verb = _aside_end(tree, modal + 1, stop)
        inner = [
            events[i] for i in range(modal, verb) if i in events and events[i].form == "finite"
        ]
        if inner and modal < verb < stop and verb in events and tree.words[verb - 1] != ":":
            openings.append(_modal_opening(tree, modal))
            _join(events[verb], openings[-1])
            for event in inner:
                if event.parent is events[verb] or event.first_conjunct is events[verb]:
                    event.parent, event.link, event.first_conjunct = None, "", None
    return openings


def _join(event: Event, opening: Event) -> None:
    event.first_conjunct, event.is_item = opening, True
    if (
        event.verbs[0] <= opening.index
        and event.tree is opening.tree
        or event.tree.tags[event.index] == "VB"
        and event.verbs[0] < event.index - 4
    ):
        event.verbs = [i for i in event.verbs if i >= event.index]
        event.form, event.modal = "bare", ""


def _join_item(
    tree: Parse,
    events: dict[int, Event],
    first: int,
    stop: int,
    found: _List,
    conditions: list[Phrase],
) -> None:
    opening = found.opening
    begin = first
    while begin < stop - 1 and (
        tree.tags[begin] in ("-LRB-", "-RRB-", "LS", ".", "NFP", "RB", "CC", ":", ",", "SYM")
        or tree.words[begin + 1] in (")", ".")
        and begin < first + 2
        and len(tree.words[begin]) < 4
    ):
        begin += 1
    if (opening.modal or opening.form == "to") and not tree.is_verb(begin):
        _make_verb(tree, events, begin)
    is_first = True
    for event in (events[i] for i in range(first, stop) if i in events):
        upper = event.first_conjunct or event.parent
        if event.form == "noun" or (
            upper and upper.tree is tree and first <= upper.node < stop and event.index != begin
        ):
            continue
        subject = tree.subject(event.node)
        if subject is not None and first <= subject < stop:
            if opening.first_conjunct or opening.parent or opening.conditions:
                _take_context(event, opening)
        elif (
            event.form == "finite"
            and found.first_item
            and not (opening.subject or opening.modal or opening.form == "to")
        ):
            event.first_conjunct = found.first_item
        elif is_first or event.form == "bare":
            if (
                opening.tree is not tree
                or opening.modal
                or opening.form == "to"
                or opening.subject
                or found.first_item
                or not upper
            ):
                _join(
                    event,
                    found.first_item
                    if found.first_item
                    and opening.tree is tree
                    and not opening.modal
                    and opening.form != "to"
                    else opening,
                )
        if is_first:
            found.first_item = found.first_item or event
        is_first = False
    if owner := opening.parent if opening.supposed else opening.first_conjunct:
        if opening.tree is not tree and (
            opening.supposed
            or any(c.first <= begin + 3 for c in conditions)
            and not found.first_item
            or any(c.first <= begin and c.stop >= stop - 2 for c in conditions)
        ):
            owner.conditions = [
                *owner.conditions,
                Phrase(tree, "condition", *tree.trimmed(begin, stop), begin),
            ][:8]


def _take_context(event: Event, opening: Event) -> None:
    """An item that is a whole clause has only the conditions and the speaker of its opening."""
    event.conditions = [*opening.conditions, *event.conditions]
    if opening.parent and opening.form != "to":
        event.parent, event.link, event.first_conjunct = opening.parent, "complement", None
        event.supposed |= opening.supposed


def _make_verb(tree: Parse, events: dict[int, Event], index: int) -> None:
    """After "must:", the first word of "- report faults" is a verb, however it was tagged."""
    word, noun = tree.words[index], events.get(index)
    is_phrase = tree.tags[index] in ("NN", "NNP", "JJ") and tree.tags[index + 1] not in (
        "POS",
        "MD",
    )
    if not is_phrase or "ARG0" not in links_of(f"{word}.01").roles or (noun and noun.is_checked):
        return
    head = tree.heads[index] if tree.relations[index] in ("compound", "amod") else index
    if tree.relations[head].startswith("nsubj") or not tree.sentence.frames and tree.size < 2:
        return
    frame = Frame(make_predicate(tree.tokens, index, f"{word}.01"), [])
    frame.predicate.kind, frame.predicate.lemma, frame.predicate.confidence = "verb", word, SUPPLIED
    tree.tags[index] = "VB"
    event = events[index] = new_event(tree, frame, [frame], index, index)
    event.verbs, event.form = [index], "bare"
    if (stop := tree.span(head)[1]) > index + 1:
        first, stop = tree.trimmed(index + 1, stop)
        event.arguments = [
            Phrase(tree, "ARG1", first, stop, tree.head_of(first, stop), None, SUPPLIED)
        ]
        if head != index and head in events and events[head].form == "noun":
            del events[head]
