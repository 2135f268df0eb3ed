"""An event's subject, and the participants that its frame lacks but the tree has.

Nothing is supplied in a frame that a person corrected.
"""

import re
from dataclasses import replace
from itertools import pairwise

from rolecall.events.clauses import BEFORE_A_NOUN, noun_before
from rolecall.events.event import Event, Phrase, stretch, subtree
from rolecall.events.parse import Parse
from rolecall.lang.en.event_words import WORDS
from rolecall.lexicon.links import links_of

SUPPLIED = 0.7
"""The confidence of a participant that the tree supplies."""

_ROLES = {"obj": "ARG1", "ccomp": "ARG1", "xcomp": "ARG1", "iobj": "ARG2", "obl:agent": "ARG0"}
_ROLES |= {"obl": "ARGM-ADV", "obl:unmarked": "ARGM-ADV"}
# VerbNet's classes of changing state, beginning and ending. With no object, their subject is what
# changes: "the door opened", "the term begins".
_ALTERNATING = re.compile(r"-(45|55)\b")


def find_participants(event: Event) -> None:
    """Set the subject apart from the arguments, and supply what the frame lacks."""
    if event.form == "noun" or event.subject:
        return
    event.arguments = [_antecedent(phrase, event.index) for phrase in event.arguments]
    if not event.is_checked:
        whole = (p for p in event.arguments if p.stop - p.first > 1 or p.tree.tags[p.head] != "IN")
        event.arguments = [_completed(event, phrase) for phrase in whole]
    expected = _tree_subject(event)
    labelled = _labelled_subject(event, expected)
    if labelled:
        event.subject = replace(labelled, rest=())  # The rest is that of "Lee began to pay".
        event.arguments.remove(labelled)
        event.arguments += [replace(p, role="ARG2", description=None) for p in labelled.rest]
    if event.is_checked:
        return
    is_overruled = event.is_item and event.own_subject is None
    parent = event.parent
    if parent and parent.form == "noun" and labelled and parent.has("may"):
        is_overruled |= labelled.holds(parent.node)  # In "a licence to use", no licence uses.
    elif parent and parent.is_copula and labelled and labelled.head == parent.node:
        own = parent.subject
        is_named = own and (own.is_person or own.tree.is_name(own.head))
        is_overruled = event.link != "adverbial" and bool(is_named) and not parent.negated
        expected = parent.subject  # "Lee was a poet who wrote"
    if expected and (is_overruled or not labelled):
        role = labelled.role if labelled else _subject_role(event)
        if labelled or not event.role(role):
            event.subject = replace(expected, role=role, description=None, confidence=SUPPLIED)
    _supply_dependents(event)
    event.arguments.sort(key=lambda phrase: phrase.first)


def _antecedent(phrase: Phrase, verb: int) -> Phrase:
    """For a relative pronoun, the noun phrase that it stands for. Otherwise the phrase itself."""
    tree = phrase.tree
    if tree.words[phrase.head] in WORDS.relative_pronouns and phrase.head < verb:
        for above in tree.ancestors(phrase.head):
            if above < phrase.first:
                break
            if tree.relations[above] == "acl:relcl" and tree.heads[above] in range(phrase.first):
                return noun_before(tree, tree.heads[above], phrase.first, phrase.role)
    return phrase


def _completed(event: Event, phrase: Phrase) -> Phrase:
    """The tree finishes an argument that stops short of its noun, and says which is the object."""
    tree, noun = phrase.tree, phrase.tree.heads[phrase.head]
    is_cut = tree.relations[phrase.head] in BEFORE_A_NOUN and phrase.stop <= noun < phrase.stop + 6
    if is_cut and not phrase.first <= event.index <= noun:
        return replace(phrase, stop=noun + 1, head=noun, confidence=SUPPLIED)
    is_object = tree.relations[phrase.head] == "obj" and noun == event.node
    if is_object and phrase.role == "ARGM-TMP" and not _is_time(tree, phrase.head):
        return replace(phrase, role="ARG2", description=None, confidence=SUPPLIED)
    return phrase


