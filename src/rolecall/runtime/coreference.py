"""The coreference head under ONNX Runtime, reading a document's sentences as they are labelled."""

import numpy as np
from msgspec import Struct

from rolecall.document import Document, Entity, Sentence
from rolecall.entities.chains import Links, Thresholds, likely_antecedents, resolve
from rolecall.entities.features import BLOCK, OVERLAP, Floats, LinkInput, mention_states
from rolecall.entities.mentions import Mention, MentionFinder
from rolecall.runtime.folder import ModelFolder
from rolecall.runtime.sessions import open_session
from rolecall.syntax.tree import Tree

NETWORK, DESCRIPTION = FILES = ("entities.onnx", "entities.json")


class HeadDescription(Struct):
    traits: list[str]
    types: list[str]
    thresholds: Thresholds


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
        self._mentions: list[Mention] = []
        self._states: list[Floats] = []
        self._first = 0  # The first mention whose state is held.
        self._antecedents: list[list[tuple[int, float]]] = []
        self._types: list[Floats] = []

    def read(self, sentence: Sentence, states: Floats) -> None:
        """Take the next sentence, with its tags and tree."""
        if not self._head:
            return
        tree = Tree(sentence.tokens)
        if found := self._finder.find(sentence, tree):
            self._mentions += found.values()
            self._states.append(mention_states(tree, found, states))
            while len(self._mentions) - self._first >= BLOCK:
                self._link_block()

    def entities(self) -> list[Entity]:
        if len(self._antecedents) < len(self._mentions):
            self._link_block()
        if not self._mentions:
            return []
        links, head = Links(self._antecedents, np.concatenate(self._types)), self._head.description
        return resolve(self._mentions, links, head.types, head.thresholds)

    def _link_block(self) -> None:
        first, states = self._first, np.concatenate(self._states)
        mentions = self._mentions[first : first + BLOCK]
        block = LinkInput.of(mentions, states[:BLOCK], self._head.vocabulary)
        types, links = self._head.session.run(None, block._asdict())
        new = slice(len(self._antecedents) - first, None)
        self._antecedents += likely_antecedents(block.antecedents[new], links[new], first)
        self._types.append(np.exp(types[new]))
        self._first, self._states = first + BLOCK - OVERLAP, [states[BLOCK - OVERLAP :]]
