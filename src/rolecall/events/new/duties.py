"""Who must, may or must not act."""

from rolecall.events.new.event import Event, Phrase
from rolecall.events.new.genre import Genre
from rolecall.lang.en.event_words import WORDS

_NEGATED = {"must": "must not", "may": "must not", "must not": None}


def duty_of(event: Event, genre: Genre) -> str | None:
    if event.question or event.form == "noun":
        return None
    duty = _by_modal(event, genre) if event.form == "finite" else _by_governor(event, genre)
    if event.form == "finite" and not event.supposed and not event.negated and not event.past:
        is_term = genre == "contract" and event.link in ("", "complement")
        if is_term and event.lemma in WORDS.answerable and event.node != event.index:
            return "must"
        if is_term and event.lemma in WORDS.entitled and event.passive:
            return "may"
    if event.is_command and event.negated and genre != "narrative":
        return "must not"
    return _NEGATED[duty] if duty and event.negated else duty


def _by_modal(event: Event, genre: Genre) -> str | None:
    modal, tree, parent = event.modal, event.tree, event.parent
    if (
        not modal
        or event.supposed
        or _states(event)
        or any(map(event.has, _NEGATED))
        and _has_complement(event)
    ):
        return None
    if len(event.verbs) > 2 and tree.lemmas[event.verbs[1]] in WORDS.perfect:  # "must have left"
        return None
    acts = event.passive or is_party(event.subject, genre)
    if modal in WORDS.binding_modals and modal not in WORDS.future_modals:
        return "must"
    is_main = event.link in ("", "complement") or event.marker in WORDS.provisos
    if not acts or event.lemma in WORDS.defining or not is_main:
        return None
    if modal in WORDS.binding_modals or (genre == "contract" and modal in WORDS.promising_modals):
        is_passive_promise = modal in WORDS.promising_modals and event.lemma in WORDS.unwilled
        return (
            None if is_passive_promise and not event.passive and event.lemma != "cause" else "must"
        )
    if genre == "contract" and modal in WORDS.ability_modals and event.negated:
        return "may"
    if modal not in WORDS.permitting_modals or genre == "narrative":
        return None
    if parent and not (parent.lemma in WORDS.performatives or genre == "contract"):
        return None
    is_passive_guess = event.passive and genre != "contract" and not event.negated
    return None if event.lemma in WORDS.unwilled or is_passive_guess else "may"


def _states(event: Event) -> bool:
    """ "Shall be liable" and "shall have no duty" tell of no act."""
    if event.modal in WORDS.binding_modals and event.modal not in WORDS.future_modals:
        return False
    return event.tree.lemmas[event.index] in WORDS.stative


def _has_complement(event: Event) -> bool:
    return event.passive and event.tree.child(event.node, "xcomp", "advcl") is not None


def _by_governor(event: Event, genre: Genre) -> str | None:
    parent = event.parent
    if not parent or event.supposed:
        return None
    if event.is_item and parent.duty == "must not":
        return "must not"  # "You may not use the site to:"
    if not event.is_complement:
        return None
    holder = parent
    if parent.form == "noun":  # "has the right to"
        if not parent.parent or not parent.is_complement:
            return None
        holder = parent.parent
        if holder.tree.lemmas[holder.index] not in WORDS.possessing | WORDS.granting | WORDS.using:
            return None
    elif len(parent.frames) > 1 and parent.tree.lemmas[parent.index] in WORDS.forgoing:
        return None
    if holder.duty and parent.has("passes duty"):
        return holder.duty
    if holder.duty == "must" and parent.has("reverses duty"):
        return "must not"
    if (
        holder.form != "finite"
        or holder.question
        or (holder.link == "relative" and genre == "contract")
    ):
        return None
    if holder.modal and holder.modal not in WORDS.future_modals:
        return None
    is_lifted = holder.negated or parent.negated
    if parent.has("undertakes"):
        return (
            "must"
            if not (parent.past and genre != "contract") and not is_lifted and genre != "narrative"
            else None
        )
    if holder.past and (
        holder.subject is None or holder.passive or parent.frame.predicate.kind != "verb"
    ):
        if genre != "contract" and not parent.has("must not"):
            return None
    if not event.subject and not event.is_item:
        return None
    if parent.has("must"):
        is_needed = parent.passive and parent.lemma in WORDS.using
        return None if is_lifted or is_needed else "must"
    if parent.has("may"):
        if parent.frame.predicate.kind == "verb" and not parent.passive and genre == "narrative":
            return None  # "The app allows users to" enables them.
        is_granted = holder.tree.lemmas[holder.index] in WORDS.granting
        return (None if is_granted else "must not") if is_lifted else "may"
    return "must not" if parent.has("must not") and not is_lifted else None


def is_party(phrase: Phrase | None, genre: Genre) -> bool:
    """Whether it is a person or a body, who can be bound or given leave."""
    if not phrase:
        return False
    tree, head = phrase.tree, phrase.head
    lemma = tree.lemmas[head].removesuffix("s") if tree.tags[head] == "NNPS" else tree.lemmas[head]
    if lemma in WORDS.no_parties:
        return False
    if phrase.entity and phrase.entity.type in ("person", "organization"):
        return True
    if tree.words[head] in WORDS.impersonal and genre != "contract":
        return False
    is_named = tree.tags[head].startswith("NNP")
    is_agent = tree.tags[head].startswith("NN") and lemma.endswith(tuple(WORDS.party_endings))
    return is_named or is_agent or lemma in WORDS.parties or tree.words[head] in WORDS.parties
