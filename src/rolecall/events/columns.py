"""Which of an event's phrases go in which column."""

from functools import lru_cache

from rolecall.events.event import Event, Phrase, stretch
from rolecall.lang.en.event_words import WORDS
from rolecall.lexicon.descriptions import meaning_of
from rolecall.lexicon.links import links_of

AS_LABELLED = {"ARG0": "who", "ARG1": "what", "ARG1-DSP": "what"}
AS_LABELLED |= {"ARGM-TMP": "when", "ARGM-LOC": "where"}
_BY_ROLE = {"ARGM-CAU": "why", "ARGM-PRP": "why", "ARGM-PNC": "why", "ARGM-MNR": "how"}
_BY_ROLE |= {"ARGM-EXT": "how_much", "ARGM-GOL": "goal", "ARGM-DIR": "path"}
_BY_MEANING = {"price": "how_much", "amount": "how_much", "reason": "why", "purpose": "why"}
_BY_MEANING |= {"instrument": "how", "recipient": "to_whom", "beneficiary": "to_whom"}
_MOTION_CLASSES = ("run-51", "drive-11", "nonvehicle-51", "vehicle-51", "escape-51", "carry-11")


def placed_phrases(event: Event) -> dict[str, list[Phrase]]:
    placed: dict[str, list[Phrase]] = {}
    conditions = {(c.tree, c.first) for c in event.conditions}
    for phrase in (event.subject, *event.arguments):
        if not phrase or not (phrase.is_core or _says_something(event, phrase)):
            continue
        column = AS_LABELLED.get(phrase.role, "others")
        further = _by_function(event, phrase) if column in ("what", "others") else None
        if column == "who" and event.passive and _is_means(phrase):
            column = "how"
        elif column == "where" and phrase.tree.match(phrase.first, WORDS.no_places):
            column = "others"
        elif column == "what" and further == "where" and phrase is not event.subject:
            column, further = further, None  # "sailed into the bay"
        if column != "others" or (phrase.tree, phrase.first) not in conditions:
            placed.setdefault(column, []).append(phrase)
        if further:
            placed.setdefault(further, []).append(phrase)
    if not event.is_checked or event.is_copula:
        who, what = _as_the_clause_reads(event, placed)
        rest = [p for name in ("who", "what", "others") for p in placed.pop(name, ())]
        is_said = event.adjective and (what or event.tree.tags[event.node + 1] != ",")
        rest = [p for p in rest if p not in who + what and not (is_said and p.holds(event.node))]
        placed |= {name: ps for name, ps in (("who", who), ("what", what), ("others", rest)) if ps}
    return placed | {"speaker": [event.speaker]} if event.speaker else placed


def _says_something(event: Event, modifier: Phrase) -> bool:
    """Not "also" or "however", nor the "when" of "when it rains", nor the speaker again."""
    tree, speaker = modifier.tree, event.speaker
    is_source = speaker and speaker.tree is tree and modifier.holds(speaker.head)
    is_link = tree.tags[modifier.head] == "WRB" and not event.question
    is_comment = is_link or tree.words[modifier.head] in WORDS.comments
    is_word = modifier.stop - modifier.first == 1
    return not (modifier.role == "ARGM-DIS" or is_source or (is_word and is_comment))


def _is_means(phrase: Phrase) -> bool:
    """ "By courier" names no doer."""
    is_bare = phrase.tree.child(phrase.head, "det", "nmod:poss") is None
    return is_bare and phrase.tree.words[phrase.head] in WORDS.means


def _as_the_clause_reads(
    event: Event, placed: dict[str, list[Phrase]]
) -> tuple[list[Phrase], list[Phrase]]:
    """`who` and `what` are ARG0 and ARG1, unless the row would then not read as the clause does."""
    tree, subject = event.tree, event.subject
    who, what = placed.get("who", []), placed.get("what", [])
    settled = [
        p for name in ("where", "how_much", "why", "from_whom") for p in placed.get(name, ())
    ]
    spare = [p for p in placed.get("others", ()) if p.is_core and p not in (subject, *settled)]
    spare += placed.get("how_much", []) if event.is_copula else []
    if event.adjective:
        spare = [rest for phrase in spare if (rest := _past_adjective(event, phrase))]
    direct = [p for p in spare if p.head > event.index and not p.has_preposition]
    head = what[0].head if what and what[0] is not subject else -1
    is_predication = tree.tags[head] == "JJ" or (tree.is_verb(head) and tree.subject(head) is None)
    if subject and event.passive:  # "was told to go"
        return who, [subject] if not what or is_predication else what
    if not subject or subject.role == "ARG0":
        is_result = direct and tree.tags[head] == "JJ"  # "made it possible"
        return who, direct[:1] if is_result else what or spare[:1]
    if who and who[0].head < event.index:
        return who, what
    is_linking = event.is_copula or event.verb in WORDS.linking_verbs
    more = [p for p in what if p is not subject] or who or (spare if is_linking else direct)[:1]
    is_clause = subject.tree.is_verb(subject.head)
    return ([subject], more) if (more and not is_clause) or subject.is_person else ([], [subject])


