"""The clauses and phrases that an event depends on, and those that only suppose or ask."""

from functools import cache
from itertools import islice

from rolecall.events.event import Event, Phrase
from rolecall.events.parse import Parse
from rolecall.lang.en.event_words import WORDS

_REACH = 100
_MARKERS = ("case", "mark", "advmod", "det", "aux", "aux:pass", "cop", "nsubj", "nsubj:pass")
_MOST = 6
"""How many conditions an event keeps, so that a row's length is bounded."""


def attach_conditions(tree: Parse, events: dict[int, Event], is_rule: bool) -> list[Phrase]:
    """Give each "if ...", "except ..." or "without consent" to its clause. Returns them all."""
    starts = _first_words(is_rule)
    if tree.vocabulary.isdisjoint(starts):
        return []
    verbs = [event for event in events.values() if event.form != "noun"]
    labelled = {p.first: (p, e) for e in reversed(verbs) for p in e.arguments if not p.is_core}
    main = [e for e in verbs if not e.parent and e.form == "finite" and not e.has("reports")][
        :_MOST
    ]
    found, opened = [], 0
    for index, word in enumerate(tree.words):
        if word not in starts or index < opened or not (length := _opener(tree, index, is_rule)):
            continue
        phrase, owner = labelled.get(index, (None, None))
        found.append(condition := _extent(tree, index, length, phrase))
        opened = index + length + 1
        for event in filter(None, map(events.get, range(index, condition.stop))):
            is_term = event.modal and tree.match(index, WORDS.provisos)  # "provided that it shall"
            event.supposed |= not (is_term or (word in WORDS.exceptions and event.past))
        owners = dict.fromkeys(filter(None, [_owner(condition, owner, events)]))
        if not owners or index <= 3:  # One that opens the sentence binds all its main clauses.
            between = {e: tree.words[condition.stop : e.index][:_REACH] for e in main}
            owners |= {event: None for event, words in between.items() if ";" not in words}
        for event in owners:
            event.conditions += [] if condition.holds(event.node) else [condition]
    for event in reversed(verbs):  # "Shall not sell or lend it without consent" binds both.
        first = event.first_conjunct if event.own_subject is None else None
        if first and not first.past and all(c.first < first.index for c in first.conditions):
            first.conditions += [c for c in event.conditions if c.first > event.index]
    return found


def _owner(condition: Phrase, labelled: Event | None, events: dict[int, Event]) -> Event | None:
    """A parser hangs a condition on the nearest verb, but it binds the clause above a minor one."""
    tree = condition.tree
    above = (events[i] for i in islice(tree.ancestors(condition.head), _REACH) if i in events)
    owner = labelled or next((event for event in above if not condition.holds(event.node)), None)
    is_exception = tree.words[condition.first] in WORDS.exceptions
    for _ in range(_MOST):
        if not owner or not owner.parent:
            break
        is_loose = owner.form == "noun" or (owner.form != "finite" and not owner.is_complement)
        if is_loose or (owner.link == "relative" and not owner.modal and not is_exception):
            owner = owner.parent
    return owner


@cache
def _first_words(is_rule: bool) -> frozenset[str]:
    phrases = WORDS.conditions | WORDS.lacking | WORDS.inverting
    phrases |= WORDS.contract_conditions if is_rule else set()
    return frozenset(phrase.split()[0] for phrase in phrases)


def _opener(tree: Parse, index: int, is_rule: bool) -> int:
    """How many words open a condition here."""
    word, head, after = tree.words[index], tree.heads[index], tree.words[min(index + 2, tree.size)]
    is_empty = after in ",)." and tree.match(index, WORDS.empty_conditions)
    if is_empty or tree.match(index - 1, WORDS.suppositions) > 1:
        return 0
    if word in WORDS.question_markers:
        is_asked = not WORDS.asking.isdisjoint(tree.lemmas[max(index - 2, 0) : index])
        return int(not is_asked and tree.relations[head] != "amod" and after != "-")
    if word in WORDS.lacking:
        has_modal = is_rule or "MD" in tree.tags[max(index - _REACH, 0) : index]
        is_step = is_rule and word in WORDS.averting and tree.tags[head] == "VBG"
        return int(has_modal and head > index and (is_step or tree.lemmas[head] in WORDS.consents))
    if word in WORDS.inverting:
        is_inverted = head > index and (tree.subject(head) or 0) > index
        return int(is_inverted and tree.span(head)[0] >= index - 1 and "?" not in tree.vocabulary)
    if (length := tree.match(index, WORDS.conditions)) or not is_rule:
        return length
    length = tree.match(index, WORDS.contract_conditions)
    is_governed = tree.is_verb(index - 1) or tree.child(index, "cop", "aux:pass") is not None
    is_nouns = length == 1 and head > index and tree.relations[head] in ("acl:relcl", "nmod")
    is_verb = word in WORDS.provisos and tree.words[index - 1] not in (",", ";")
    return 0 if is_governed or is_nouns or is_verb else length


def _extent(tree: Parse, first: int, length: int, labelled: Phrase | None) -> Phrase:
    """As far as a frame or the tree has it, short of any main clause that was hung on it."""
    opener = range(first, min(first + length, tree.size))
    markers = (i for i in (*opener, opener.stop) if tree.relations[i] in _MARKERS)
    head = max([min(opener.stop, tree.size - 1), *(tree.heads[i] for i in markers)])
    stop = max(tree.span(i)[1] for i in (*opener, head))
    if is_proviso := tree.match(first, WORDS.provisos):
        stop = tree.size
    elif labelled and labelled.stop > head:
        stop = labelled.stop + (tree.relations[labelled.stop] == "obj")
    awaits_verb = tree.words[opener.stop] == ","  # "If, for any reason, the fee shall be late"
    depth, comma, stop = 0, 0, min(stop, first + _REACH)
    for index in range(first + 1, stop):
        word, tag = tree.words[index], tree.tags[index]
        depth += (word == "(") - (word == ")")
        awaits_verb &= not tree.is_verb(index)
        comma = index if word == "," and not awaits_verb and tree.tags[index + 1] != "CC" else comma
        is_root = tree.relations[index] == "root" and (tree.subject(index) or 0) > comma
        is_main = (
            (tag == "MD" or is_root) and not depth and not is_proviso and 0 < comma < index - 1
        )
        is_main &= tree.relations[tree.heads[index]] != "acl:relcl"
        if is_main or depth < 0 or (word == ";" and tree.tags[index + 1] not in ("-LRB-", "CC")):
            stop = comma if is_main else index
            break
    first, stop = tree.trimmed(first, stop)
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
    is_within = parent is not None and parent.supposed and not is_apart
    event.supposed |= is_within or event.marker in WORDS.suppositions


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
