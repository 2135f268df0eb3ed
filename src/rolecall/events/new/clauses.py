"""From a sentence's frames to its events: one for each clause, with its verb group."""

from rolecall.document import ROOT, Argument, Frame
from rolecall.events.new.event import Event, Form, Phrase, subtree
from rolecall.events.new.parse import Parse
from rolecall.lang.en.event_words import WORDS, full_modal, governor
from rolecall.roles import continued_role, referred_role

_AUXILIARIES = ("aux", "aux:pass", "cop")
_FORMS: dict[str, Form] = {"VB": "bare", "VBG": "ing", "VBN": "participle"}
_OF_THE_VERB = ("ARGM-LVB", "ARGM-PRR", "ARGM-MOD", "ARGM-NEG")


def clauses_of(tree: Parse) -> dict[int, Event]:
    """The events by node. Some will get no row, but govern others, as the noun in "plan to"."""
    frames = {frame.predicate.index: frame for frame in tree.sentence.frames}
    verbs = {i for i, frame in frames.items() if frame.predicate.kind in ("verb", None)}
    events: dict[int, Event] = {}
    folded: set[int] = set()
    for index, frame in sorted(frames.items()):
        relation, head = tree.relations[index], tree.heads[index]
        if relation in _AUXILIARIES and head != ROOT and tree.lemmas[index] in WORDS.auxiliaries:
            if head not in verbs and (relation == "cop" or index in verbs or head in frames):
                events.setdefault(head, _copula(tree, frame, frames.get(head), head))
                folded.update((index, head))
            if relation != "cop" or head not in verbs or index not in verbs:
                folded.add(index)
        elif index in verbs and (noun := _light_object(frame, frames)):
            events[index] = _light_verb(tree, frame, noun)
            folded.update((index, noun.predicate.index))
    for index, frame in frames.items():
        if index not in folded and (index in verbs or _may_matter(tree, frame)):
            events[index] = new_event(tree, frame, [frame], index, index)
            events[index].arguments = arguments_of(tree, frame)
    for event in events.values():
        _read_verb_group(event)
    return dict(sorted(events.items(), key=lambda item: item[1].index))


def new_event(tree: Parse, frame: Frame, frames: list[Frame], index: int, node: int) -> Event:
    predicate = frame.predicate
    lemma = tree.lemmas[node if node != index else predicate.index]
    roleset = predicate.roleset if predicate.index != index or node == index else None
    return Event(tree, frame, frames, index, node, lemma, governor(roleset, lemma))


def _may_matter(tree: Parse, frame: Frame) -> bool:
    """Most nouns and adjectives have no participants and govern no clause."""
    predicate = frame.predicate
    if predicate.kind == "auxiliary":
        return tree.child(predicate.index, "xcomp") is not None  # "has to", "is going to"
    is_governor = tree.child(predicate.index, "acl", "xcomp", "ccomp", "advcl") is not None
    return bool(frame.arguments) or is_governor or predicate.confidence is None


def _copula(tree: Parse, copula: Frame, complement: Frame | None, node: int) -> Event:
    """In "is risky" the adjective names the event. In "is a risk" the noun is a participant."""
    index, frames = copula.predicate.index, [copula, complement] if complement else [copula]
    if complement and complement.predicate.kind != "noun":
        event = new_event(tree, complement, frames, index, node)
    else:
        event = new_event(tree, copula, frames, index, node)
    event.arguments = arguments_of(tree, copula)
    if not event.arguments and complement:
        event.arguments = arguments_of(tree, complement)
    return event


def _light_object(verb: Frame, frames: dict[int, Frame]) -> Frame | None:
    for argument in verb.arguments:
        if argument.role == "ARGM-PRR":
            linked = [i for i in range(*argument.tokens) if i in frames and frames[i] is not verb]
            return (
                frames[argument.head if argument.head in linked else linked[-1]] if linked else None
            )
    return None


def _light_verb(tree: Parse, verb: Frame, noun: Frame) -> Event:
    """In "made a decision", the verb has the tense and the noun has the event."""
    index = verb.predicate.index
    event = new_event(tree, noun, [verb, noun], index, index)
    whole = subtree(tree, noun.predicate.index, "ARG1", index)
    outer = [p for p in arguments_of(tree, verb) if not whole.holds(p.head)]
    for phrase in arguments_of(tree, noun):
        clashes = any(p.holds(phrase.head) or p.role == phrase.role for p in outer)
        is_inner = whole.holds(phrase.head) and phrase.role in ("ARG1", "ARGM-ADJ", "ARGM-MNR")
        if not (clashes or is_inner or phrase.holds(index)):
            outer.append(phrase)
    for phrase in outer:  # The verb's subject does it, whatever the noun's roleset calls that.
        if phrase.role == "ARG1":
            phrase.role = "ARG0" if phrase.head < index < whole.head else "ARG2"
    event.arguments = sorted([*outer, whole], key=lambda phrase: phrase.first)
    return event


