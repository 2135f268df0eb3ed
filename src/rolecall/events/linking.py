"""How a sentence's events hang together: which governs which, and which are joined."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rolecall.document import Argument, Frame, make_argument
from rolecall.events import words as w
from rolecall.events.event import Event, Phrase, near
from rolecall.events.folding import event_frames
from rolecall.events.governors import governor_of
from rolecall.events.groups import Form, form_of, read_group
from rolecall.events.negation import has_negative_word, negations_of
from rolecall.events.passage import Passage
from rolecall.roles import base_role, is_core, is_modifier

_Holder = tuple[Event, Argument]
_CONJUNCTS_SOUGHT = 8
_LONGEST_ASIDE = 14
_TENSES = {"VBP": "VB", "VBN": "VBD"}  # The tagger often mistakes one for the other.
_NOMINAL = ("NN", "PRP", "CD", "DT")


def linked_events(passage: Passage) -> list[Event]:
    """The sentence's events, in text order."""
    events = [event_of(passage, frame) for frame in event_frames(passage)]
    at = {event.frame.predicate.index: event for event in events}
    at |= {p.index: event for event in events for p in event.frame.predicate.particles}
    holders, clauses = _holders(events, at), set()
    for position, event in enumerate(events):
        is_request = any(passage.words[index] == "please" for index in event.group.members)
        if (holder := holders.get(event)) and not (is_request and not holder[0].governor.reports):
            event.container, argument = holder
            if _heads(event, argument):
                event.parent = event.container
                role = base_role(argument.role)
                event.is_complement = role != "ARG0" and not is_modifier(role)
                if event.group.form != "nominal" and event.frame.predicate.kind != "adjective":
                    clauses.add(argument.start)
        if event.frame.predicate.kind == "adjective" and event.group.form != "nominal":
            event.leader = next((at[i] for i in event.group.members if i in at), None)
        elif governor := _adjacent_governor(event, at):
            event.container = event.parent = governor
            event.is_complement = True
        else:
            event.leader = _leader(event, events[max(position - _CONJUNCTS_SOUGHT, 0) : position])
    _adopt_reported(events)
    _adopt_strays(events)
    if has_negative_word(passage) or any(
        argument.role == "ARGM-NEG" for event in events for argument in event.frame.arguments
    ):
        for event in events:  # A subject that opens the event's own clause is its own.
            own = {event.subject.argument.start} if event.subject and event.parent else set()
            event.negations = negations_of(event, clauses - own)
    return events


def _adopt_reported(events: Sequence[Event]) -> None:
    """Give a verb of saying the clause that its frame lacks: "The mill, she said, closed"."""
    taken = {event.parent for event in events if event.is_complement}
    for report in events:
        if report in taken or not report.governor.reports or report.group.form != "finite":
            continue
        words = report.passage.words
        is_aside = words[report.start - 1] in (",", "”", '"') and not report.leader
        is_aside &= not any(a.role == "ARG1" for a in report.frame.arguments)
        for event in near(events, report.index) if not report.container else ():
            is_free = not (event.container or event.leader or event is report or is_relative(event))
            follows = event.marker == "that" and event.index > report.index
            if (
                is_free
                and event.group.form == "finite"
                and (follows or (is_aside and report.lemma in w.ASIDES))
            ):
                event.container = event.parent = report
                event.is_complement = True


def _adopt_strays(events: Sequence[Event]) -> None:
    """A noun or gerund that no argument holds belongs to the last main verb, or the first."""
    main = [event for event in events if event.group.form in ("finite", "bare") and event.is_verb]
    latest, mains = next(iter(main), None), set(main)
    for event in events:
        if event in mains:
            latest = event
        elif not (event.container or event.leader) and event.group.form != "finite":
            event.container = latest
            if latest and event.marker == "from" and "from" in latest.governor.implications:
                event.parent, event.is_complement = latest, True


def outermost_first(events: Sequence[Event]) -> Iterator[Event]:
    """Each event after the one that it depends on. Frames that hold each other are cut apart."""
    done: set[Event] = set()
    for event in events:
        path: dict[Event, None] = {}
        above: Event | None = event
        while above and above not in done and above.passage is event.passage:
            path[last := above] = None
            above = last.leader or last.container
            if above in path:
                above = last.leader = last.container = last.parent = None
                last.is_complement = False
        done.update(path)
        yield from reversed(path)


def inherit(event: Event) -> None:
    """Give an event what it shares with the verb that it is joined to, or with its parent."""
    if leader := event.leader:
        event.container, event.parent = leader.container, leader.parent
        event.is_complement, event.marker = leader.is_complement, leader.marker
        event.subject = event.subject or leader.subject
        group, link = event.group, event.passage.words[event.group.start - 1]
        shares_group = group.form not in ("finite", "to") and not group.modal
        if shares_group:
            members = group.members + (leader.group.members if link != "but" else [])
            event.group = replace(leader.group, start=group.start, members=members)
        if (shares_group or link == "or") and link != "but" and not event.negations:
            event.negations = leader.negations
    elif (around := event.container) and event.group.form in ("to", "ing", "bare"):
        words, after = around.passage.words, around.index + 1
        if event.is_complement and words[after : after + 3] == ["not", "to", ","]:
            event.negations |= {around.passage.tokens[after].start}  # "agree not to, ever, sell"
        if not event.subject and (event.parent or event.marker in w.SAME_SUBJECT):
            event.subject = _controller(event, around)


