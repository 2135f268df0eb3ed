"""Predicates that name no event, and so get no row."""

from rolecall.document import Argument
from rolecall.events import words as w
from rolecall.events.event import Event
from rolecall.roles import is_modifier

_BEFORE_MODIFIER = ("DT", "JJ", "POS", "PRP$", "CD", "HYPH", "LS")
_LONGEST_HEADING = 12


def names_event(event: Event) -> bool:
    if _is_preposition(event):
        return False
    if not event.is_verb:
        return _has_participants(event) and not _names_thing(event)
    if _is_unfinished(event) or _is_modifier(event) or _is_heading(event) or _is_nobodys(event):
        return False
    word = event.passage.words[event.index]
    if event.group.members:
        return True
    return word not in w.NO_EVENTS and (word not in w.PREPOSITIONAL_VERBS or bool(event.subject))


def _is_preposition(event: Event) -> bool:
    """As in "relating to", "as defined in" and "including but not limited to"."""
    passage, index = event.passage, event.index
    if event.marker == "as" and event.group.form == "participle":
        return True
    is_tenseless = event.group.form != "finite" and not event.group.members
    is_link = is_tenseless and passage.phrase_at(index, w.LINKING_PARTICIPLES)
    return bool(is_link or passage.phrase_at(max(index - 2, 0), w.FORMULAS))


def _has_participants(event: Event) -> bool:
    found = [a for a in event.frame.arguments if _is_participant(event, a)]
    if event.group.form != "nominal":  # An adjective with its copula.
        return bool(event.subject or any(argument.role < "ARG2" for argument in found))
    return len(found) > 1 or (bool(found) and _is_particular(event, *found))


def _is_unfinished(event: Event) -> bool:
    """As in "The fees are:" and "You acknowledge that:"."""
    words, index = event.passage.words, event.index
    if event.lemma == "be" and words[index + 1] == ":":
        return True
    ends = (argument.tokens[1] for argument in event.frame.arguments)
    return any(end - index <= 4 and words[end - 1 : end + 1] == ["that", ":"] for end in ends)


def _is_nobodys(event: Event) -> bool:
    """An act in the abstract, as in "fees for joining the club" and "how to pay"."""
    form, parent = event.group.form, event.parent if event.is_complement else None
    if form == "finite" or event.is_command or event.subject or event.is_denied:
        return False
    if not event.passage.tags[event.index]:
        return False
    is_bare = all(is_modifier(argument.role) for argument in event.frame.arguments)
    if is_bare and (not parent or event.frame.predicate.kind == "noun"):
        return True
    is_governed = parent and event.complement_form in parent.governor.implications
    if is_governed or event.duty or event.happened == "yes" or form == "bare":
        return False
    return event.happened == "unsure" or not (event.container if form == "to" else parent)


def _is_heading(event: Event) -> bool:
    """As in "Contact Us" and "Governing Law"."""
    passage = event.passage
    if event.subject or event.duty or event.group.form not in ("bare", "ing", "to"):
        return False
    if passage.size > _LONGEST_HEADING or passage.words[passage.size - 1] in (".", "!", "?"):
        return False
    named = (token for token in passage.tokens if token.pos not in ("IN", "TO", "DT", "CC"))
    is_titled = passage.tokens[event.index].text.istitle()
    return is_titled and not any(token.text.islower() for token in named)


def _names_thing(event: Event) -> bool:
    """As in "the price of oil", "our Privacy Statement" and "the payment terms"."""
    passage, index, predicate = event.passage, event.index, event.frame.predicate
    if predicate.kind != "noun":
        return False
    if (predicate.lemma or passage.words[index]).lower() in w.THINGS:
        return True
    is_capital = index > 0 and passage.tokens[index].text.istitle() and event.container is not None
    is_capital &= passage.words[index + 1] != "of"  # A headline: "Acme Confirms Sale of Mill".
    return is_capital or (passage.tags[index] == "NN" and passage.tags[index + 1] in ("NN", "NNS"))


def _is_particular(noun: Event, participant: Argument) -> bool:
    """Whether a noun with one participant tells of an occasion, unlike "the use of cookies"."""
    tags, around = noun.passage.tags, noun.container
    if not tags[noun.index] or noun.is_denied:
        return True
    if any(argument.role in ("ARGM-TMP", "ARGM-LOC") for argument in noun.frame.arguments):
        return True
    if not around:  # A heading.
        return False
    is_named = not {"NNP", "POS"}.isdisjoint(tags[slice(*participant.tokens)])
    is_named &= tags[noun.index] != "NNS" and not noun.passage.words[noun.index].endswith("ity")
    is_definite = "the" in noun.passage.words[max(noun.index - 3, 0) : noun.index]
    is_definite &= participant.tokens[0] > noun.index
    is_stated = noun.happened == "yes" and around.group.form == "finite"
    return around.group.past or (is_stated and (is_named or is_definite))


def _is_modifier(event: Event) -> bool:
    """As in "the governing law" and "a phone-based network"."""
    tags, group = event.passage.tags, event.group
    if group.form not in ("participle", "ing"):
        return False
    before, after = tags[group.start - 1], tags[event.index + 1]
    if before == "HYPH":
        return True
    if not event.subject and group.form == "participle" and after == "," and group.members:
        return True  # "a commonly used, open format"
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
