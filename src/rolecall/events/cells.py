"""Which of an event's phrases go in which cell of its row."""

from functools import lru_cache
from typing import Any

from rolecall.events.event import Event, Phrase, stretch
from rolecall.events.names import name_of
from rolecall.lang.en.event_words import WORDS
from rolecall.lexicon.descriptions import Descriptions, meaning_of
from rolecall.lexicon.links import links_of
from rolecall.text.broken import whole_word

COLUMNS = (
    *("who", "did", "what", "who_name", "what_name", "who_type", "what_type", "to_whom"),
    *("from_whom", "when", "where", "how_much", "why", "how", "others", "negated", "modal"),
    *("question", "happened", "duty", "condition", "speaker", "section", "confidence", "event"),
    *("parent", "sentence"),
)
AS_LABELLED = {"ARG0": "who", "ARG1": "what", "ARG1-DSP": "what"}
AS_LABELLED |= {"ARGM-TMP": "when", "ARGM-LOC": "where"}
_BY_ROLE = {"ARGM-CAU": "why", "ARGM-PRP": "why", "ARGM-PNC": "why", "ARGM-MNR": "how"}
_BY_ROLE |= {"ARGM-EXT": "how_much", "ARGM-GOL": "goal", "ARGM-DIR": "path"}
_BY_MEANING = {"price": "how_much", "amount": "how_much", "reason": "why", "purpose": "why"}
_BY_MEANING |= {"instrument": "how", "recipient": "to_whom", "beneficiary": "to_whom"}
_LABELS = {"ARGM-ADV": "circumstance", "ARGM-PRD": "circumstance", "ARGM-CXN": "comparison"}
_MOTION_CLASSES = ("run-51", "drive-11", "nonvehicle-51", "vehicle-51", "escape-51", "carry-11")
_PLAIN = Descriptions()
_LONGEST_NAME = 12
_LONGEST_SENTENCE = 1000


def place_phrases(event: Event) -> None:
    """Set `phrases`."""
    placed: dict[str, list[Phrase]] = {}
    conditions = {(c.tree, c.first) for c in event.conditions}
    for phrase in filter(None, (event.subject, *event.arguments)):
        if not _says_something(event, phrase):
            continue
        column = AS_LABELLED.get(phrase.role)
        if column == "who" and _is_means(event, phrase):
            column = "how"
        elif column == "where" and phrase.tree.match(phrase.first, WORDS.no_places):
            column = None
        if column:
            placed.setdefault(column, []).append(phrase)
        elif (phrase.tree, phrase.first) not in conditions:
            placed.setdefault("others", []).append(phrase)
        if column in (None, "what") and (further := _column(event, phrase)):
            if (
                further == "where" and column and phrase.first > event.index
            ):  # "sailed into the bay"
                del placed["what"]
            placed.setdefault(further, []).append(phrase)
    if not event.is_checked or event.is_copula:
        _answer_first(event, placed)
    if event.speaker:
        placed["speaker"] = [event.speaker]
    event.phrases = placed


def _says_something(event: Event, phrase: Phrase) -> bool:
    """Not "also" or "however", nor the "when" of "when it rains"."""
    if phrase.is_core:
        return True
    if phrase.role == "ARGM-DIS" or (
        event.speaker and phrase.holds(event.speaker.head) and phrase.tree is event.speaker.tree
    ):
        return False
    is_word = phrase.stop - phrase.first == 1
    is_link = phrase.tree.tags[phrase.head] == "WRB" and not event.question
    return not (is_word and (is_link or phrase.tree.words[phrase.head] in WORDS.comments))


def _is_means(event: Event, phrase: Phrase) -> bool:
    tree = phrase.tree
    is_bare = tree.child(phrase.head, "det", "nmod:poss") is None
    return event.passive and is_bare and tree.words[phrase.head] in WORDS.means


