"""Labelling with a highway model: detect predicates, tag each one's arguments, decode."""

from collections.abc import Sequence

import numpy as np

from rolecall.decoding import bio
from rolecall.document import Frame, Sentence, make_predicate
from rolecall.models.highway.network import Network, Settings, Vocabulary
from rolecall.models.per_predicate import (
    VOCABULARY,
    PerPredicateAnnotator,
    Query,
    restore,
    token_windows,
)
from rolecall.models.vectors import word_key
from rolecall.runtime.annotator import Options, TagScores
from rolecall.runtime.folder import ModelFolder
from rolecall.runtime.tagging import fill_frame


class HighwayAnnotator(PerPredicateAnnotator):
    def __init__(self, network: Network, vocabulary: Vocabulary) -> None:
        super().__init__()
        self._network = network
        self._usual = vocabulary.usual
        self.bio_roles = vocabulary.roles

    def prepare(self, sentences: Sequence[tuple[str, Sentence]], options: Options) -> None:
        passages, owners = [], {}
        for text, sentence in sentences:
            if sentence.predicates is None:
                sentence.predicates = found = list[int]()
                for tokens, owned in token_windows(sentence):
                    passages.append(Query(text, sentence, tokens.start, tokens))
                    owners[id(passages[-1])] = owned, found
        for batch in self.batches(passages):
            chosen = self._network.predicate_scores(batch).argmax(dim=2).tolist()
            for passage, row in zip(batch, chosen, strict=True):
                owned, found = owners[id(passage)]
                found += (index for index in owned if row[index - passage.tokens.start])

    def label(self, queries: Sequence[Query], options: Options) -> None:
        tags = self._network.tag_scores(queries).float().cpu().numpy()
        places = np.array([query.predicate - query.tokens.start for query in queries])
        bio.fix_predicates(tags, places)
        for (text, sentence, index, tokens), row in zip(queries, tags, strict=True):
            scores = TagScores(tokens.start, bio.log_softmax(row[: len(tokens)]))
            if options.on_tags:
                options.on_tags(sentence, index, scores)
            # The paper's system has no senses, so each word gets its usual one.
            word = word_key(sentence.tokens[index].text)
            roleset, lemma, kind = self._usual.get(word, (f"{word}.01", word, None))
            frame = Frame(make_predicate(sentence.tokens, index, roleset), [])
            frame.predicate.lemma, frame.predicate.kind = lemma, kind or "verb"
            fill_frame(text, sentence, frame, scores, self.bio_roles, bio.decode(scores.tags))
            sentence.frames.append(frame)


def load_annotator(
    folder: ModelFolder, device: str, options: Options, threads: int | None
) -> HighwayAnnotator:
    vocabulary = folder.read_json(VOCABULARY, Vocabulary)
    network = Network(folder.settings(Settings), vocabulary)
    restore(network, folder, device, options, threads)
    return HighwayAnnotator(network, vocabulary)
