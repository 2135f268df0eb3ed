"""Scoring entities: CoNLL F1 for chains, GAP's F1, and the names and types that users see."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from rolecall.decoding.assignment import best_assignment
from rolecall.document import Document, Entity, Mention
from rolecall.entities.gold import PARTIAL, PRONOUN, TokenFinder, marked_entities
from rolecall.entities.phrases import PROPER
from rolecall.evaluation.scoring.tallies import Accuracy, Tally
from rolecall.lang.en import referring
from rolecall.syntax.dependencies import has_tree

Chains = Sequence[set[Any]]
TITLES = {
    "conll_f1": "CoNLL F1",
    "pronouns_named": "Pronouns named",
    "pronouns_right": "Their names right",
    "names_found": "Proper names found",
    "name_types": "Their types right",
    "gap_f1": "GAP F1",
    "gap_masculine_f1": "GAP F1, masculine",
    "gap_feminine_f1": "GAP F1, feminine",
}
"""Of the main figures."""
SIGNATURE = "mentions:heads|singletons:ignored"
_THIRD_PERSON = (referring.HE, referring.SHE, referring.IT, referring.THEY)


@dataclass
class Ratios:
    """A precision and a recall, whose numerators differ."""

    recalled: float = 0
    gold: float = 0
    precise: float = 0
    predicted: float = 0

    def add(self, recall: tuple[float, float], precision: tuple[float, float]) -> None:
        self.recalled, self.gold = self.recalled + recall[0], self.gold + recall[1]
        self.precise, self.predicted = self.precise + precision[0], self.predicted + precision[1]

    @property
    def f1(self) -> float:
        if not (self.recalled and self.precise):
            return 0
        return 200 / (self.gold / self.recalled + self.predicted / self.precise)


@dataclass
class ChainScores:
    """MUC, B-cubed and CEAF-e as in Pradhan et al. 2014, of chains with two mentions or more."""

    muc: Ratios = field(default_factory=Ratios)
    b_cubed: Ratios = field(default_factory=Ratios)
    ceaf_e: Ratios = field(default_factory=Ratios)

    def add(self, gold: Chains, predicted: Chains) -> None:
        gold, predicted = (
            [chain for chain in side if len(chain) > 1] for side in (gold, predicted)
        )
        owners = {mention: number for number, chain in enumerate(predicted) for mention in chain}
        shared = Counter(
            (number, owners[m]) for number, chain in enumerate(gold) for m in chain if m in owners
        )
        links = sum(count - 1 for count in shared.values())
        sizes = [[len(chain) for chain in side] for side in (gold, predicted)]
        self.muc.add(*((links, sum(side) - len(side)) for side in sizes))
        self.b_cubed.add(
            *(
                (sum(n * n / side[pair[place]] for pair, n in shared.items()), sum(side))
                for place, side in enumerate(sizes)
            )
        )
        likeness = {(g, p): 2 * n / (sizes[0][g] + sizes[1][p]) for (g, p), n in shared.items()}
        total = sum(likeness[pair] for pair in best_assignment(likeness))
        self.ceaf_e.add((total, len(gold)), (total, len(predicted)))

    @property
    def f1(self) -> float:
        return fmean((self.muc.f1, self.b_cubed.f1, self.ceaf_e.f1))


@dataclass
class CoreferenceScores:
    documents: int = 0
    chains: ChainScores = field(default_factory=ChainScores)
    named: Accuracy = field(default_factory=Accuracy)
    """Of third-person pronouns that follow a noun of their chain, those that get a name."""
    rightly_named: Accuracy = field(default_factory=Accuracy)
    """Of those, the ones whose name comes from a mention of their gold chain."""
    names: Accuracy = field(default_factory=Accuracy)
    """Of the gold mentions whose head is a proper noun, those that are in an entity."""
    types: Accuracy = field(default_factory=Accuracy)
    """Of those, the ones whose type is right."""
    gap: Tally = field(default_factory=Tally)
    genders: defaultdict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))

    def add(self, gold: Document, predicted: Document) -> None:
        """The two have the same text. Nothing is counted if gold has no chains."""
        if (wanted := marked_entities(gold)) is None:
            return
        self.documents += 1
        found = predicted.entities or marked_entities(predicted) or []
        if PRONOUN in gold.extra:
            self._add_pronoun(gold.text, gold.extra[PRONOUN], wanted, found)
            return
        heads = _Heads(gold, predicted)
        truth, guess = heads.chains(wanted), heads.chains(found)
        if gold.extra.get(PARTIAL):
            labelled = set().union(*truth)
            self.chains.add(truth, [chain & labelled for chain in guess])
        else:
            self.chains.add(truth, guess)
        owners = {key: entity for entity, keys in zip(found, guess, strict=True) for key in keys}
        sources = {id(entity): heads.key(m) for entity in found for m in _naming(gold.text, entity)}
        for entity, keys in zip(wanted, truth, strict=True):
            follows_noun = False
            for mention in sorted(entity.mentions):
                owner, tag = owners.get(heads.key(mention)), heads.tag(mention)
                if tag in PROPER and entity.type:
                    self.names.add(owner is not None)
                    if owner:
                        self.types.add(owner.type == entity.type)
                pronoun = referring.PRONOUNS.get(gold.text[slice(*mention)].lower())
                if follows_noun and pronoun in _THIRD_PERSON:
                    self.named.add(bool(owner and owner.name))
                    if owner and owner.name:
                        self.rightly_named.add(sources.get(id(owner)) in keys)
                follows_noun |= tag.startswith("NN")

    def _add_pronoun(
        self, text: str, pronoun: Mention, wanted: list[Entity], found: list[Entity]
    ) -> None:
        linked = [m for e in found if pronoun in e.mentions for m in e.mentions if m != pronoun]
        gender = referring.PRONOUNS.get(text[slice(*pronoun)].lower(), "")
        for entity in wanted:
            for start, end in (mention for mention in entity.mentions if mention != pronoun):
                is_true = pronoun in entity.mentions
                # As in GAP's paper, one of the two spans must hold the other.
                is_given = any(a <= start < end <= b or start <= a < b <= end for a, b in linked)
                for tally in (self.gap, self.genders[gender]):
                    tally.add(is_true and is_given, is_true, is_given)

    def to_dict(self) -> dict[str, Any]:
        """Percentages to two decimals. A figure with nothing to measure it on is None."""
        chains, he, she = self.chains, self.genders[referring.HE], self.genders[referring.SHE]
        metrics = {"conll": chains.f1, "muc": chains.muc.f1, "b_cubed": chains.b_cubed.f1}
        metrics["ceaf_e"] = chains.ceaf_e.f1
        pairs = {"gap": self.gap, "gap_masculine": he, "gap_feminine": she}
        return {
            "documents": self.documents,
            **{f"{k}_f1": round(m, 2) if chains.muc.gold else None for k, m in metrics.items()},
            "pronouns_named": self.named.rounded,
            "pronouns_right": self.rightly_named.rounded,
            "names_found": self.names.rounded,
            "name_types": self.types.rounded,
            **{f"{k}_f1": round(t.f1, 2) if t.gold else None for k, t in pairs.items()},
        }


def _naming(text: str, entity: Entity) -> Iterator[Mention]:
    """The shortest mention that holds the entity's name, if one does."""
    name = " ".join((entity.name or "").split())
    holding = [m for m in entity.mentions if name and name in " ".join(text[slice(*m)].split())]
    yield from sorted(holding, key=lambda mention: mention[1] - mention[0])[:1]


