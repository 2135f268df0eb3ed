"""Labelling with the dependency labeller: get predicates and tags, then a role for each token."""

from collections.abc import Sequence

from rolecall.document import Frame, Sentence, Token, make_argument, make_predicate
from rolecall.errors import InputError
from rolecall.formats.corpora.conll09 import with_predicted_tags
from rolecall.runtime.annotator import CONFIDENCE_DIGITS, Options, Sources
from rolecall.runtime.folder import ModelFolder
from rolecall.systems.published.base import VOCABULARY, PublishedAnnotator, Query, batches, restore
from rolecall.systems.published.dependency_lstm.network import (
    FROM_INPUT,
    NO_ROLE,
    Network,
    Settings,
    Vocabulary,
    lemma_of,
)
from rolecall.systems.published.per_predicate import queries_of
from rolecall.systems.published.tagger import Tagger
from rolecall.systems.published.vectors import UNKNOWN


class DependencyAnnotator(PublishedAnnotator):
    def __init__(self, network: Network, vocabulary: Vocabulary, tagger: Tagger | None) -> None:
        """Without a tagger, it reads the input's own tags."""
        super().__init__()
        self._network, self._vocabulary = network, vocabulary
        self._tagger, self.reads_tags = tagger, tagger is None

    def sources(self, sentence: Sentence) -> Sources:
        if with_predicted_tags(sentence):
            return Sources("none", "input-predicted")
        return Sources("none", self._tagger.signature if self._tagger else "input")

    def annotate(self, sentences: Sequence[tuple[str, Sentence]], options: Options) -> None:
        predicted = [with_predicted_tags(sentence) for _, sentence in sentences]
        lacking = [
            pair
            for pair, tokens in zip(sentences, predicted, strict=True)
            if not tokens or pair[1].predicates is None
        ]
        if self._tagger:
            for (_, sentence), tagged in zip(lacking, self._tagger(lacking), strict=True):
                for token, own in zip(sentence.tokens, tagged.tokens, strict=True):
                    token.pos, token.lemma = own.pos, own.lemma
        for (text, sentence), tokens in zip(sentences, predicted, strict=True):
            sentence.heads_only, sentence.tokens = True, tokens or sentence.tokens
            if not self._tagger:
                _check_is_tagged(text, sentence)
        for queries in batches(queries_of(sentences)):
            self._label(queries)

    def _label(self, queries: Sequence[Query]) -> None:
        roles, senses = (scores.float().softmax(-1).max(-1) for scores in self._network(queries))
        for row, query in enumerate(queries):
            text, sentence, index, tokens = query
            if (sense := int(senses.indices[row])) == UNKNOWN:
                roleset, sureness = f"{lemma_of(query, index)}.01", None
            else:
                roleset = self._vocabulary.rolesets[sense]
                sureness = round(float(senses.values[row]), CONFIDENCE_DIGITS)
            frame = Frame(make_predicate(sentence.tokens, index, roleset), [])
            frame.predicate.confidence = sureness
            chosen = (tokens, roles.indices[row].tolist(), roles.values[row].tolist())
            for head, number, confidence in zip(*chosen, strict=False):  # Less the padding.
                if number != NO_ROLE:
                    role = self._vocabulary.roles[number]
                    argument = make_argument(text, sentence.tokens, role, head, head + 1, head)
                    argument.confidence = round(confidence, CONFIDENCE_DIGITS)
                    frame.arguments.append(argument)
            sentence.frames.append(frame)


def has_tags(tokens: Sequence[Token]) -> bool:
    return any(token.pos for token in tokens) and any(token.lemma for token in tokens)


def _check_is_tagged(text: str, sentence: Sentence) -> None:
    if sentence.predicates is None or (sentence.predicates and not has_tags(sentence.tokens)):
        lacks = "given predicates" if sentence.predicates is None else "tags"
        raise InputError(
            "this model needs input with parts of speech, lemmas and predicates (--predicates "
            f"given), and {text[sentence.start : sentence.end][:40]!r} has no {lacks}"
        )


def load_annotator(
    folder: ModelFolder, device: str, options: Options, threads: int | None
) -> DependencyAnnotator:
    settings, vocabulary = folder.settings(Settings), folder.read_json(VOCABULARY, Vocabulary)
    network = Network(settings, vocabulary)
    restore(network, folder, device, threads)
    tagger = None if settings.tagger == FROM_INPUT else Tagger.of_stored(folder, settings)
    return DependencyAnnotator(network, vocabulary, tagger)
