"""From the head's probabilities to chains of mentions. A link that is unsure is left out."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from rolecall.document import Document, Entity
from rolecall.entities.definitions import definitions
from rolecall.entities.features import Floats, Integers
from rolecall.entities.mentions import Mention
from rolecall.entities.names import Chain, Names
from rolecall.entities.naming import PERSON, Types, is_indefinite, name_of
from rolecall.entities.speakers import speakers
from rolecall.lang.en import referring

_NEGLIGIBLE = 0.02
_EXCLUSIVE = (referring.HE, referring.SHE, referring.IT)
"""One thing is called by only one of these."""


class Thresholds(Struct, forbid_unknown_fields=True):
    """How likely a chain must be for a mention to join it."""

    pronoun: float = 0.4
    speaker: float = 0.8
    """For "we" and "you"."""
    noun: float = 0.55
    name: float = 0.5
    other_name: float = 0.95
    """For a name that shares no words with the chain's own."""


class Links(NamedTuple):
    """What the head says of each of a document's mentions."""

    antecedents: list[list[tuple[int, float]]]
    """Earlier mentions, with their probabilities. What is left is that of its having none."""
    types: Types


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


def resolve(
    document: Document, mentions: Sequence[Mention], links: Links, thresholds: Thresholds
) -> list[Entity]:
    """Each chain with a proper name or with several mentions, in the order of their first ones."""
    linker = _Linker(document.text, mentions, links.types, thresholds)
    for index, antecedents in enumerate(links.antecedents):
        linker.link(index, antecedents)
    chains = linker.chains
    author = linker.names.find(document.author) if document.author else None
    narrator = author or Chain()
    for index, speaker in speakers(mentions).items():
        chains[index] = narrator if speaker is None else chains[speaker]
    members: defaultdict[Chain, list[int]] = defaultdict(list)
    for index, (chain, mention) in enumerate(zip(chains, mentions, strict=True)):
        # "Ann is a judge" says what Ann is. With her name for "a judge", it would say nothing.
        if not mention.is_predicate or mention.form == "name":
            members[chain].append(index)
    entities = []
    for chain, own in members.items():
        is_author = chain is narrator and bool(document.author)
        if len(own) > 1 or chain.name or is_author:
            name = chain.name.name if chain.name else name_of([mentions[index] for index in own])
            spans = sorted([mentions[index].start, mentions[index].end] for index in own)
            entity = Entity(name, links.types.of(own, mentions), spans)
            if is_author:
                entity.name, entity.type = document.author, links.types.known(PERSON)
            entities.append(entity)
    return entities


class _Linker:
    """Puts each mention in a chain, from the first to the last."""

    def __init__(
        self, text: str, mentions: Sequence[Mention], types: Types, thresholds: Thresholds
    ) -> None:
        self._mentions, self._thresholds = mentions, thresholds
        self._definitions = definitions(text, mentions)
        self._types = types.best()
        self.names = Names()
        self.chains: list[Chain] = []
        self._beliefs: list[dict[Chain, float]] = []
        """An unsure pronoun passes its doubt on: its belief sums over every path to a noun."""

    def link(self, index: int, antecedents: list[tuple[int, float]]) -> None:
        mention = self._mentions[index]
        belief: dict[Chain, float] = {}
        for antecedent, probability in antecedents:
            for option, share in self._beliefs[antecedent].items():
                if (chance := share * probability) > _NEGLIGIBLE:
                    belief[option] = belief.get(option, 0.0) + chance
        if mention.form == "pronoun":
            chain = self._of_pronoun(mention, belief)
        elif index in self._definitions or self.names.is_name(mention):
            chain = self._of_name(index, belief)
            belief = {chain: 1}
        else:
            is_new = is_indefinite(mention) and mention.relation != "appos"
            least = 1 if is_new and not mention.is_predicate else self._thresholds.noun
            chain = _likeliest(belief, least) or Chain()
            belief = {chain: 1}
        self.chains.append(chain)
        self._beliefs.append(belief)

    def _of_pronoun(self, mention: Mention, belief: dict[Chain, float]) -> Chain:
        if mention.relation == "expl":
            belief.clear()
        least = self._thresholds.pronoun
        if mention.key in _EXCLUSIVE:
            for option in [one for one in belief if one.pronoun not in (None, mention.key)]:
                del belief[option]
        elif mention.key != referring.THEY:
            least = self._thresholds.speaker
        if (chain := _likeliest(belief, least)) is None:
            belief[chain := Chain()] = max(1 - sum(belief.values()), 0)
        if mention.key in _EXCLUSIVE:
            chain.pronoun = mention.key
        return chain

    def _of_name(self, index: int, belief: dict[Chain, float]) -> Chain:
        mention, kind = self._mentions[index], self._types[index]
        if (owner := self._definitions.get(index)) is not None:
            self.names.define(mention, self.chains[owner])
            return self.chains[owner]
        sure, possible = self.names.candidates(mention, kind)
        if len(sure) == 1:
            chain: Chain | None = sure[0]
        else:
            fitting = {c: p for c, p in belief.items() if c in sure + possible or not c.name}
            chain = _likeliest(fitting, self._thresholds.name)
            chain = chain or _likeliest(belief, self._thresholds.other_name)
            chain = chain or next(
                (c for c in sure if c.name and c.name.words == mention.words), None
            )
        self.names.add(mention, kind, chain := chain or Chain())
        return chain


def _likeliest(belief: dict[Chain, float], least: float) -> Chain | None:
    best = max(belief, key=belief.__getitem__, default=None)
    return best if best and belief[best] >= least else None