def _past_adjective(event: Event, phrase: Phrase) -> Phrase | None:
    """Of "responsible for the rent", "for the rent"."""
    if not phrase.holds(event.node):
        return phrase
    has_more = phrase.stop > event.node + 2 and event.tree.tags[event.node + 1] in ("IN", "TO")
    return stretch(event.tree, event.node + 1, phrase.stop, phrase.role) if has_more else None


@lru_cache(maxsize=1 << 15)
def _function(roleset: str | None, role: str) -> str:
    """A column, or a meaning whose column depends on the words."""
    meaning = meaning_of(roleset, role)
    if role == "ARG1" and not meaning and _is_motion(roleset):
        return "path"
    return _BY_ROLE.get(role) or _BY_MEANING.get(meaning, meaning)


def _is_motion(roleset: str | None) -> bool:
    return any(name.startswith(_MOTION_CLASSES) for name in links_of(roleset).verbnet)


def _by_function(event: Event, phrase: Phrase) -> str | None:
    """The column for what a role is in its roleset."""
    tree, head, role = phrase.tree, phrase.head, phrase.role
    function, word = _function(event.frame.predicate.roleset, role), tree.words[phrase.first]
    if function == "why" or role == "ARGM-MNR":
        return function if role != "ARG1" else None
    if tree.is_verb(head) or (head != event.node and tree.subject(head) is not None):
        return None
    if _is_amount(phrase) and (phrase is not event.subject or event.passive):
        extent = event.role("ARG2")  # In "rose by 5% from $38 to $40", the rise is the amount.
        is_end = extent and extent is not phrase and _is_amount(extent)
        is_measure = tree.tags[head] != "CD" and word not in WORDS.source_markers and not is_end
        return "how_much" if is_measure or function == "how_much" else None
    if function == "how_much":
        return function if role != "ARG1" and "CD" in tree.tags[phrase.first : head] else None
    if function == "how":  # An instrument's role may also be what one guards against.
        return function if word in WORDS.instrument_markers else None
    is_state = tree.relations[head] in ("xcomp", "compound:prt") or tree.tags[head] == "IN"
    if not function or is_state or tree.match(phrase.first, WORDS.no_places):
        return None
    if word in WORDS.source_markers:
        return "from_whom" if function in ("source", "origin", "start", "path") else None
    return _place_or_recipient(event, phrase, function)


def _place_or_recipient(event: Event, phrase: Phrase, function: str) -> str | None:
    tree, head = phrase.tree, phrase.head
    word, is_named = tree.words[phrase.first], tree.is_name(head)
    is_to, is_at = word in WORDS.recipient_markers, word in WORDS.position_markers
    is_site = tree.lemmas[head] in WORDS.places or (phrase.entity and phrase.entity.type == "place")
    where = "where" if word in WORDS.place_markers and event.lemma not in WORDS.placeless else None
    if is_named and is_to and event.lemma in WORDS.freighted:
        return where
    if function == "to_whom" and (is_to or not phrase.has_preposition):
        return where if where and is_site and event.lemma in WORDS.addressed else function
    if function in ("destination", "goal", "end", "partner"):
        is_motion = _is_motion(event.frame.predicate.roleset)
        is_addressed = not is_motion and (event.lemma in WORDS.addressed or not phrase.is_core)
        if (is_addressed or (is_to and phrase.is_person)) and not is_site and (is_to or not where):
            return "to_whom"
        return where if function == "destination" or is_motion or is_site or is_named else None
    is_placed = function in ("place", "path") or (is_site and is_named)
    return (
        where if is_placed or (is_at and (is_named or is_site) and phrase.role != "ARG1") else None
    )


def _is_amount(phrase: Phrase) -> bool:
    tree, head = phrase.tree, phrase.head
    is_unit = tree.lemmas[head] in WORDS.units and "CD" in tree.tags[phrase.first : head + 3]
    return is_unit or tree.tags[head] in ("CD", "$")
