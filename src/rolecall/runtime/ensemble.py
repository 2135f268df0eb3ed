"""A product of experts over one or more BIO models, decoded under chosen constraints."""

import dataclasses
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from statistics import fmean

import numpy as np
from msgspec.structs import replace

from rolecall.decoding import bio
from rolecall.decoding.astar import ConstrainedDecoder, Penalties
from rolecall.document import Sentence
from rolecall.errors import InputError, ModelError
from rolecall.runtime.annotator import (
    FACTUALITY_DIGITS,
    Annotator,
    Job,
    Options,
    Sources,
    TagScores,
    length_batches,
    run,
)
from rolecall.runtime.tagging import fill_frame, phrases_of

_JOB_TOKENS = 4000


class Ensemble(Annotator):
    """The first member finds the predicates, their senses and the head words.

    Its thresholds hold too. Factuality is the mean of the members that give one.
    """

    def __init__(self, members: Sequence[tuple[str, Annotator]], penalties: Penalties) -> None:
        """`members` come with the names that messages give them."""
        self._members = [member for _, member in members]
        self.bio_roles = self._members[0].bio_roles
        self.gives_trees = self._members[0].gives_trees
        self.thresholds = self._members[0].thresholds
        self._columns = []  # For each member, where it has each of the first member's tags.
        for name, member in members:
            if not member.bio_roles:
                raise ModelError(f"{name} gives no BIO tags, which constraints and ensembles need")
            if odd := sorted(set(member.bio_roles) ^ set(self.bio_roles)):
                raise ModelError(
                    f"{members[0][0]} and {name} have different labels, so they cannot form an "
                    f"ensemble; only one has {', '.join(odd[:5])}"
                )
            self._columns.append(bio.tag_mapping(self.bio_roles, member.bio_roles))
        self.reads_heads = any(member.reads_heads for member in self._members)
        self._needs_phrases = penalties.syntax > 0
        self._decode = ConstrainedDecoder(self.bio_roles, penalties)

    def sources(self, sentence: Sentence) -> Sources:
        each = zip(*(member.sources(sentence) for member in self._members), strict=True)
        return Sources(*("+".join(dict.fromkeys(names)) for names in each))

    def plan(self, sentences: Sequence[tuple[str, Sentence]], options: Options) -> list[Job]:
        for text, sentence in sentences:
            if self._needs_phrases and len(sentence.tokens) > 1 and not sentence.constituents:
                raise InputError(
                    "the syntax constraint needs constituency trees in the input, and "
                    f"{text[sentence.start : sentence.end][:40]!r} has none"
                )
        groups = length_batches(sentences, lambda pair: len(pair[1].tokens), _JOB_TOKENS)
        return [partial(self._label, group, options) for group in groups]

    def _label(self, sentences: Sequence[tuple[str, Sentence]], options: Options) -> None:
        experts: defaultdict[tuple[int, int], list[TagScores]] = defaultdict(list)

        def ask(member: int, own: Sequence[tuple[str, Sentence]], options: Options) -> None:
            places = {id(sentence): place for place, (_, sentence) in enumerate(own)}

            def hear(sentence: Sentence, predicate: int, scores: TagScores) -> None:
                aligned = scores._replace(tags=scores.tags[:, self._columns[member]])
                experts[places[id(sentence)], predicate].append(aligned)

            run(self._members[member], own, dataclasses.replace(options, on_tags=hear))

        ask(0, sentences, options)
        copies = []
        for member in range(1, len(self._members)):
            copies.append([(text, _with_predicates_given(s)) for text, s in sentences])
            ask(member, copies[-1], Options())
        thresholds = self.thresholds_under(options)
        for place, (text, sentence) in enumerate(sentences):
            _average_factuality(sentence, [copy[place][1] for copy in copies])
            for frame in sentence.frames:
                scores = _product(experts[place, frame.predicate.index])
                if options.on_tags:
                    options.on_tags(sentence, frame.predicate.index, scores)
                spans = self._decode(scores.tags, phrases_of(sentence, scores))
                fill_frame(text, sentence, frame, scores, self.bio_roles, spans, thresholds)


def _with_predicates_given(sentence: Sentence) -> Sentence:
    tokens = [replace(token) for token in sentence.tokens]
    predicates = [frame.predicate.index for frame in sentence.frames]
    return replace(sentence, tokens=tokens, frames=[], predicates=predicates)


def _average_factuality(sentence: Sentence, copies: Sequence[Sentence]) -> None:
    scores: defaultdict[int, list[float]] = defaultdict(list)
    for predicate in (frame.predicate for one in (sentence, *copies) for frame in one.frames):
        if predicate.factuality is not None:
            scores[predicate.index].append(predicate.factuality)
    for predicate in (frame.predicate for frame in sentence.frames):
        if found := scores[predicate.index]:
            predicate.factuality = round(fmean(found), FACTUALITY_DIGITS)


def _product(experts: Sequence[TagScores]) -> TagScores:
    """The mean log-probabilities, on the part of a long sentence that every member read."""
    first = max(expert.first for expert in experts)
    stop = min(expert.first + len(expert.tags) for expert in experts)
    parts = [slice(first - expert.first, stop - expert.first) for expert in experts]
    mean = np.mean([one.tags[part] for one, part in zip(experts, parts, strict=True)], axis=0)
    heads = experts[0].heads
    return TagScores(first, bio.log_softmax(mean), None if heads is None else heads[parts[0]])
