"""Each event's place among the others: its parent, and the verb that it is joined to."""

from collections.abc import Iterable

from rolecall.document import ROOT
from rolecall.events.clauses import new_event, noun_before
from rolecall.events.event import Event, Link
from rolecall.events.parse import Parse
from rolecall.lang.en.event_words import WORDS, governor

_REACH = 80
_LINKS: dict[str, Link] = {"ccomp": "complement", "xcomp": "complement", "advcl": "adverbial"}
_LINKS |= {"acl": "relative", "acl:relcl": "relative", "advcl:relcl": "relative"}
_LINKS |= {"csubj": "subject", "csubj:pass": "subject", "csubj:outer": "subject"}


def link_events(tree: Parse, events: dict[int, Event]) -> None:
    """The tree gives each parent, unless a frame has the event as a numbered argument."""
    above: list[Event | None] = [None] * tree.size
    for index in tree.top_down:
        if (head := tree.heads[index]) != ROOT:
            above[index] = events.get(head) or above[head]
    for node, event in events.items():
        _link_by_tree(event, above[node], events)
    by_token = {event.index: event for event in events.values()} | events
    for event in events.values():
        for phrase in (p for whole in event.arguments for p in (whole, *whole.rest) if p.is_core):
            inner = by_token.get(phrase.head)
            if not inner or not phrase.holds(inner.index) or not _governs(event, inner):
                continue
            if inner.first_conjunct and phrase.holds(inner.first_conjunct.node):
                continue
            if event.parent is inner:  # "It rained, Lee said", parsed the other way round.
                event.parent, event.link = inner.parent, inner.link
            is_subject = inner.index < event.index and inner.form != "finite"
            inner.parent, inner.link = event, "subject" if is_subject else "complement"
            inner.first_conjunct = None
    _join_strays(tree, events.values())
    for event in list(events.values()) if not WORDS.granting.isdisjoint(tree.lemmas) else ():
        is_free = event.form == "to" and not event.first_conjunct and not event.marker
        if is_free and (right := granted_right(tree, events, event.verbs[0])):
            event.parent, event.link = right, "complement"


def granted_right(tree: Parse, events: dict[int, Event], to: int) -> Event | None:
    """The noun of "grants a ... licence ... to", which parsers lose among its modifiers."""
    right = None
    for index in reversed(range(max(to - _REACH, 0), to)):
        event = events.get(index)
        if event and event.form == "to" and not right:
            return None
        is_noun = tree.is_noun(index) and tree.tags[index - 1] != "``"  # Not '(the "Licence")'.
        if not right and is_noun and governor(None, tree.lemmas[index]).traits == {"may"}:
            right = event if event and event.form == "noun" else new_event(tree, [], index, index)
        elif right and event and event.verb in WORDS.granting and event.form != "participle":
            right.parent, right.link = event, "complement"
            if not (event.role("ARG1") or event.is_checked):
                event.arguments.append(noun_before(tree, right.node, right.node + 1, "ARG1"))
            return right
    return None


def _join_strays(tree: Parse, events: Iterable[Event]) -> None:
    """In a very long sentence, a bare verb after a comma may have lost the verb with its modal."""
    latest = None
    for event in events:
        is_loose = event.link in ("", "nominal") and not event.first_conjunct
        is_bare = tree.tags[event.verbs[0]] in ("VB", "VBP") and event.own_subject is None
        if latest and is_loose and is_bare and tree.tags[event.index - 1] in (",", "CC"):
            event.first_conjunct = latest
        elif event.modal and not event.parent:
            latest = event


def _link_by_tree(event: Event, parent: Event | None, events: dict[int, Event]) -> None:
    tree, node = event.tree, event.node
    relation, head = tree.relations[node], tree.heads[node]
    if event.modal and tree.child(node, "cc") is not None and not event.marker:
        relation = "conj"  # "and shall ...", whatever the parser took it for.
    if not parent or (relation in ("parataxis", "list") and event.form != "noun"):
        return
    if relation == "conj" and parent.node < node and event.form != "noun":
        is_clause = parent.form != "noun" and (head == parent.node or event.form != "participle")
        if is_clause and (head == parent.node or not _LINKS.get(tree.relations[head])):
            event.first_conjunct = parent
            return
    if relation == "conj":
        relation, head = tree.relations[head], tree.heads[head]
    event.parent, event.link = parent, _LINKS.get(relation, "nominal")
    if event.form == "noun":
        event.link = "complement" if relation in ("obj", "xcomp") else "nominal"
    elif relation == "acl" and head in events and (event.form == "to" or event.marker):
        event.link = "complement"  # "the right to sell", "evidence that it leaked"
    elif relation == "advcl" and event.form == "to" and not event.marker and head < node:
        is_awaited = parent.has("undertakes") and tree.child(head, "xcomp") is None
        event.link = "complement" if is_awaited or tree.tags[head] == "JJ" else event.link
    elif event.marker in WORDS.hindrance_markers and "from" in parent.governor.implications:
        event.link = "complement"


def _governs(event: Event, inner: Event) -> bool:
    if inner is event:
        return False
    if inner.form == "noun" or event.form == "noun":
        return inner.index > event.index and inner.form != event.form
    return not (event.link == "relative" and inner.node < event.node)


def outermost_first(events: Iterable[Event]) -> list[Event]:
    """Each after those that it depends on. Frames may hold each other, so a cycle is cut."""
    waiting = dict.fromkeys(events)
    ordered: list[Event] = []
    for event in list(waiting):
        path: dict[Event, None] = {}
        upper: Event | None = event
        while upper and upper in waiting:
            del waiting[upper]
            path[upper] = None
            if (upper.first_conjunct or upper.parent) in path:
                upper.first_conjunct, upper.parent, upper.link = None, None, ""
            upper = upper.first_conjunct or upper.parent
        ordered += reversed(path)
    return ordered


def join(event: Event) -> bool:
    """Give a conjunct the place of the first. True if it shares that one's "not" as well."""
    if not (first := event.first_conjunct):
        return False
    tree = event.tree
    if event.modal and first.form in ("to", "bare") and first.parent and not event.is_item:
        first = event.first_conjunct = first.parent  # "will let them enter, and will help"
    event.parent, event.link = first.parent, first.link
    event.marker = event.marker or first.marker
    if event.modal or (event.own_subject is not None and not event.is_item):
        return False
    tag, first_tag = tree.tags[event.verbs[0]], first.tree.tags[first.index]
    tag = "VBN" if tag == "VBD" and first.passive and first.modal else tag
    shared = [i for i in first.verbs if i < first.index or first.is_silent]
    if tag in ("VBN", "VBG") and tag == first_tag:
        event.passive = first.passive
    elif tag in ("VB", "VBP") and (
        first.modal or first.form in ("to", "bare") or first_tag == "VB"
    ):
        shared = shared[:1]
    elif event.is_item and event.form != "finite" and (first.modal or first.form != "finite"):
        shared = []
    else:
        return False
    event.form, event.modal, event.past = first.form, first.modal, first.past
    event.is_item |= first.is_item
    if first.tree is tree:
        event.verbs = sorted({*shared, *event.verbs})
    return WORDS.contrasts.isdisjoint(tree.words[i] for i in tree.dependents(event.node, "cc"))
