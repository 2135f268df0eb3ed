"""From a sentence's frames to its events: one for each clause, with its verb group."""

from rolecall.document import ROOT, Frame, make_predicate
from rolecall.events.event import Event, Form, Phrase, subtree
from rolecall.events.parse import Parse
from rolecall.lang.en.event_words import WORDS, full_modal, governor
from rolecall.roles import continued_role, referred_role

_FORMS: dict[str, Form] = {"VB": "bare", "VBG": "ing", "VBN": "participle"}
_OF_THE_VERB = ("ARGM-LVB", "ARGM-PRR", "ARGM-MOD", "ARGM-NEG")
_OF_THE_NOUN = ("ARG0", "ARG1", "ARGM-ADJ", "ARGM-MNR")
BEFORE_A_NOUN = ("det", "amod", "compound", "nummod", "nmod:poss", "nmod:desc")


def clauses_of(tree: Parse) -> dict[int, Event]:
    """The events by node. Some will get no row, but govern others, as the noun in "plan to"."""
    frames = {frame.predicate.index: frame for frame in tree.sentence.frames}
    verbs = {i for i, frame in frames.items() if frame.predicate.kind in ("verb", None)}
    events: dict[int, Event] = {}
    folded: set[int] = set()
    for index, frame in sorted(frames.items()):
        relation, head = tree.relations[index], tree.heads[index]
        is_helper = relation in ("aux", "aux:pass", "cop") and head != ROOT
        if is_helper and tree.lemmas[index] in WORDS.auxiliaries:
            is_verbal = head in verbs or (
                head in frames and frames[head].predicate.kind == "auxiliary"
            )
            if not is_verbal and tree.lemmas[index] in WORDS.linking_verbs:
                events[head] = _copula(tree, frame, frames.get(head), head)
                folded.update((index, head))
            elif relation != "cop" or index not in verbs or _is_participle(tree, head):
                folded.add(index)
        elif index in verbs and (noun := _light_object(tree, frame, frames)):
            events[index] = _light_verb(tree, frame, noun)
            folded.update((index, noun.predicate.index))
    for index, frame in frames.items():
        if index not in folded and (index in verbs or _may_matter(tree, frame)):
            events[index] = new_event(tree, [frame], index, index)
            events[index].arguments = arguments_of(tree, frame)
    for event in events.values():
        _read_verb_group(event)
    for node, event in list(events.items()):
        head = tree.heads[node]
        is_content = tree.relations[node] == "acl" and (event.form == "to" or event.marker)
        if is_content and head != ROOT and head not in folded and head not in events:
            events[head] = new_event(tree, [], head, head)  # "no evidence that"
    return dict(sorted(events.items(), key=lambda item: item[1].index))


def _is_participle(tree: Parse, node: int) -> bool:
    """Before one, as in "is binding", a copula is as good as an auxiliary."""
    return tree.tags[node] in ("VBG", "VBN") and tree.child(node, "mark", "aux", "aux:pass") is None


def new_event(tree: Parse, frames: list[Frame], index: int, node: int, main: int = -1) -> Event:
    frame = frames[main] if frames else Frame(make_predicate(tree.tokens, index, None), [])
    predicate = frame.predicate
    lemma = tree.lemmas[node if node != index else predicate.index]
    roleset = predicate.roleset if predicate.index != index or node == index else None
    is_checked = None in [each.predicate.confidence for each in frames]
    entry = governor(roleset, lemma)
    return Event(tree, frame, frames, index, node, lemma, entry, is_checked, verbs=[index])


def _may_matter(tree: Parse, frame: Frame) -> bool:
    """Most nouns and adjectives have no participants and govern no clause."""
    predicate = frame.predicate
    if predicate.kind == "auxiliary":
        return tree.child(predicate.index, "xcomp") is not None  # "has to", "is going to"
    is_governor = tree.child(predicate.index, "acl", "xcomp", "ccomp", "advcl") is not None
    is_inner = tree.relations[predicate.index] in ("amod", "compound")
    has_participant = any(a.role[3:4].isdecimal() for a in frame.arguments) and not is_inner
    return has_participant or is_governor or predicate.confidence is None


def _copula(tree: Parse, copula: Frame, complement: Frame | None, node: int) -> Event:
    """In "is risky" the adjective names the event. In "is a risk" the noun is a participant."""
    frames = [copula, complement] if complement else [copula]
    is_named = complement and complement.predicate.kind != "noun"
    event = new_event(tree, frames, copula.predicate.index, node, -1 if is_named else 0)
    event.arguments = arguments_of(tree, copula) or arguments_of(tree, frames[-1])
    return event


