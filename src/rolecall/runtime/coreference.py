"""The coreference head under ONNX Runtime, reading a document's sentences as they are labelled."""

from itertools import chain
from typing import Any

import numpy as np
from msgspec import Struct

from rolecall.document import Document, Entity, Sentence
from rolecall.entities.chains import LikelyAntecedents, Links, resolve
from rolecall.entities.clusters import Clusters
from rolecall.entities.features import BLOCK, OVERLAP, Floats, LinkInput, mention_states
from rolecall.entities.linking import Thresholds
from rolecall.entities.mentions import Mention, MentionFinder
from rolecall.entities.naming import Types
from rolecall.runtime.folder import ModelFolder
from rolecall.runtime.sessions import open_session
from rolecall.syntax.tree import Tree

NETWORK, DESCRIPTION = FILES = ("entities.onnx", "entities.json")


class HeadDescription(Struct):
    traits: list[str]
    types: list[str]
    thresholds: Thresholds
    recipe: dict[str, Any] = {}
    """Every setting of the run that made it."""


class CoreferenceHead:
    def __init__(self, folder: ModelFolder) -> None:
        self.description = folder.read_json(DESCRIPTION, HeadDescription)
        self.vocabulary = {trait: number for number, trait in enumerate(self.description.traits)}
        self.session = open_session(folder.file(NETWORK))


class EntityReader:
    """One document's mentions. Only the states of the latest block of them are held."""

    def __init__(self, head: CoreferenceHead | None, document: Document) -> None:
        self._head, self._document = head, document
        self._finder = MentionFinder(document.text)
        self._clusters = None if document.clusters is None else Clusters(document)
        self._mentions: list[Mention] = []
        self._states: list[Floats] = []
        self._first = 0  # The first mention whose state is held.
        self._linked = 0
        self._antecedents: list[LikelyAntecedents] = []
        self._types: list[Floats] = []

    def read(self, sentence: Sentence, states: Floats) -> None:
        """Take the next sentence, with its tags and tree."""
        tree = Tree(sentence.tokens)
        found = self._finder.find(sentence, tree)
        if self._clusters:
            self._clusters.read(sentence, tree, found, len(self._mentions))
        self._mentions += found.values()
        if found and self._head:
            self._states.append(mention_states(found, states))
            while len(self._mentions) - self._first >= BLOCK:
                self._link_block(self._head)

    def entities(self) -> list[Entity]:
        head, mentions = self._head, self._mentions
        if head and self._linked < len(mentions):
            self._link_block(head)
        names = head.description.types if head else []
        self._types = [np.concatenate(self._types or [np.empty((0, len(names)), "f")])]
        types = Types(names, self._types[0])
        if self._clusters:
            return self._clusters.entities(mentions, types)
        if head is None:
            return []
        links = Links(chain.from_iterable(self._antecedents), types)
        return resolve(self._document, mentions, links, head.description.thresholds)

    def _link_block(self, head: CoreferenceHead) -> None:
        first, states = self._first, np.concatenate(self._states)
        mentions = self._mentions[first : first + BLOCK]
        block = LinkInput.of(mentions, states[:BLOCK], head.vocabulary)
        types, links = head.session.run(None, block._asdict())
        new = slice(self._linked - first, None)
        self._antecedents.append(LikelyAntecedents(block.antecedents[new], links[new], first))
        self._linked = first + len(mentions)
        self._types.append(np.exp(types[new]))
        self._first, self._states = first + BLOCK - OVERLAP, [states[BLOCK - OVERLAP :]]
