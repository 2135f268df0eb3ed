"""How far a row can be trusted."""

from math import prod

from rolecall.events.event import Event, Phrase

_MODELS_SHARE = 0.3
"""An exponent. The model mostly doubts where a span ends, which seldom spoils a row."""


def confidence_of(event: Event) -> float | None:
    """The model's confidences in the predicate, `who` and `what`, times a weight for each trait.

    A weight is about what its trait does to the share of rows that are right in every cell.
    """
    if event.is_checked:
        return None
    main = [*event.phrases.get("who", ()), *event.phrases.get("what", ())]
    scores = [event.frame.predicate.confidence, *(phrase.confidence for phrase in main)]
    naming = min(map(_naming, [*main, *event.phrases.get("speaker", ())]), default=1)
    traits = (
        (0.75, not event.subject),
        (0.87, "what" not in event.phrases),
        (0.92, event.speaker),
        (0.93, event.link == "relative"),
        (0.95, event.form != "finite"),
    )
    weight = naming * prod(weight for weight, holds in traits if holds)
    return round(weight * float(prod(s for s in scores if s is not None) ** _MODELS_SHARE), 3)


def _naming(phrase: Phrase) -> float:
    """A pronoun may lack its name or have a wrong one, and "the firm" may lack its name."""
    tree, entity = phrase.tree, phrase.entity
    if tree.tags[phrase.head] in ("PRP", "DT", "WP", "WDT"):
        return 0.87 if entity and entity.name else 0.6
    is_short = tree.tags[phrase.first] == "DT" and phrase.stop - phrase.first <= 3
    return 0.85 if is_short and tree.tokens[phrase.head].text.islower() else 1