def _labelled_subject(event: Event, expected: Phrase | None) -> Phrase | None:
    """The argument that holds the tree's subject, or else the first that stands before the verb."""
    core = [phrase for phrase in event.arguments if phrase.is_core]
    before = [phrase for phrase in core if phrase.stop <= event.index]
    if expected and expected.tree is event.tree:
        doer = event.own_subject is None and not event.passive and event.role("ARG0")
        if found := next((p for p in core if p.holds(expected.head)), None):
            return doer if doer and doer in before else found
    if event.passive:
        before = [phrase for phrase in before if phrase.role != "ARG0"]
    elif "ARG0" in _roles(event) and (event.form != "finite" or expected):
        before = [phrase for phrase in before if phrase.role == "ARG0"]  # "a mill to sell"
    return min(before, key=lambda phrase: phrase.role, default=None)


def _roles(event: Event) -> list[str]:
    return list(links_of(event.frame.predicate.roleset).roles) or ["ARG0", "ARG1"]


def _subject_role(event: Event) -> str:
    if event.passive:
        return "ARG2" if event.role("ARG1") else "ARG1"
    has_object = event.role("ARG1") or event.tree.child(event.node, "obj", "ccomp") is not None
    classes = links_of(event.frame.predicate.roleset).verbnet
    is_alone = event.tree.child(event.node, "xcomp") is None
    is_doer = "ARG0" in _roles(event) and not (is_alone and any(map(_ALTERNATING.search, classes)))
    return "ARG0" if not event.is_copula and (has_object or is_doer) else "ARG1"


def _tree_subject(event: Event) -> Phrase | None:
    tree, parent = event.tree, event.parent
    if event.own_subject is not None:
        return _antecedent(subtree(tree, event.own_subject, "", event.index), event.index)
    if tree.child(event.node, "expl") is not None:
        return None
    if event.first_conjunct:
        return event.first_conjunct.subject
    if event.link == "relative" and event.form in ("ing", "participle") and not event.marker:
        noun = tree.heads[event.node]
        return noun_before(tree, noun, event.verbs[0], "") if 0 <= noun < event.node else None
    if event.form == "bare" and not parent:  # "If you see a fault, report it"
        addressed = (i for i in range(min(event.index, 9)) if tree.words[i] in WORDS.second_person)
        return next((stretch(tree, i, i + 1) for i in addressed), None)
    if event.form == "bare" and parent and event.index < parent.index and not event.marker:
        return None  # A quoted command: "Imagine it," says Lee.
    if event.form == "finite" or not parent or event.link not in ("complement", "adverbial"):
        return None
    if event.is_complement or event.marker in WORDS.object_markers:
        return _controller(event, parent)
    is_purpose = parent.passive and event.form == "to" and not event.passive
    return parent.role("ARG0") if is_purpose else parent.subject


def _controller(event: Event, parent: Event) -> Phrase | None:
    """Who does an infinitive: "asked Lee to pay", "wants to pay", "has the right to pay"."""
    tree, holder = parent.tree, parent.parent
    if parent.form == "noun" and not tree.is_noun(parent.node):  # "became unable to pay"
        is_raised = holder and holder.tree.child(holder.node, "obj", "expl") is None
        return holder.subject if holder and is_raised else None
    if parent.form == "noun" and event.passive:  # "a fee to be paid"
        return noun_before(tree, parent.node, event.verbs[0] if event.tree is tree else 0, "")
    if parent.form == "noun":
        owner = tree.child(parent.node, "nmod:poss")
        if owner is not None and tree.tags[owner] != "PRP$":
            return subtree(tree, owner, "", parent.node)
        if holder and parent.is_complement and holder.verb in WORDS.granting:
            return holder.role("ARG2") or holder.role("ARGM-GOL")
        return holder.subject if holder and parent.is_complement else None
    is_means = parent.lemma in WORDS.using
    is_objects = event.form != "ing" or event.marker in WORDS.object_markers
    if parent.is_act and is_objects and not is_means:
        for found in tree.dependents(parent.node, "obj", "iobj"):
            return subtree(tree, found, "", event.index if event.tree is tree else tree.size)
    if tree.child(parent.node, "expl") is not None:  # "It is the duty of the tenant to pay"
        owner = tree.child(parent.node, "nmod", "nmod:poss") if parent.has("must") else None
        return None if owner is None else subtree(tree, owner, "", parent.node)
    is_advice = event.form == "ing" and parent.is_act and parent.lemma in WORDS.advising
    return None if is_advice or (parent.passive and is_means) else parent.subject


