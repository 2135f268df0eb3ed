"""Labelling with LISA or SA: one encoding gives tags, predicates, a tree and every frame."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor

from rolecall.decoding import bio
from rolecall.decoding.mst import best_tree
from rolecall.document import ROOT, Sentence
from rolecall.errors import InputError
from rolecall.runtime.annotator import CONFIDENCE_DIGITS, Options, Syntax, TagScores
from rolecall.runtime.folder import ModelFolder
from rolecall.runtime.tagging import fill_frame
from rolecall.syntax.dependencies import has_tree
from rolecall.systems.common.labels import numbered
from rolecall.systems.published.base import (
    VOCABULARY,
    PublishedAnnotator,
    SentenceWindow,
    batches,
    padded,
    restore,
    sentence_windows,
)
from rolecall.systems.published.lisa.network import (
    Network,
    Parser,
    Settings,
    Vocabulary,
    given_heads,
)
from rolecall.systems.published.senses import usual_frame

_PREDICATES_AT_ONCE = 128


class LisaAnnotator(PublishedAnnotator):
    def __init__(self, network: Network, vocabulary: Vocabulary, syntax: Syntax | None) -> None:
        super().__init__()
        self._network, self._vocabulary = network, vocabulary
        self.bio_roles = vocabulary.roles
        self.uses_syntax = self.gives_trees = network.parser is not None
        self.reads_heads = self.uses_syntax and syntax == "input"
        self._pos = list(dict.fromkeys(pos for pos, _ in vocabulary.tags))
        numbers = numbered(self._pos)
        # These sum the joint tags' probabilities into each part of speech's, and a predicate's.
        self._to_pos = np.eye(len(self._pos))[[numbers[pos] for pos, _ in vocabulary.tags]]
        self._to_predicate = np.array([is_predicate for _, is_predicate in vocabulary.tags])

    def annotate(self, sentences: Sequence[tuple[str, Sentence]], options: Options) -> None:
        for text, sentence in sentences if self.reads_heads else ():
            if not has_tree(sentence.tokens):
                words = text[sentence.start : sentence.end][:40]
                raise InputError(
                    f"the input's trees were asked for, and {words!r} has none; "
                    "give CoNLL-U, or --parses"
                )
        for batch in batches(sentence_windows(sentences)):
            device = self._network.transitions.device
            heads = padded(map(given_heads, batch), device) if self.reads_heads else None
            encoded = self._network(batch, heads)
            if self._network.parser and heads is None:
                self._parse(batch, self._network.parser, encoded.arcs, encoded.parser_states)
            found = self._tag(batch, encoded.tags)
            for start in range(0, len(found), _PREDICATES_AT_ONCE):
                part = found[start : start + _PREDICATES_AT_ONCE]
                self._add_frames(batch, encoded.states, part, options)

    def _tag(
        self, batch: Sequence[SentenceWindow], scores: Tensor
    ) -> list[tuple[int, int, float | None]]:
        """Set parts of speech, and return each predicate's row, place and probability."""
        joint = scores.float().softmax(dim=2).cpu().numpy()
        pos, odds = (joint @ self._to_pos).argmax(axis=2), joint @ self._to_predicate
        found: list[tuple[int, int, float | None]] = []
        for row, (_, sentence, tokens, owned) in enumerate(batch):
            for index in owned:
                place = index - tokens.start
                sentence.tokens[index].pos = self._pos[pos[row, place]]
                if sentence.predicates is None and odds[row, place] > 0.5:
                    found.append((row, place, round(odds.item(row, place), CONFIDENCE_DIGITS)))
            given = set(filter(owned.__contains__, sentence.predicates or ()))
            found += [(row, index - tokens.start, None) for index in given]
        return found

    def _parse(
        self, batch: Sequence[SentenceWindow], parser: Parser, arcs: Tensor, states: Tensor
    ) -> None:
        """Each window of a long sentence gets a tree of its own."""
        rows, scores = [], arcs.log_softmax(dim=2).cpu().numpy()
        for (_, sentence, tokens, owned), own in zip(batch, scores, strict=True):
            part = slice(owned.start - tokens.start, owned.stop - tokens.start)
            rows.append(list(range(len(tokens))))
            for index, head in zip(owned, best_tree(own[part, part]) if owned else (), strict=True):
                sentence.tokens[index].head = ROOT if head == ROOT else owned.start + head
                if head != ROOT:
                    rows[-1][index - tokens.start] = part.start + head
        relations = parser.relation_scores(states, padded(rows, states.device)).argmax(dim=2)
        names = self._vocabulary.relations or ["dep"]
        for (_, sentence, tokens, owned), row in zip(batch, relations.tolist(), strict=True):
            for index in owned:
                token = sentence.tokens[index]
                token.relation = "root" if token.head == ROOT else names[row[index - tokens.start]]

    def _add_frames(
        self,
        batch: Sequence[SentenceWindow],
        states: Tensor,
        found: Sequence[tuple[int, int, float | None]],
        options: Options,
    ) -> None:
        tags = self._network.role_scores(states, [one[:2] for one in found]).float().cpu().numpy()
        bio.fix_predicates(tags, np.array([place for _, place, _ in found]))
        transitions = self._network.transitions.cpu().numpy()
        for (row, place, probability), own in zip(found, tags, strict=True):
            text, sentence, tokens, _ = batch[row]
            scores = TagScores(tokens.start, bio.log_softmax(own[: len(tokens)]))
            if options.on_tags:
                options.on_tags(sentence, tokens[place], scores)
            frame = usual_frame(self._vocabulary.usual, sentence, tokens[place])
            frame.predicate.confidence = probability
            spans = bio.viterbi_with_transitions(scores.tags, transitions)
            fill_frame(
                text, sentence, frame, scores, self.bio_roles, spans, self.thresholds_under(options)
            )
            sentence.frames.append(frame)


def load_annotator(
    folder: ModelFolder, device: str, options: Options, threads: int | None
) -> LisaAnnotator:
    vocabulary = folder.read_json(VOCABULARY, Vocabulary)
    network = Network(folder.settings(Settings), vocabulary)
    restore(network, folder, device, threads)
    return LisaAnnotator(network, vocabulary, options.syntax)
