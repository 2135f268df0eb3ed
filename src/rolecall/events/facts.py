"""Which events are facts that deserve a row."""

from rolecall.events.duties import holder_of
from rolecall.events.event import Event
from rolecall.events.genre import Genre
from rolecall.lang.en.event_words import WORDS


def facts_among(events: list[Event], genre: Genre) -> set[Event]:
    facts = {event for event in events if _is_fact(event, genre)}
    absorbed = [_absorbed_by(event) for event in facts]
    if genre == "contract":  # What completes a clause that is no fact is none either.
        inner = (e for e in facts if e.is_complement and not (e.duty or e.is_item or e.is_checked))
        absorbed += [e for e in inner if (h := holder_of(e)) and h not in facts and not h.is_silent]
    return facts.difference(absorbed)


def _absorbed_by(event: Event) -> Event | None:
    """In "is required to pay" and "is expected to pay", the paying is the one fact."""
    holder = holder_of(event) if event.is_complement and event.form in ("to", "ing") else None
    if not holder or holder.is_checked or holder.negated:
        return None
    is_act = holder is event.parent and holder.is_act
    if (is_act or holder.passive) and holder.role("ARG0"):
        return None  # "The judge ordered them to pay" is a fact too.
    gives_duty = event.duty and not (is_act or holder.duty or holder.verb in WORDS.granting)
    is_had = holder is not event.parent and not holder.modal  # "has the power to" says more.
    return holder if (gives_duty and not is_had) or holder.has("raises") else None


def _is_fact(event: Event, genre: Genre) -> bool:
    if event.is_silent or event.is_checked:
        return not event.is_silent
    if event.form == "noun":
        return genre != "contract" and _is_occasion(event)
    if _is_formula(event, genre):
        return False
    if event.duty:
        return True
    if not (event.subject or any(phrase.is_core for phrase in event.arguments)):
        return False
    tree = event.tree
    if event.is_command:
        named = (token for token in tree.tokens if token.pos not in ("IN", "TO", "DT", "CC"))
        return any(token.text.islower() for token in named)  # Not a heading, as "Contact Us" is.
    is_governed = event.is_item or (event.is_complement and event.form != "participle")
    if genre == "contract" and event.parent and not is_governed:
        # There a relative or a participle only says which thing is meant, unless it is set off.
        if event.form == "finite":
            return event.link != "relative" or event.is_set_off
        is_dated = event.form == "ing" and event.is_set_off and event.role("ARGM-TMP")
        is_recited = not tree.vocabulary.isdisjoint(WORDS.recitals) and event.happened == "yes"
        return bool(is_dated or (is_recited and event.role("ARG0")))
    if event.form == "finite" or event.happened != "unsure":
        return True
    return bool(event.subject and is_governed and (event.is_item or holder_of(event)))


def _is_formula(event: Event, genre: Genre) -> bool:
    """As in "the governing law", "according to", "as defined in" and "The fees are:"."""
    tree = event.tree
    if event.marker in WORDS.manner_markers and (event.form == "participle" or genre == "contract"):
        return True
    if event.form == "finite" or event.is_item:
        rest = tree.tags[event.index + 1 : min(event.index + 5, tree.size)]
        is_cut = tree.words[tree.size - 1] == ":" and len(rest) <= 3 and not event.duty
        is_cut &= not any(tag.startswith("NN") for tag in rest)
        is_aside = tree.match(max(event.verbs[0] - 1, 0), WORDS.asides)  # "but is not limited to"
        return is_cut or bool(is_aside)
    is_preposition = tree.words[event.index] in WORDS.no_events and len(event.verbs) == 1
    is_preposition &= event.marker not in WORDS.time_markers
    is_modifier = tree.relations[event.node] in ("amod", "compound", "case", "mark")
    is_modifier &= event.own_subject is None  # Whatever has a subject is a clause.
    return is_modifier or (is_preposition and not event.is_complement)


def _is_occasion(event: Event) -> bool:
    """ "Acme's purchase of Borex" is one. "The use of cookies" is not."""
    tree, node, lemma = event.tree, event.node, event.lemma
    core = [phrase for phrase in event.arguments if phrase.is_core]
    if event.frame.predicate.kind == "adjective":  # With no copula: "her body malnourished".
        return bool(core) and tree.subject(node) is not None and not event.is_complement
    is_eventive = lemma in WORDS.occasions or lemma.endswith(tuple(WORDS.occasion_endings))
    if not (core and is_eventive and event.parent) or lemma in WORDS.things:
        return False
    if tree.tags[node] != "NN" or tree.relations[node] == "compound" or event.happened == "unsure":
        return False
    is_owned = tree.child(node, "nmod:poss") is not None
    is_definite = is_owned or any(tree.words[i] in WORDS.articles for i in tree.children[node])
    is_particular = len(core) > 1 or lemma in WORDS.occasions or event.role("ARGM-TMP") is not None
    return is_definite and is_particular
