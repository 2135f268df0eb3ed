"""Labelling sentences with the one-pass network: batch, encode, choose predicates, build frames."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, groupby
from typing import NamedTuple

from rolecall.decoding import bio
from rolecall.decoding.mst import best_tree
from rolecall.decoding.relations import Relations
from rolecall.document import ROOT, Frame, Sentence, kind_of, make_predicate
from rolecall.lang.languages import ENGLISH, Language, is_english
from rolecall.runtime.annotator import (
    FACTUALITY_DIGITS,
    Annotator,
    Job,
    Options,
    TagScores,
    Thresholds,
)
from rolecall.runtime.tagging import fill_frame
from rolecall.systems.one_pass.arguments import decode_batch
from rolecall.systems.one_pass.network import (
    EncoderInput,
    EncoderOutput,
    Floats,
    Network,
    Query,
    RoleInput,
)
from rolecall.systems.one_pass.senses import Reading, Senses
from rolecall.systems.one_pass.vocabulary import Decoding, Vocabulary
from rolecall.text.pieces import Word, WordEncoder, normalise
from rolecall.text.windows import Window, windows

_ROLE_ROWS_A_PIECE, _WASTED_ROLE_ROWS_A_PIECE = 3.2, 0.16
_PARSED_WORDS_A_PIECE = 0.25  # Arcs are scored among all a call's words, at their number squared.
_WITHOUT_ARGUMENTS = frozenset({"be.03", "have.01", "do.01"})
_COPULA = "be.01"
# A long list looks to the detector like a heading or a table, and hides the verb that opens it.
# The tagger may then take its past tense for a participle.
_LONGEST_VERBLESS, _OPENING_VERBS = 40, ("VBD", "VBN", "VBP", "VBZ")


class _Segment(NamedTuple):
    """A sentence, or one window of a long one."""

    text: str
    sentence: Sentence
    window: Window
    words: list[Word]
    pieces: int
    given: frozenset[int] | None
    is_foreign: bool
    """Whether it is in another language than the model's lexicon, tags and lemma rules."""


class _Found(NamedTuple):
    """A predicate that is waiting for its sense and arguments."""

    segment: _Segment
    token: int
    reading: Reading
    query: Query