def _controller(event: Event, parent: Event) -> Phrase | None:
    """Who pays in "left without paying" and "refused to pay"."""
    if parent.group.form == "nominal":  # "has the right to pay"
        owner = parent.container
        is_possessed = parent.passage.tags[parent.index - 1] in ("POS", "PRP$")
        if is_possessed and parent.lemma in w.SELF_DIRECTED:
            return parent.subject
        if owner and owner.lemma in ("grant", "give"):
            takers = (Phrase(owner.passage, a) for a in owner.frame.arguments if a.role == "ARG2")
            return next(takers, None)
        return owner.subject if owner and owner.lemma in w.OWNING else None
    if parent.lemma == "be" or (parent.group.passive and not parent.governor.traits):
        return None
    if not event.is_complement:
        return None if parent.group.passive else parent.subject
    if event.passage is parent.passage and (taker := controlled_object(parent, event.group.start)):
        return taker
    follows = event.passage is parent.passage and 0 < event.group.start - parent.index <= 2
    is_bare = follows and not event.passage.tags[event.group.start - 1].startswith(_NOMINAL)
    return (
        parent.subject
        if is_bare and (event.group.form == "to" or parent.lemma not in w.ADVISING)
        else None
    )


def controlled_object(verb: Event, to: int) -> Phrase | None:
    """Who pays in "asked them to pay", given where the "to" is."""
    passage = verb.passage
    if passage.words[to] != "to" or "to" not in verb.governor.implications:
        return None
    for argument in verb.frame.arguments if verb.lemma != "promise" else ():
        first, stop = argument.tokens
        is_pronoun = passage.tags[first] == "PRP" and first == to - 1 and stop <= to + 1
        if first == verb.index + 1 and (stop == to or is_pronoun) and is_core(argument.role):
            return Phrase(passage, make_argument(passage.text, passage.tokens, "ARG0", first, to))
    return None


def event_of(passage: Passage, frame: Frame) -> Event:
    predicate, words, tags = frame.predicate, passage.words, passage.tags
    index = predicate.index
    if predicate.kind != "verb":
        index = next((p.index for p in predicate.particles if tags[p.index][:1] == "V"), index)
    form = form_of(tags[index])
    if tags[index] == "VBP" and words[index - 1] in (",", "or") and tags[index - 2] in ("VB", ","):
        form = "bare"  # The tagger's slip in "hold, possess or sell".
    is_noun = predicate.kind == "noun" and index == predicate.index
    if is_noun:
        group = read_group(passage, 0, "nominal", ())
        group.start = index
    else:
        group = read_group(passage, index, form, frame.arguments)
    if predicate.confidence is not None:
        frame.arguments = [a for a in frame.arguments if not _is_slip(passage, a, group.form)]
    subject = None
    for argument in frame.arguments:
        is_measure = subject and predicate.kind == "adjective"  # "You are 13 years old"
        if argument.tokens[1] <= index and is_core(argument.role) and not is_measure:
            subject = argument
        if argument.role == "ARGM-MOD" and not group.modal:
            modal = words[argument.tokens[0]]
            if modal in w.MODALS:
                group.modal, group.form = w.MODAL_SPELLINGS.get(modal, modal), "finite"
    start = group.start
    if subject and (group.form == "finite" or subject.tokens[1] == start):
        start = min(start, subject.tokens[0])
    marker = words[start - 1]
    if f"{words[start - 2]} {marker}" in w.AVERTING:
        marker = f"{words[start - 2]} {marker}"
    phrase = Phrase(passage, subject) if subject else None
    return Event(passage, frame, index, group, governor_of(predicate), start, phrase, marker=marker)


def _is_slip(passage: Passage, argument: Argument, form: Form) -> bool:
    """The model is apt to take "(a)" for a subject, or the "right" of "the right to sell"."""
    first, stop = argument.tokens
    if passage.before(stop) < first == stop - 3:
        return True
    if form == "finite":
        return False
    stop += passage.words[stop] in w.ENTITLEMENTS
    return passage.words[stop - 1] in w.ENTITLEMENTS and passage.words[stop] == "to"


