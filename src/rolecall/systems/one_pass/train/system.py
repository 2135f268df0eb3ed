"""The one-pass system as the trainer sees it: its parts, its loss and its annotator."""

from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from rolecall.document import Sentence
from rolecall.errors import InputError
from rolecall.runtime.annotator import length_batches
from rolecall.runtime.folder import ModelFolder
from rolecall.syntax.conversion import as_spans
from rolecall.systems.common.labels import commonest
from rolecall.systems.common.layers import PooledDropout, RoundedLinear, take
from rolecall.systems.common.pretrained import is_bert, load_pretrained, most_pieces
from rolecall.systems.one_pass.annotator import OnePassAnnotator
from rolecall.systems.one_pass.network import (
    CPU_BATCH_PIECES,
    GPU_BATCH_PIECES,
    MAX_FACTUALITY,
    EncoderInput,
    EncoderOutput,
    Floats,
    ParserOutput,
    RoleInput,
    RoleOutput,
)
from rolecall.systems.one_pass.train import labels
from rolecall.systems.one_pass.train.adapter import add_adapters
from rolecall.systems.one_pass.train.batch import Arrays, Batch, BatchBuilder
from rolecall.systems.one_pass.train.crf import log_partition
from rolecall.systems.one_pass.train.encoder import Encoder
from rolecall.systems.one_pass.train.export import export
from rolecall.systems.one_pass.train.guide import Guide, open_guide
from rolecall.systems.one_pass.train.network import (
    IMPOSSIBLE,
    FactualityHead,
    ParserHead,
    RoleHead,
    SenseHead,
)
from rolecall.systems.one_pass.train.pruning import keep_layers, keep_neurons
from rolecall.systems.one_pass.train.restore import StartingModel
from rolecall.systems.one_pass.train.settings import Settings
from rolecall.systems.one_pass.train.translations import induce
from rolecall.systems.one_pass.vocabulary import Decoding
from rolecall.systems.system import System, TrainingData

_PRUNING_SENTENCES, _PROJECTION_SENTENCES, _SAMPLE_BATCH_PIECES = 500, 700, 500
_PROJECTION_RATE = 0.3  # Of the heads' rate. Every head feels each of its steps.

Tensors = dict[str, Tensor]


