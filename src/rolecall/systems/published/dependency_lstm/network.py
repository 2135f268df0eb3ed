"""The dependency labeller's settings, labels, role classifier and sense disambiguator."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from msgspec import Struct
from torch import Tensor, nn

from rolecall.systems.common.labels import numbered
from rolecall.systems.common.layers import PaddedBiLSTM, PooledDropout
from rolecall.systems.published.base import Query, padded, tokens_of, words_of
from rolecall.systems.published.tagger import TaggerSettings
from rolecall.systems.published.vectors import UNKNOWN, Numbering, WordTable
from rolecall.systems.system import Rate, Width

FROM_INPUT = "input"
"""As the `tagger`, it takes predicates, parts of speech and lemmas from the input."""
NO_ROLE = 0

_NOT_A_PREDICATE = 1


class Settings(TaggerSettings, kw_only=True):
    word_width: Width = 100
    pos_width: Width = 16
    lemma_width: Width = 100
    layers: Width = 4
    width: Width = 512
    """Of each direction."""
    dropout: Rate = 0
    """Of each layer's input, and of the last one's output."""
    output_lemma_width: Width = 128
    role_width: Width = 128
    pos: bool = True
    flag: bool = True
    composed: bool = True
    """Otherwise each role has plain weights, the same for every lemma."""
    sense_vectors: str | None = None
    sense_vector_width: Width = 300
    sense_width: Width = 200


class Vocabulary(Struct):
    """Item 0 of each list is the unknown one, or no role. Lemma 1 is that of a non-predicate."""

    words: list[str]
    trained_words: int
    pos: list[str]
    lemmas: list[str]
    roles: list[str]
    rolesets: list[str]
    senses: dict[str, list[int]]
    """For each lemma, the rolesets that training saw it with."""


class Batch(NamedTuple):
    words: Tensor  # [queries, tokens]
    pos: Tensor  # [queries, tokens]
    lemmas: Tensor  # [queries, tokens]: of every predicate, not only the query's
    predicates: Tensor  # [queries], into the tokens
    lengths: Tensor  # [queries]

    @property
    def flags(self) -> Tensor:
        """[queries, tokens, 1]"""
        return nn.functional.one_hot(self.predicates, self.words.shape[1])[..., None].float()

    def at_predicates(self, values: Tensor) -> Tensor:
        return values[torch.arange(len(values), device=values.device), self.predicates]


def lemma_of(query: Query, index: int) -> str:
    token = query.sentence.tokens[index]
    return (token.lemma or token.text).lower()


def _orthogonal_table(rows: int, width: int) -> nn.Embedding:
    table = nn.Embedding(rows, width)
    nn.init.orthogonal_(table.weight)
    return table


class ComposedClassifier(nn.Module):
    """Scores a role by w · [token; predicate], where w = ReLU(U [lemma; role] + b)."""

    def __init__(self, width: int, lemmas: int, roles: int, settings: Settings) -> None:
        super().__init__()
        self.lemmas = _orthogonal_table(lemmas, settings.output_lemma_width)
        self.roles = _orthogonal_table(roles, settings.role_width)
        self.compose = nn.Linear(settings.output_lemma_width + settings.role_width, 2 * width)

    def forward(self, states: Tensor, predicates: Tensor, lemmas: Tensor) -> Tensor:
        """[queries, tokens, width], [queries, width] and [queries] to [queries, tokens, roles]."""
        # U's two halves are applied apart, which spares a product for every lemma and role.
        of_lemma, of_role = self.compose.weight.split(
            [self.lemmas.embedding_dim, self.roles.embedding_dim], dim=1
        )
        lemma_terms = nn.functional.linear(self.lemmas(lemmas), of_lemma, self.compose.bias)
        weights = (lemma_terms[:, None] + self.roles.weight @ of_role.T).relu()
        # The weights are [queries, roles, 2 * width].
        return torch.bmm(weights, _pairs(states, predicates).mT).mT


class PlainClassifier(nn.Module):
    """Scores a role by w · [token; predicate], where w is the role's own."""

    def __init__(self, width: int, roles: int) -> None:
        super().__init__()
        self.roles = nn.Linear(2 * width, roles, bias=False)

    def forward(self, states: Tensor, predicates: Tensor, lemmas: Tensor) -> Tensor:
        scores: Tensor = self.roles(_pairs(states, predicates))
        return scores


def _pairs(states: Tensor, predicates: Tensor) -> Tensor:
    """[queries, tokens, 2 * width]"""
    return torch.cat([states, predicates[:, None].expand_as(states)], dim=2)


