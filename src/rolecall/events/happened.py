"""Whether an event happened, as the text presents it: by the rules, and elsewhere by the model."""

from math import inf
from typing import NamedTuple, cast

from rolecall.events import words as w
from rolecall.events.duties import is_willed
from rolecall.events.event import Event, Happened
from rolecall.events.negation import own_negations


class _Leeway(NamedTuple):
    """What the rules leave to the model's score. The thresholds were chosen on UDS's dev set."""

    no_below: float
    yes_above: float
    unscored: Happened


_PAST = _Leeway(-1.5, 0.0, "yes")
_PRESENT = _Leeway(-1.5, 0.75, "yes")
_SUBORDINATE = _Leeway(-1.5, 1.25, "yes")
_UNSTATED = _Leeway(0.0, 1.5, "unsure")
_UNREALISED = _Leeway(0.0, inf, "unsure")
"""Only planned, asked about or the like, so that no score makes it a fact."""


def decide(event: Event) -> None:
    """Set whether an event happened. Those above it must be decided already."""
    ruling = _ruling(event)
    score = event.frame.predicate.factuality if event.is_verb else None  # It learnt only on verbs.
    if isinstance(ruling, str):
        event.happened, event.is_denied = ruling, ruling == "no"
    elif score is None:
        event.happened = ruling.unscored
    elif score > ruling.yes_above:
        event.happened = "yes"
    else:
        event.happened = "no" if score < ruling.no_below else "unsure"


def _ruling(event: Event) -> Happened | _Leeway:
    group, implied = event.group, _implied(event)
    if event.question or event.supposed or event.condition:
        return "unsure" if group.modal in w.POSSIBLE else _UNREALISED
    negations = len(own_negations(event))
    if negations > 1 or not event.adverbs.isdisjoint(w.HEDGES):
        return "unsure"
    if implied == "no":
        return "unsure" if negations or group.modal in w.POSSIBLE else "no"
    if group.modal or group.link in ("going", "gon", "about", "ought"):
        return _modal_ruling(event, bool(negations) and implied != "unsure")
    if implied == "unsure":
        return "unsure" if _is_left_open(event) else _UNREALISED
    if group.link == "yet":
        return "no"
    if group.link in w.OBLIGING:
        return _UNSTATED if group.past and not negations else _UNREALISED
    if _is_standing_time(event) or (group.form == "to" and not (implied or _is_errand(event))):
        return _UNREALISED
    is_loose = group.form == "ing" and not (event.container or event.subject)
    if is_loose and "." not in event.passage.vocabulary:
        return "unsure"  # An item of a list: "Sharing passwords".
    reads_as_fact = implied == "yes" or _reads_as_fact(event)
    is_near_miss = group.past and event.passage.words[event.index - 1] in w.NEARLY
    if negations or (is_near_miss and event.lemma not in w.DEGREES):
        return "no" if reads_as_fact else _UNREALISED
    if implied or not reads_as_fact:
        return implied or (_UNREALISED if event.negations else _UNSTATED)
    return _PAST if group.past else _SUBORDINATE if event.container else _PRESENT


def _modal_ruling(event: Event, is_negated: bool) -> Happened | _Leeway:
    modal = event.group.modal
    if is_negated and (modal in w.REFUSING_MODALS or not modal):
        return "no"
    is_guess = modal == "must" and event.group.perfect
    is_general = modal == "can" and not is_willed(event)  # "dogs can be noisy"
    return "unsure" if modal in w.POSSIBLE or is_guess or is_general else _UNREALISED


def _is_left_open(event: Event) -> bool:
    """A claim may be true, as may what someone did not refuse. A plan is not yet carried out."""
    parent, form = event.parent, event.complement_form
    implication = parent.governor.implications.get(form) if parent else None
    if parent and implication and parent.is_denied and implication.if_so != "unsure":
        return True
    return form == "that" or event.group.perfect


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
    if not around or event.is_complement:
        return False
    return around.happened == "yes" and "to" not in around.governor.implications


def _implied(event: Event) -> Happened | None:
    """What the word that governs an event says of it."""
    parent, form = event.parent, event.complement_form
    if _is_averted(event):
        return "no" if not event.container or event.container.happened == "yes" else "unsure"
    if not (parent and event.is_complement and form in parent.governor.implications):
        return None
    if_so, if_not = parent.governor.implications[form]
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