def _answer_first(event: Event, placed: dict[str, list[Phrase]]) -> None:
    """Make `who`, `did` and `what` read as the clause does, whatever the roleset's numbers."""
    tree, subject, others = event.tree, event.subject, placed.setdefault("others", [])
    elsewhere = [
        p for name in ("where", "how_much", "why", "from_whom") for p in placed.get(name, ())
    ]
    objects = [p for p in others if p.is_core and p is not subject and p not in elsewhere]
    what = placed.get("what", [None])[0]
    if event.is_copula:
        objects = [rest for p in objects if (rest := _past_adjective(event, p))]
    elif what and what is not subject and (tree.tags[what.head] == "JJ" or tree.is_verb(what.head)):
        # In "was told to go" and "made it possible", the one who is acted on comes first.
        patients = [
            p for p in objects if tree.relations[p.head] == "obj" and tree.tags[what.head] == "JJ"
        ]
        patients += (
            [subject]
            if subject in others
            and event.passive
            and event.form != "noun"
            and tree.subject(what.head) is None
            else []
        )
        if patients:
            others[others.index(patients[0])], placed["what"] = what, patients[:1]
            return
    elif what and what is subject and event.verb not in WORDS.linking_verbs:
        objects = [p for p in objects if not event.passive and p.tree.tags[p.first] != "IN"]
        objects = [
            p for p in objects if p.tree.relations[p.first] != "case" and p.head > event.index
        ]
        if not event.passive and (doer := placed.get("who")) and doer[0].head > event.index:
            placed["who"], placed["what"] = [subject], doer
    if subject and subject in others and not (event.passive and what):
        others.remove(subject)
        placed.setdefault("who" if what or objects and not event.passive else "what", [subject])
    if objects and what and what is subject and "who" not in placed and not tree.is_verb(what.head):
        placed["who"] = placed.pop("what")
    if objects and "what" not in placed:
        placed["what"] = objects[:1]
        said = (objects[0].first, _adjective(event))
        others[:] = [p for p in others if p.first not in said or p.tree is not tree]
    is_alone = placed.get("what") == [subject] and "who" not in placed and not event.passive
    if subject and is_alone and _is_person(subject):
        placed["who"] = placed.pop("what")


def _is_person(phrase: Phrase) -> bool:
    is_typed = phrase.entity is not None and phrase.entity.type == "person"
    return is_typed or phrase.tree.words[phrase.head] in WORDS.personal_pronouns


def _adjective(event: Event) -> int | None:
    """The adjective of a copula, which is part of `did`."""
    is_adjective = event.tree.tags[event.node][:2] in ("JJ", "VB") and event.node > event.index
    is_bare = event.tree.child(event.node, "det", "case") is None
    return event.node if is_adjective and is_bare else None


def _past_adjective(event: Event, phrase: Phrase) -> Phrase | None:
    """Of "responsible for the rent", "for the rent"."""
    tree, adjective = event.tree, _adjective(event)
    if adjective is None or not phrase.holds(adjective):
        return phrase
    has_more = phrase.stop > adjective + 2 and tree.tags[adjective + 1] in ("IN", "TO")
    return stretch(tree, adjective + 1, phrase.stop, phrase.role) if has_more else None


@lru_cache(maxsize=1 << 15)
def _function(roleset: str | None, role: str) -> str:
    """A column, or a meaning whose column depends on the words."""
    meaning = meaning_of(roleset, role)
    return _BY_ROLE.get(role) or _BY_MEANING.get(meaning, meaning)


def _column(event: Event, phrase: Phrase) -> str | None:
    """The cell for a role's function in its roleset."""
    tree, head, role = phrase.tree, phrase.head, phrase.role
    function, word = _function(event.frame.predicate.roleset, role), tree.words[phrase.first]
    is_clause = tree.is_verb(head) or (tree.subject(head) is not None and head != event.node)
    if _is_amount(phrase) and not is_clause and (phrase is not event.subject or event.passive):
        is_start = word in WORDS.source_markers or (function == "end" and event.role("ARG2"))
        is_measure = tree.tags[head] != "CD" or function == "how_much"
        return "how_much" if is_measure and not is_start else None
    if function == "how_much":
        return (
            function
            if "CD" in tree.tags[phrase.first : phrase.stop] and not is_clause and role != "ARG1"
            else None
        )
    if function == "how":  # An instrument's role may also be what one guards against.
        return function if role == "ARGM-MNR" or word in WORDS.instrument_markers else None
    if function == "why":
        return function if role != "ARG1" else None
    if (
        is_clause
        or not function
        or phrase.stop - phrase.first == 1
        and tree.tags[head] in ("RP", "IN")
        or tree.match(phrase.first, WORDS.no_places)
    ):
        return None
    if word in WORDS.source_markers:
        return "from_whom" if function in ("source", "origin", "start", "path") else None
    return _goal_column(event, phrase, function)


