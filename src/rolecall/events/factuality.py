"""Whether the text presents an event as having happened."""

from typing import cast

from rolecall.events.event import Event, Happened
from rolecall.lang.en.event_words import WORDS

_COMPLEMENT_FORMS = {"finite": "that", "bare": "to", "participle": "ing"}
# The model's score settles what the rules leave open, and can doubt what has no past tense.
_SURE, _DOUBTFUL = 2.0, 0.5


def happened(event: Event, in_contract: bool) -> Happened:
    if event.duty:
        is_promised = event.duty == "must" and event.modal in WORDS.future_modals
        return "future" if is_promised else "unsure"
    adverbs = _adverbs(event)
    if event.question or event.supposed or not adverbs.isdisjoint(WORDS.hedges):
        return "unsure"
    verdict = _in_context(event, in_contract)
    if verdict == "yes" and event.past and not adverbs.isdisjoint(WORDS.nearly):
        return "yes" if event.verb in WORDS.degrees else "no"
    is_entailed = event.is_complement and event.form != "finite"
    is_timeless = verdict == "yes" and not (event.past or event.modal or is_entailed)
    if is_timeless and _score(event, _SURE) < _DOUBTFUL:
        return "unsure"
    is_open = event.conditions and not event.past and event.lemma not in WORDS.performatives
    return "unsure" if is_open and verdict == "yes" else verdict


def _in_context(event: Event, in_contract: bool) -> Happened:
    parent, tree = event.parent, event.tree
    lead = " ".join(tree.words[max(event.verbs[0] - 2, 0) : event.verbs[0]])
    if event.form != "finite" and not WORDS.averting.isdisjoint((event.marker, lead)):
        return "no" if parent and parent.happened == "yes" else "unsure"
    verdict = _implied(event, parent) if parent and event.is_complement else None
    if not verdict and (event.form == "finite" or (not parent and event.subject)):
        return _as_stated(event, in_contract)
    verdict = verdict or _borrowed(event, in_contract)
    return ("no" if verdict == "yes" else "unsure") if event.negated else verdict


def _implied(event: Event, parent: Event) -> Happened | None:
    """What the governor makes of its complement, or None if that stands as it would alone."""
    form = _COMPLEMENT_FORMS.get(event.form, event.form)
    if form == "ing" and event.marker in WORDS.hindrance_markers:
        form = "from"
    is_against = parent.lemma in WORDS.deciding and event.marker in WORDS.opposing
    if is_against or (form == "to" and not _adverbs(parent).isdisjoint(WORDS.in_vain)):
        return "no" if parent.happened == "yes" else "unsure"
    modifiers = (parent.tree.words[i] for i in parent.tree.dependents(parent.node, "amod"))
    if form == "to" and not WORDS.ordinals.isdisjoint(modifiers):  # "the first woman to win"
        return "yes" if parent.happened == "yes" else "unsure"
    implication = parent.governor.implications.get(form)
    is_presupposed = event.marker in WORDS.presupposing or (parent.is_command and not implication)
    if form == "that" and is_presupposed:  # "asked why it paid", "keep in mind that it paid"
        return None
    if implication is None:
        if form in ("noun", "ing", "from"):
            return None
        if form == "to" or parent.happened != "yes":
            return "yes" if parent.happened == "yes" and _is_sure(event) else "unsure"
        is_tag = event.speaker is not parent.speaker or not event.marker
        is_told = event.past or event.modal in WORDS.future_modals or _is_sure(event)
        return None if is_tag or is_told or parent.verb in WORDS.linking_verbs else "unsure"
    if implication == ("yes", "yes"):
        return None if form == "that" else "yes"
    is_forecast = event.modal in WORDS.future_modals and parent.has("reports")
    if is_forecast and parent.happened == "yes" and implication.if_so != "no":
        return None
    if parent.happened in ("future", "unsure"):
        is_coming = parent.happened == "future" and implication.if_so in ("yes", "future")
        return "future" if is_coming else "unsure"
    implied = implication.if_so if parent.happened == "yes" else implication.if_not
    is_stated = implied == "stated" or (form == "that" and implied == "yes")
    return None if is_stated else cast(Happened, implied)