class _Heads:
    """Mentions match by their head words, in gold's trees or else the system's.

    With no trees they match by their offsets.
    """

    def __init__(self, *documents: Document) -> None:
        parsed = (
            d.sentences
            for d in documents
            if d.sentences and all(has_tree(s.tokens) for s in d.sentences)
        )
        self._finder = TokenFinder(next(parsed, []))

    def key(self, mention: Mention) -> Hashable:
        if (place := self._finder.find(*mention)) is None:
            return tuple(mention)
        number, first, stop = place
        head = (tree := self._finder.tree(number)).head_of(first, stop)
        # "Ann and Bo" has the same head as "Ann".
        return number, head, any(head < other < stop for other in tree.dependents(head, "conj"))

    def tag(self, mention: Mention) -> str:
        if (place := self._finder.find(*mention)) is None:
            return ""
        tree = self._finder.tree(place[0])
        return tree.tags[tree.head_of(*place[1:])]

    def chains(self, entities: Sequence[Entity]) -> list[set[Hashable]]:
        """Where mentions of two entities have one head, the shorter keeps it."""
        chains: list[set[Hashable]] = [set() for _ in entities]
        mentions = [(m, number) for number, e in enumerate(entities) for m in e.mentions]
        mentions.sort(key=lambda pair: pair[0][0] - pair[0][1])
        for key, number in {self.key(mention): number for mention, number in mentions}.items():
            chains[number].add(key)
        return chains
