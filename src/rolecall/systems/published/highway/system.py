"""The highway system as the trainer sees it. Its two taggers share batches, and no weights."""

from collections.abc import Sequence
from random import Random
from typing import Any

from torch import Tensor

from rolecall.document import Sentence
from rolecall.runtime.folder import ModelFolder
from rolecall.syntax.conversion import as_spans
from rolecall.systems.common.labels import frame_tags, numbered, span_roles
from rolecall.systems.published.base import Query, SentenceWindow, token_loss
from rolecall.systems.published.highway.annotator import HighwayAnnotator
from rolecall.systems.published.highway.network import Network, Settings, Vocabulary
from rolecall.systems.published.per_predicate import PerPredicateSystem
from rolecall.systems.published.senses import usual_senses
from rolecall.systems.published.vectors import TrainingWords
from rolecall.systems.system import TrainingData


class HighwaySystem(PerPredicateSystem):
    Settings = Settings
    finds_predicates = True
    detector_weights = ("network.detector",)

    vocabulary: Vocabulary
    network: Network

    def __init__(self, settings: Any, data: TrainingData, start: ModelFolder | None) -> None:
        super().__init__(settings, data, start)
        self.settings = settings
        sentences = list(map(self.adapt, data.train + data.replay))
        roles = span_roles(sentences, "highway")
        words = TrainingWords(sentences, settings)
        self.vocabulary = Vocabulary(words.names, words.trained, roles, usual_senses(sentences))
        self._roles = numbered(roles)
        self.network = Network(settings, self.vocabulary)
        self.network.numbering.kept = words.kept
        words.fill(self.network.words)
        words.fill(self.network.detector_words)

    def adapt(self, sentence: Sentence) -> Sentence:
        return as_spans("", sentence)

    def instances(self, sentence: Sentence) -> list[Sentence]:
        return super().instances(sentence) or [sentence]  # The detector learns from that too.

    def loss(self, sentences: Sequence[Sentence], random: Random) -> Tensor:
        loss = self.network.numbering.kept.new_zeros((), requires_grad=True)
        if framed := [sentence for sentence in sentences if sentence.frames]:
            tags = (frame_tags(s.frames[0], self._roles, len(s.tokens)) for s in framed)
            loss = loss + token_loss(self.network.tag_scores(list(map(Query.of, framed))), tags)
        if whole := list(filter(_trains_detector, sentences)):
            windows = list(map(SentenceWindow.whole, whole))
            flags = ([int(i in (p.sentence.predicates or ())) for i in p.tokens] for p in windows)
            loss = loss + token_loss(self.network.predicate_scores(windows), flags)
        return loss

    def annotator(self) -> HighwayAnnotator:
        return HighwayAnnotator(self.network, self.vocabulary)


def _trains_detector(instance: Sentence) -> bool:
    """True of one instance of each sentence that has all its predicates labelled."""
    own = [frame.predicate.index for frame in instance.frames]
    return not instance.partial and own == (instance.predicates or [])[:1]