class OnePassSystem(System):
    Settings = Settings
    mixes_lengths = prepares_arrays = True

    def __init__(self, settings: Any, data: TrainingData, start: ModelFolder | None) -> None:
        super().__init__(settings, data, start)
        old = StartingModel(start) if start else None
        if old:
            settings = old.settings(settings, own_decoding=data.fine_tuning)
            special = old.vocabulary.special_pieces
            pretrained, tokenizer = old.encoder(), old.tokenizer
        else:
            pretrained, tokenizer, special = load_pretrained(settings.encoder)
        guide = None
        if settings.guide and not old:
            guide = open_guide(settings.guide, pretrained, tokenizer)
            self.guides = [guide.folder]
            settings = guide.settings(settings, own_decoding=False)
        lender = old or guide
        self.settings: Settings = settings
        self.old_ranges = old.ranges if old and data.fine_tuning else {}
        vocabulary = labels.build_vocabulary(
            data, special, lender.vocabulary if lender else None, settings
        )
        self.vocabulary = vocabulary
        self.words = vocabulary.word_encoder(tokenizer)
        self._max_pieces: int = most_pieces(pretrained)
        brackets = [labels.bracket_labels(sentence) for sentence in data.train + data.replay]
        label_sets: dict[str, Sequence[Any]] = {
            "pos": vocabulary.pos,
            "lemma": vocabulary.lemma_rules,
            "mention": commonest(x for s in data.train for x in labels.mention_labels(s)),
            "opening": commonest((x for row, _ in brackets for x in row), 128),
            "closing": commonest((x for _, row in brackets for x in row), 96),
        }
        translations = {}
        if settings.code_switching and not data.fine_tuning:
            table = pretrained.get_input_embeddings().get_parameter("weight")
            text = [*data.train, *data.examples, *data.unlabelled]
            translations = induce(table, self.words, (word for s in text for word in s.words))
        self._build_batch = BatchBuilder(
            settings, vocabulary, self.words, label_sets, data, translations
        )

        self.guide, projected_width = None, old.projected_width if old else None
        continued = guide if guide and guide.is_adapter_for(settings) else None
        if guide and not continued:
            self.guide = Guide(guide, settings.guided_words, int8=settings.int8_products)
            projected_width = self.guide.width
        self.encoder = Encoder(pretrained, settings.encoder_dropout, projected_width)
        width = self.encoder.width
        self.dropout = PooledDropout(settings.head_dropout)
        self.detector = RoundedLinear(width, 1)
        self.taggers = nn.ModuleDict(
            {name: RoundedLinear(width, max(len(found), 1)) for name, found in label_sets.items()}
        )
        self.parser = ParserHead(width, settings.arc_width, max(len(vocabulary.relations), 1))
        features = labels.roleset_features(vocabulary.inventory, data.rolesets)
        self.senses = SenseHead(
            width,
            settings.sense_width,
            features,
            self._embed_glosses(data),
            is_open=settings.open_senses,
        )
        self.roles = RoleHead(width, vocabulary, data.rolesets, settings)
        self.factuality = None
        scores = (frame.predicate.factuality for s in data.train for frame in s.frames)
        is_taught = settings.loss.factuality > 0 and any(score is not None for score in scores)
        if is_taught or (lender and lender.has_factuality):
            self.factuality = FactualityHead(
                width, settings.factuality_width, settings.head_dropout
            )
        if lender:
            lender.copy_into(self, heads_only=lender is guide)
        if settings.layers or settings.feed_forward_width:
            if not old:
                raise InputError("layers and feed_forward_width prune a trained model; add --init")
            self._prune(data.train)
        if settings.adapter_rank:
            self._add_adapters(settings.adapter_rank)
        if continued:
            continued.copy_adapters(self.encoder)
        if self.guide:
            # The longest go first, since int8 products take their centres from the first batch.
            batches = self._sample(data.train, _PROJECTION_SENTENCES)[::-1]
            pieces = (self._tensors(self.prepare(batch, Random(0)).pieces) for batch in batches)
            self.guide.fit_projection(self.encoder.eval(), pieces)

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
            self.encoder.freeze(first - 1)

    def _sample(self, train: Sequence[Sentence], most: int) -> list[list[Sentence]]:
        usable = [self.adapt(s) for s in train if s.frames and self.size(s) <= self.max_size]
        sample = Random(0).sample(usable, min(len(usable), most))
        return length_batches(sample, self.size, _SAMPLE_BATCH_PIECES)

    def _prune(self, train: Sequence[Sentence]) -> None:
        self.old_ranges, batches = {}, self._sample(train, _PRUNING_SENTENCES)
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
                if name.startswith("encoder.projection."):
                    rate = _PROJECTION_RATE * self.settings.head_rate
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
        return self.prepared_loss(self.prepare(sentences, random))

    def prepare(self, sentences: Sequence[Sentence], random: Random) -> Batch:
        return self._build_batch(sentences, random)

    def prepared_loss(self, prepared: Batch) -> Tensor:
        pieces, words, arcs, frames, spans, events = map(self._tensors, prepared)
        encoded = self.encoder(**pieces)  # [words, width]
        states = self.dropout(encoded)
        loss = self._word_loss(states, words) + self._arc_loss(states, arcs)
        if self.guide:
            loss = loss + self.settings.loss.guide * self.guide.loss(encoded, pieces)
        if frames:
            loss = loss + self._frame_loss(states, frames, spans)
        if events and self.factuality:
            of_events = self.factuality.loss(states, events, events["factuality"])
            loss = loss + self.settings.loss.factuality * of_events
        return loss

    def _word_loss(self, states: Tensor, wanted: Tensors) -> Tensor:
        weights = self.settings.loss
        loss = weights.relation * _cross_entropy(self.parser.relation(states), wanted["relation"])
        for name, weight in (
            ("pos", weights.pos),
            ("lemma", weights.lemma),
            ("mention", weights.mention),
            ("opening", weights.brackets),
            ("closing", weights.brackets),
        ):
            loss = loss + weight * _cross_entropy(self.taggers[name](states), wanted[name])
        against_zero = functional.pad(self.detector(states), (1, 0))  # [words, 2]
        return loss + weights.predicate * _cross_entropy(against_zero, wanted["predicate"])

    def _arc_loss(self, states: Tensor, arcs: Tensors) -> Tensor:
        scores = self.parser(take(states, arcs["words"]))  # [sentences, words, words]
        scores = scores.masked_fill(arcs["padding"][:, None], IMPOSSIBLE)
        return self.settings.loss.arc * _cross_entropy(scores, arcs["heads"])

    def _frame_loss(self, states: Tensor, frames: Tensors, spans: Tensors) -> Tensor:
        sense_scores, tag_scores, head_scores = self._score_roles(states, frames, frames["natural"])
        weights = self.settings.loss
        loss = weights.sense * _cross_entropy(sense_scores, frames["senses"])
        if spans:
            loss = loss + weights.span_head * _span_head_loss(head_scores[:, :, 0], spans)
        tag_scores = tag_scores.float().log_softmax(dim=2)
        of_tags = -(frames["shares"] * tag_scores.gather(2, frames["tags"])).sum(dim=(1, 2))
        if self.settings.crf:  # A frame with a tag missing is no sequence, and is left out.
            is_whole = frames["shares"].sum(dim=(1, 2)) == frames["lengths"]
            of_tags = (of_tags + log_partition(tag_scores, frames["lengths"])) * is_whole
        return loss + of_tags.sum()

    def _score_roles(
        self, states: Tensor, batch: Tensors, natural: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        predicates = take(states, batch["predicates"])
        senses = self.senses(predicates, batch["candidates"], natural)
        tag_scores, head_scores = self.roles(states, batch, senses, natural)
        return senses.scores, tag_scores, head_scores

    def _tensors(self, arrays: Arrays) -> Tensors:
        device = self.detector.weight.device
        return {
            name: torch.from_numpy(array).to(device, non_blocking=True)
            for name, array in arrays.items()
        }

    def _with_states(self, states: Floats, batch: RoleInput | None = None) -> Tensors:
        tensors = self._tensors({"states": states, **(batch._asdict() if batch else {})})
        return tensors | {"states": tensors["states"].to(self.detector.weight.dtype)}

    @property
    def batch_pieces(self) -> int:
        return GPU_BATCH_PIECES if self.detector.weight.is_cuda else CPU_BATCH_PIECES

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
        tensors = self._with_states(states, batch)
        natural = torch.ones_like(tensors["predicates"], dtype=torch.bool)
        return RoleOutput(*map(_array, self._score_roles(tensors["states"], tensors, natural)))

    @torch.no_grad()
    def score_factuality(self, states: Floats, batch: RoleInput) -> Floats | None:
        if self.factuality is None:
            return None
        tensors = self._with_states(states, batch)
        scores = self.factuality(tensors["states"], tensors)
        return _array(scores.clamp(-MAX_FACTUALITY, MAX_FACTUALITY))

    @torch.no_grad()
    def parse(self, states: Floats) -> ParserOutput:
        tensor = self._with_states(states)["states"]
        return ParserOutput(_array(self.parser(tensor)), _array(self.parser.relation(tensor)))

    def annotator(self) -> OnePassAnnotator:
        return OnePassAnnotator(self, self.words, self.vocabulary, self.settings.decoding)

    def export(self, folder: Path, data: TrainingData) -> Decoding:
        export(self, folder, data.train + data.replay)
        return self.settings.decoding


def _array(tensor: Tensor) -> Floats:
    return tensor.float().cpu().numpy()


def _cross_entropy(scores: Tensor, wanted: Tensor) -> Tensor:
    flat = scores.flatten(0, -2).float()
    return functional.cross_entropy(flat, wanted.flatten(), reduction="sum")


def _span_head_loss(scores: Tensor, spans: Tensors) -> Tensor:
    """A softmax over the tokens of each gold span, given `scores` [predicates, tokens]."""
    position = torch.arange(scores.shape[1], device=scores.device)
    outside = (position < spans["firsts"][:, None]) | (position >= spans["stops"][:, None])
    inside = take(scores, spans["frames"]).masked_fill(outside, IMPOSSIBLE)  # [spans, tokens]
    return _cross_entropy(inside, spans["heads"])
