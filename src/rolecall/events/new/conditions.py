"""The clauses and phrases that an event depends on, and those that only suppose or ask."""

from rolecall.events.new.event import Event, Phrase
from rolecall.events.new.parse import Parse
from rolecall.lang.en.event_words import WORDS

_BRACKETED = 60
_MODIFIERS = (
    "advcl",
    "obl",
    "nmod",
    "acl",
    "conj",
    "ccomp",
    "parataxis",
    "advmod",
    "xcomp",
    "amod",
)


def conditions_in(tree: Parse, in_contract: bool) -> list[Phrase]:
    """Each stretch that opens with "if", "except", "without the consent of" or the like."""
    found: list[Phrase] = []
    starts = _first_words(in_contract)
    for index, word in enumerate(tree.words) if not tree.vocabulary.isdisjoint(starts) else ():
        if word not in starts or (found and index < found[-1].first + 2):
            continue
        if head := _condition_at(tree, index, in_contract):
            stop = _end(tree, index, head)
            found.append(Phrase(tree, "condition", *tree.trimmed(index, stop), head))
    return found


def _first_words(in_contract: bool, cache: dict[bool, frozenset[str]] = {}) -> frozenset[str]:
    if in_contract not in cache:
        phrases = WORDS.conditions | WORDS.lacking | WORDS.inverting
        phrases |= WORDS.contract_conditions if in_contract else set()
        cache[in_contract] = frozenset(phrase.split()[0] for phrase in phrases)
    return cache[in_contract]


def _condition_at(tree: Parse, index: int, in_contract: bool) -> int | None:
    """The head of the condition that opens here, if one does."""
    word, head = tree.words[index], tree.heads[index]
    length = tree.match(index, WORDS.conditions)
    if tree.match(index - 1, WORDS.suppositions) > 1 or tree.match(index, WORDS.empty_conditions):
        if (
            tree.words[index + 2] in (",", ")", ".")
            or tree.match(index - 1, WORDS.suppositions) > 1
        ):
            return None
    if not length and in_contract and tree.relations[index] not in ("acl", "conj", "root", "amod"):
        is_governed = tree.is_verb(index - 1) or tree.child(index, "cop", "aux:pass") is not None
        is_relative = head > index and tree.relations[head] == "acl:relcl"
        if not is_relative and not is_governed:
            length = tree.match(index, WORDS.contract_conditions)
    if word in WORDS.lacking and head > index and tree.lemmas[head] in WORDS.consents:
        length = in_contract or "MD" in tree.tags[:index]
    if word in WORDS.inverting and tree.relations[index] in ("aux", "cop", "aux:pass"):
        subject = tree.subject(head)
        is_inverted = subject is not None and subject > index and "?" not in tree.vocabulary
        length = is_inverted and tree.span(head)[0] >= index - 1
    if not length or (word in WORDS.question_markers and tree.relations[head] == "ccomp"):
        return None
    heads = [tree.heads[i] for i in range(index, min(index + length, tree.size))]
    return max(*heads, min(index + length, tree.size - 1) if max(heads) < index + length else 0)


def _end(tree: Parse, index: int, head: int) -> int:
    """The end of the head's subtree, short of any main clause that the parser hung on it."""
    stop = tree.span(head)[1]
    for above in (head, *range(index, head)):
        if tree.heads[above] < index:
            stop = max(stop, tree.span(above)[1])
    if tree.words[index - 1] == "(" and ")" in tree.words[index : index + _BRACKETED]:
        closing = tree.words.index(")", index)
        return closing if "(" not in tree.words[index:closing] else stop
    for position in range(head + 1, stop):
        if tree.words[position] == ";" and tree.tags[position + 1] not in ("-LRB-", "CC"):
            return position
    return stop


def attach_conditions(tree: Parse, events: dict[int, Event], conditions: list[Phrase]) -> None:
    """Each goes to the clause that it modifies, and makes suppositions of those within it."""
    if not conditions:
        return
    verbs = [event for event in events.values() if event.form != "noun"]
    labelled = {
        p.first: event
        for event in reversed(verbs)
        for p in event.arguments
        if p.role.startswith("ARGM")
    }
    for condition in conditions:
        owner = labelled.get(condition.first)
        for above in tree.ancestors(condition.head) if not owner else ():
            if above in events and not condition.holds(above) and events[above].form != "noun":
                owner = events[above]
                break
        if owner:
            owner.conditions.append(condition)
        is_exception = tree.words[condition.first] in WORDS.exceptions
        for index in range(condition.first, condition.stop):
            if (event := events.get(index)) and not (is_exception and event.past):
                event.supposed = event.supposed or not (event.modal in WORDS.binding_modals)


def inherit_conditions(event: Event, shares_subject: bool) -> None:
    """From the first conjunct, or from the governor of a complement."""
    if first := event.first_conjunct:
        inherited = [c for c in first.conditions if shares_subject or _is_fronted(c, first)]
        event.supposed |= first.supposed and shares_subject
    elif event.parent and event.is_complement:
        inherited = event.parent.conditions
    else:
        inherited = []
    own = {(c.tree, c.first) for c in event.conditions}
    inherited = [
        c
        for c in inherited
        if (c.tree, c.first) not in own and not (c.tree is event.tree and c.holds(event.node))
    ]
    event.conditions = [*inherited, *event.conditions][-_MOST:]
    event.supposed |= event.marker in WORDS.suppositions
    event.supposed |= bool(
        event.parent and event.parent.supposed and not (event.past and event.link == "relative")
    )


_MOST = 8


def _is_fronted(condition: Phrase, event: Event) -> bool:
    return condition.tree is not event.tree or condition.first < event.index


def share_last_conditions(events: list[Event]) -> None:
    """ "Shall not sell or lend it without consent" binds both verbs."""
    for event in reversed(events):
        first = event.first_conjunct
        if (
            first
            and first.tree is event.tree
            and not event.is_item
            and event.tree.subject(event.node) is None
        ):
            if first.conditions == [c for c in first.conditions if c.first < first.index]:
                first.conditions += [c for c in event.conditions if c.first > event.index]


def is_question(event: Event) -> bool:
    tree, parent = event.tree, event.parent
    if event.first_conjunct and event.first_conjunct.question:
        return True
    if parent and event.is_complement:
        is_asked = parent.lemma in WORDS.asking and event.form == "finite"
        if is_asked and event.marker not in WORDS.complementizers:
            return True
        if event.form != "finite":
            return parent.question
    if "?" not in tree.vocabulary or event.form != "finite" or event.link not in ("", "complement"):
        return False
    if event.is_complement and parent and parent.question:
        return False
    mark = next(
        (
            i
            for i in range(event.index, min(event.index + 100, tree.size))
            if tree.words[i] in ("?", ".", "!")
        ),
        None,
    )
    is_quoting = any(tree.tags[i] == "``" for i in range(event.index, mark or 0))
    return (
        mark is not None
        and tree.words[mark] == "?"
        and not (is_quoting and event.has("reports clauses"))
    )
