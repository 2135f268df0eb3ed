"""Labelling with a highway model: detect predicates, tag each one's arguments, decode."""

from collections.abc import Sequence

import numpy as np

from rolecall.decoding import bio
from rolecall.document import Sentence
from rolecall.runtime.annotator import Options, TagScores
from rolecall.runtime.folder import ModelFolder
from rolecall.runtime.tagging import fill_frame
from rolecall.systems.published.base import (
    VOCABULARY,
    PublishedAnnotator,
    Query,
    batches,
    restore,
    sentence_windows,
)
from rolecall.systems.published.highway.network import Network, Settings, Vocabulary
from rolecall.systems.published.per_predicate import queries_of
from rolecall.systems.published.senses import usual_frame


class HighwayAnnotator(PublishedAnnotator):
    def __init__(self, network: Network, vocabulary: Vocabulary) -> None:
        super().__init__()
        self._network = network
        self._usual = vocabulary.usual
        self.bio_roles = vocabulary.roles

    def annotate(self, sentences: Sequence[tuple[str, Sentence]], options: Options) -> None:
        for batch in batches(
            sentence_windows(pair for pair in sentences if pair[1].predicates is None)
        ):
            chosen = self._network.predicate_scores(batch).argmax(dim=2).tolist()
            for (_, sentence, tokens, owned), row in zip(batch, chosen, strict=True):
                sentence.predicates = sentence.predicates or []
                sentence.predicates += (index for index in owned if row[index - tokens.start])
        for queries in batches(queries_of(sentences)):
            self._label(queries, options)

    def _label(self, queries: Sequence[Query], options: Options) -> None:
        tags = self._network.tag_scores(queries).float().cpu().numpy()
        places = np.array([query.predicate - query.tokens.start for query in queries])
        bio.fix_predicates(tags, places)
        for (text, sentence, index, tokens), row in zip(queries, tags, strict=True):
            scores = TagScores(tokens.start, bio.log_softmax(row[: len(tokens)]))
            if options.on_tags:
                options.on_tags(sentence, index, scores)
            frame = usual_frame(self._usual, sentence, index)
            spans, thresholds = bio.decode(scores.tags), self.thresholds_under(options)
            fill_frame(text, sentence, frame, scores, self.bio_roles, spans, thresholds)
            sentence.frames.append(frame)


def load_annotator(
    folder: ModelFolder, device: str, options: Options, threads: int | None
) -> HighwayAnnotator:
    vocabulary = folder.read_json(VOCABULARY, Vocabulary)
    network = Network(folder.settings(Settings), vocabulary)
    restore(network, folder, device, threads)
    return HighwayAnnotator(network, vocabulary)
