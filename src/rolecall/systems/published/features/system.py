"""The feature-based system as the trainer sees it. A recipe's `batch_size` counts tokens."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np
import torch
from msgspec.structs import replace
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from rolecall.document import Sentence
from rolecall.errors import InputError
from rolecall.files import data_folder
from rolecall.lexicon.inventory import alias_key
from rolecall.lexicon.rolesets import FILE_NAME, Roleset, load_rolesets
from rolecall.roles import PREDICATE
from rolecall.runtime.folder import ModelFolder
from rolecall.syntax.phrases import leaves_of
from rolecall.systems.common.labels import commonest, numbered, span_roles
from rolecall.systems.published.base import PublishedSystem
from rolecall.systems.published.features.annotator import FeatureAnnotator
from rolecall.systems.published.features.candidates import Features
from rolecall.systems.published.features.network import Network, Settings, Vocabulary
from rolecall.systems.published.features.parser import chains
from rolecall.systems.published.senses import usual_senses
from rolecall.systems.published.tagger import Tagger
from rolecall.systems.published.vectors import TrainingWords
from rolecall.systems.system import TrainingData

_MOST_PHRASE_CHAINS = 96


class _Candidates(NamedTuple):
    """All those of one sentence."""

    for_identifier: NDArray[np.int32]  # [candidates, features]
    for_classifier: NDArray[np.int32]
    labels: NDArray[np.int64]


class FeatureSystem(PublishedSystem):
    Settings = Settings

    vocabulary: Vocabulary
    network: Network

    def __init__(self, settings: Any, data: TrainingData, start: ModelFolder | None) -> None:
        super().__init__(settings, data, start)
        tagger = Tagger(settings.tagger)
        self.settings = self._own = replace(settings, tagger_version=tagger.version)
        sentences = data.train + data.replay
        if not all(s.constituents and s.tokens[0].pos for s in sentences if s.frames):
            raise InputError("features needs constituency trees, which the training data lacks")
        roles = span_roles(sentences, "features")
        tokens = [token for sentence in sentences for token in sentence.tokens]
        words = TrainingWords(sentences, settings)
        of_all, of_arguments = Counter[str](), Counter[str]()
        for features, role in (example for s in sentences for example in _examples(s)):
            of_all.update(features)
            of_arguments.update(features if role else ())
        phrases = (chain for sentence in sentences for chain in chains(sentence).values())
        self.vocabulary = vocabulary = Vocabulary(
            words=words.names,
            trained_words=words.trained,
            pos=["", *commonest(token.pos for token in tokens)],
            phrases=["", *commonest(phrases, _MOST_PHRASE_CHAINS)],
            roles=roles,
            identifier_features=_frequent(of_all, settings.identifier_cutoff),
            classifier_features=_frequent(of_arguments, settings.classifier_cutoff),
            frames=_roles_by_lemma(data.rolesets or _prepared_rolesets()),
            usual=usual_senses(sentences),
        )
        self._roles = numbered(roles)
        self.network = Network(settings, vocabulary)
        self.network.parser.numbering.kept = words.kept
        words.fill(self.network.parser.table)
        # Features are slow to find, so those of sentences that come every epoch are kept.
        self._cache: dict[int, _Candidates | None] = dict.fromkeys(map(id, sentences))
        self._cached_sentences = sentences  # Kept alive, so that no other takes their ids.
        # With its own trees, so that the choice of the best epoch counts the parser too.
        self._annotator = FeatureAnnotator(self.network, vocabulary, settings, tagger, "own")

    def weight_groups(self) -> list[dict[str, Any]]:
        linear = [*self.network.identifier.parameters(), *self.network.classifier.parameters()]
        return [
            {"params": list(self.network.parser.parameters())},
            {"params": linear, "lr": self._own.linear_rate},
        ]

    def loss(self, sentences: Sequence[Sentence], random: Random) -> Tensor:
        network = self.network
        loss = network.identifier.bias.sum() * 0
        if parsed := [sentence for sentence in sentences if sentence.constituents]:
            loss = loss + network.parser.loss(parsed)
        if not (found := [c for c in map(self._candidates, parsed) if len(c.labels)]):
            return loss
        candidates = _Candidates(*map(np.concatenate, zip(*found, strict=True)))
        labels = torch.from_numpy(candidates.labels).to(loss.device)
        is_argument = labels != len(self.vocabulary.roles)
        odds = network.identifier(candidates.for_identifier)[:, 0].float()
        loss = loss + functional.binary_cross_entropy_with_logits(
            odds, is_argument.float(), reduction="sum"
        )
        survives = is_argument | (odds.sigmoid() > self._own.identifier_threshold)
        scores = network.classifier(candidates.for_classifier[survives.cpu().numpy()]).float()
        return loss + functional.cross_entropy(scores, labels[survives], reduction="sum")

    def _candidates(self, sentence: Sentence) -> _Candidates:
        if found := self._cache.get(id(sentence)):
            return found
        examples, null = list(_examples(sentence)), len(self.vocabulary.roles)
        rows = [features for features, _ in examples]
        labels = np.array([self._roles.get(role, null) for _, role in examples], np.int64)
        network = self.network
        found = _Candidates(
            network.identifier.number(rows), network.classifier.number(rows), labels
        )
        if id(sentence) in self._cache:
            self._cache[id(sentence)] = found
        return found

    def annotator(self) -> FeatureAnnotator:
        return self._annotator


def _examples(sentence: Sentence) -> Iterator[tuple[list[str], str | None]]:
    """The features of each candidate of each predicate, with its role if it has one."""
    leaves = leaves_of(sentence)
    for frame in sentence.frames:
        roles = {
            (particle.index, particle.index + 1): PREDICATE
            for particle in frame.predicate.particles
        }
        roles |= {(a.tokens[0], a.tokens[1]): a.role for a in frame.arguments}
        describe = Features(sentence.tokens, leaves[frame.predicate.index])
        for node in describe.candidates:
            yield describe(node), roles.get((node.first, node.stop))


def _frequent(counts: Counter[str], least: int) -> list[str]:
    return ["", *(feature for feature, count in counts.items() if count >= least)]


def _prepared_rolesets() -> list[Roleset]:
    path = data_folder() / "frames" / FILE_NAME
    return load_rolesets(path) if path.is_file() else []


def _roles_by_lemma(rolesets: Iterable[Roleset]) -> dict[str, list[str]]:
    roles: defaultdict[str, set[str]] = defaultdict(set)
    for roleset in rolesets:
        for alias in roleset.aliases:
            roles[alias_key(alias.lemma)].update(role.role for role in roleset.roles)
    return {lemma: sorted(found) for lemma, found in roles.items()}
