"""Which events are facts that deserve a row, and how far each row can be trusted."""

from math import prod

from rolecall.events.new.event import Event
from rolecall.events.new.genre import Genre
from rolecall.lang.en.event_words import WORDS
from rolecall.roles import is_modifier


def is_fact(event: Event, genre: Genre) -> bool:
    if event.frame.predicate.kind == "auxiliary" and event.node == event.index:
        return False
    if event.is_checked:
        return True
    if event.form == "noun":
        return _is_occasion(event, genre)
    tree, parent = event.tree, event.parent
    if "who" not in event.phrases and "what" not in event.phrases:
        return bool(event.duty) or (event.form == "finite" and event.subject is not None)
    if event.form == "finite" or event.duty:
        return not _is_unfinished(event)
    if (
        tree.words[event.index] in WORDS.no_events
        and len(event.verbs) == 1
        and not event.is_complement
    ):
        return False
    if tree.relations[event.node] in ("amod", "compound", "case", "mark"):
        return False
    if event.is_command:
        return tree.words[tree.size - 1] in (".", "!", ";") or not _is_titled(event)
    if event.form == "participle" and (
        event.marker in WORDS.manner_markers or event.supposed and not event.subject
    ):
        return False
    if genre == "contract" and parent and not event.is_complement:
        return False
    if event.happened != "unsure":
        return True
    return bool(event.subject and event.is_complement and parent and parent.form != "noun") or bool(
        event.subject and event.is_item
    )


def _is_unfinished(event: Event) -> bool:
    """As in "The fees are:" and "You acknowledge that:"."""
    tree = event.tree
    rest = tree.words[event.index + 1 : event.index + 4]
    return (
        ":" in rest
        and tree.size - event.index <= 4
        and not event.duty
        and all(
            p.first < event.index or p.stop - p.first <= 2 and not tree.is_noun(p.head)
            for p in event.arguments
        )
    )


def _is_titled(event: Event) -> bool:
    """As a heading is: "Contact Us"."""
    named = (token for token in event.tree.tokens if token.pos not in ("IN", "TO", "DT", "CC"))
    return not any(token.text.islower() for token in named)


def _is_occasion(event: Event, genre: Genre) -> bool:
    """ "Acme's purchase of Borex" is one. "The use of cookies" is not."""
    tree, node, parent = event.tree, event.node, event.parent
    core = [phrase for phrase in event.arguments if not is_modifier(phrase.role)]
    if event.frame.predicate.kind == "adjective":
        return tree.subject(node) is not None and bool(core)
    lemma = event.lemma
    is_eventive = lemma in WORDS.occasions or lemma.endswith(tuple(WORDS.occasion_endings))
    if genre == "contract" or not is_eventive or lemma in WORDS.things or not core:
        return False
    if tree.tags[node] != "NN" or tree.relations[node] == "compound" or event.happened == "unsure":
        return False
    is_definite = any(
        tree.words[i] in WORDS.articles or tree.relations[i] == "nmod:poss"
        for i in tree.children[node]
    )
    is_particular = len(core) > 1 or event.role("ARGM-TMP") or lemma in WORDS.occasions
    return bool(is_definite and is_particular and parent)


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