def _as_stated(event: Event, in_contract: bool) -> Happened:
    parent, modal = event.parent, event.modal
    if event.form == "to":  # A headline: "Acme to cut jobs".
        return "future"
    is_subordinate = parent and event.link != "complement" and event.marker not in WORDS.reasons
    is_over = event.tree.tags[event.verbs[0]] == "VBD"  # Not "once it has paid".
    if parent and is_subordinate and parent.happened != "yes" and not is_over:
        is_timed = event.link == "adverbial" and event.marker in WORDS.time_markers
        is_contrast = modal in WORDS.future_modals  # A clause of time has no "will".
        if in_contract or (is_timed and parent.happened != "no" and not is_contrast):
            return "unsure"
    if parent and event.marker in WORDS.unrealized and not (is_over or modal or parent.past):
        return "unsure"  # "It grows until it has filled the pot."
    is_forestalled = parent and parent.past and event.marker in WORDS.unrealized
    if is_forestalled and modal in WORDS.refusing_modals:
        return "no"  # "died before he could be treated"
    if modal:
        is_future = modal in WORDS.future_modals or _is_reported_future(event)
        if event.negated:
            return "no" if is_future or modal in WORDS.refusing_modals else "unsure"
        is_hindsight = modal in WORDS.reported_future_modals and not event.conditions and not parent
        if is_hindsight and not _adverbs(event).isdisjoint(WORDS.afterwards):
            return "yes"  # "He would later describe it"
        return "future" if is_future else "unsure"
    if event.negated:
        return "no"
    is_term = in_contract and not event.past and not parent
    is_recital = not event.tree.vocabulary.isdisjoint(WORDS.recitals)
    if is_term and not is_recital and event.verb not in WORDS.performatives:
        return "unsure"
    return "future" if not event.past and _is_to_come(event) else "yes"


def _is_reported_future(event: Event) -> bool:
    """ "Said that it would close", but not a "would" in quotation marks or under a condition."""
    parent = event.parent
    if not parent or event.modal not in WORDS.reported_future_modals or event.conditions:
        return False
    is_direct = "``" in event.tree.tags[: event.index] or event.index < parent.index
    return event.is_complement and parent.past and event.speaker is not None and not is_direct


def _borrowed(event: Event, in_contract: bool) -> Happened:
    """A verb with no tense, or a noun, happens with the clause around it."""
    parent = event.parent
    if event.form == "noun" and _is_to_come(event):
        return "future"
    if not parent:
        return "yes" if event.form in ("participle", "noun") else "unsure"
    if in_contract and parent.happened != "yes":
        return "unsure"
    if event.link == "relative" and not event.marker and event.form != "to":
        is_real = parent.happened in ("yes", "no") or event.form == "participle"
        return "yes" if is_real else "unsure"
    is_along = event.form == "noun" or (
        event.form in ("ing", "participle")
        and event.link in ("adverbial", "complement")
        and (not event.marker or event.marker in WORDS.accompanying)
    )
    if event.tree.relations[event.node] == "acl" and event.marker == "for" and not event.subject:
        return "unsure"  # "the limit for bringing a claim"
    if not is_along or (event.marker in WORDS.unrealized and not parent.past):
        return "yes" if parent.happened == "yes" and _is_sure(event) else "unsure"
    return "unsure" if parent.happened == "no" else parent.happened


def _score(event: Event, default: float) -> float:
    score = event.frames[0].predicate.factuality if event.frames else None
    return default if score is None else score


def _is_sure(event: Event) -> bool:
    return _score(event, 0) >= _SURE


def _adverbs(event: Event) -> set[str]:
    return {event.tree.words[i] for i in event.tree.dependents(event.node, "advmod")}


def _is_to_come(event: Event) -> bool:
    """By a word such as "tomorrow" or "planned", though not "the next day"."""
    tree = event.tree
    words = [tree.words[i] for i in tree.dependents(event.node, "amod") if event.form == "noun"]
    times = (p for p in event.arguments if p.role == "ARGM-TMP" and p.stop - p.first <= 3)
    words += [word for p in times for word in p.tree.words[p.first : p.stop]]
    return not WORDS.future_times.isdisjoint(words) and WORDS.articles.isdisjoint(words)
