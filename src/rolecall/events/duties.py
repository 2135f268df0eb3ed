"""Who must, may or must not bring an event about."""

from rolecall.events import words as w
from rolecall.events.event import Event
from rolecall.events.linking import is_relative
from rolecall.events.negation import own_negations


def duty_of(event: Event) -> str | None:
    group, parent = event.group, event.parent
    if event.question or event.supposed or group.form == "nominal":
        return None
    negated = bool(own_negations(event))
    if group.link in w.OBLIGING and group.link != "ought":
        return None if negated else "must"
    if group.modal in w.MODAL_DUTIES:
        found = w.MODAL_DUTIES[group.modal]
        if group.perfect or (found == "may" and not (is_willed(event) and _is_partys(event))):
            return None
        if group.modal == "shall" and event.lemma in w.DEFINING:
            return None
        return "must not" if negated else found
    if parent and event.is_complement and group.form != "finite":
        is_needless = negated and group.form == "bare" and parent.lemma == "need"
        return None if is_needless else _imposed(parent, negated)
    return "must not" if event.is_command and negated else None


def is_willed(event: Event) -> bool:
    """Whether its modal is about what someone is free to do, and not about what is possible."""
    around = event.container
    is_stipulated = around and event.is_complement and around.lemma in w.STIPULATING
    if around and not (is_stipulated and around.group.form != "nominal"):
        return False  # "any data that you may send", "fears that they may leave"
    subject = event.subject.argument.text.lower() if event.subject else ""
    if subject in w.IMPERSONAL and not event.group.passive:
        return False
    if subject == "you" and event.negations and event.lemma not in ("be", "know", "need", "want"):
        return True
    if event.lemma in w.UNWILLED or event.frame.predicate.kind == "adjective":
        return False
    return event.lemma != "be" and "well" not in event.adverbs


def _is_partys(event: Event) -> bool:
    """Whether its doer can be given leave, unlike the storm in "The storm may delay us"."""
    if is_relative(event):
        return False
    if event.group.passive or not event.subject:
        return True
    passage, argument = event.subject.passage, event.subject.argument
    head = passage.head(argument)
    token = passage.tokens[head]
    noun = (token.lemma or token.text).lower()
    is_name = passage.tags[head] in ("NNP", "NNPS", "") or (head > 0 and not token.text.islower())
    has_ending = noun.endswith(w.PARTY_ENDINGS) and noun not in w.NO_PARTIES
    return is_name or has_ending or noun in w.PARTIES or noun in w.PLACE_NOUNS


def _imposed(parent: Event, negated: bool) -> str | None:
    """The duty that a word such as "required" or "permitted" lays on its complement."""
    traits, group = parent.governor.traits, parent.group
    if parent.question or parent.supposed or group.modal in ("may", "might", "could", "would"):
        return "must not" if parent.duty == "must not" and "may" in traits else None
    lifted = bool(parent.negations) or parent.is_denied
    if owner := parent.container if group.form == "nominal" else None:  # "has no right to"
        if owner.lemma in w.FORGOING or (owner.negations and owner.lemma != "have"):
            return None
        lifted |= bool(owner.negations)
    if "may" in traits:
        return None if negated else "must not" if lifted else "may"
    is_undertaken = "undertaken" in traits and group.form == "finite" and not group.past
    if ("must" in traits or is_undertaken) and not lifted:
        return "must not" if negated else "must"
    return "must not" if "must not" in traits and not (lifted or negated) else None
