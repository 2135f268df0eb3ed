"""A batch of sentences as the arrays that the loss reads. Making them needs no weights."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rolecall.document import ROOT, Frame, Sentence
from rolecall.systems.common.labels import IGNORED, numbered
from rolecall.systems.one_pass.network import EncoderInput, Integers, Query, RoleInput
from rolecall.systems.one_pass.train import labels
from rolecall.systems.one_pass.train.settings import Settings
from rolecall.systems.one_pass.train.targets import RoleTargets
from rolecall.systems.one_pass.train.translations import Translations
from rolecall.systems.one_pass.vocabulary import Vocabulary
from rolecall.systems.system import TrainingData
from rolecall.text.pieces import Word, WordEncoder, without_uses

Arrays = dict[str, NDArray[Any]]


class Batch(NamedTuple):
    """The last three are empty where the batch has no such labels."""

    pieces: Arrays
    """An `EncoderInput`."""
    words: Arrays
    """Each tagger's targets, `relation` and `predicate`, all [words]."""
    arcs: Arrays
    frames: Arrays
    """A `RoleInput`, and the targets of its predicates."""
    spans: Arrays
    events: Arrays
    """A `RoleInput` of the predicates that have a `factuality`, and that."""


class BatchBuilder:
    def __init__(
        self,
        settings: Settings,
        vocabulary: Vocabulary,
        words: WordEncoder,
        label_sets: Mapping[str, Sequence[Any]],
        data: TrainingData,
        translations: Translations,
    ) -> None:
        self._translations = translations
        self._settings, self._inventory, self._words = settings, vocabulary.inventory, words
        self._numbers = {name: numbered(found) for name, found in label_sets.items()}
        self._numbers["relation"] = numbered(vocabulary.relations)
        # Soft tags that are cut to the likeliest few need not add up to any well-formed sequences.
        self._targets = RoleTargets(vocabulary.roles, None if settings.crf else data.soft_labels)
        self._rolesets = numbered(vocabulary.inventory.rolesets)
        self._has_examples = bool(data.examples)

    def __call__(self, sentences: Sequence[Sentence], random: Random) -> Batch:
        words = [self._noisy_words(sentence, random) for sentence in sentences]
        firsts = [0, *accumulate(len(sentence.tokens) for sentence in sentences[:-1])]
        frames = [frame for sentence in sentences for frame in sentence.frames]
        of_frames = self._frame_targets(sentences, firsts) if frames else {}
        return Batch(
            EncoderInput.of(words, self._words.special)._asdict(),
            self._word_targets(sentences),
            _arcs(sentences, firsts),
            of_frames,
            _spans(frames),
            _events(frames, of_frames),
        )

    def _noisy_words(self, sentence: Sentence, random: Random) -> list[Word]:
        predicates = {frame.predicate.index for frame in sentence.frames}
        # Some sentences stay nearly as they are, and others become mostly foreign.
        switching = 2 * self._settings.code_switching * random.random()
        words = []
        for index, token in enumerate(sentence.tokens):
            word = self._words(token.text)
            if random.random() < self._settings.word_dropout and index not in predicates:
                word = Word(word.form, (self._words.special.unknown,), without_uses(word.trait))
            elif random.random() < self._settings.lexicon_dropout:
                word = word._replace(trait=without_uses(word.trait))
            others = self._translations.get(word.pieces[0]) if len(word.pieces) == 1 else None
            if others and random.random() < switching:
                word = word._replace(pieces=(random.choice(others),))
            words.append(word)
        return words

    def _word_targets(self, sentences: Sequence[Sentence]) -> Arrays:
        tokens = [token for sentence in sentences for token in sentence.tokens]
        brackets = [labels.bracket_labels(sentence) for sentence in sentences]
        wanted: dict[str, Iterable[Any]] = {
            "relation": (token.relation for token in tokens),
            "pos": (token.pos for token in tokens),
            "lemma": map(labels.lemma_rule, tokens),
            "mention": (label for s in sentences for label in labels.mention_labels(s)),
            "opening": (label for row, _ in brackets for label in row),
            "closing": (label for _, row in brackets for label in row),
        }
        targets = {
            name: _integers([self._numbers[name].get(label, IGNORED) for label in found])
            for name, found in wanted.items()
        }
        is_predicate = []
        for sentence in sentences:
            row = [IGNORED if sentence.partial else 0] * len(sentence.tokens)
            for frame in sentence.frames:
                row[frame.predicate.index] = 1
            is_predicate += row
        return targets | {"predicate": _integers(is_predicate)}

    def _frame_targets(self, sentences: Sequence[Sentence], firsts: list[int]) -> Arrays:
        frames, queries, senses, natural = [], [], [], []
        for sentence, first in zip(sentences, firsts, strict=True):
            for frame in sentence.frames:
                form = self._words(frame.predicate.text).form
                candidates = self._inventory.candidates(self._inventory.lemmas(form))
                number = self._rolesets.get(frame.predicate.roleset)
                if self._settings.open_senses:
                    senses.append(IGNORED if number is None else number)
                else:
                    senses.append(candidates.index(number) if number in candidates else IGNORED)
                place = first + frame.predicate.index
                queries.append(Query(place, first, len(sentence.tokens), candidates))
                frames.append((sentence, frame))
                natural.append(not (sentence.partial and self._has_examples))
        batch = RoleInput.of(queries)
        tags, shares = self._targets(frames, batch.tokens.shape[1])
        wanted: Arrays = {"tags": tags, "shares": shares, "senses": _integers(senses)}
        return batch._asdict() | wanted | {"natural": np.array(natural)}


def _integers(values: Sequence[Any]) -> Integers:
    return np.array(values, np.int64)


def _arcs(sentences: Sequence[Sentence], firsts: list[int]) -> Arrays:
    """Each is [sentences, tokens]."""
    lengths = _integers([len(sentence.tokens) for sentence in sentences])[:, None]
    position = np.arange(lengths.max())
    heads = np.full((len(sentences), len(position)), IGNORED, np.int64)
    for row, sentence in zip(heads, sentences, strict=True):
        row[: len(sentence.tokens)] = [
            IGNORED if token.head is None else index if token.head == ROOT else token.head
            for index, token in enumerate(sentence.tokens)
        ]
    words = _integers(firsts)[:, None] + np.minimum(position, lengths - 1)
    return {"words": words, "padding": position >= lengths, "heads": heads}


def _spans(frames: Sequence[Frame]) -> Arrays:
    """The arguments that have a head word."""
    spans = [
        (row, *argument.tokens, argument.head)
        for row, frame in enumerate(frames)
        for argument in frame.arguments
        if argument.head is not None and argument.head in range(*argument.tokens)
    ]
    if not spans:
        return {}
    return dict(zip(("frames", "firsts", "stops", "heads"), _integers(spans).T.copy(), strict=True))


def _events(frames: Sequence[Frame], of_frames: Arrays) -> Arrays:
    rows = [row for row, frame in enumerate(frames) if frame.predicate.factuality is not None]
    if not rows:
        return {}
    wanted = np.array([frames[row].predicate.factuality for row in rows], np.float32)
    return {name: of_frames[name][rows] for name in RoleInput._fields} | {"factuality": wanted}
