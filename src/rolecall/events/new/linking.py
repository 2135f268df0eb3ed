"""Each event's place among the others: its parent, and the verb that it is joined to."""

from collections.abc import Iterable

from rolecall.document import ROOT
from rolecall.events.new.event import Event, Link
from rolecall.events.new.parse import Parse
from rolecall.lang.en.event_words import WORDS
from rolecall.roles import is_modifier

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
        _link(event, above[node], events)
    by_token = {event.index: event for event in events.values()} | events
    for event in events.values():
        for phrase in event.arguments:
            inner = by_token.get(phrase.head)
            if not inner or inner is event or is_modifier(phrase.role):
                continue
            if _governs(event, inner) and not (
                inner.first_conjunct and phrase.first < inner.first_conjunct.node < inner.node
            ):
                if event.parent is inner:  # "It rained, Lee said", parsed the other way round.
                    event.parent, event.link = inner.parent, inner.link
                is_subject = inner.index < event.index and inner.form != "finite"
                inner.parent, inner.link = event, "subject" if is_subject else "complement"
                inner.first_conjunct = None


def _link(event: Event, parent: Event | None, events: dict[int, Event]) -> None:
    tree, node = event.tree, event.node
    relation, head = tree.relations[node], tree.heads[node]
    if relation == "conj" and head in events:
        first = events[head]
        if (first.form == "noun") == (event.form == "noun") and head < node:
            event.first_conjunct = first
            return
    while relation == "conj" and head not in events and tree.heads[head] != ROOT:
        relation, head = tree.relations[head], tree.heads[head]
    if relation in ("parataxis", "conj", "list") and parent and event.form != "noun":
        event.first_conjunct = parent if parent.node < node and relation == "conj" else None
        return
    event.parent = parent
    event.link = _LINKS.get(relation, "nominal" if parent else "")
    if event.form == "noun":
        event.link = "complement" if parent and relation in ("obj", "xcomp") else "nominal"
    elif relation == "acl" and head in events and _is_content(event):
        event.link = "complement"  # "the right to sell", "evidence that it leaked"
    elif relation == "advcl" and parent and event.form == "to" and tree.tags[head] == "JJ":
        event.link = "complement"


def _is_content(event: Event) -> bool:
    return event.form in ("to", "finite") or (event.form == "ing" and bool(event.marker))


def _governs(event: Event, inner: Event) -> bool:
    if inner.form == "noun":
        return inner.index > event.index and event.form != "noun"
    is_relative = event.tree.relations[event.node].startswith("acl") and inner.node < event.node
    return not is_relative and not (event.form == "noun" and inner.index < event.index)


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
                upper.first_conjunct = upper.parent = None
            upper = upper.first_conjunct or upper.parent
        ordered += reversed(path)
    return ordered


def coordinator(event: Event) -> str:
    found = event.tree.child(event.node, "cc")
    return "" if found is None else event.tree.words[found]


def join(event: Event) -> bool:
    """Give a conjunct the place of the first. True if it also shares that one's auxiliaries."""
    if not (first := event.first_conjunct):
        return False
    tree = event.tree
    event.parent, event.link = first.parent, first.link
    event.marker = event.marker or first.marker
    if (
        event.modal
        or event.form == "noun"
        or (tree.subject(event.node) is not None and not event.is_item)
    ):
        return False
    tag, first_tag = tree.tags[event.verbs[0]], first.tree.tags[first.index]
    takes_bare = first.modal or first.form in ("to", "bare") or first_tag == "VB"
    if tag in ("VB", "VBP") and takes_bare and event.form != "to":
        shared = first.verbs[:1] if first.form != "bare" else []
    elif tag in ("VBN", "VBG") and first_tag in (tag, "VBD"):
        shared, event.passive = [i for i in first.verbs if i < first.index], first.passive
    elif tag == "VBD" and first.passive and first.modal:
        shared, event.passive = [i for i in first.verbs if i < first.index], True
    elif event.is_item and event.form != "finite":
        shared = []
    else:
        return False
    event.form, event.modal, event.past = first.form, first.modal, first.past
    if first.tree is tree:
        event.verbs = sorted({*shared, *event.verbs})
    return coordinator(event) not in WORDS.contrasts
