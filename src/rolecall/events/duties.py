"""Who must, may or must not act."""

from rolecall.events.event import DUTIES, Event, Phrase
from rolecall.events.genre import Genre
from rolecall.lang.en.event_words import WORDS


def duty_of(event: Event, genre: Genre) -> str | None:
    if event.question or event.supposed or event.form == "noun":
        return None
    if event.is_command:
        return "must not" if event.negated and genre != "narrative" else None
    duty = _by_modal(event, genre) if event.form == "finite" else _by_governor(event, genre)
    if duty and event.negated:
        return None if duty == "must not" else "must not"
    return duty


def _by_modal(event: Event, genre: Genre) -> str | None:
    modal, tree, in_contract = event.modal, event.tree, genre == "contract"
    if event.past or any(tree.lemmas[i] in WORDS.perfect for i in event.verbs[1:-1]):
        return None  # "must have left"
    if event.link == "relative" and tree.words[tree.span(event.node)[0] - 1] != ",":
        is_firm = modal in WORDS.binding_modals and (
            event.negated or modal not in WORDS.future_modals
        )
        return "must" if is_firm else None
    if event.has(*DUTIES) and (event.passive or event.is_copula):  # "is responsible for the rent"
        is_term = in_contract and not event.negated and tree.child(event.node, "xcomp") is None
        duty = (
            "must"
            if event.lemma in WORDS.answerable
            else "may"
            if event.lemma in WORDS.entitled
            else None
        )
        if duty or tree.child(event.node, "xcomp", "advcl") is not None:
            return duty if is_term else None
    if modal in WORDS.binding_modals - WORDS.future_modals:
        return "must"
    acts = (
        event.passive or is_party(event.subject, genre) or (event.is_silent and not event.subject)
    )
    is_aside = event.link == "adverbial" and event.marker in WORDS.time_markers
    if not acts or is_aside or event.verb in WORDS.stative or event.lemma in WORDS.defining:
        return None
    if event.parent and event.is_complement and event.parent.happened == "no":
        return None  # "makes no promise that it will work"
    if modal in WORDS.binding_modals or (in_contract and modal in WORDS.future_modals):
        return "must"
    if in_contract and modal in WORDS.ability_modals and event.negated:
        return "may"
    is_guess = genre == "narrative" or event.lemma in WORDS.unwilled and not event.passive
    if not in_contract:
        is_guess |= bool(event.parent and event.parent.lemma not in WORDS.performatives)
        is_guess |= event.passive and not event.negated
    return "may" if modal in WORDS.permitting_modals and not is_guess else None


def holder_of(event: Event) -> Event | None:
    """The clause that gives an infinitive its duty: "is required to", "has the right to"."""
    parent = event.parent
    if parent and parent.form == "noun":
        return parent.parent if parent.is_complement else None
    return parent


def _by_governor(event: Event, genre: Genre) -> str | None:
    parent, holder = event.parent, holder_of(event)
    if not parent or not event.is_complement:
        return None
    if not holder:  # The parser lost the verb of "grants a licence to:".
        return "may" if event.is_item and parent.has("may") and not parent.negated else None
    if event.is_item and holder.duty and not parent.has(*DUTIES):  # "may not use the site to:"
        return None if event.marker in WORDS.exceptions else holder.duty
    if holder.duty and parent.has("passes duty"):
        return holder.duty if event.subject else None
    if holder.duty == "must" and parent.has("reverses duty"):
        return "must not"
    is_granted = holder.verb in WORDS.granting
    is_held = holder is parent and len(parent.frames) == 1 or parent.is_copula
    if not (is_held or is_granted or holder.verb in WORDS.possessing | WORDS.linking_verbs):
        return None
    is_restrictive = holder.link == "relative" and genre == "contract"
    if holder.form != "finite" or holder.question or is_restrictive:
        return None
    if holder.modal and holder.modal not in WORDS.future_modals:
        return None
    is_lifted = holder.negated or parent.negated
    is_act = parent.is_act
    if parent.has("undertakes"):
        binds = genre == "contract" or (genre == "other" and not parent.past)
        return "must" if binds and not is_lifted else None
    if parent.has("must not"):
        return None if is_lifted else "must not"
    is_over = holder.past and genre != "contract" and (not is_act or parent.lemma in WORDS.using)
    if is_over or not (event.subject or event.is_item):
        return None
    if parent.has("must"):
        return None if is_lifted or (parent.passive and parent.lemma in WORDS.using) else "must"
    if not parent.has("may") or (
        is_act and genre != "contract" and not is_party(parent.subject, genre)
    ):
        return None  # "The app allows users to" only enables them.
    return (None if is_granted else "must not") if is_lifted else "may"


def is_party(phrase: Phrase | None, genre: Genre) -> bool:
    """Whether it is a person or a body, who can be bound or given leave."""
    if not phrase:
        return False
    tree, head = phrase.tree, phrase.head
    word, lemma = tree.words[head], tree.lemmas[head]
    lemma = lemma.removesuffix("s") if tree.tags[head] == "NNPS" else lemma
    if lemma in WORDS.no_parties:
        return False
    if phrase.entity and phrase.entity.type in ("person", "organization"):
        return True
    if word in WORDS.impersonal:
        return genre == "contract"
    is_agent = tree.is_noun(head) and lemma.endswith(tuple(WORDS.party_endings))
    return tree.is_name(head) or is_agent or lemma in WORDS.parties or word in WORDS.parties
