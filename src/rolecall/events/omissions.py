"""Predicates that name no event, and so get no row."""

from rolecall.document import Argument
from rolecall.events import words as w
from rolecall.events.event import Event
from rolecall.roles import is_modifier

_BEFORE_MODIFIER = ("DT", "JJ", "POS", "PRP$", "CD", "HYPH", "LS")


def names_event(event: Event) -> bool:
    predicate, passage = event.frame.predicate, event.passage
    word = passage.words[event.index]
    if not event.is_verb:
        if predicate.kind == "noun" and (predicate.lemma or word).lower() in w.THINGS:
            return False
        participants = [a for a in event.frame.arguments if _is_participant(event, a)]
        return len(participants) > 1 or (
            bool(participants) and _is_particular(event, *participants)
        )
    is_opening = event.lemma == "be" and passage.words[event.index + 1] == ":"
    is_reference = event.marker == "as" and event.group.form == "participle"  # "as defined in"
    is_formula = passage.phrase_at(max(event.index - 2, 0), w.FORMULAS)
    if is_formula or is_opening or is_reference or _is_modifier(event):
        return False
    if event.group.form != "finite" and not (
        event.is_command or event.is_complement or event.is_denied
    ):
        has_argument = not all(is_modifier(argument.role) for argument in event.frame.arguments)
        if not (event.subject or has_argument or not passage.tags[event.index]):
            return False
    if event.group.members:
        return True
    return word not in w.NO_EVENTS and (word not in w.PREPOSITIONAL_VERBS or bool(event.subject))


def _is_particular(noun: Event, participant: Argument) -> bool:
    """Whether a noun with one participant tells of an occasion, unlike "the use of cookies"."""
    tags, around = noun.passage.tags, noun.container
    if noun.group.form != "nominal" or not tags[noun.index] or noun.is_denied:
        return True
    if any(argument.role in ("ARGM-TMP", "ARGM-LOC") for argument in noun.frame.arguments):
        return True
    if not around:  # A heading.
        return False
    is_named = not {"NNP", "POS"}.isdisjoint(tags[slice(*participant.tokens)])
    is_named &= tags[noun.index] != "NNS" and not noun.passage.words[noun.index].endswith("ity")
    is_definite = "the" in noun.passage.words[max(noun.index - 3, 0) : noun.index]
    return around.group.past or is_named or (is_definite and participant.tokens[0] > noun.index)


def _is_modifier(event: Event) -> bool:
    """As in "the governing law" and "a phone-based network"."""
    tags, group = event.passage.tags, event.group
    if group.form not in ("participle", "ing"):
        return False
    before, after = tags[group.start - 1], tags[event.index + 1]
    if before == "HYPH":
        return True
    if event.subject or not after.startswith(("NN", "JJ")):
        return False
    return before in _BEFORE_MODIFIER or group.form == "participle"


def _is_participant(noun: Event, argument: Argument) -> bool:
    if is_modifier(argument.role):
        return False
    if noun.group.form != "nominal":
        return True
    tag, word = noun.passage.tags[argument.tokens[1] - 1], noun.passage.words[noun.index]
    if argument.tokens[0] > noun.index or tag in ("POS", "NNP", "NNPS", ""):
        return True
    if argument.tokens[1] < noun.index - 2:
        return True
    is_eventive = word.endswith(w.EVENT_ENDINGS) or word.removesuffix("s") in w.EVENT_NOUNS
    return is_eventive and tag.startswith(("NN", "PRP"))