def _goal_column(event: Event, phrase: Phrase, function: str) -> str | None:
    """Whether a phrase is a place or a recipient."""
    tree, head = phrase.tree, phrase.head
    word, kind = tree.words[phrase.first], phrase.entity and phrase.entity.type
    is_place = word in WORDS.place_markers and event.lemma not in WORDS.placeless
    is_to = word in WORDS.recipient_markers
    is_site = kind == "place" or tree.lemmas[head] in WORDS.places
    is_named = tree.tags[head].startswith("NNP")
    if is_place and (kind == "place" or (is_to and is_named and event.lemma in WORDS.freighted)):
        return "where"
    if function == "to_whom":
        if is_to or tree.tags[phrase.first] != "IN":
            return "where" if is_site and event.lemma in WORDS.addressed else function
        return "where" if word in WORDS.position_markers else None
    if function in ("destination", "goal", "end", "partner"):
        classes = links_of(event.frame.predicate.roleset).verbnet
        is_motion = any(name.startswith(_MOTION_CLASSES) for name in classes)
        is_addressed = event.lemma in WORDS.addressed and not is_motion
        is_person = (
            kind == "person"
            or tree.tags[head] == "PRP"
            or (phrase.role == "ARGM-GOL" and not is_motion)
        )
        if (is_addressed or is_to and is_person) and not is_site and (is_to or not is_place):
            return "to_whom"
        is_abstract = function in ("goal", "end", "partner") and not (
            is_motion or is_site or is_named
        )
        return "where" if is_place and not is_abstract else None
    if function in ("place", "path"):
        return "where" if is_place else None
    is_at = word in WORDS.position_markers and (is_named or is_site)
    return "where" if function == "attribute" and is_at else None


def _is_amount(phrase: Phrase) -> bool:
    tree, head = phrase.tree, phrase.head
    is_unit = tree.lemmas[head] in WORDS.money or tree.words[head] in WORDS.measures
    is_counted = any(tag in ("CD", "$") for tag in tree.tags[phrase.first : head + 3])
    return (is_unit and is_counted) or tree.tags[head] in ("CD", "$")


def cells_of(event: Event) -> dict[str, Any]:
    """The row, less what its place in the document gives."""
    cells = bare_cells(event)
    for column, phrases in event.phrases.items():
        if column in ("who", "what"):
            longest = _LONGEST_NAME if column == "who" else None
            names = (_name(event, phrase, longest) for phrase in phrases)
            cells[f"{column}_name"] = "; ".join(names)
            cells[f"{column}_type"] = phrases[0].entity and phrases[0].entity.type
        elif column not in ("when", "where", "others"):
            cells[column] = "; ".join(phrase.name for phrase in phrases)
    for phrase in event.phrases.get("others", ()):
        if phrase.first == _adjective(event) == phrase.stop - 1:
            continue
        label = _LABELS.get(phrase.role) or phrase.description
        label = label or _PLAIN.describe(event.frame.predicate.roleset, phrase.role)
        text = phrase.text
        if phrase.tree.tags[phrase.head] == "PRP" and phrase.entity and phrase.entity.name:
            text = text.removesuffix(phrase.tree.tokens[phrase.head].text) + phrase.entity.name
        earlier = cells["others"].get(label)
        cells["others"][label] = f"{earlier}; {text}" if earlier else text
    cells["modal"], cells["duty"] = event.modal or None, event.duty
    cells["condition"] = "; ".join(phrase.text for phrase in event.conditions) or None
    return cells


def _name(event: Event, phrase: Phrase, longest: int | None) -> str:
    name, tree = phrase.name, phrase.tree
    is_moved = phrase.role not in AS_LABELLED and phrase is not event.subject
    if is_moved and tree.relations[phrase.first] == "case":  # "Fled to Spain" is not "fled Spain".
        word = tree.tokens[phrase.first].text
        return name if name.startswith(f"{word} ") else f"{word} {name}"
    if longest and name.count(" ") >= longest:
        name = name_of(phrase.tree, phrase.first, phrase.stop, phrase.head, longest)
    return name


def bare_cells(event: Event) -> dict[str, Any]:
    """The cells that need no knowledge of the language."""
    tree, cells = event.tree, dict.fromkeys(COLUMNS)
    for column in ("who", "what", "when", "where"):
        if phrases := event.phrases.get(column):
            cells[column] = "; ".join(phrase.text for phrase in phrases)
    predicate = event.frame.predicate
    words = {event.index, predicate.index, _adjective(event) or event.index}
    words.update(particle.index for particle in predicate.particles)
    first, stop = 0, tree.size
    if event.sentence.end - event.sentence.start > _LONGEST_SENTENCE:
        # Repeating it whole in each row would grow as its length squared.
        own = [
            p
            for p in (event.subject, *event.arguments)
            if p and p.tree is tree and abs(p.head - event.index) < 100
        ]
        first, stop = (
            min([*words, *(p.first for p in own)]),
            max([max(words) + 1, *(p.stop for p in own)]),
        )
    text = tree.text[tree.tokens[first].start : tree.tokens[stop - 1].end]
    return cells | {
        "did": " ".join(whole_word(tree.tokens[index].text) for index in sorted(words)),
        "others": {},
        "negated": event.negated,
        "question": event.question,
        "happened": event.happened,
        "sentence": text if tree.is_plain else tree.read(first, stop),
    }
