"""Events as triples of subject, relation and objects, for knowledge graphs and retrieval."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from math import prod
from typing import NamedTuple

from rolecall.document import Document, Frame, make_predicate
from rolecall.events import Event, Phrase
from rolecall.lang.en import triple_words as english
from rolecall.roles import is_modifier
from rolecall.tables.columns import PLACE_COLUMNS, Cell, Columns, Joined, Row, place_cells
from rolecall.tables.facts import facts
from rolecall.tables.nodes import Node, descriptions, listed, node_of, preposition_length, without
from rolecall.tables.selection import Selection
from rolecall.text.broken import whole_word

COLUMNS = Columns(
    ("subject", "relation", "objects", "happened", "confidence", "sentence", *PLACE_COLUMNS),
    ("event", "subject_start", "subject_end", "relation_start", "relation_end", "object_offsets"),
)

# How far a triple of each kind can stand alone, as tuned on CaRB's dev set.
_WEIGHTS = {
    "no object": 0.2,
    "long objects": 0.8,
    "supposed": 0.5,
    "infinitive": 0.4,
    "gerund": 0.35,
    "participle": 0.8,
    "complement": 0.7,
    "subordinate": 0.85,
    "naming": 0.6,
}
_NAMING_CELLS = {"happened": "yes", "duty": None, "date": None}
_FRAME_WEIGHT = 0.25
_LONG_OBJECTS = 18
_LONGEST_CHAIN = 4
_LONGEST_SENTENCE = 1000


class _Triple(NamedTuple):
    subject: Node
    relation: Node
    objects: list[Node]
    confidence: float


def cells(document: Document, selection: Selection) -> Iterator[Row]:
    for _, group in groupby(facts(document, every=True), lambda fact: fact.event.tree):
        for fact in group:
            event = fact.event
            if selection.keeps(fact):
                yield from (_row(document, event, triple) for triple in _event_triples(event))
        yield from _naming_rows(document, event, selection)


def _row(document: Document, event: Event, triple: _Triple) -> Row:
    subject, relation, objects, confidence = triple
    sentence = event.cells["sentence"]
    if event.sentence.end - event.sentence.start > _LONGEST_SENTENCE:
        # A long list would be in each of its rows.
        sentence = " … ".join(node.text for node in (subject, relation, *objects))
    return place_cells(document, event.frame) | {
        "happened": event.happened,
        "event": event.number,
        "sentence": sentence,
        "subject": subject.text,
        "relation": relation.text,
        "objects": Joined(node.text for node in objects),
        "confidence": round(confidence, 3),
        "subject_start": subject.start,
        "subject_end": subject.end,
        "relation_start": relation.start,
        "relation_end": relation.end,
        "object_offsets": Cell([node.start, node.end] for node in objects),
    }


def _event_triples(event: Event) -> Iterator[_Triple]:
    is_auxiliary = event.frame.predicate.kind == "auxiliary" and event.node == event.index
    if event.form == "noun" or is_auxiliary or not (event.subject or event.is_command):
        return
    indices = _relation_tokens(event)
    phrases = _objects(event, indices)
    is_next = phrases and phrases[0].tree is event.tree and phrases[0].first == indices[-1] + 1
    if is_next and preposition_length(phrases[0]):
        indices.append(phrases[0].first)
        phrases[0] = without(phrases[0], 1)
    relation, confidence = _relation(event, indices), _confidence(event, phrases)
    subject = node_of(replace(event.subject, rest=())) if event.subject else Node(english.ADDRESSEE)
    objects = [node_of(p, named=not _is_predicative(event, p)) for p in phrases]
    subjects = listed(event.subject) if event.subject else []
    if subjects and english.DISTRIBUTIVE in event.tree.words:
        columns = [_each(event, phrase) for phrase in phrases]
        if any(len(column) == len(subjects) for column in columns):
            for place, each in enumerate(subjects):
                pairs = zip(columns, objects, strict=True)
                own = [c[place] if len(c) == len(subjects) else whole for c, whole in pairs]
                yield _Triple(node_of(each), relation, own, confidence)
            return
    for place, phrase in enumerate(phrases):
        if not is_modifier(phrase.role) and (nodes := _each(event, phrase)):
            for node in nodes:
                own = [*objects[:place], node, *objects[place + 1 :]]
                yield _Triple(subject, relation, own, confidence)
            return
    yield _Triple(subject, relation, objects, confidence)


def _each(event: Event, phrase: Phrase) -> list[Node]:
    """Each of the things that it lists, after any preposition that they share."""
    tree, length = phrase.tree, preposition_length(phrase)
    lead = tree.read(phrase.first, phrase.first + length) if length else ""
    named = not _is_predicative(event, phrase)
    return [node_of(p, "" if preposition_length(p) else lead, named=named) for p in listed(phrase)]


def _is_predicative(event: Event, phrase: Phrase) -> bool:
    """Whether it says what another is, or is the subject again: its name would say nothing."""
    is_complement = phrase.tree.relations[phrase.head] == "xcomp" or phrase.head == event.node
    return is_complement or bool(event.subject and phrase.entity is event.subject.entity)


def _objects(event: Event, relation: Sequence[int]) -> list[Phrase]:
    """Numbered arguments first. Comments on the clause count only if there is nothing else."""
    subject, phrases = event.subject, list[Phrase]()
    for phrase in (*event.arguments, *(subject.rest if subject else ())):
        if any(_is_within(phrase, other) for other in (subject, *phrases) if other):
            continue
        tree = phrase.tree
        while tree is event.tree and phrase.first in relation and phrase.first < phrase.head:
            phrase = without(phrase, 1)
        if tree.words[phrase.stop - 1] == english.DISTRIBUTIVE and phrase.head < phrase.stop - 1:
            phrase = Phrase(
                tree, phrase.role, *tree.trimmed(phrase.first, phrase.stop - 1), phrase.head
            )
        is_link = (
            tree.tags[phrase.stop - 1] == "WRB" or tree.words[phrase.first] == english.DISTRIBUTIVE
        )
        is_verb = tree is event.tree and phrase.first in relation
        if phrase.role != "ARGM-DIS" and not is_link and not is_verb:
            phrases.append(phrase)
    phrases.sort(key=lambda p: (is_modifier(p.role), p.first < event.index))
    return [p for p in phrases if p.role not in ("ARGM-ADV", "ARGM-PRD")] or phrases


def _is_within(phrase: Phrase, other: Phrase) -> bool:
    return phrase.tree is other.tree and other.first <= phrase.first < phrase.stop <= other.stop


def _relation_tokens(event: Event) -> list[int]:
    """The verb group, after those that govern it for the same subject: "refused to buy"."""
    indices, tree = set[int](), event.tree
    for _ in range(_LONGEST_CHAIN):
        verbs = event.verbs or [event.index]
        start = min(verbs)
        start -= tree.tags[start - 1] == "RB" and tree.heads[start - 1] == event.node
        adverbs = (i for i in range(start, event.index) if tree.heads[i] == event.node)
        indices.update(verbs, (i for i in adverbs if tree.tags[i] == "RB"))
        parent = event.parent
        if not parent or not event.is_complement or event.form == "finite":
            break
        leader = event.first_conjunct or event
        if parent.tree is not tree or leader.tree is not tree or parent.form == "noun":
            break
        start = min(leader.verbs, default=leader.index)
        if not 0 < start - parent.index <= 3 or any(
            map(tree.is_noun, range(parent.index + 1, start))
        ):
            break
        indices.update(range(parent.index, start))
        event = parent
    return sorted(indices)


def _relation(event: Event, indices: Sequence[int]) -> Node:
    tree, tokens = event.tree, event.tree.tokens
    text = whole_word(tokens[indices[0]].text)
    for before, index in pairwise(indices):
        text += " " * (tokens[before].end != tokens[index].start) + whole_word(tokens[index].text)
    lead = []
    if event.form == "participle" and indices[0] >= min(event.verbs, default=0) - 1:
        lead.append(english.BARE_COPULA)
    elif event.modal and not any(tree.tags[index] == "MD" for index in indices):
        lead.append(event.modal)  # From a list's opening line, as is "not".
        if event.negated and not any(tree.lemmas[i] == english.NEGATION for i in indices):
            lead.append(english.NEGATION)
    return Node(" ".join([*lead, text]), tokens[indices[0]].start, tokens[indices[-1]].end)


def _confidence(event: Event, objects: Sequence[Phrase]) -> float:
    form, is_finite = event.form, event.form == "finite"
    traits = {
        "no object": not objects,
        "long objects": sum(phrase.stop - phrase.first for phrase in objects) > _LONG_OBJECTS,
        "supposed": event.supposed,
        "infinitive": form in ("to", "bare") and event.parent,
        "gerund": form == "ing",
        "participle": form == "participle",
        "complement": is_finite and event.is_complement,
        "subordinate": is_finite and event.parent and not event.is_complement,
    }
    frame = event.frame
    scores = [frame.predicate.confidence, *(argument.confidence for argument in frame.arguments)]
    weight = prod(_WEIGHTS[trait] for trait, holds in traits.items() if holds)
    return weight * float(prod(score for score in scores if score) ** _FRAME_WEIGHT)


def _naming_rows(document: Document, event: Event, selection: Selection) -> Iterator[Row]:
    """Triples such as "Lee is the mayor", for the sentence of an event."""
    tree = event.tree
    if selection.who or selection.about or not selection.keeps_row(_NAMING_CELLS):
        return
    for name, description in descriptions(Phrase(tree, "", 0, tree.size, 0)):
        frame = Frame(make_predicate(tree.tokens, name.head, f"{english.BARE_COPULA}.01"), [])
        frame.predicate.lemma = english.BARE_COPULA
        if selection.matches(frame):
            objects = [node_of(description, named=False)]
            triple = _Triple(node_of(name), Node(english.COPULA), objects, _WEIGHTS["naming"])
            yield _row(document, event, triple) | {"happened": "yes", "event": None}
