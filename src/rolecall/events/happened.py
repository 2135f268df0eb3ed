"""Whether an event happened, as the text presents it, and whether someone must bring it about."""

from typing import cast

from rolecall.events import words as w
from rolecall.events.event import Event, Happened

# Factuality scores, chosen on UDS's dev set.
_CONFIRMS = 0.5
"""An event that reads as a fact stays one above this."""
_PERSUADES = 2.0
"""An event that does not read as one becomes one above this."""
_DENIES = -2.25


def happened(event: Event) -> Happened:
    """The rules' verdict where they have one, and elsewhere the model's."""
    if event.question or event.supposed or event.condition:
        return "unsure"
    group, parent = event.group, event.parent
    implied = _implied(event, parent) if parent else None
    if event.marker in w.AVERTING and group.form != "finite":
        around = event.container
        implied = "no" if not around or around.happened == "yes" else "unsure"
    if implied == "unsure":
        return implied
    negations = len(own_negations(event))
    adverbs = _adverbs(event)
    if negations > 1 or not adverbs.isdisjoint(w.HEDGES):
        return "unsure"
    if implied == "no":
        return "unsure" if negations or group.modal in ("may", "might") else "no"
    if group.modal or group.link in ("going", "gon", "about", "ought"):
        is_refused = group.modal in w.REFUSING_MODALS or not group.modal
        return "no" if negations and is_refused else "unsure"
    if group.link == "yet":
        return "no"
    if group.link in w.OBLIGING:
        return _scored(event, False) if group.past and not negations else "unsure"
    reads_as_fact = implied == "yes" or _reads_as_fact(event)
    if negations or (group.past and event.passage.words[event.index - 1] in w.NEARLY):
        return "no" if reads_as_fact else "unsure"
    return implied or _scored(event, reads_as_fact)


def own_negations(event: Event) -> set[int]:
    """Not those that it shares with an event above, as "sign" does in "Nobody tried to sign"."""
    negations, above = event.negations, event.container
    while negations and above:
        negations, above = negations - above.negations, above.container
    return negations


def _adverbs(event: Event) -> set[str]:
    words = event.passage.words
    return {words[index] for index in event.group.members} | {
        words[argument.tokens[1] - 1]
        for argument in event.frame.arguments
        if argument.role == "ARGM-ADV" and argument.tokens[1] - argument.tokens[0] <= 2
    }


def _implied(event: Event, parent: Event) -> Happened | None:
    """What the word that governs an event says of it."""
    implications, form = parent.governor.implications, event.complement_form
    if not event.is_complement or form not in implications:
        return None
    if_so, if_not = implications[form]
    if parent.happened == "unsure":
        verdict = "yes" if if_so == if_not == "yes" else "unsure"
    else:
        verdict = if_so if parent.happened == "yes" else if_not
    return None if verdict == "stated" else cast(Happened, verdict)


def _reads_as_fact(event: Event) -> bool:
    form, around = event.group.form, event.container
    if form in ("to", "bare") or event.marker == "from":
        return False
    if event.marker == "before" and form != "finite":
        return around is not None and around.happened == "yes" and around.group.past
    if not around:  # With no verb, it is a heading or an item of a list.
        return form in ("finite", "participle")
    if around.happened == "yes":
        return True
    if event.is_complement:
        return False
    if form == "finite":
        is_aside = event.parent is not None and event.marker not in w.TIME_LINKS
        return event.group.past or is_aside or event.passage.words[event.group.start - 2] == ","
    return form == "participle"


def _scored(event: Event, reads_as_fact: bool) -> Happened:
    score = event.frame.predicate.factuality
    if score is None or not event.is_verb:  # It learnt on verbs.
        return "yes" if reads_as_fact else "unsure"
    if score > (_CONFIRMS if reads_as_fact else _PERSUADES):
        return "yes"
    return "no" if score < _DENIES else "unsure"


def duty(event: Event) -> str | None:
    """ "must", "may" or "must not"."""
    group, parent = event.group, event.parent
    if event.question or event.supposed or group.form == "nominal":
        return None
    negated = bool(own_negations(event))
    if group.link in w.OBLIGING and group.link != "ought":
        return None if negated else "must"
    if group.modal in w.MODAL_DUTIES:
        found = w.MODAL_DUTIES[group.modal]
        if group.perfect or (found == "may" and not _is_allowed(event)):
            return None
        if group.modal == "shall" and event.lemma in w.DEFINING:
            return None
        return "must not" if negated else found
    if parent and event.is_complement and group.form != "finite":
        return _imposed(parent, negated)
    return "must not" if event.is_command and negated else None


def _is_allowed(event: Event) -> bool:
    if event.container and not event.parent:  # "any data that you may send"
        return False
    if event.lemma in w.UNWILLED or event.frame.predicate.kind == "adjective":
        return False
    return event.lemma != "be" and "well" not in _adverbs(event)


def _imposed(parent: Event, negated: bool) -> str | None:
    """The duty that a word such as "required" or "permitted" lays on its complement."""
    traits, group = parent.governor.traits, parent.group
    if parent.question or parent.supposed or group.modal in ("may", "might", "could", "would"):
        return "must not" if parent.duty == "must not" and "may" in traits else None
    lifted = bool(parent.negations) or parent.happened == "no"
    if "may" in traits:
        return None if negated else "must not" if lifted else "may"
    is_undertaken = "undertaken" in traits and group.form == "finite" and not group.past
    if ("must" in traits or is_undertaken) and not lifted:
        return "must not" if negated else "must"
    return "must not" if "must not" in traits and not (lifted or negated) else None
