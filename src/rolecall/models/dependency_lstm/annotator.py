"""Labelling with the dependency labeller: get predicates and tags, then a role for each token."""

from collections.abc import Sequence

from msgspec.structs import replace

from rolecall.document import Frame, Sentence, Token, make_argument, make_predicate
from rolecall.errors import InputError
from rolecall.formats.conll09 import with_predicted_tags
from rolecall.models.dependency_lstm.network import (
    FROM_INPUT,
    NO_ROLE,
    Network,
    Settings,
    Vocabulary,
    lemma_of,
)
from rolecall.models.per_predicate import VOCABULARY, PerPredicateAnnotator, Query, restore
from rolecall.models.vectors import UNKNOWN
from rolecall.runtime.annotator import CONFIDENCE_DIGITS, Options, run
from rolecall.runtime.folder import ModelFolder
from rolecall.runtime.systems import open_annotator


class DependencyAnnotator(PerPredicateAnnotator):
    def __init__(self, network: Network, vocabulary: Vocabulary, settings: Settings) -> None:
        super().__init__()
        self._network, self._vocabulary = network, vocabulary
        self.reads_tags = settings.tagger == FROM_INPUT
        self._tagger = None
        if not self.reads_tags:
            self._tagger = open_annotator(ModelFolder.find(settings.tagger), "cpu", Options(), None)

    def prepare(self, sentences: Sequence[tuple[str, Sentence]], options: Options) -> None:
        wanting, copies = [], []
        for text, sentence in sentences:
            sentence.heads_only = True
            predicted = with_predicted_tags(sentence)
            sentence.tokens = predicted or sentence.tokens
            if self._tagger is None:
                _check_is_tagged(text, sentence)
            elif not predicted or sentence.predicates is None:
                bare = self._tagger.unanswered(sentence.tokens)
                copies.append((text, replace(sentence, tokens=bare, frames=[])))
                wanting.append((sentence, not predicted))
        if self._tagger is None:
            return
        run(self._tagger, copies, Options())
        for (sentence, wants_tags), (_, copy) in zip(wanting, copies, strict=True):
            if wants_tags:
                for token, tagged in zip(sentence.tokens, copy.tokens, strict=True):
                    token.pos, token.lemma = tagged.pos, tagged.lemma
            if sentence.predicates is None:
                sentence.predicates = [frame.predicate.index for frame in copy.frames]

    def label(self, queries: Sequence[Query], options: Options) -> None:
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
    restore(network, folder, device, options, threads)
    return DependencyAnnotator(network, vocabulary, settings)
