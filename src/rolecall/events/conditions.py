"""The clauses and phrases that an event depends on, and those that only suppose or ask."""

from functools import cache

from rolecall.events.event import Event, Phrase
from rolecall.events.parse import Parse
from rolecall.lang.en.event_words import WORDS

_REACH = 100
_MOST = 6
"""How many conditions an event keeps, so that a row's length is bounded."""


def attach_conditions(tree: Parse, events: dict[int, Event], in_contract: bool) -> list[Phrase]:
    """Give each "if ...", "except ..." or "without consent" to its clause. Returns them all."""
    starts = _first_words(in_contract)
    if tree.vocabulary.isdisjoint(starts):
        return []
    verbs = [event for event in events.values() if event.form != "noun"]
    labelled = {p.first: (p, e) for e in reversed(verbs) for p in e.arguments if not p.is_core}
    main = [e for e in verbs if not e.parent and e.form == "finite" and not e.has("reports")]
    found: list[Phrase] = []
    opened = 0
    for index, word in enumerate(tree.words):
        if word not in starts or index < opened:
            continue
        if not (length := _opener(tree, index, in_contract)):
            continue
        phrase, owner = labelled.get(index, (None, None))
        condition = _extent(tree, index, length, phrase)
        found.append(condition)
        opened = index + length + 1
        for event in filter(None, map(events.get, range(index, condition.stop))):
            is_term = word in WORDS.provisos and event.modal  # "provided that it shall pay"
            event.supposed |= not (is_term or (word in WORDS.exceptions and event.past))
        above = (events[i] for i in tree.ancestors(condition.head) if i in events)
        owner = owner or next((e for e in above if not condition.holds(e.node)), None)
        is_strong = word not in WORDS.exceptions
        while owner and owner.parent and _is_minor(owner, is_strong):
            owner = owner.parent
        owners = [owner] if owner else []
        if not owner or index <= 3:  # One that opens the sentence binds all its main clauses.
            owners += [e for e in main[:_MOST] if ";" not in tree.words[condition.stop : e.index]]
        for event in dict.fromkeys(owners):
            event.conditions += [] if condition.holds(event.node) else [condition]
    for event in reversed(verbs):  # "Shall not sell or lend it without consent" binds both.
        first = event.first_conjunct
        if (
            first
            and event.own_subject is None
            and all(c.first < first.index for c in first.conditions)
        ):
            first.conditions += [c for c in event.conditions if c.first > event.index]
    return found


def _is_minor(event: Event, is_strong: bool) -> bool:
    """Whether a condition that the parser hung here more likely binds the clause above."""
    is_loose = event.form != "finite" and not event.is_complement
    return (
        event.form == "noun"
        or is_loose
        or (is_strong and event.link == "relative" and not event.modal)
    )


@cache
def _first_words(in_contract: bool) -> frozenset[str]:
    phrases = WORDS.conditions | WORDS.lacking | WORDS.inverting
    phrases |= WORDS.contract_conditions if in_contract else set()
    return frozenset(phrase.split()[0] for phrase in phrases)


def _opener(tree: Parse, index: int, in_contract: bool) -> int:
    """How many words open a condition here."""
    word, head, relation = tree.words[index], tree.heads[index], tree.relations[index]
    is_empty = tree.match(index, WORDS.empty_conditions) and tree.words[index + 2] in ",)."
    if is_empty or tree.match(index - 1, WORDS.suppositions) > 1:
        return 0
    if word in WORDS.question_markers and word in WORDS.conditions:
        is_asked = tree.lemmas[index - 1] in WORDS.asking or tree.lemmas[index - 2] in WORDS.asking
        return int(not is_asked and tree.relations[head] != "amod" and tree.words[index + 2] != "-")
    if word in WORDS.lacking:
        has_modal = in_contract or "MD" in tree.tags[max(index - _REACH, 0) : index]
        return int(has_modal and head > index and tree.lemmas[head] in WORDS.consents)
    if word in WORDS.inverting:
        is_inverted = relation in ("aux", "cop", "aux:pass") and (tree.subject(head) or 0) > index
        return int(is_inverted and tree.span(head)[0] >= index - 1 and "?" not in tree.vocabulary)
    if (length := tree.match(index, WORDS.conditions)) or not in_contract:
        return length
    is_governed = tree.is_verb(index - 1) or tree.child(index, "cop", "aux:pass") is not None
    is_relative = head > index and tree.relations[head] in ("acl:relcl", "nmod")
    is_relative &= not tree.match(index, WORDS.contract_conditions) > 1
    is_verb = word in WORDS.provisos and tree.words[index - 1] not in (",", ";")
    return (
        0 if is_governed or is_relative or is_verb else tree.match(index, WORDS.contract_conditions)
    )


