"""LISA and SA as the trainer sees them. A recipe's `batch_size` counts tokens."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from random import Random
from typing import Any

import torch
from msgspec.structs import replace
from torch import Tensor

from rolecall.document import Sentence
from rolecall.errors import InputError
from rolecall.runtime.folder import ModelFolder
from rolecall.syntax.conversion import as_spans
from rolecall.syntax.dependencies import has_tree
from rolecall.syntax.from_constituents import with_dependencies
from rolecall.systems.common.labels import IGNORED, commonest, frame_tags, numbered, span_roles
from rolecall.systems.published.base import PublishedSystem, SentenceWindow, padded, token_loss
from rolecall.systems.published.lisa.annotator import LisaAnnotator
from rolecall.systems.published.lisa.inputs import StaticInput
from rolecall.systems.published.lisa.network import Network, Settings, Vocabulary, given_heads
from rolecall.systems.published.senses import usual_senses
from rolecall.systems.published.vectors import TrainingWords
from rolecall.systems.system import TrainingData


class LisaSystem(PublishedSystem):
    Settings = Settings
    finds_predicates = True

    vocabulary: Vocabulary
    network: Network

    def __init__(self, settings: Any, data: TrainingData, start: ModelFolder | None) -> None:
        super().__init__(settings, data, start)
        self.settings = self._own = settings
        sentences = list(map(self.adapt, data.train + data.replay))
        if settings.syntax and not all(has_tree(sentence.tokens) for sentence in sentences):
            raise InputError(
                "lisa needs a dependency or constituency tree for each training sentence; "
                "give --parses, or train sa, which needs none"
            )
        tokens = [token for sentence in sentences for token in sentence.tokens]
        if settings.encoder:  # Which takes the place of every static vector.
            words = TrainingWords([], replace(settings, vectors=None))
        else:
            words = TrainingWords(sentences, settings)
        self.vocabulary = vocabulary = Vocabulary(
            words=words.names,
            trained_words=words.trained,
            tags=commonest(tag for sentence in sentences for tag in _joint_tags(sentence)),
            relations=commonest(token.relation for token in tokens if token.relation != "root"),
            roles=span_roles(sentences, "lisa" if settings.syntax else "sa"),
            usual=usual_senses(sentences),
        )
        self._tags, self._roles = numbered(vocabulary.tags), numbered(vocabulary.roles)
        self._relations = numbered(vocabulary.relations)
        self.network = Network(settings, vocabulary)
        self.network.transitions.copy_(self._transitions(sentences))
        if isinstance(static := self.network.input, StaticInput):
            static.numbering.kept = words.kept
            words.fill(static.table, unit_deviation=True)

    def _transitions(self, sentences: Iterable[Sentence]) -> Tensor:
        counts = torch.zeros_like(self.network.transitions)
        rows = (frame_tags(f, self._roles, len(s.tokens)) for s in sentences for f in s.frames)
        for (before, after), count in Counter(p for row in rows for p in pairwise(row)).items():
            if IGNORED not in (before, after):
                counts[after, before] = count
        return counts / counts.sum(dim=0).clamp(min=1)

    def adapt(self, sentence: Sentence) -> Sentence:
        spans = as_spans("", sentence)
        return with_dependencies(spans) if self._own.syntax else spans

    def loss(self, sentences: Sequence[Sentence], random: Random) -> Tensor:
        network, windows = self.network, list(map(SentenceWindow.whole, sentences))
        device = network.transitions.device
        heads = padded(map(given_heads, windows), device) if network.parser else None
        encoded = network(windows, heads)
        tags = ([self._tags.get(tag, IGNORED) for tag in _joint_tags(s)] for s in sentences)
        loss = token_loss(encoded.tags, tags, mean=True)
        if network.parser and heads is not None:
            arcs = map(given_heads, windows)
            loss = loss + self._own.arc_weight * token_loss(encoded.arcs, arcs, mean=True)
            scores = network.parser.relation_scores(encoded.parser_states, heads)
            wanted = (
                [self._relations.get(t.relation, IGNORED) for t in s.tokens] for s in sentences
            )
            loss = loss + self._own.relation_weight * token_loss(scores, wanted, mean=True)
        if frames := [(row, frame) for row, s in enumerate(sentences) for frame in s.frames]:
            scores = network.role_scores(
                encoded.states, [(n, f.predicate.index) for n, f in frames]
            )
            wanted = (frame_tags(f, self._roles, len(sentences[n].tokens)) for n, f in frames)
            loss = loss + token_loss(scores, wanted, self._own.label_smoothing, mean=True)
        return loss * sum(len(sentence.tokens) for sentence in sentences)

    def annotator(self) -> LisaAnnotator:
        return LisaAnnotator(self.network, self.vocabulary, "own")


def _joint_tags(sentence: Sentence) -> list[tuple[str | None, bool] | None]:
    predicates = {frame.predicate.index for frame in sentence.frames}
    return [
        None if sentence.partial and index not in predicates else (token.pos, index in predicates)
        for index, token in enumerate(sentence.tokens)
    ]
