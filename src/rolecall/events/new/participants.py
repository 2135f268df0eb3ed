"""An event's subject, and the participants that its frame lacks but the tree has."""

from collections.abc import Iterable

from rolecall.events.new.clauses import antecedent, noun_before
from rolecall.events.new.event import Event, Phrase, subtree
from rolecall.events.new.parse import Parse
from rolecall.lang.en.event_words import WORDS
from rolecall.lexicon.links import links_of
from rolecall.roles import is_modifier

SUPPLIED = 0.7
"""The confidence of a participant that the tree supplies."""

_SUPPLIED_ROLES = {"obj": "ARG1", "ccomp": "ARG1", "xcomp": "ARG1", "iobj": "ARG2"}
_SUPPLIED_ROLES |= {"obl:agent": "ARG0", "obl": "ARGM-ADV", "obl:unmarked": "ARGM-ADV"}


def find_participants(event: Event) -> None:
    """Set the subject apart. Nothing is supplied in a frame that a person corrected."""
    if event.form == "noun":
        return
    own = event.tree.subject(event.node)
    labelled = _labelled_subject(event, own)
    if labelled and (event.is_checked or not event.is_item or own is not None):
        event.subject = labelled
    elif not event.is_checked and (found := _tree_subject(event, own)):
        role = labelled.role if labelled else _subject_role(event)
        event.subject = found.as_role(role, SUPPLIED) if labelled or not event.role(role) else None
    if event.subject and labelled:
        event.arguments.remove(labelled)
    if not event.is_checked:
        _supply_dependents(event)


def _labelled_subject(event: Event, own: int | None) -> Phrase | None:
    core = [phrase for phrase in event.arguments if not is_modifier(phrase.role)]
    if own is not None and (found := next((p for p in core if p.holds(own)), None)):
        return found
    if own is not None and event.tree.words[own] not in WORDS.relative_pronouns:
        if not event.is_checked:
            return None
    before = [phrase for phrase in core if phrase.stop <= event.index]
    if event.passive:
        before = [phrase for phrase in before if phrase.role != "ARG0"] or []
    elif event.form != "finite" and before and before[0].role != "ARG0" and _has_doer(event):
        before = [phrase for phrase in before if phrase.role == "ARG0"]  # "a mill to sell"
    return min(before, key=lambda phrase: phrase.role, default=None)


def _has_doer(event: Event) -> bool:
    return "ARG0" in links_of(event.frame.predicate.roleset).roles


def _subject_role(event: Event) -> str:
    if event.passive:
        return "ARG2" if event.role("ARG1") else "ARG1"
    if event.node != event.index:
        return "ARG1"
    has_object = event.role("ARG1") or event.tree.child(event.node, "obj", "ccomp") is not None
    return "ARG0" if has_object or _has_doer(event) else "ARG1"


def _tree_subject(event: Event, own: int | None) -> Phrase | None:
    tree, parent = event.tree, event.parent
    if own is not None:
        return antecedent(subtree(tree, own, "", event.index), event.index)
    if event.first_conjunct:
        return event.first_conjunct.subject
    if event.form == "finite":
        return None
    if event.link == "relative" and event.form in ("ing", "participle") and not event.marker:
        noun = tree.heads[event.node]
        return noun_before(tree, noun, event.verbs[0], "") if noun < event.node else None
    if not parent or event.link not in ("complement", "adverbial"):
        return None
    if event.is_complement:
        return _controller(event, parent)
    return parent.role("ARG0") if parent.passive and not event.passive else parent.subject


def _controller(event: Event, parent: Event) -> Phrase | None:
    """Who does an infinitive: "asked Lee to pay", "wants to pay", "has the right to pay"."""
    tree = parent.tree
    if parent.form == "noun" and tree.is_noun(parent.node):
        if (owner := tree.child(parent.node, "nmod:poss")) is not None:
            return subtree(tree, owner, "", parent.node)
        if not parent.parent or not parent.is_complement:
            return None
        parent, tree = parent.parent, parent.parent.tree
        if tree.lemmas[parent.index] in WORDS.granting:
            return parent.role("ARG2")
    elif parent.form == "noun":  # "became unable to pay"
        return parent.parent and parent.parent.subject
    elif len(parent.frames) == 1 and not parent.passive:
        objects = tree.dependents(parent.node, "obj", "iobj")
        if objects and event.form != "ing" and (event.tree is not tree or objects[0] < event.node):
            if (
                event.governor is not parent.governor
                and tree.lemmas[parent.node] not in WORDS.using
            ):
                return subtree(tree, objects[0], "", event.index if event.tree is tree else -1)
    is_empty = tree.child(parent.node, "expl") is not None
    return None if is_empty or (parent.passive and parent.lemma in WORDS.using) else parent.subject