def _extent(tree: Parse, first: int, length: int, labelled: Phrase | None) -> Phrase:
    """As far as a frame or the tree has it, short of any main clause that was hung on it."""
    opener = range(first, min(first + length, tree.size))
    head = max(*(tree.heads[i] for i in opener), opener[-1])
    if head == opener[-1] and head + 1 < tree.size:
        head = max(head + 1, tree.heads[head + 1])
    stop = max(tree.span(i)[1] for i in (*opener, head))
    if tree.words[first] in WORDS.provisos:
        stop = tree.size
    elif labelled and labelled.stop > head:
        stop = labelled.stop + (tree.relations[labelled.stop] == "obj")
    is_fronted = first == 0 or tree.tags[first - 1] in ("-RRB-", ".", "LS", "CC", ",")
    depth, comma = 0, 0
    for index in range(first, stop := min(stop, first + _REACH)):
        word = tree.words[index]
        depth += (word == "(") - (word == ")")
        comma = index if word == "," else comma
        is_main = comma and is_fronted and tree.tags[index] == "MD" and not depth
        if is_main and tree.words[first] not in WORDS.provisos and index - comma > 1:
            is_main = tree.relations[tree.heads[index]] != "acl:relcl"
            stop = comma if is_main else stop
        elif depth < 0 or (word == ";" and tree.tags[index + 1] not in ("-LRB-", "CC")):
            stop = index
        if stop <= index:
            break
    first, stop = tree.trimmed(first, max(stop, first + 1))
    return Phrase(tree, "condition", first, stop, min(head, stop - 1))


def inherit_conditions(event: Event) -> None:
    """From the first conjunct, or from the governor of a complement."""
    inherited, parent = [], event.parent
    if first := event.first_conjunct:
        is_same = event.is_item or event.own_subject is None
        fronted = [c for c in first.conditions if c.tree is not first.tree or c.first < first.index]
        inherited = first.conditions if is_same else fronted
        event.supposed |= first.supposed and is_same
    elif parent and event.is_complement:
        inherited = parent.conditions
    outer = [c for c in inherited if c.tree is not event.tree or not c.holds(event.node)]
    event.conditions = list(dict.fromkeys([*outer, *event.conditions]))[:_MOST]
    is_apart = event.link == "relative" and event.past
    event.supposed |= event.marker in WORDS.suppositions or bool(
        parent and parent.supposed and not is_apart
    )


def is_question(event: Event) -> bool:
    tree, parent = event.tree, event.parent
    if event.first_conjunct and event.first_conjunct.question:
        return True
    if parent and event.is_complement:
        if event.form != "finite" or parent.question:
            return parent.question and event.form != "finite"
        if parent.lemma in WORDS.asking and event.marker in WORDS.question_markers:
            return True
    if "?" not in tree.vocabulary or event.form == "noun" or event.link not in ("", "complement"):
        return False
    for index in range(event.index, min(event.index + _REACH, tree.size)):
        is_quote = tree.tags[index] == "``" and event.has("reports", "reports clauses")
        if is_quote or tree.words[index] in ("?", ".", "!"):
            return tree.words[index] == "?"
    return False