class Disambiguator(nn.Module):
    """A BiLSTM of its own, over each word's vector, the predicate's, and the flag."""

    def __init__(self, settings: Settings, vocabulary: Vocabulary) -> None:
        super().__init__()
        width, hidden = settings.sense_vector_width, settings.sense_width
        self.words = WordTable(vocabulary.trained_words, len(vocabulary.words), width)
        self.lstm = PaddedBiLSTM(2 * width + 1, hidden)
        self.output = nn.Linear(2 * hidden + width, len(vocabulary.rolesets))

    def forward(self, batch: Batch) -> Tensor:
        """[queries, rolesets]"""
        words = self.words(batch.words)
        own = batch.at_predicates(words)
        inputs = torch.cat([words, own[:, None].expand_as(words), batch.flags], dim=2)
        state = batch.at_predicates(self.lstm(inputs, batch.lengths))
        scores: Tensor = self.output(torch.cat([state, own], dim=1))
        return scores


class Network(nn.Module):
    def __init__(self, settings: Settings, vocabulary: Vocabulary) -> None:
        super().__init__()
        self._settings, self._senses = settings, vocabulary.senses
        self._pos = numbered(vocabulary.pos)
        self.word_numbering = Numbering(vocabulary.words)
        self.lemma_numbering = Numbering(vocabulary.lemmas)
        trained = vocabulary.trained_words
        self.words = WordTable(trained, trained, settings.word_width)
        self.pretrained = WordTable(trained, len(vocabulary.words), settings.vector_width)
        self.pretrained.requires_grad_(False)
        self.pos = _orthogonal_table(len(vocabulary.pos), settings.pos_width)
        self.lemmas = _orthogonal_table(len(vocabulary.lemmas), settings.lemma_width)
        inputs = settings.word_width + settings.vector_width + settings.pos_width
        inputs += settings.lemma_width + 1
        self.layers = nn.ModuleList(
            PaddedBiLSTM(2 * settings.width if depth else inputs, settings.width)
            for depth in range(settings.layers)
        )
        self.dropout = PooledDropout(settings.dropout)
        width, roles = 2 * settings.width, len(vocabulary.roles)
        self.classifier = (
            ComposedClassifier(width, len(vocabulary.lemmas), roles, settings)
            if settings.composed
            else PlainClassifier(width, roles)
        )
        self.disambiguator = Disambiguator(settings, vocabulary)

    def forward(self, queries: Sequence[Query]) -> tuple[Tensor, Tensor]:
        """Scores of roles [queries, tokens, roles], and of senses [queries, rolesets]."""
        whole = self._batch(queries)
        batch = whole._replace(
            words=self.word_numbering.dropped(whole.words),
            lemmas=self.lemma_numbering.dropped(whole.lemmas),
        )
        # A word that is dropped keeps its pretrained vector, as most unseen words will have one.
        parts = [
            self.words(batch.words),
            self.pretrained(whole.words if self._settings.vectors else batch.words),
            self.pos(batch.pos) * self._settings.pos,
            self.lemmas(batch.lemmas),
            batch.flags * self._settings.flag,
        ]
        states = torch.cat(parts, dim=2)
        for layer in self.layers:
            states = layer(self.dropout(states), batch.lengths)
        states = self.dropout(states)  # [queries, tokens, 2 * width]
        roles = self.classifier(states, *map(batch.at_predicates, (states, batch.lemmas)))
        senses = self.disambiguator(batch)
        allowed = [self._senses.get(lemma_of(q, q.predicate), [UNKNOWN]) for q in queries]
        most = max(map(len, allowed))
        places = padded(((row * most)[:most] for row in allowed), senses.device)
        return roles, senses + torch.full_like(senses, -torch.inf).scatter(1, places, 0)

    def _batch(self, queries: Sequence[Query]) -> Batch:
        words, pos, lemmas = self.word_numbering.of_words(map(words_of, queries)), [], []
        for query in queries:
            tokens = tokens_of(query)
            pos.append([self._pos.get(token.pos, UNKNOWN) for token in tokens])
            lemmas.append([_NOT_A_PREDICATE] * len(tokens))
            for index in filter(query.tokens.__contains__, query.sentence.predicates or ()):
                number = self.lemma_numbering.numbers.get(lemma_of(query, index), UNKNOWN)
                lemmas[-1][index - query.tokens.start] = number
        device = words.device
        return Batch(
            words,
            padded(pos, device),
            padded(lemmas, device),
            torch.tensor([q.predicate - q.tokens.start for q in queries], device=device),
            torch.tensor([len(query.tokens) for query in queries], device=device),
        )
