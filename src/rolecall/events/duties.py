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
    modal, tree, parent = event.modal, event.tree, event.parent
    if event.past or any(tree.lemmas[i] in WORDS.perfect for i in event.verbs[1:-1]):
        return None  # "must have left"
    if event.has(*DUTIES) and (event.passive or event.is_copula):
        if tree.child(event.node, "xcomp") is not None:
            return None  # The duty of "shall be entitled to sell" is the selling's.
        if event.lemma in WORDS.answerable or event.lemma in WORDS.entitled:
            duty = "must" if event.has("must") else "may"
            return duty if genre == "contract" and not event.negated else None
    if modal in WORDS.necessity_modals:
        return "must"
    is_binding = modal in WORDS.binding_modals
    if event.link == "relative" and not event.is_set_off:  # "what it may need" gives no leave.
        return "must" if is_binding and event.negated else None
    if not modal or event.verb in WORDS.stative:
        return None
    is_timing = event.link == "adverbial" and event.marker in WORDS.time_markers
    is_disowned = parent and event.is_complement and parent.happened == "no"
    acts = event.lemma not in WORDS.defining and (event.passive or _is_named(event.subject, genre))
    acts |= not event.passive and _is_party(event.subject, genre)
    acts |= event.negated and event.lemma in WORDS.limiting
    if is_timing or is_disowned or not acts:
        return None
    if is_binding or (genre == "contract" and modal in WORDS.future_modals):
        return "must"
    if genre == "contract" and modal in WORDS.refusing_modals and event.negated:
        return "may"
    return "may" if modal in WORDS.permitting_modals and not _is_guess(event, genre) else None


def _is_guess(event: Event, genre: Genre) -> bool:
    """Whether a "may" says what is possible, and not what is allowed."""
    if genre == "narrative" or (event.lemma in WORDS.unwilled and not event.passive):
        return True
    is_reported = event.parent is not None and event.parent.lemma not in WORDS.performatives
    return genre != "contract" and (is_reported or (event.passive and not event.negated))


def holder_of(event: Event) -> Event | None:
    """The clause that an infinitive completes: "is required to", "has the right to"."""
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
    if holder.duty and not parent.has(*DUTIES):
        if event.is_item:  # "may not use the site to:"
            return None if event.marker in WORDS.exceptions else holder.duty
        if parent.has("passes duty") and event.subject:
            return holder.duty
        return "must not" if holder.duty == "must" and parent.has("reverses duty") else None
    if not _is_in_force(parent, holder, genre):
        return None
    is_lifted = holder.negated or parent.negated
    if parent.has("must not", "undertakes"):
        return None if is_lifted else "must not" if parent.has("must not") else "must"
    if not event.subject and not event.is_item:
        return None
    if parent.has("must"):
        return None if is_lifted or (parent.passive and parent.lemma in WORDS.using) else "must"
    is_leave = _is_party(parent.subject, genre) or _is_named(parent.subject, genre)
    only_enables = parent.is_act and genre != "contract" and not is_leave
    if not parent.has("may") or only_enables:  # "The app allows users to"
        return None
    return "may" if not is_lifted else None if holder.verb in WORDS.granting else "must not"


def _is_in_force(governor: Event, holder: Event, genre: Genre) -> bool:
    """Not a right that is waived, a need that is past, or what "may be required"."""
    is_noun = holder is not governor or (len(governor.frames) > 1 and not governor.is_copula)
    lists = (WORDS.possessing, WORDS.granting, WORDS.linking_verbs)
    if is_noun and not any(holder.verb in verbs for verbs in lists):
        return False
    is_grant = genre == "contract" and holder.verb in WORDS.granting  # Often taken for a noun.
    is_asserted = (holder.form == "finite" or is_grant) and not holder.question
    if not is_asserted or holder.modal not in ("", *WORDS.future_modals):
        return False
    if genre == "contract":
        return is_grant or holder.link != "relative"
    if governor.has("undertakes"):
        return genre == "other" and not holder.past
    is_order = governor.has("must not") or (governor.is_act and governor.lemma not in WORDS.using)
    return is_order or not holder.past


def _is_party(phrase: Phrase | None, genre: Genre) -> bool:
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
    return is_agent or lemma in WORDS.parties or word in WORDS.parties


def _is_named(phrase: Phrase | None, genre: Genre) -> bool:
    """A name, or a contract's defined term. It may be a party's, or a thing's."""
    if not phrase or phrase.tree.lemmas[phrase.head].removesuffix("s") in WORDS.no_parties:
        return False
    tree, head = phrase.tree, phrase.head
    is_term = (
        genre == "contract" and tree.tags[head] == "NN" and tree.tokens[head].text[0].isupper()
    )
    return is_term or tree.is_name(head)