class OnePassAnnotator(Annotator):
    def __init__(
        self,
        network: Network,
        words: WordEncoder,
        vocabulary: Vocabulary,
        settings: Decoding,
        language: Language = ENGLISH,
    ) -> None:
        self._network = network
        self._words = words
        self._vocabulary = vocabulary
        self._settings = settings
        self._senses = Senses(vocabulary, language, settings.sense_threshold)
        rolesets = enumerate(vocabulary.inventory.rolesets)
        self._auxiliaries = frozenset(n for n, name in rolesets if name in _WITHOUT_ARGUMENTS)
        self.bio_roles = vocabulary.roles
        self.gives_trees = bool(vocabulary.relations)
        self.thresholds = Thresholds(settings.argument_threshold, settings.boundary_threshold)
        self._relations = Relations(vocabulary.relations)
        self._core = bio.core_labels(vocabulary.roles)
        self._predicate_tags = [
            number
            for number, pos in enumerate(vocabulary.pos)
            if pos.startswith(("V", "NN", "NOUN", "JJ", "ADJ"))
        ]

    def plan(self, sentences: Sequence[tuple[str, Sentence]], options: Options) -> list[Job]:
        segments = []
        for text, sentence in sentences:
            words = self._words.of_sentence(sentence.words)
            counts = [len(word.pieces) for word in words]
            given = None if sentence.predicates is None else frozenset(sentence.predicates)
            is_foreign = self._vocabulary.open_senses and not is_english(sentence.language)
            for window in windows(counts, self._settings.window):
                part = slice(window.tokens.start, window.tokens.stop)
                pieces = sum(counts[part]) + 2
                segments.append(
                    _Segment(text, sentence, window, words[part], pieces, given, is_foreign)
                )
        segments.sort(key=lambda segment: -segment.pieces)  # Workers then finish together.
        runs = groupby(segments, lambda segment: self._network.mixes_lengths or segment.pieces)
        size = self._network.batch_pieces
        batches = (batch for _, run in runs for batch in _even_batches(list(run), size))
        return [partial(self._label, batch, options) for batch in batches]

    def _label(self, segments: list[_Segment], options: Options) -> None:
        batch = EncoderInput.of([segment.words for segment in segments], self._words.special)
        encoded = self._network.encode(batch)
        firsts = [0, *accumulate(len(segment.words) for segment in segments[:-1])]
        self._tag_tokens(segments, firsts, encoded)
        if options.trees and self.gives_trees:
            self._parse(segments, firsts, encoded.states)
        if options.on_states:
            for segment, first in zip(segments, firsts, strict=True):
                owned, shift = segment.window.owned, first - segment.window.tokens.start
                states = encoded.states[owned.start + shift : owned.stop + shift]
                options.on_states(segment.sentence, owned.start, states)
        found = list(self._find_predicates(segments, firsts, encoded, options))
        if not options.on_tags:
            found = self._add_auxiliaries(found, encoded.states, options)
        for some in _role_batches(found, self._network.batch_pieces):
            self._add_frames(some, encoded.states, options)

    def _tag_tokens(self, segments: list[_Segment], firsts: list[int], out: EncoderOutput) -> None:
        pos, rules = self._vocabulary.pos, self._vocabulary.lemma_rules
        best_pos = out.pos_scores.argmax(axis=1).tolist()
        best_rule = out.lemma_scores.argmax(axis=1).tolist()
        for segment, first in zip(segments, firsts, strict=True):
            shift = first - segment.window.tokens.start
            for index in () if segment.is_foreign else segment.window.owned:
                token = segment.sentence.tokens[index]
                if pos:
                    token.pos = pos[best_pos[index + shift]]
                is_plain = token.text.isascii() and token.text.isalnum()
                word = token.text if is_plain else normalise(token.text) or token.text
                lemma = rules[best_rule[index + shift]].apply(word) if rules else word.lower()
                token.lemma = word if lemma == word else lemma  # One string in memory, not two.

    def _parse(self, segments: list[_Segment], firsts: list[int], states: Floats) -> None:
        """Give tokens their heads. Each window of a long sentence gets a tree of its own."""
        size = _PARSED_WORDS_A_PIECE * self._network.batch_pieces
        for _, run in groupby(zip(firsts, segments, strict=True), lambda pair: pair[0] // size):
            part = list(run)
            begin, stop = part[0][0], part[-1][0] + len(part[-1][1].words)
            parsed = self._network.parse(states[begin:stop])
            for first, segment in part:
                if owned := segment.window.owned:
                    start = first - begin + owned.start - segment.window.tokens.start
                    rows = slice(start, start + len(owned))
                    heads = best_tree(parsed.arc_scores[rows, rows])
                    relations = self._relations.best(parsed.relation_scores[rows], heads)
                    tokens = segment.sentence.tokens[owned.start : owned.stop]
                    for token, head, relation in zip(tokens, heads, relations, strict=True):
                        token.head = ROOT if head == ROOT else owned.start + head
                        token.relation = "root" if head == ROOT else relation

    def _find_predicates(
        self, segments: list[_Segment], firsts: list[int], out: EncoderOutput, options: Options
    ) -> Iterator[_Found]:
        scores = out.predicate_scores[:, 0].tolist()
        threshold = self._settings.predicate_threshold
        least = math.log(threshold / (1 - threshold))
        unwanted = {"noun", "adjective"} - options.kinds  # Verbs must wait for their senses.
        for segment, first in zip(segments, firsts, strict=True):
            owned, shift = segment.window.owned, first - segment.window.tokens.start
            if segment.given is not None:
                chosen = [index for index in owned if index in segment.given]
            else:
                chosen = [index for index in owned if scores[index + shift] >= least]
                if not chosen and len(owned) > _LONGEST_VERBLESS:
                    tokens = segment.sentence.tokens
                    chosen = [index for index in owned if tokens[index].pos in _OPENING_VERBS]
            for index in chosen:
                place = index - segment.window.tokens.start
                score = scores[first + place]
                pos = self._predicate_pos(out.pos_scores[first + place].tolist())
                if segment.given is None and kind_of(None, pos) in unwanted:
                    continue
                probability = 1 / (1 + math.exp(-score)) if segment.given is None else 1
                form = segment.words[place].form
                token, window = segment.sentence.tokens[index], segment.window.tokens
                if segment.is_foreign:
                    reading = Reading(token, form, pos, probability, None, [])
                else:
                    near = segment.sentence.tokens[window.start : window.stop]
                    reading = self._senses.reading(token, form, pos, probability, near)
                query = Query(first + place, first, len(segment.words), reading.candidates)
                yield _Found(segment, index, reading, query)

    def _predicate_pos(self, scores: list[float]) -> str:
        """The likeliest tag that a predicate can have. A model with no tags finds verbs."""
        if not self._predicate_tags:
            return "VB"
        return self._vocabulary.pos[max(self._predicate_tags, key=scores.__getitem__)]

    def _add_auxiliaries(
        self, found: list[_Found], states: Floats, options: Options
    ) -> list[_Found]:
        """Give auxiliaries their empty frames, and return the other predicates.

        A sense needs only its predicate's own state, so these are spared the role head's work.
        """
        asked = [one for one in found if not self._auxiliaries.isdisjoint(one.query.candidates)]
        if not asked:
            return found
        alone = RoleInput.of([Query(n, n, 1, one.query.candidates) for n, one in enumerate(asked)])
        output = self._network.label(states[[one.query.predicate for one in asked]], alone)
        done = set()
        for one, scores in zip(asked, output.sense_scores, strict=True):
            if self._senses.best(one.reading, scores)[0] in self._auxiliaries:
                frame = Frame(make_predicate(one.segment.sentence.tokens, one.token, None), [])
                self._senses.name(frame.predicate, one.reading, scores)
                _keep(frame, one.segment, options)
                done.add(one.query.predicate)
        return [one for one in found if one.query.predicate not in done]

    def _add_frames(self, found: list[_Found], states: Floats, options: Options) -> None:
        # The heads read every state that they are given, so they get only these sentences'.
        start = min(one.query.first for one in found)
        states = states[start : max(one.query.first + one.query.length for one in found)]
        queries = (one.query for one in found)
        batch = RoleInput.of(
            [Query(q.predicate - start, q.first - start, q.length, q.candidates) for q in queries]
        )
        output = self._network.label(states, batch)
        temperature, crf = self._settings.temperature, self._vocabulary.crf
        decoded = decode_batch(batch, output, temperature, self._core, crf=crf)
        factuality = self._network.score_factuality(states, batch)
        thresholds = self.thresholds_under(options)
        for row, (one, (tags, spans)) in enumerate(zip(found, decoded, strict=True)):
            text, sentence, window = one.segment[:3]
            scores = TagScores(window.tokens.start, tags, output.head_scores[row, : len(tags), 0])
            frame = Frame(predicate := make_predicate(sentence.tokens, one.token, None), [])
            fill_frame(text, sentence, frame, scores, self.bio_roles, spans, thresholds)
            self._senses.find_particle(frame, one.reading, sentence.tokens)
            self._senses.name(predicate, one.reading, output.sense_scores[row])
            # People judged only English verbs, and no copulas. Other scores would mean nothing.
            is_judged = predicate.kind == "verb" and predicate.roleset != _COPULA
            if factuality is not None and is_judged and not one.segment.is_foreign:
                predicate.factuality = round(factuality.item(row), FACTUALITY_DIGITS)
            _keep(frame, one.segment, options)
            if options.on_tags:
                options.on_tags(sentence, one.token, scores)


def _keep(frame: Frame, segment: _Segment, options: Options) -> None:
    if segment.given is not None or frame.predicate.kind in options.kinds:
        segment.sentence.frames.append(frame)


def _even_batches(segments: list[_Segment], most: int) -> list[list[_Segment]]:
    """Neighbours together, in batches of about equal work."""
    ends = list(accumulate(segment.pieces for segment in segments))
    size = ends[-1] / math.ceil(ends[-1] / most)
    parts = groupby(zip(ends, segments, strict=True), lambda pair: (pair[0] - 1) // size)
    return [[segment for _, segment in part] for _, part in parts]


def _role_batches(found: Iterable[_Found], pieces: int) -> Iterator[list[_Found]]:
    """The role head pads, so a batch ends where that would waste more than a call costs."""
    batch: list[_Found] = []
    wasted, most_wasted, most_rows = (
        0,
        _WASTED_ROLE_ROWS_A_PIECE * pieces,
        _ROLE_ROWS_A_PIECE * pieces,
    )
    for one in sorted(found, key=lambda one: -one.query.length):
        longest = (batch or [one])[0].query.length
        wasted += longest - one.query.length
        if batch and (wasted > most_wasted or longest * len(batch) >= most_rows):
            yield batch
            batch, wasted = [], 0
        batch.append(one)
    if batch:
        yield batch