def _light_object(tree: Parse, verb: Frame, frames: dict[int, Frame]) -> Frame | None:
    for argument in verb.arguments:
        is_object = argument.role == "ARGM-PRR" and argument.tokens[0] > verb.predicate.index
        is_object &= tree.relations[argument.tokens[0]] != "case"  # Not "took it into account".
        if is_object and (linked := [i for i in range(*argument.tokens) if i in frames]):
            return frames[argument.head if argument.head in linked else linked[-1]]
    return None


def _light_verb(tree: Parse, verb: Frame, noun: Frame) -> Event:
    """In "made a decision", the verb has the tense and the noun has the event."""
    index = verb.predicate.index
    event = new_event(tree, [verb, noun], index, index)
    whole = subtree(tree, noun.predicate.index, "ARG1", index)
    outer = [p for p in arguments_of(tree, verb) if not whole.holds(p.head)]
    for phrase in arguments_of(tree, noun):
        clashes = any(p.holds(phrase.head) or p.role == phrase.role for p in outer)
        is_inner = whole.holds(phrase.head) and phrase.role in _OF_THE_NOUN
        if not (clashes or is_inner or phrase.holds(index) or phrase.holds(whole.head)):
            outer.append(phrase)
    for phrase in outer:  # The verb's subject does it, whatever the noun's roleset calls that.
        if phrase.role == "ARG1":
            phrase.role = "ARG0" if phrase.head < index else "ARG2"
    event.arguments = sorted([*outer, whole], key=lambda phrase: phrase.first)
    return event


def arguments_of(tree: Parse, frame: Frame) -> list[Phrase]:
    """With continuations joined, and without a relative pronoun whose noun is there."""
    phrases: list[Phrase] = []
    roles = {argument.role for argument in frame.arguments}
    for argument in frame.arguments:
        role, (first, stop) = argument.role, argument.tokens
        if role in _OF_THE_VERB or referred_role(role) in roles:
            continue
        head = tree.head_of(first, stop) if argument.head is None else argument.head
        whole = continued_role(role) or referred_role(role) or role
        phrase = Phrase(tree, whole, first, stop, head, argument.description, argument.confidence)
        if continued_role(role) and (earlier := [p for p in phrases if p.role == whole]):
            earlier[-1].rest += (phrase,)
        else:
            phrases.append(phrase)
    return phrases


def noun_before(tree: Parse, noun: int, stop: int, role: str) -> Phrase:
    """A noun's phrase, up to the clause that modifies it."""
    edges = (tree.span(child)[0] for child in tree.dependents(noun, *BEFORE_A_NOUN))
    stop = max(min(stop, tree.span(noun)[1]), noun + 1)
    return Phrase(tree, role, *tree.trimmed(min(noun, *edges, noun), stop), noun)


def _read_verb_group(event: Event) -> None:
    tree, index, node = event.tree, event.index, event.node
    tags, words = tree.tags, tree.words
    marks = [i for i in tree.dependents(node, "mark", "case") if i < index]
    fixed = [j for i in marks for j in (i, *tree.dependents(i, "fixed")) if tags[j] != "TO"]
    fixed = fixed or [i for i in tree.dependents(node, "advmod") if tags[i] == "WRB"]
    event.marker = " ".join(words[i] for i in fixed)
    if event.frame.predicate.kind in ("noun", "adjective") and len(event.frames) == 1:
        return
    event.own_subject = tree.subject(node)

    helpers = ("aux", "aux:pass", "cop") if _is_participle(tree, node) else ("aux", "aux:pass")
    group = [i for i in tree.dependents(node, *helpers) if i < index] + [index]
    if tags[group[0]] == "VB":  # The frame may have a modal that the tree lacks.
        labelled = (a.tokens[0] for f in event.frames for a in f.arguments if a.role == "ARGM-MOD")
        group[:0] = [i for i in labelled if i < group[0] and tags[i] == "MD"][-1:]
    while len(group) > 1 and tags[group[0]] == "MD" and tags[group[1]] in ("MD", "VBZ"):
        del group[0]  # In "may, but is not obliged to,", the modal is another verb's.
    tag = tags[group[0]]
    is_perfect = tags[index] == "VBN" and any(tree.lemmas[i] in WORDS.perfect for i in group[:-1])
    event.form = _FORMS.get(tag, "finite")
    if tag == "MD":
        event.modal = full_modal(words[group[0]])
    elif tag not in ("VBD", "VBZ", "VBG") and (to := [i for i in marks if tags[i] == "TO"]):
        event.form, group = "to", [to[-1], *group]
    elif event.form == "bare" and event.own_subject is not None and tree.heads[node] == ROOT:
        event.form = "finite"
    if tags[index] == "VBN" and not event.is_copula:
        is_active = is_perfect or (len(group) == 1 and tree.child(node, "obj") is not None)
        event.passive = not is_active or tree.child(node, "aux:pass") is not None
    event.past = tag == "VBD" or (is_perfect and not event.modal)
    event.verbs = sorted({*group, *(p.index for f in event.frames for p in f.predicate.particles)})