def _supply_dependents(event: Event) -> None:
    tree = event.tree
    for child in tree.children[event.node]:
        role = _SUPPLIED_ROLES.get(tree.relations[child])
        if not role or any(p.holds(child) for p in _own_phrases(event)):
            continue
        phrase = antecedent(subtree(tree, child, role, event.index), event.index)
        if any(phrase.holds(p.head) for p in _own_phrases(event)):
            continue
        if role == "ARGM-ADV" and is_time(tree, child):
            phrase.role = "ARGM-TMP"
        elif role == "ARGM-ADV" and not _may_modify(event, phrase):
            continue
        elif role != "ARGM-ADV" and event.role(role):
            phrase.role = "ARGM-ADV"
        phrase.confidence = None if is_modifier(phrase.role) else SUPPLIED
        event.arguments.append(phrase)
    event.arguments.sort(key=lambda phrase: phrase.first)


def _may_modify(event: Event, phrase: Phrase) -> bool:
    return phrase.stop - phrase.first > 1 and event.tree.tags[phrase.head][:1] != "W"


def _own_phrases(event: Event) -> list[Phrase]:
    phrases = [p for p in (event.subject, *event.arguments) if p and p.tree is event.tree]
    return [piece for phrase in phrases for piece in (phrase, *phrase.rest)]


def is_time(tree: Parse, head: int) -> bool:
    word = tree.words[head]
    is_year = (
        len(word) == 4 and word.isdecimal() and word[:2] in ("15", "16", "17", "18", "19", "20")
    )
    return is_year or tree.lemmas[head] in WORDS.times


def share_with_conjuncts(events: Iterable[Event]) -> None:
    """In "may copy, sell or rent it", the object of the last verb is that of them all."""
    following: Event | None = None
    for event in reversed([event for event in events if event.form != "noun"]):
        is_bare = all(phrase.first < event.index for phrase in event.arguments)
        first = following and following.first_conjunct
        if following and first and first in (event, event.first_conjunct) and is_bare:
            gap = range(event.verbs[-1] + 1, following.index)
            is_next = all(event.tree.tags[i] in (",", "CC", "RB", "IN", "RP") for i in gap)
            if is_next and not event.is_checked and following.passive == event.passive:
                event.arguments += [
                    phrase
                    for phrase in following.arguments
                    if phrase.first > following.index
                    and not event.role(phrase.role)
                    and (
                        phrase.role != "ARG1"
                        or "ARG1" in links_of(event.frame.predicate.roleset).roles
                    )
                ]
        following = event


def inherit_time(event: Event) -> None:
    """A time that opens a clause is also that of its conjuncts, and of what it brings about."""
    if event.is_checked or any(p.role == "ARGM-TMP" and _is_dated(p) for p in event.arguments):
        return
    source = event.first_conjunct
    if not source and event.parent:
        is_entailed = event.is_complement and event.form not in ("finite", "noun")
        is_entailed &= event.happened in ("yes", "no") or event.duty is not None
        is_during = event.link == "adverbial" and event.marker in WORDS.simultaneous
        source = event.parent if is_entailed or is_during else None
    for phrase in source.arguments if source else ():
        is_fronted = source and (phrase.tree is not source.tree or phrase.stop <= source.index)
        if phrase.role == "ARGM-TMP" and (is_fronted or event.is_complement):
            is_same = phrase.tree is event.tree
            if not is_same or not any(p.holds(phrase.head) for p in event.arguments):
                stop = (
                    event.tree.span(event.node)[0]
                    if is_same and phrase.holds(event.node)
                    else phrase.stop
                )
                if stop > phrase.head:
                    first, stop = phrase.tree.trimmed(phrase.first, stop)
                    event.arguments.insert(
                        0, Phrase(phrase.tree, "ARGM-TMP", first, stop, phrase.head)
                    )


def _is_dated(phrase: Phrase) -> bool:
    return phrase.tree.tags[phrase.head] != "RB" and phrase.tree.tags[phrase.head] != "WRB"