def _supply_dependents(event: Event) -> None:
    tree = event.tree
    own = [p for p in (event.subject, *event.arguments) if p and p.tree is tree]
    own += [piece for phrase in own for piece in phrase.rest]
    states = (i for i in tree.dependents(event.node, "xcomp") if tree.tags[i] == "JJ")
    held = [i - 1 for i in states if i - 1 > event.index and tree.is_noun(i - 1)]
    for child in dict.fromkeys(held + tree.children[event.node]):  # As in "hold Lee harmless".
        role = _ROLES.get("obj" if child in held else tree.relations[child])
        if not role or any(p.holds(child) for p in own):
            continue
        phrase = _antecedent(subtree(tree, child, role, event.index), event.index)
        if tree.tags[phrase.head][:1] == "W" or any(phrase.holds(p.head) for p in own):
            continue
        if role == "ARGM-ADV":
            phrase.role = "ARGM-TMP" if _is_time(tree, child) else role
        else:
            phrase.role, phrase.confidence = "ARG2" if event.role(role) else role, SUPPLIED
        event.arguments.append(phrase)


def _is_time(tree: Parse, head: int) -> bool:
    word = tree.words[head]
    is_year = len(word) == 4 and word.isdecimal() and "1000" < word < "2200"
    is_day = not WORDS.months.isdisjoint(tree.words[max(head - 1, 0) : head + 2])
    return is_year or is_day or tree.lemmas[head] in WORDS.times


def share_objects(events: list[Event]) -> None:
    """In "may copy, sell or rent it freely", what follows the last verb belongs to them all."""
    verbs = [event for event in events if event.form != "noun" and not event.is_copula]
    for following, event in pairwise(reversed(verbs)):
        tags = event.tree.tags[event.verbs[-1] + 1 : following.index]
        is_next = {",", "CC", "RB", "IN", "RP"}.issuperset(tags) and {",", "CC"}.intersection(tags)
        is_alike = following.first_conjunct and following.passive == event.passive
        if is_next and is_alike and not event.is_checked:
            for phrase in following.arguments:
                is_taken = any(
                    p.holds(phrase.head) or p.role == phrase.role for p in event.arguments
                )
                fits = phrase.role != "ARG1" or "ARG1" in _roles(event)
                if phrase.first > following.index and fits and not is_taken:
                    event.arguments.append(phrase)


def inherit_time(event: Event) -> None:
    """A time that opens a clause is also that of its conjuncts, and of what it brings about."""
    parent = event.parent
    is_entailed = event.is_complement and event.form not in ("finite", "noun")
    is_entailed &= event.happened in ("yes", "no") or event.duty is not None
    is_along = event.form == "ing" and not event.marker
    is_during = event.link == "adverbial" and (is_along or event.marker in WORDS.during)
    is_result = parent and parent.is_copula and event.past and event.link != "relative"
    source = event.first_conjunct or (parent if is_entailed or is_during or is_result else None)
    if not source or event.is_checked:
        return
    if own := _times(event):  # "began to sell in May", "died when it sank in May"
        is_earlier = event.tree.words[event.verbs[0]] == "had" and len(event.verbs) > 1
        is_shared = is_entailed or (event.marker in WORDS.during and not is_earlier)
        is_shared &= source is parent
        if is_shared and not source.is_checked and all(t.holds(event.node) for t in _times(source)):
            source.arguments += own
        return
    for phrase in _times(source):
        if phrase.tree is event.tree and phrase.holds(event.node):  # "In 2005, when it opened,"
            stop = max(event.tree.span(event.node)[0], phrase.first)
            phrase = replace(phrase, stop=event.tree.trimmed(phrase.first, stop)[1])
        is_fronted = phrase.tree is not source.tree or phrase.stop <= source.index
        is_own = phrase.tree is event.tree and any(p.holds(phrase.head) for p in event.arguments)
        if (is_fronted or is_entailed) and phrase.holds(phrase.head) and not is_own:
            event.arguments.insert(0, phrase)


def _times(event: Event) -> list[Phrase]:
    """Less lone adverbs, such as "then" and "when"."""
    times = (phrase for phrase in event.arguments if phrase.role == "ARGM-TMP")
    return [p for p in times if p.stop - p.first > 1 or "RB" not in p.tree.tags[p.head]]
