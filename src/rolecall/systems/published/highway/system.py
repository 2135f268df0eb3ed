"""The highway system as the trainer sees it. Its two taggers share batches, and no weights."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Any

from torch import Tensor

from rolecall.document import Sentence
from rolecall.runtime.folder import ModelFolder
from rolecall.syntax.conversion import as_spans
from rolecall.systems.common.labels import frame_tags, numbered, span_roles
from rolecall.systems.published.base import Passage, Query, token_loss
from rolecall.systems.published.highway.annotator import HighwayAnnotator
from rolecall.systems.published.highway.network import Network, Settings, Vocabulary
from rolecall.systems.published.per_predicate import PerPredicateSystem
from rolecall.systems.published.senses import usual_senses
from rolecall.systems.published.vectors import keeping_odds, read_vectors, word_key, word_list
from rolecall.systems.system import TrainingData


class HighwaySystem(PerPredicateSystem):
    Settings = Settings

    vocabulary: Vocabulary
    network: Network

    def __init__(self, settings: Any, data: TrainingData, start: ModelFolder | None) -> None:
        super().__init__(settings, data, start)
        self.settings = settings
        sentences = list(map(self.adapt, data.train + data.replay))
        roles = span_roles(sentences, "highway")
        counts = Counter(word_key(token.text) for s in sentences for token in s.tokens)
        vectors = read_vectors(
            settings.vectors, settings.vector_width, counts, settings.most_vectors
        )
        words = word_list(counts, vectors)
        self.vocabulary = Vocabulary(words, 1 + len(counts), roles, usual_senses(sentences))
        self._roles = numbered(roles)
        self.network = Network(settings, self.vocabulary)
        self.network.kept = keeping_odds(counts, words, settings.word_dropout)
        self.network.words.start_from(words, vectors)
        self.network.detector_words.start_from(words, vectors)

    def adapt(self, sentence: Sentence) -> Sentence:
        return as_spans("", sentence)

    def instances(self, sentence: Sentence) -> list[Sentence]:
        return super().instances(sentence) or [sentence]  # The detector learns from that too.

    def loss(self, sentences: Sequence[Sentence], random: Random) -> Tensor:
        loss = self.network.kept.new_zeros((), requires_grad=True)
        if framed := [sentence for sentence in sentences if sentence.frames]:
            tags = (frame_tags(s.frames[0], self._roles, len(s.tokens)) for s in framed)
            loss = loss + token_loss(self.network.tag_scores(list(map(Query.of, framed))), tags)
        if whole := list(filter(_teaches_detection, sentences)):
            passages = list(map(Passage.whole, whole))
            flags = ([int(i in (p.sentence.predicates or ())) for i in p.tokens] for p in passages)
            loss = loss + token_loss(self.network.predicate_scores(passages), flags)
        return loss

    def annotator(self) -> HighwayAnnotator:
        return HighwayAnnotator(self.network, self.vocabulary)


def _teaches_detection(instance: Sentence) -> bool:
    """True of one instance of each sentence that has all its predicates labelled."""
    own = [frame.predicate.index for frame in instance.frames]
    return not instance.partial and own == (instance.predicates or [])[:1]
