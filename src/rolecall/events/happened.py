"""Whether an event happened, as the text presents it, and whether someone must bring it about."""

from math import inf
from typing import cast

from rolecall.events import words as w
from rolecall.events.event import HAPPENED, Event, Happened

# Factuality scores, chosen on UDS's dev set.
_YES_ABOVE = {"past": 0.0, "stated": 1.25, "unstated": 1.5, "unrealised": inf}
_NO_BELOW = {"past": -1.5, "stated": -1.5, "unstated": 0.0, "unrealised": 0.0}


def decide(event: Event) -> None:
    """Set whether an event happened, and whose duty it is. Those above it must be decided."""
    ruling = _ruling(event)
    event.happened, event.is_denied = _verdict(event, ruling), ruling == "no"
    event.duty = _duty(event)


def _verdict(event: Event, ruling: str) -> Happened:
    """The rules' where they have one, and elsewhere the model's."""
    score = event.frame.predicate.factuality if event.is_verb else None  # It learnt only on verbs.
    if ruling in HAPPENED:
        return cast(Happened, ruling)
    if score is None:
        return "yes" if ruling in ("past", "stated") else "unsure"
    return "yes" if score > _YES_ABOVE[ruling] else "no" if score < _NO_BELOW[ruling] else "unsure"


def _ruling(event: Event) -> str:
    """A verdict, or what the model may make of the event.

    One that is "past" or "stated" reads as a fact, and one that is "unstated" does not. One that
    is "unrealised" is only planned, asked about or the like, so no score makes it a fact.
    """
    group, parent = event.group, event.parent
    if event.question or event.supposed or event.condition:
        return "unsure" if group.modal in w.POSSIBLE else "unrealised"
    implied = _implied(event, parent) if parent else None
    if _is_averted(event):
        around = event.container
        implied = "no" if not around or around.happened == "yes" else "unsure"
    negations = len(own_negations(event))
    is_guess = group.modal == "must" and group.perfect
    if negations > 1 or is_guess or not _adverbs(event).isdisjoint(w.HEDGES):
        return "unsure"
    if implied == "no":
        return "unsure" if negations or group.modal in w.POSSIBLE else "no"
    if group.modal or group.link in ("going", "gon", "about", "ought"):
        is_refused = group.modal in w.REFUSING_MODALS or not group.modal
        if negations and is_refused and implied != "unsure":
            return "no"
        is_general = group.modal == "can" and not _is_willed(event)  # "dogs can be noisy"
        return "unsure" if group.modal in w.POSSIBLE or is_general else "unrealised"
    if implied == "unsure":  # A claim may be true, whereas a plan has not been carried out.
        is_open = group.form == "finite" or group.perfect or (parent and parent.is_denied)
        return "unsure" if is_open else "unrealised"
    if group.link == "yet":
        return "no"
    if group.link in w.OBLIGING:
        return "unstated" if group.past and not negations else "unrealised"
    if _is_standing_time(event):
        return "unrealised"
    if group.form == "to" and not implied and (event.is_complement or not _is_errand(event)):
        return "unrealised"
    reads_as_fact = implied == "yes" or _reads_as_fact(event)
    if negations or (group.past and event.passage.words[event.index - 1] in w.NEARLY):
        return "no" if reads_as_fact else "unrealised"
    return implied or ("unstated" if not reads_as_fact else "past" if group.past else "stated")


def _is_averted(event: Event) -> bool:
    """As in "without paying", "voted against paying", "too poor to pay", "tried vainly to pay"."""
    around, form, start = event.container, event.group.form, event.group.start
    if form == "finite":
        return False
    if event.marker in w.AVERTING:
        return True
    if around and event.marker == "against":
        return around.lemma in w.DECIDING
    words = event.passage.words
    is_excess = words[start - 2] == "too" and words[start - 3] not in ("only", "all", "never")
    return form == "to" and (
        is_excess or not w.IN_VAIN.isdisjoint(words[max(start - 3, 0) : start + 1])
    )


def _is_standing_time(event: Event) -> bool:
    """Whether it is the occasion of a rule, as in "when you pay" or "when paying, you must"."""
    around, words = event.container, event.passage.words
    if not around or event.group.past or around.group.past or event.is_complement:
        return False
    is_time = event.marker in w.TIME_LINKS or words[event.group.start - 1] in w.TIME_LINKS
    return is_time and (around.happened != "yes" or event.group.form == "ing")


def _is_errand(event: Event) -> bool:
    """Whether it is the purpose of something done, and so may have been achieved: "went to see"."""
    around = event.container
    return bool(around and around.happened == "yes" and "to" not in around.governor.implications)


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
    if parent.happened == "yes" or if_so == if_not:
        verdict = if_so
    else:  # What is only still to come implies nothing: "will manage to pay".
        verdict = if_not if parent.is_denied else "unsure"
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


def _duty(event: Event) -> str | None:
    group, parent = event.group, event.parent
    if event.question or event.supposed or group.form == "nominal":
        return None
    negated = bool(own_negations(event))
    if group.link in w.OBLIGING and group.link != "ought":
        return None if negated else "must"
    if group.modal in w.MODAL_DUTIES:
        found = w.MODAL_DUTIES[group.modal]
        if group.perfect or (found == "may" and not _is_willed(event)):
            return None
        if group.modal == "shall" and event.lemma in w.DEFINING:
            return None
        return "must not" if negated else found
    if parent and event.is_complement and group.form != "finite":
        is_needless = negated and group.form == "bare" and parent.lemma == "need"
        return None if is_needless else _imposed(parent, negated)
    return "must not" if event.is_command and negated else None


def _is_willed(event: Event) -> bool:
    """Whether its modal is about what someone is free to do, and not about what is possible."""
    around = event.container
    if around and (not event.parent or around.group.form == "nominal"):
        return False  # "any data that you may send", "fears that they may leave"
    if around and event.is_complement and around.lemma not in w.STIPULATING:
        return False
    subject = event.subject.argument.text.lower() if event.subject else ""
    if subject in w.IMPERSONAL and not event.group.passive:
        return False
    if subject == "you" and event.negations and event.lemma not in ("be", "know", "need", "want"):
        return True
    if event.lemma in w.UNWILLED or event.frame.predicate.kind == "adjective":
        return False
    return event.lemma != "be" and "well" not in _adverbs(event)


def _imposed(parent: Event, negated: bool) -> str | None:
    """The duty that a word such as "required" or "permitted" lays on its complement."""
    traits, group = parent.governor.traits, parent.group
    if parent.question or parent.supposed or group.modal in ("may", "might", "could", "would"):
        return "must not" if parent.duty == "must not" and "may" in traits else None
    lifted = bool(parent.negations) or parent.is_denied
    if "may" in traits:
        return None if negated else "must not" if lifted else "may"
    is_undertaken = "undertaken" in traits and group.form == "finite" and not group.past
    if ("must" in traits or is_undertaken) and not lifted:
        return "must not" if negated else "must"
    return "must not" if "must not" in traits and not (lifted or negated) else None
