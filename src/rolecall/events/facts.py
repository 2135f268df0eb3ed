"""Which events are facts that deserve a row, and how far each row can be trusted."""

from math import prod

from rolecall.events.duties import holder_of
from rolecall.events.event import Event
from rolecall.events.genre import Genre
from rolecall.lang.en.event_words import WORDS


def facts_among(events: list[Event], genre: Genre) -> list[Event]:
    """In "is required to pay" and "is expected to pay", the paying is the one fact."""
    facts = [event for event in events if _is_fact(event, genre)]
    absorbed = set()
    for event in facts:
        holder = holder_of(event) if event.is_complement and event.form == "to" else None
        if holder and not holder.is_checked and not holder.negated:
            is_act = holder is event.parent and holder.is_act
            is_agentless = not holder.passive or not holder.role("ARG0")
            gives_duty = (
                event.duty and not is_act and not holder.duty and holder.verb not in WORDS.granting
            )
            if is_agentless and (
                gives_duty or (holder.has("raises") and not (is_act and holder.role("ARG0")))
            ):
                absorbed.add(holder)
    return [event for event in facts if event not in absorbed]


def _is_fact(event: Event, genre: Genre) -> bool:
    if event.is_silent or event.is_checked:
        return not event.is_silent
    if event.form == "noun":
        return _is_occasion(event, genre)
    tree, parent = event.tree, event.parent
    is_preposition = tree.words[event.index] in WORDS.no_events and len(event.verbs) == 1
    is_modifier = tree.relations[event.node] in ("amod", "compound", "case", "mark")
    if (
        event.form != "finite"
        and not event.is_item
        and (is_modifier or is_preposition and not event.is_complement)
    ):
        return False
    if tree.words[event.verbs[0] - 1] in WORDS.naming:
        return False
    if event.duty:
        return not (event.form == "participle" or event.marker in WORDS.manner_markers)
    if not any(event.phrases.get(column) for column in ("who", "what")) or _is_unfinished(event):
        return False
    if event.marker in WORDS.manner_markers and (event.form == "participle" or genre == "contract"):
        return False
    if event.is_command:
        named = (token for token in tree.tokens if token.pos not in ("IN", "TO", "DT", "CC"))
        return any(token.text.islower() for token in named)  # Not a heading, as "Contact Us" is.
    is_governed = event.is_complement and event.form != "participle"
    if genre == "contract" and parent and not (is_governed or event.is_item):
        # There a relative or a participle only says which thing is meant, unless it is set off.
        is_set_off = tree.words[tree.span((event.first_conjunct or event).node)[0] - 1] == ","
        if event.form == "finite":
            return event.link != "relative" or is_set_off
        return event.form == "ing" and is_set_off and event.role("ARGM-TMP") is not None
    if event.form == "finite" or event.happened != "unsure":
        return True
    is_governed &= holder_of(event) is not None
    return bool(event.subject and (is_governed or event.is_item))


def _is_unfinished(event: Event) -> bool:
    """As in "The fees are:" and "You acknowledge that:"."""
    tree = event.tree
    rest = tree.tags[event.index + 1 : tree.size]
    return (
        tree.words[tree.size - 1] == ":" and len(rest) <= 3 and not any(t[:2] == "NN" for t in rest)
    )


def _is_occasion(event: Event, genre: Genre) -> bool:
    """ "Acme's purchase of Borex" is one. "The use of cookies" is not."""
    tree, node, lemma = event.tree, event.node, event.lemma
    core = [phrase for phrase in event.arguments if phrase.is_core]
    if event.frame.predicate.kind == "adjective":  # With no copula: "her body malnourished".
        return tree.subject(node) is not None and bool(core)
    is_eventive = lemma in WORDS.occasions or lemma.endswith(tuple(WORDS.occasion_endings))
    if genre == "contract" or not is_eventive or lemma in WORDS.things or not event.parent:
        return False
    if tree.tags[node] != "NN" or tree.relations[node] == "compound" or event.happened == "unsure":
        return False
    is_owned = tree.child(node, "nmod:poss") is not None
    is_definite = is_owned or any(tree.words[i] in WORDS.articles for i in tree.children[node])
    is_particular = len(core) > 1 or event.role("ARGM-TMP") or lemma in WORDS.occasions
    return bool(core and is_definite and is_particular)


def confidence_of(event: Event) -> float | None:
    """The product of the model's confidences and a weight for each trait that spoils rows."""
    main = [*event.phrases.get("who", ()), *event.phrases.get("what", ())]
    scores = [event.frame.predicate.confidence, *(phrase.confidence for phrase in main)]
    if event.is_checked:
        return None
    weight = prod(_WEIGHTS[trait] for trait, holds in traits_of(event).items() if holds)
    return round(weight * prod(score for score in scores if score is not None), 3)


_WEIGHTS = {"pronoun": 0.4}


def traits_of(event: Event) -> dict[str, bool]:
    main = [*event.phrases.get("who", ()), *event.phrases.get("what", ())]
    return {
        "pronoun": any(
            p.tree.tags[p.head] == "PRP" and not (p.entity and p.entity.name) for p in main
        )
    }