def arguments_of(tree: Parse, frame: Frame) -> list[Phrase]:
    """With continuations joined, and relative pronouns replaced by what they stand for."""
    phrases: list[Phrase] = []
    roles = {argument.role for argument in frame.arguments}
    for argument in frame.arguments:
        if argument.role in _OF_THE_VERB or referred_role(argument.role) in roles:
            continue
        phrase = _phrase(tree, argument)
        phrase.role = continued_role(argument.role) or referred_role(argument.role) or phrase.role
        earlier = continued_role(argument.role) and [p for p in phrases if p.role == phrase.role]
        if earlier:
            earlier[-1].rest += (phrase,)
        else:
            phrases.append(antecedent(phrase, frame.predicate.index))
    return phrases


def _phrase(tree: Parse, argument: Argument) -> Phrase:
    first, stop = argument.tokens
    head = tree.head_of(first, stop) if argument.head is None else argument.head
    return Phrase(tree, argument.role, first, stop, head, argument.description, argument.confidence)


def antecedent(phrase: Phrase, verb: int) -> Phrase:
    """For a relative pronoun, the noun phrase that it stands for. Otherwise the phrase itself."""
    tree = phrase.tree
    if tree.words[phrase.head] in WORDS.relative_pronouns and phrase.head < verb:
        for above in tree.ancestors(phrase.head):
            if tree.relations[above] == "acl:relcl" and tree.heads[above] in range(phrase.first):
                return noun_before(tree, tree.heads[above], phrase.first, phrase.role)
            if above < phrase.first:
                break
    return phrase


def noun_before(tree: Parse, noun: int, stop: int, role: str) -> Phrase:
    """A noun's phrase, up to the clause that modifies it."""
    first = noun
    for child in tree.children[noun]:
        relation = tree.relations[child]
        if child < noun and relation in ("det", "amod", "compound", "nummod", "nmod:poss"):
            first = min(first, tree.span(child)[0])
    return Phrase(
        tree, role, *tree.trimmed(first, max(min(stop, tree.span(noun)[1]), noun + 1)), noun
    )


def _read_verb_group(event: Event) -> None:
    tree, index, node = event.tree, event.index, event.node
    tags, words = tree.tags, tree.words
    marks = [i for i in tree.dependents(node, "mark", "case") if i < index]
    markers = [words[i] for i in marks if tags[i] != "TO"]
    event.marker = " ".join([*markers, *(words[i] for i in marks[:1] for i in tree.children[i])])
    if event.frame.predicate.kind in ("noun", "adjective") and len(event.frames) == 1:
        event.verbs = [index]
        return
    group = [i for i in tree.dependents(node, "aux", "aux:pass") if i < index] + [index]
    if tags[group[0]] == "VB":  # The frame may have a modal that the tree lacks.
        labelled = (a.tokens[0] for f in event.frames for a in f.arguments if a.role == "ARGM-MOD")
        group[:0] = [i for i in labelled if i < group[0] and tags[i] == "MD"][-1:]
    while len(group) > 1 and tags[group[0]] == "MD" and tags[group[1]] in ("MD", "VBZ"):
        del group[0]  # In "may, but is not obliged to,", the modal is another verb's.
    first = group[0]
    event.form = _FORMS.get(tags[first], "finite")
    if tags[first] == "MD":
        event.modal = full_modal(words[first])
    elif tags[first] not in ("VBD", "VBZ", "VBG") and (to := [i for i in marks if tags[i] == "TO"]):
        event.form, group = "to", [to[-1], *group]
    elif event.form == "bare" and tree.subject(node) is not None and tree.heads[node] == ROOT:
        event.form = "finite"
    is_perfect = len(group) > 1 and tags[index] == "VBN" and tree.child(node, "aux") is not None
    event.passive = tags[index] == "VBN" and index == node
    event.passive &= not is_perfect or tree.child(node, "aux:pass") is not None
    event.passive &= len(group) > 1 or tree.child(node, "nsubj") is None or not _has_object(event)
    event.past = tags[first] == "VBD" or (is_perfect and not event.modal)
    event.verbs = sorted({*group, *(p.index for f in event.frames for p in f.predicate.particles)})


def _has_object(event: Event) -> bool:
    return event.tree.child(event.node, "obj", "ccomp") is not None
