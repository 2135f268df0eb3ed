"""From the head's output to a document's entities."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from rolecall.document import Document, Entity
from rolecall.entities.features import Floats, Integers
from rolecall.entities.linking import NEGLIGIBLE, Linker, Thresholds
from rolecall.entities.mentions import Mention
from rolecall.entities.names import Chain
from rolecall.entities.naming import (
    PERSON,
    Types,
    name_of,
)
from rolecall.entities.speakers import speakers


class Links(NamedTuple):
    """What the head says of each of a document's mentions."""

    antecedents: Iterable[list[tuple[int, float]]]
    """Earlier mentions, with their probabilities. What is left is that of its having none."""
    types: Types


class LikelyAntecedents:
    """Those of a block's mentions, kept as arrays until they are read."""

    def __init__(self, candidates: Integers, log_probabilities: Floats, shift: int = 0) -> None:
        probabilities = np.exp(log_probabilities[:, 1:])
        is_likely = probabilities > NEGLIGIBLE
        self._counts = is_likely.sum(axis=1)
        self._places, self._probabilities = candidates[is_likely] + shift, probabilities[is_likely]

    def __iter__(self) -> Iterator[list[tuple[int, float]]]:
        links = zip(self._places.tolist(), self._probabilities.tolist(), strict=True)
        return (list(islice(links, count)) for count in self._counts.tolist())


def resolve(
    document: Document, mentions: Sequence[Mention], links: Links, thresholds: Thresholds
) -> list[Entity]:
    """Each chain with a proper name or with several mentions, in the order of their first ones."""
    types = links.types.with_hints(mentions)
    linker = Linker(document.text, mentions, types, thresholds)
    for index, antecedents in enumerate(links.antecedents):
        linker.link(index, antecedents)
    chains = linker.chains
    narrator = (linker.names.find(document.author) if document.author else None) or Chain()
    for index, speaker in speakers(mentions).items():
        chains[index] = (
            narrator if speaker is None else Chain() if speaker == index else chains[speaker]
        )
    entities = []
    for chain, own in _members(chains, mentions, narrator).items():
        is_author = chain is narrator and bool(document.author)
        if len(own) > 1 or is_author or mentions[own[0]].form == "name":
            name = chain.name.name if chain.name else name_of([mentions[index] for index in own])
            spans = sorted([mentions[index].start, mentions[index].end] for index in own)
            entity = Entity(name, types.of(own, mentions), spans)
            if is_author:
                entity.name, entity.type = document.author, types.known(PERSON)
            entities.append(entity)
    return entities


def _members(
    chains: Sequence[Chain], mentions: Sequence[Mention], narrator: Chain
) -> dict[Chain, list[int]]:
    """Each chain's mentions. Most chains are one noun alone, and get no list."""
    sizes, members = Counter(chains), defaultdict(list)
    for index, (chain, mention) in enumerate(zip(chains, mentions, strict=True)):
        may_matter = sizes[chain] > 1 or chain is narrator
        # "Ann is a judge" says what Ann is. With her name for "a judge", it would say nothing.
        if mention.form == "name" or (may_matter and not mention.is_predicate):
            members[chain].append(index)
    return members
