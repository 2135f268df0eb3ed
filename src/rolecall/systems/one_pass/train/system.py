"""The one-pass system as the trainer sees it: its parts, its loss and its annotator."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from rolecall.document import ROOT, Frame, Sentence
from rolecall.errors import InputError
from rolecall.runtime.annotator import length_batches
from rolecall.runtime.folder import ModelFolder
from rolecall.syntax.conversion import as_spans
from rolecall.systems.common.labels import IGNORED, commonest, numbered
from rolecall.systems.common.layers import PooledDropout, RoundedLinear, take
from rolecall.systems.common.pretrained import is_bert, load_pretrained, most_pieces
from rolecall.systems.one_pass.annotator import OnePassAnnotator
from rolecall.systems.one_pass.network import (
    MAX_FACTUALITY,
    EncoderInput,
    EncoderOutput,
    Floats,
    ParserOutput,
    Query,
    RoleInput,
    RoleOutput,
)
from rolecall.systems.one_pass.train import labels
from rolecall.systems.one_pass.train.adapter import adapt_only, add_adapters
from rolecall.systems.one_pass.train.export import export
from rolecall.systems.one_pass.train.network import (
    IMPOSSIBLE,
    Encoder,
    FactualityHead,
    ParserHead,
    RoleHead,
    SenseHead,
)
from rolecall.systems.one_pass.train.pruning import keep_layers, keep_neurons
from rolecall.systems.one_pass.train.restore import StartingModel
from rolecall.systems.one_pass.train.settings import Settings
from rolecall.systems.one_pass.train.targets import RoleTargets
from rolecall.systems.one_pass.vocabulary import Decoding
from rolecall.systems.system import System, TrainingData
from rolecall.text.pieces import Word, WordEncoder, without_uses

_PRUNING_SENTENCES, _PRUNING_BATCH_PIECES = 500, 500


class OnePassSystem(System):
    Settings = Settings
    mixes_lengths = True

    def __init__(self, settings: Any, data: TrainingData, start: ModelFolder | None) -> None:
        super().__init__(settings, data, start)
        old = StartingModel(start) if start else None
        if old:
            settings = old.settings(settings, own_decoding=data.fine_tuning)
            special = old.vocabulary.special_pieces
            pretrained, tokenizer = old.encoder(), old.tokenizer
        else:
            pretrained, tokenizer, special = load_pretrained(settings.encoder)
        lender = None
        if settings.heads_from and not old:
            lender = StartingModel(ModelFolder.find(settings.heads_from))
        self.settings: Settings = settings
        self.old_ranges = old.ranges if old and data.fine_tuning else {}
        self._has_examples = bool(data.examples)
        earlier = old or lender
        vocabulary = labels.build_vocabulary(data, special, earlier.vocabulary if earlier else None)
        self.vocabulary = vocabulary
        self.words = WordEncoder(tokenizer, special, vocabulary.inventory)
        self._max_pieces: int = most_pieces(pretrained)
        brackets = [labels.bracket_labels(sentence) for sentence in data.train + data.replay]
        label_sets: dict[str, Sequence[Any]] = {
            "pos": vocabulary.pos,
            "lemma": vocabulary.lemma_rules,
            "opening": commonest((x for row, _ in brackets for x in row), 128),
            "closing": commonest((x for _, row in brackets for x in row), 96),
        }
        self._numbers = {name: numbered(found) for name, found in label_sets.items()}
        self._relations = numbered(vocabulary.relations)
        self._targets = RoleTargets(vocabulary.roles, data.soft_labels)
        self._rolesets = numbered(vocabulary.inventory.rolesets)

        self.encoder = Encoder(pretrained, settings.encoder_dropout)
        width = self.encoder.width
        self.dropout = PooledDropout(settings.head_dropout)
        self.detector = RoundedLinear(width, 1)
        self.taggers = nn.ModuleDict(
            {name: RoundedLinear(width, max(len(found), 1)) for name, found in label_sets.items()}
        )
        self.parser = ParserHead(width, settings.arc_width, max(len(vocabulary.relations), 1))
        features = labels.roleset_features(vocabulary.inventory, data.rolesets)
        self.senses = SenseHead(width, settings.sense_width, features, self._embed_glosses(data))
        self.roles = RoleHead(width, 2 * len(vocabulary.roles) + 1, settings)
        self.factuality = None
        scores = (frame.predicate.factuality for s in data.train for frame in s.frames)
        if (old and old.has_factuality) or any(score is not None for score in scores):
            self.factuality = FactualityHead(
                width, settings.factuality_width, settings.head_dropout
            )
        if old:
            old.copy_into(self)
        if lender:
            lender.lend_heads(self)
        if settings.layers or settings.feed_forward_width:
            if not old:
                raise InputError("layers and feed_forward_width prune a trained model; add --init")
            self._prune(data.train)
        if settings.adapter_rank:
            self._add_adapters(settings.adapter_rank)

    def _add_adapters(self, rank: int) -> None:
        bert: Any = self.encoder.pretrained
        layers = self.settings.adapted_layers
        if layers:
            first, last = layers
            if not (is_bert(bert) and first <= last <= bert.config.num_hidden_layers):
                raise InputError(f"the encoder has no BERT layers {first} to {last} to adapt")
            bert.encoder.layer, bert.config.num_hidden_layers = bert.encoder.layer[:last], last
        add_adapters(bert, rank, int8=self.settings.int8_products)
        if layers and first > 1:
            adapt_only(bert, first)
            self.encoder.traits.requires_grad_(False)

    def _prune(self, train: Sequence[Sentence]) -> None:
        random, self.old_ranges = Random(0), {}
        usable = [self.adapt(s) for s in train if s.frames and self.size(s) <= self.max_size]
        sample = random.sample(usable, min(len(usable), _PRUNING_SENTENCES))
        batches = length_batches(sample, self.size, _PRUNING_BATCH_PIECES)
        losses = [lambda batch=batch: self.loss(batch, Random(0)) for batch in batches]
        self.eval()
        if self.settings.layers:
            keep_layers(self.encoder.pretrained, self.settings.layers, losses[1::6] or losses)
        if self.settings.feed_forward_width:
            keep_neurons(self.encoder.pretrained, self.settings.feed_forward_width, losses)

    def _embed_glosses(self, data: TrainingData) -> Tensor:
        glosses = labels.roleset_glosses(self.vocabulary.inventory, data.rolesets)
        pieces = list(map(self.words.pieces_of, glosses))
        means = functional.embedding_bag(  # [rolesets, width]
            torch.tensor([piece for row in pieces for piece in row], dtype=torch.long),
            self.encoder.pretrained.get_input_embeddings().get_parameter("weight"),
            torch.tensor([0, *accumulate(map(len, pieces[:-1]))]),
        )
        return 3 * functional.normalize(means - means.mean(dim=0), dim=1)

    def optimiser(self) -> torch.optim.Optimizer:
        groups: dict[tuple[float, float], list[nn.Parameter]] = {}
        for name, parameter in self.named_parameters():
            if parameter.requires_grad:
                in_encoder = name.startswith("encoder.")
                rate = self.settings.encoder_rate if in_encoder else self.settings.head_rate
                decay = self.settings.weight_decay if parameter.ndim > 1 else 0.0
                groups.setdefault((rate, decay), []).append(parameter)
        return torch.optim.AdamW(
            [
                {"params": p, "lr": rate, "weight_decay": decay}
                for (rate, decay), p in groups.items()
            ],
            betas=(0.9, 0.99),
            fused=True,
        )

    def adapt(self, sentence: Sentence) -> Sentence:
        return as_spans("", sentence)  # Training reads arguments' tokens, never their text.

    def size(self, sentence: Sentence) -> int:
        return 2 + sum(len(self.words(token.text).pieces) for token in sentence.tokens)

    @property
    def max_size(self) -> int:
        return self._max_pieces

    def loss(self, sentences: Sequence[Sentence], random: Random) -> Tensor:
        words = [self._noisy_words(sentence, random) for sentence in sentences]
        batch = self._tensors(EncoderInput.of(words, self.words.special)._asdict())
        states = self.dropout(self.encoder(**batch))  # [words, width]
        firsts = [0, *accumulate(len(sentence.tokens) for sentence in sentences[:-1])]
        return (
            self._token_loss(sentences, states)
            + self._arc_loss(sentences, firsts, states)
            + self._frame_loss(sentences, firsts, states)
        )

    def _noisy_words(self, sentence: Sentence, random: Random) -> list[Word]:
        predicates = {frame.predicate.index for frame in sentence.frames}
        words = []
        for index, token in enumerate(sentence.tokens):
            word = self.words(token.text)
            if random.random() < self.settings.word_dropout and index not in predicates:
                word = Word(word.form, (self.words.special.unknown,), without_uses(word.trait))
            elif random.random() < self.settings.lexicon_dropout:
                word = word._replace(trait=without_uses(word.trait))
            words.append(word)
        return words

    def _token_loss(self, sentences: Sequence[Sentence], states: Tensor) -> Tensor:
        weights = self.settings.loss
        tokens = [token for sentence in sentences for token in sentence.tokens]
        brackets = [labels.bracket_labels(sentence) for sentence in sentences]
        tasks: list[tuple[str, float, Iterable[Any]]] = [
            ("pos", weights.pos, (token.pos for token in tokens)),
            ("lemma", weights.lemma, map(labels.lemma_rule, tokens)),
            ("opening", weights.brackets, (label for row, _ in brackets for label in row)),
            ("closing", weights.brackets, (label for _, row in brackets for label in row)),
        ]
        relations = [self._relations.get(token.relation, IGNORED) for token in tokens]
        loss = weights.relation * _cross_entropy(self.parser.relation(states), relations)
        for name, weight, wanted in tasks:
            targets = [self._numbers[name].get(label, IGNORED) for label in wanted]
            loss = loss + weight * _cross_entropy(self.taggers[name](states), targets)

        is_predicate = []
        for sentence in sentences:
            row = [IGNORED if sentence.partial else 0] * len(sentence.tokens)
            for frame in sentence.frames:
                row[frame.predicate.index] = 1
            is_predicate += row
        against_zero = functional.pad(self.detector(states), (1, 0))  # [words, 2]
        return loss + weights.predicate * _cross_entropy(against_zero, is_predicate)

    def _arc_loss(self, sentences: Sequence[Sentence], firsts: list[int], states: Tensor) -> Tensor:
        lengths = torch.tensor([len(sentence.tokens) for sentence in sentences])[:, None]
        position = torch.arange(int(lengths.max()))
        words = torch.tensor(firsts)[:, None] + position.minimum(lengths - 1)
        scores = self.parser(take(states, words.to(states.device)))  # [sentences, words, words]
        scores = scores.masked_fill((position >= lengths)[:, None].to(states.device), IMPOSSIBLE)
        heads = []
        for sentence in sentences:
            for index, token in enumerate(sentence.tokens):
                head = index if token.head == ROOT else token.head
                heads.append(IGNORED if head is None else head)
            heads += [IGNORED] * (len(position) - len(sentence.tokens))
        return self.settings.loss.arc * _cross_entropy(scores, heads)

    def _frame_loss(
        self, sentences: Sequence[Sentence], firsts: list[int], states: Tensor
    ) -> Tensor:
        inventory = self.vocabulary.inventory
        frames, queries, senses, natural = [], [], [], []
        for sentence, first in zip(sentences, firsts, strict=True):
            for frame in sentence.frames:
                form = self.words(frame.predicate.text).form
                candidates = inventory.candidates(inventory.lemmas(form))
                number = self._rolesets.get(frame.predicate.roleset)
                senses.append(candidates.index(number) if number in candidates else IGNORED)
                place = first + frame.predicate.index
                queries.append(Query(place, first, len(sentence.tokens), candidates))
                frames.append((sentence, frame))
                natural.append(not (sentence.partial and self._has_examples))
        if not frames:
            return states.new_zeros(())
        batch = RoleInput.of(queries)
        sense_scores, tag_scores, head_scores = self._score_roles(
            states, batch, torch.tensor(natural, device=states.device)
        )
        targets = self._tensors({"tags": self._targets(frames, tag_scores.shape[1])})["tags"]
        weights = self.settings.loss
        return (
            -(targets * tag_scores.float().log_softmax(dim=2)).sum()
            + weights.sense * _cross_entropy(sense_scores, senses)
            + weights.span_head * _span_head_loss([f for _, f in frames], head_scores[:, :, 0])
            + weights.factuality * self._factuality_loss([f for _, f in frames], states, batch)
        )

    def _factuality_loss(self, frames: Sequence[Frame], states: Tensor, batch: RoleInput) -> Tensor:
        rows = [row for row, frame in enumerate(frames) if frame.predicate.factuality is not None]
        if not (self.factuality and rows):
            return states.new_zeros(())
        labelled = self._tensors({name: values[rows] for name, values in batch._asdict().items()})
        wanted = torch.tensor([frames[row].predicate.factuality for row in rows])
        return self.factuality.loss(states, labelled, wanted.to(states.device))

    def _score_roles(
        self, states: Tensor, batch: RoleInput, natural: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        tensors = self._tensors(batch._asdict())
        predicates = take(states, tensors["predicates"])
        sense_scores, senses = self.senses(predicates, tensors["candidates"], natural)
        tag_scores, head_scores = self.roles(states, tensors, senses, natural)
        return sense_scores, tag_scores, head_scores

    def _tensors(self, arrays: dict[str, Any]) -> dict[str, Tensor]:
        device = self.detector.weight.device
        return {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}

    @property
    def word_heads(self) -> list[Any]:
        """The layers whose scores follow the states in an `EncoderOutput`."""
        return [self.detector, self.taggers["pos"], self.taggers["lemma"]]

    @torch.no_grad()
    def encode(self, batch: EncoderInput) -> EncoderOutput:
        states = self.encoder(**self._tensors(batch._asdict()))
        return EncoderOutput(_array(states), *(_array(head(states)) for head in self.word_heads))

    @torch.no_grad()
    def label(self, states: Floats, batch: RoleInput) -> RoleOutput:
        tensor = self._tensors({"states": states})["states"]
        natural = torch.ones(len(batch.predicates), dtype=torch.bool, device=tensor.device)
        return RoleOutput(*map(_array, self._score_roles(tensor, batch, natural)))

    @torch.no_grad()
    def judge(self, states: Floats, batch: RoleInput) -> Floats | None:
        if self.factuality is None:
            return None
        tensors = self._tensors({"states": states, **batch._asdict()})
        scores = self.factuality(tensors["states"], tensors)
        return _array(scores.clamp(-MAX_FACTUALITY, MAX_FACTUALITY))

    @torch.no_grad()
    def parse(self, states: Floats) -> ParserOutput:
        tensor = self._tensors({"states": states})["states"]
        return ParserOutput(_array(self.parser(tensor)), _array(self.parser.relation(tensor)))

    def annotator(self) -> OnePassAnnotator:
        return OnePassAnnotator(self, self.words, self.vocabulary, self.settings.decoding)

    def export(self, folder: Path, data: TrainingData) -> Decoding:
        export(self, folder, data.train + data.replay)
        return self.settings.decoding


def _array(tensor: Tensor) -> Floats:
    return tensor.float().cpu().numpy()


def _cross_entropy(scores: Tensor, targets: Sequence[int]) -> Tensor:
    wanted = torch.tensor(targets, device=scores.device)
    return functional.cross_entropy(scores.flatten(0, -2).float(), wanted, reduction="sum")


def _span_head_loss(frames: Sequence[Frame], scores: Tensor) -> Tensor:
    """A softmax over the tokens of each gold span, given `scores` [predicates, tokens]."""
    spans = [
        (row, *argument.tokens, argument.head)
        for row, frame in enumerate(frames)
        for argument in frame.arguments
        if argument.head is not None and argument.head in range(*argument.tokens)
    ]
    if not spans:
        return scores.new_zeros(())
    rows, firsts, stops, heads = torch.tensor(spans, device=scores.device).T
    position = torch.arange(scores.shape[1], device=scores.device)
    outside = (position < firsts[:, None]) | (position >= stops[:, None])  # [spans, tokens]
    return _cross_entropy(take(scores, rows).masked_fill(outside, IMPOSSIBLE), heads.tolist())
