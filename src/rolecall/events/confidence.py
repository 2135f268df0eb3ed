"""How far a row can be trusted."""

from math import prod

from rolecall.events.event import Event, Phrase

_WEIGHTS = {
    "nameless pronoun": 0.3,
    "linked name": 0.8,
    "lone participant": 0.8,
    "no tense": 0.75,
    "relative clause": 0.85,
    "long sentence": 0.8,
}
"""How each trait lowers the share of rows that are right in every cell."""
_LONG_SENTENCE = 40


def confidence_of(event: Event) -> float | None:
    """The model's confidences in the predicate, `who` and `what`, times the weights that apply."""
    if event.is_checked:
        return None
    main = [*event.phrases.get("who", ()), *event.phrases.get("what", ())]
    scores = [event.frame.predicate.confidence, *(phrase.confidence for phrase in main)]
    weights = [_WEIGHTS[trait] for trait, holds in traits_of(event, main).items() if holds]
    return round(prod(weights) * prod(score for score in scores if score is not None), 3)


def traits_of(event: Event, main: list[Phrase]) -> dict[str, bool]:
    named = [*main, event.speaker] if event.speaker else main
    pronouns = [p for p in named if p.tree.tags[p.head] in ("PRP", "DT", "WP", "WDT")]
    return {
        "nameless pronoun": any(not (p.entity and p.entity.name) for p in pronouns),
        "linked name": bool(pronouns),
        "lone participant": len(main) < 2,
        "no tense": event.form != "finite" and not event.duty,
        "relative clause": event.link == "relative",
        "long sentence": event.tree.size > _LONG_SENTENCE,
    }
