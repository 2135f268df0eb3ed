"""An event's row, as text."""

from typing import Any

from rolecall.events.columns import AS_LABELLED
from rolecall.events.event import Event, Phrase
from rolecall.events.names import name_of
from rolecall.lang.en.event_words import WORDS
from rolecall.lexicon.descriptions import Descriptions
from rolecall.text.broken import whole_word

_BLANK: dict[str, Any] = dict.fromkeys(
    """who did what who_name what_name who_type what_type to_whom from_whom when where how_much why
    how others negated modal question happened duty condition speaker sentence""".split()
)
_LABELS = {"ARGM-ADV": "circumstance", "ARGM-PRD": "circumstance", "ARGM-CXN": "comparison"}
_PLAIN = Descriptions()
_LONGEST_NAME = 12
_LONGEST_SENTENCE = 1000
_REACH = 100


def bare_cells(event: Event) -> dict[str, Any]:
    """The cells that need no knowledge of the language."""
    tree, predicate = event.tree, event.frame.predicate
    words = {event.index, predicate.index, event.adjective or event.index}
    words.update(particle.index for particle in predicate.particles)
    first, stop = 0, tree.size
    if event.sentence.end - event.sentence.start > _LONGEST_SENTENCE:
        # Repeating it whole in each row would grow as its length squared.
        own = [p for p in (event.subject, *event.arguments) if p and p.tree is tree]
        first = max(min([*words, *(p.first for p in own)]), event.index - _REACH)
        stop = min(max([max(words) + 1, *(p.stop for p in own)]), event.index + _REACH)
    text = tree.text[tree.tokens[first].start : tree.tokens[stop - 1].end]
    cells = _BLANK | {
        "did": " ".join(whole_word(tree.tokens[index].text) for index in sorted(words)),
        "others": {},
        "negated": event.negated,
        "question": event.question,
        "happened": event.happened,
        "sentence": text if tree.is_plain else tree.read(first, stop),
    }
    for column in ("who", "what", "when", "where"):
        if phrases := event.phrases.get(column):
            cells[column] = "; ".join([phrase.text for phrase in phrases])
    return cells


def cells_of(event: Event) -> dict[str, Any]:
    cells = bare_cells(event)
    for column, phrases in event.phrases.items():
        if column in ("who", "what"):
            cells[f"{column}_name"] = "; ".join([_name(event, p, column) for p in phrases])
            cells[f"{column}_type"] = phrases[0].entity and phrases[0].entity.type
        elif column not in ("when", "where", "others"):
            cells[column] = "; ".join([phrase.name for phrase in phrases])
    if event.speaker and " " not in cells["speaker"]:  # A source is cited as "Ms Oduya".
        title, _, rest = event.speaker.text.partition(" ")
        if rest == cells["speaker"] and title.lower().rstrip(".") in WORDS.courtesy_titles:
            cells["speaker"] = event.speaker.text
    for phrase in event.phrases.get("others", ()):
        label = _LABELS.get(phrase.role) or phrase.description
        label = label or _PLAIN.describe(event.frame.predicate.roleset, phrase.role)
        is_pronoun = phrase.tree.tags[phrase.head] == "PRP"
        text = _with_preposition(phrase) if is_pronoun else phrase.text
        earlier = cells["others"].get(label)
        cells["others"][label] = f"{earlier}; {text}" if earlier else text
    cells["modal"], cells["duty"] = event.modal or None, event.duty
    cells["condition"] = "; ".join([phrase.text for phrase in event.conditions]) or None
    return cells


def _name(event: Event, phrase: Phrase, column: str) -> str:
    if phrase.role not in AS_LABELLED and phrase is not event.subject:
        return _with_preposition(phrase)  # "Fled to Spain" is not "fled Spain".
    name = phrase.name
    if column == "who" and name.count(" ") >= _LONGEST_NAME:
        return name_of(phrase.tree, phrase.first, phrase.stop, phrase.head, _LONGEST_NAME)
    return name


def _with_preposition(phrase: Phrase) -> str:
    name, lead = phrase.name, f"{phrase.tree.tokens[phrase.first].text} "
    return lead + name if phrase.has_preposition and not name.startswith(lead) else name
