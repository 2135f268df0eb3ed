"""Labelling with features: get a tree, prune, identify, classify, infer."""

import warnings
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from rolecall.decoding import bio
from rolecall.decoding.ilp import NULL, RoleIlp, without_overlaps
from rolecall.document import Argument, Constituent, Frame, Particle, Sentence, make_argument
from rolecall.errors import InputError
from rolecall.runtime.annotator import CONFIDENCE_DIGITS, Options, Sources, Syntax
from rolecall.runtime.folder import ModelFolder
from rolecall.syntax.phrases import Node, leaves_of
from rolecall.systems.published.base import (
    VOCABULARY,
    PublishedAnnotator,
    SentenceWindow,
    batches,
    restore,
    sentence_windows,
    tokens_of,
)
from rolecall.systems.published.features.candidates import Features, lemma_key
from rolecall.systems.published.features.network import Network, Settings, Vocabulary
from rolecall.systems.published.senses import usual_frame
from rolecall.systems.published.tagger import Tagger


class FeatureAnnotator(PublishedAnnotator):
    uses_syntax = True

    def __init__(
        self,
        network: Network,
        vocabulary: Vocabulary,
        settings: Settings,
        tagger: Tagger,
        syntax: Syntax | None,
    ) -> None:
        super().__init__()
        self._network, self._vocabulary, self._settings = network, vocabulary, settings
        self._syntax, self.reads_tags = syntax, syntax != "own"  # A tree's tags are part of it.
        self._tagger, self._infer = tagger, RoleIlp(vocabulary.roles)
        self._core = bio.core_labels(vocabulary.roles)
        self._allowed = vocabulary.frames if settings.decoding.frame_files else {}
        if settings.decoding.ilp and settings.decoding.frame_files and not vocabulary.frames:
            warnings.warn(
                "this features model has no frame files, so its ILP lets any predicate take any "
                "numbered role; run `rolecall data prepare frames` before `rolecall train`, or "
                "train with --set model.decoding.frame_files=false",
                stacklevel=1,
            )

    def sources(self, sentence: Sentence) -> Sources:
        if not self._takes_tree(sentence):
            return Sources("own", self._tagger.signature)
        is_tagged = any(token.pos for token in sentence.tokens)
        return Sources("input", "input" if is_tagged else self._tagger.signature)

    def _takes_tree(self, sentence: Sentence) -> bool:
        return bool(sentence.constituents) and self._syntax != "own"

    def annotate(self, sentences: Sequence[tuple[str, Sentence]], options: Options) -> None:
        unparsed = []
        for (text, sentence), tagged in zip(sentences, self._tagger(sentences), strict=True):
            has_tree = self._takes_tree(sentence)
            if self._syntax == "input" and sentence.tokens and not has_tree:
                words = text[sentence.start : sentence.end][:40]
                raise InputError(f"constituency trees were asked for, and {words!r} has none")
            for token, own in zip(sentence.tokens, tagged.tokens, strict=True):
                token.lemma, token.pos = own.lemma, token.pos if has_tree and token.pos else own.pos
            if not has_tree:
                sentence.constituents = []
                unparsed.append((text, sentence))
        self._parse(unparsed)
        for text, sentence in sentences:
            leaves = leaves_of(sentence) if sentence.predicates else []
            for index in sentence.predicates or ():
                sentence.frames.append(self._frame(text, sentence, leaves[index]))

    def _parse(self, sentences: Sequence[tuple[str, Sentence]]) -> None:
        """Each part of a long sentence gets a tree of its own."""
        parts = (
            SentenceWindow(p.text, p.sentence, p.owned, p.owned)
            for p in sentence_windows(sentences)
        )
        for batch in batches(part for part in parts if part.tokens):
            trees = self._network.parser.parse(list(map(tokens_of, batch)))
            for part, tree in zip(batch, trees, strict=True):
                part.sentence.constituents += (
                    Constituent(phrase.label, [part.tokens.start + edge for edge in phrase.tokens])
                    for phrase in tree
                )
        for _, sentence in sentences:
            sentence.constituents.sort(key=lambda phrase: phrase.tokens[0])

    def _frame(self, text: str, sentence: Sentence, predicate: Node) -> Frame:
        frame = usual_frame(self._vocabulary.usual, sentence, predicate.first)
        tokens = sentence.tokens
        for node, label, probability in self._arguments(sentence, predicate):
            if label != bio.PREDICATE_LABEL:
                role = self._vocabulary.roles[label]
                frame.arguments.append(make_argument(text, tokens, role, node.first, node.stop))
                frame.arguments[-1].confidence = round(probability, CONFIDENCE_DIGITS)
            elif node.stop - node.first == 1:
                token = tokens[node.first]
                frame.predicate.particles.append(
                    Particle(node.first, token.text, token.start, token.end)
                )
        return frame

    def _arguments(self, sentence: Sentence, predicate: Node) -> Iterator[tuple[Node, int, float]]:
        describe = Features(sentence.tokens, predicate)
        if not (rows := list(map(describe, describe.candidates))):
            return
        identifier, classifier = self._network.identifier, self._network.classifier
        odds = identifier(identifier.number(rows))[:, 0].sigmoid().tolist()
        survivors = [n for n, odd in enumerate(odds) if odd > self._settings.identifier_threshold]
        if not survivors:
            return
        scores = classifier(classifier.number([rows[number] for number in survivors]))
        probabilities = scores.float().softmax(dim=1).cpu().numpy()
        nodes = [describe.candidates[number] for number in survivors]
        labels = self._assign(sentence, predicate, nodes, probabilities)
        for node, label, row in zip(nodes, labels, probabilities, strict=True):
            if label != NULL:
                yield node, label, row.item(label)

    def _assign(
        self,
        sentence: Sentence,
        predicate: Node,
        nodes: Sequence[Node],
        probabilities: NDArray[np.float32],
    ) -> list[int]:
        spans, roles = [(node.first, node.stop) for node in nodes], self._vocabulary.roles
        decoding, token = self._settings.decoding, sentence.tokens[predicate.first]
        if not decoding.ilp:
            best = [NULL if n == len(roles) else n for n in probabilities.argmax(axis=1).tolist()]
            kept = set(without_overlaps(spans, best, probabilities))
            return [label if one in kept else NULL for one, label in enumerate(best)]
        allowed = self._allowed.get(lemma_key(token))
        absent = {n for n in self._core if allowed is not None and roles[n] not in allowed}
        labels, is_optimal = self._infer(spans, probabilities, absent, decoding.seconds)
        if not is_optimal:
            warnings.warn(
                f"the solver hit its limit of {decoding.seconds:g} s on {token.text!r} at "
                f"character {token.start}, so that frame is valid but may not be the best",
                stacklevel=1,
            )
        return labels

    def explain(
        self, sentence: Sentence, frame: Frame, argument: Argument
    ) -> tuple[str, list[tuple[str, float]]]:
        """An argument's rival label, and how far each feature favours its own over that one."""
        describe = Features(sentence.tokens, leaves_of(sentence)[frame.predicate.index])
        node = next(n for n in describe.candidates if [n.first, n.stop] == argument.tokens)
        features, classifier = describe(node), self._network.classifier
        numbers, labels = classifier.number([features]), [*self._vocabulary.roles, "no role"]
        own = labels.index(argument.role)
        rival = next(
            n for n in classifier(numbers)[0].argsort(descending=True).tolist() if n != own
        )
        weights = classifier.weights.weight[numbers[0].tolist()]  # [features, labels]
        margins = zip(features, (weights[:, own] - weights[:, rival]).tolist(), strict=True)
        return labels[rival], sorted(margins, key=lambda pair: -abs(pair[1]))


def load_annotator(
    folder: ModelFolder, device: str, options: Options, threads: int | None
) -> FeatureAnnotator:
    settings, vocabulary = folder.settings(Settings), folder.read_json(VOCABULARY, Vocabulary)
    network = Network(settings, vocabulary)
    restore(network, folder, device, threads)
    tagger = Tagger.of_stored(folder, settings)
    return FeatureAnnotator(network, vocabulary, settings, tagger, options.syntax)