def _holders(events: Sequence[Event], at: dict[int, Event]) -> dict[Event, _Holder]:
    """For each event, the shortest argument of another that it lies in."""
    best: dict[Event, tuple[tuple[int, bool, int], _Holder]] = {}
    for holder in events:
        for argument in holder.frame.arguments:
            first, stop = argument.tokens
            for index in range(first, stop):
                if (event := at.get(index)) and event is not holder:
                    rank = (stop - first, holder.lemma == "be", abs(holder.index - index))
                    if event not in best or rank < best[event][0]:
                        best[event] = rank, (holder, argument)
    return {event: holder for event, (_, holder) in best.items()}


def _heads(event: Event, argument: Argument) -> bool:
    """Whether an event is what the argument names, and not a detail of some noun in it."""
    passage, head, first = event.passage, argument.head, argument.tokens[0]
    if head in (event.index, event.frame.predicate.index):
        return True
    if event.group.form == "nominal":
        return False
    if is_relative(event) or (
        event.group.form in ("ing", "participle") and event.start > first + 2
    ):
        return False
    if head is None or not passage.tags[head].startswith(_NOMINAL):
        return True
    # A noun heads a clause only after "be", or by the parser's slip.
    if head > event.index:
        return event.lemma == "be" or event.group.form in ("finite", "to")
    return event.group.form == "finite" and passage.words[first] == "that"


def is_relative(event: Event) -> bool:
    """Whether its clause describes a noun: "the man who paid", or "the bill he paid"."""
    words, tags = event.passage.words, event.passage.tags
    for pronoun in (event.group.start - 1, event.start - 1):
        if tags[pronoun] in ("WDT", "WP") or words[pronoun] in w.RELATIVE_PRONOUNS:
            return tags[pronoun - 1].startswith((*_NOMINAL, ",", "IN", "-RRB-", "''"))
    if event.group.form != "finite" or event.group.inverted or event.governor.reports:
        return False
    return tags[event.start - 1][:2] == "NN" and any(
        argument.tokens[1] == event.start and is_core(argument.role)
        for argument in event.frame.arguments
    )


def _adjacent_governor(event: Event, at: dict[int, Event]) -> Event | None:
    """The word just before a clause governs it, even where its frame lacks the argument."""
    passage, form = event.passage, event.complement_form
    if form == "noun" or event.group.form == "participle":
        return None
    for first in (event.start,) if form == "that" else (event.group.start, event.start):
        index = first - 1
        if passage.tags[index] == "IN" and index not in at:
            is_link = passage.words[index] in ("that", "whether") or event.group.form == "ing"
            index -= is_link and passage.words[index] not in ("by", "without", "after", "before")
        governor = at.get(index)
        if governor and governor is not event and form in governor.governor.implications:
            is_noun = governor.group.form == "nominal"
            if not (is_noun and form in ("that", "ing") and index == first - 1):
                return governor
    return _distant_right(event, at) if event.group.form == "to" else None


def _distant_right(event: Event, at: dict[int, Event]) -> Event | None:
    """As in "the right, at any time, to cancel"."""
    passage, stop = event.passage, event.group.start
    right = passage.find(("right",), stop - _LONGEST_ASIDE, stop)
    if right is None or any(tag[:1] == "V" for tag in passage.tags[right:stop]):
        return None
    return at.get(right) if passage.tags[right] == "NN" else None


def _is_item(event: Event) -> bool:
    """Whether it follows a mark such as "(a)", or is a bare verb after ";"."""
    passage, start = event.passage, event.group.start
    if event.group.form == "bare" and ";" in passage.words[max(start - 2, 0) : start]:
        return True
    return any(passage.before(index) < index - 1 for index in (event.index, start))


def _leader(event: Event, earlier: Sequence[Event]) -> Event | None:
    """The verb that this one is joined to, as "pay" in "must pay the rent and clean the flat"."""
    passage, form = event.passage, event.group.form
    before = passage.before(event.group.start)
    link, is_item = passage.words[before], _is_item(event)
    is_joined = link in w.COORDINATORS or link == "," or (link == ";" and is_item)
    if form == "nominal" or not is_joined:
        return None

    def tense(of: Event) -> str:
        return _TENSES.get(passage.tags[of.index], passage.tags[of.index])

    def shared(other: Event) -> int:
        starts = {a.start for a in other.frame.arguments if a.tokens[1] <= other.index}
        return sum(argument.start in starts for argument in event.frame.arguments)

    last = earlier[-1] if earlier else None
    is_next = last and last.index == before - 1 - (passage.words[before - 1] == ",")
    if last and is_next and link == "or" and tense(last) == tense(event) and form != "finite":
        return last.leader or last  # "copy or sell"
    fitting = [
        other
        for other in reversed(earlier)
        if other.group.form != "nominal"
        and other.frame.predicate.kind != "adjective"
        and (other.group.form == form if form in ("finite", "to") else tense(other) == tense(event))
    ]
    items = [other for other in fitting if is_item and _is_item(other)]
    found = max(items or fitting, key=shared, default=None)
    if found and (
        shared(found) or form == "bare" or ((is_item or link != ",") and not event.subject)
    ):
        return found.leader or found
    return None
