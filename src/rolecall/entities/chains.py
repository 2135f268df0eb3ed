"""From the head's probabilities to chains of mentions. A link that is unsure is left out."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from rolecall.document import Entity
from rolecall.entities.features import Floats, Integers
from rolecall.entities.mentions import Mention

_NEGLIGIBLE = 0.02


class Thresholds(Struct, forbid_unknown_fields=True):
    """How likely a chain must be for a mention to join it."""

    pronoun: float = 0.5
    noun: float = 0.5
    name: float = 0.5


class Links(NamedTuple):
    """What the head says of each of a document's mentions."""

    antecedents: list[list[tuple[int, float]]]
    """Earlier mentions, with their probabilities. What is left is that of its having none."""
    types: Floats  # [mentions, types]: probabilities


def likely_antecedents(
    candidates: Integers, log_probabilities: Floats, shift: int = 0
) -> list[list[tuple[int, float]]]:
    probabilities = np.exp(log_probabilities[:, 1:])
    rows, columns = likely = np.nonzero(probabilities > _NEGLIGIBLE)
    found: list[list[tuple[int, float]]] = [[] for _ in range(len(candidates))]
    places = (candidates[rows, columns] + shift).tolist()
    for row, *link in zip(rows.tolist(), places, probabilities[likely].tolist(), strict=True):
        found[row].append((link[0], link[1]))
    return found


@dataclass(slots=True, eq=False)
class Chain:
    members: list[int] = field(default_factory=list)


def resolve(
    mentions: Sequence[Mention], links: Links, types: Sequence[str], thresholds: Thresholds
) -> list[Entity]:
    chains: list[Chain] = []
    beliefs: list[dict[Chain, float]] = []
    for index, (mention, antecedents) in enumerate(zip(mentions, links.antecedents, strict=True)):
        belief: defaultdict[Chain, float] = defaultdict(float)
        for antecedent, probability in antecedents:
            for chain, share in beliefs[antecedent].items():
                if share * probability > _NEGLIGIBLE:
                    belief[chain] += share * probability
        best = max(belief, key=belief.__getitem__, default=None)
        least = getattr(thresholds, mention.form, thresholds.noun)
        if best is None or belief[best] < least:
            chains.append(best := Chain())
            belief[best] = 1 - sum(belief.values())
        best.members.append(index)
        beliefs.append(belief if mention.form == "pronoun" else {best: 1.0})
    entities = []
    for chain in chains:
        own = [mentions[index] for index in chain.members]
        names = [m for m in own if m.form == "name"]
        if names or len(own) > 1:
            nouns = [m for m in own if m.form in ("noun", "group")]
            best_name = max(names, key=lambda m: len(m.words)) if names else next(iter(nouns), None)
            kind = types[links.types[chain.members].sum(0).argmax()] if types else None
            spans = sorted([m.start, m.end] for m in own)
            entities.append(Entity(best_name and best_name.name, kind, spans))
    return entities
