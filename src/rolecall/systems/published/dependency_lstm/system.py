"""The dependency labeller as the trainer sees it. Roles and senses share batches, not weights."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Any

from msgspec.structs import replace
from torch import Tensor

from rolecall.document import Sentence
from rolecall.errors import InputError
from rolecall.formats.corpora.conll09 import with_predicted_tags
from rolecall.runtime.folder import ModelFolder
from rolecall.syntax.conversion import as_heads
from rolecall.systems.common.labels import IGNORED, commonest, numbered
from rolecall.systems.published.base import Query, token_loss
from rolecall.systems.published.dependency_lstm.annotator import DependencyAnnotator, has_tags
from rolecall.systems.published.dependency_lstm.network import (
    FROM_INPUT,
    NO_ROLE,
    Network,
    Settings,
    Vocabulary,
    lemma_of,
)
from rolecall.systems.published.per_predicate import PerPredicateSystem
from rolecall.systems.published.tagger import Tagger
from rolecall.systems.published.vectors import TrainingWords, keeping_odds
from rolecall.systems.system import TrainingData


class DependencySystem(PerPredicateSystem):
    Settings = Settings

    vocabulary: Vocabulary
    network: Network

    def __init__(self, settings: Any, data: TrainingData, start: ModelFolder | None) -> None:
        super().__init__(settings, data, start)
        tagger = None if settings.tagger == FROM_INPUT else Tagger(settings.tagger)
        self.settings = replace(settings, tagger_version=tagger and tagger.version)
        sentences = data.train + data.replay
        if not all(has_tags(sentence.tokens) for sentence in sentences if sentence.frames):
            raise InputError(
                "dependency-lstm needs parts of speech and lemmas, which the training data lacks"
            )
        sentences = list(map(self.adapt, sentences))
        tokens = [token for sentence in sentences for token in sentence.tokens]
        of_senses = (settings.sense_vectors, settings.sense_vector_width)
        words = TrainingWords(sentences, settings, of_senses)

        queries = [Query.of(instance) for s in sentences for instance in self.instances(s)]
        frames = [query.sentence.frames[0] for query in queries]
        lemmas = [lemma_of(query, query.predicate) for query in queries]
        rolesets = ["", *commonest(frame.predicate.roleset for frame in frames)]
        self._rolesets = numbered(rolesets)
        senses: dict[str, list[int]] = {}
        for lemma, roleset in commonest(
            (lemma, frame.predicate.roleset) for lemma, frame in zip(lemmas, frames, strict=True)
        ):
            if roleset:
                senses.setdefault(lemma, []).append(self._rolesets[roleset])
        self.vocabulary = vocabulary = Vocabulary(
            words=words.names,
            trained_words=words.trained,
            pos=["", *commonest(token.pos for token in tokens)],
            lemmas=["<unknown>", "<none>", *commonest(lemmas)],
            roles=["", *commonest(a.role for frame in frames for a in frame.arguments)],
            rolesets=rolesets,
            senses=senses,
        )
        self._roles = numbered(vocabulary.roles)
        self.network = network = Network(settings, vocabulary)
        network.word_numbering.kept = words.kept
        network.lemma_numbering.kept = keeping_odds(
            Counter(lemmas), vocabulary.lemmas, settings.word_dropout
        )
        words.fill(network.pretrained)
        words.fill(network.disambiguator.words, file=1)
        self._annotator = DependencyAnnotator(network, vocabulary, tagger)

    def adapt(self, sentence: Sentence) -> Sentence:
        heads = as_heads("", sentence)
        return replace(heads, tokens=with_predicted_tags(sentence) or sentence.tokens)

    def loss(self, sentences: Sequence[Sentence], random: Random) -> Tensor:
        queries = list(map(Query.of, sentences))
        role_scores, sense_scores = self.network(queries)
        roles, senses = [], []
        for query in queries:
            frame = query.sentence.frames[0]
            by_head = {a.tokens[0]: self._roles.get(a.role, IGNORED) for a in frame.arguments}
            roles.append([by_head.get(index, NO_ROLE) for index in query.tokens])
            sense = self._rolesets.get(frame.predicate.roleset, IGNORED)
            allowed = self.vocabulary.senses.get(lemma_of(query, query.predicate), ())
            senses.append([sense if sense in allowed else IGNORED])
        return token_loss(role_scores, roles) + token_loss(sense_scores[:, None], senses)

    def annotator(self) -> DependencyAnnotator:
        return self._annotator
