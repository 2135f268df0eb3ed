"""Whether the text presents an event as having happened."""

from rolecall.events.new.event import Event, Happened
from rolecall.lang.en.event_words import WORDS

_OPPOSITE: dict[Happened, Happened] = {
    "yes": "no",
    "no": "unsure",
    "future": "no",
    "unsure": "unsure",
}
_IMPLIED: dict[str, Happened] = {"yes": "yes", "no": "no", "future": "future", "unsure": "unsure"}
_COMPLEMENT_FORMS = {"finite": "that", "bare": "to", "participle": "ing"}


def happened(event: Event, in_contract: bool) -> Happened:
    if event.duty:
        is_promised = event.duty == "must" and event.modal in WORDS.future_modals
        return "future" if is_promised else "unsure"
    if event.question or event.supposed:
        return "unsure"
    verdict = _in_context(event, in_contract)
    adverbs = _adverbs(event)
    if not adverbs.isdisjoint(WORDS.hedges):
        return "unsure"
    if verdict == "yes" and not adverbs.isdisjoint(WORDS.nearly) and event.past:
        is_degree = event.tree.lemmas[event.index] in WORDS.degrees
        return "yes" if is_degree else "no"
    if verdict == "yes" and event.conditions and not event.past:
        return "unsure"
    return "unsure" if verdict == "no" and event.conditions and not event.past else verdict


def _in_context(event: Event, in_contract: bool) -> Happened:
    parent = event.parent
    if event.marker in WORDS.averting and event.form != "finite":
        return "no" if parent and parent.happened == "yes" else "unsure"
    if parent and event.is_complement and (implied := _implied(event, parent)):
        return _OPPOSITE[implied] if event.negated else implied
    if event.form == "finite" or (not parent and event.form != "noun" and event.subject):
        return _as_stated(event, in_contract)
    verdict = _borrowed(event, parent, in_contract)
    return _OPPOSITE[verdict] if event.negated else verdict


def _implied(event: Event, parent: Event) -> Happened | None:
    """What the governor makes of its complement, or None if that stands as it would alone."""
    form = _COMPLEMENT_FORMS.get(event.form, event.form)
    if form == "ing" and event.marker in WORDS.hindrance_markers:
        form = "from"
    implication = parent.governor.implications.get(form)
    if parent.lemma in WORDS.deciding and event.marker in WORDS.opposing:
        return "no" if parent.happened == "yes" else "unsure"
    adverbs = _adverbs(parent)
    if form == "to" and not adverbs.isdisjoint(WORDS.in_vain | WORDS.excessive):
        return "no" if parent.happened == "yes" else "unsure"
    if implication is None:
        is_tag = form == "that" and (
            event.speaker is not parent.speaker
            or parent.lemma in WORDS.linking_verbs
            or parent.node != parent.index
        )
        is_open = form == "that" and is_tag and parent.happened == "yes" and not event.marker
        return (
            None
            if is_open or form in ("noun", "ing")
            else "future"
            if event.modal in WORDS.future_modals and not event.negated and parent.happened == "yes"
            else "unsure"
        )
    if implication == ("yes", "yes") and not parent.supposed:
        return None if form == "that" else "yes"
    if parent.happened in ("future", "unsure"):
        is_coming = parent.happened == "future" and implication.if_so in ("yes", "future")
        return "future" if is_coming else "unsure"
    implied = implication.if_so if parent.happened == "yes" else implication.if_not
    if implied == "stated" or (form == "that" and implied == "yes"):
        return None
    if implied == "future" and event.negated:
        return "unsure"
    if implied == "no" and event.negated and form == "that":
        return "unsure"
    return _IMPLIED[implied]


def _as_stated(event: Event, in_contract: bool) -> Happened:
    parent, modal = event.parent, event.modal
    if event.form == "to":  # A headline: "Acme to cut jobs".
        return "future"
    is_reported = bool(parent and event.is_complement and parent.past and parent.has("reports"))
    is_future = modal in WORDS.future_modals or (
        is_reported and modal in WORDS.reported_future_modals
    )
    if parent and not event.past and not event.is_complement:
        is_timed = event.marker in WORDS.time_markers or not event.marker
        if parent.happened in ("future", "unsure") and event.link == "adverbial" and is_timed:
            return "unsure"
        if in_contract or (event.link == "relative" and parent.happened != "yes" and event.negated):
            return "unsure"
    if modal:
        is_refused = modal in WORDS.refusing_modals and (
            is_future or modal not in WORDS.reported_future_modals
        )
        return (
            ("no" if is_refused else "unsure")
            if event.negated
            else "future"
            if is_future
            else "unsure"
        )
    if event.negated:
        return "no"
    if in_contract and parent and not event.is_complement and parent.happened != "yes":
        return "unsure"
    if in_contract and not (event.past or parent or event.lemma in WORDS.performatives):
        return "unsure"
    return "future" if not event.past and _is_to_come(event) else "yes"


def _borrowed(event: Event, parent: Event | None, in_contract: bool) -> Happened:
    """A verb with no tense, or a noun, happens with the clause around it."""
    if event.form in ("to", "bare") or in_contract:
        return "unsure"
    if event.form == "noun" and _is_to_come(event):
        return "future"
    if not parent:
        return "unsure" if event.form == "ing" and not event.subject else "yes"
    if event.link == "relative" and not event.marker:
        is_real = parent.happened in ("yes", "no") or event.form == "participle"
        return "yes" if is_real else "unsure"
    if event.form != "noun":
        is_along = not event.marker or event.marker in WORDS.accompanying
        if not is_along or event.link in ("subject", "relative", "nominal"):
            return "unsure"
    if event.marker in WORDS.unrealized and not parent.past:
        return "unsure"
    return "unsure" if parent.happened == "no" else parent.happened


def _adverbs(event: Event) -> set[str]:
    return {event.tree.words[i] for i in event.tree.dependents(event.node, "advmod")}


def _is_to_come(event: Event) -> bool:
    """By a word such as "tomorrow" or "planned"."""
    words = event.tree.words
    modifiers = [
        words[i] for i in event.tree.dependents(event.node, "amod") if event.form == "noun"
    ]
    times = (p for p in event.arguments if p.role == "ARGM-TMP" and p.stop - p.first <= 3)
    modifiers += [word for p in times for word in p.tree.words[p.first : p.stop]]
    return not WORDS.future_times.isdisjoint(modifiers) and not WORDS.articles.intersection(
        modifiers
    )
