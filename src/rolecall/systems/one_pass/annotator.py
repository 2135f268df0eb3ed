"""Labelling sentences with the one-pass network: batch, encode, choose predicates, build frames."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import accumulate, groupby
from typing import NamedTuple

from rolecall.decoding import bio
from rolecall.decoding.mst import best_tree
from rolecall.document import ROOT, Frame, Predicate, Sentence, Token, kind_of, make_predicate
from rolecall.lang.languages import ENGLISH, Language
from rolecall.lexicon.inventory import UNKNOWN, alias_key
from rolecall.runtime.annotator import (
    CONFIDENCE_DIGITS,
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
from rolecall.systems.one_pass.vocabulary import Decoding, Vocabulary
from rolecall.text.pieces import Word, WordEncoder, normalise
from rolecall.text.windows import Window, windows

_BATCH_PIECES = 640
_BATCH_ROLE_ROWS, _WASTED_ROLE_ROWS = 2048, 100


class _Passage(NamedTuple):
    """A sentence, or one window of a long one."""

    text: str
    sentence: Sentence
    window: Window
    words: list[Word]
    pieces: int
    given: frozenset[int] | None


class _Found(NamedTuple):
    """A predicate that is waiting for its sense and arguments."""

    passage: _Passage
    token: int
    form: str
    pos: str
    probability: float
    lemmas: list[str]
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
        self._inventory = vocabulary.inventory
        self._known_lemmas = lru_cache(maxsize=1 << 13)(self._inventory.lemmas)
        self._settings = settings
        self._language = language
        self.bio_roles = vocabulary.roles
        self.gives_trees = bool(vocabulary.relations)
        self.thresholds = Thresholds(settings.argument_threshold, settings.boundary_threshold)
        self._core = bio.core_labels(vocabulary.roles)
        self._predicate_tags = [
            number
            for number, pos in enumerate(vocabulary.pos)
            if pos.startswith(("V", "NN", "NOUN", "JJ", "ADJ"))
        ]

    def plan(self, sentences: Sequence[tuple[str, Sentence]], options: Options) -> list[Job]:
        passages = []
        for text, sentence in sentences:
            words = self._words.of_sentence(sentence.words)
            counts = [len(word.pieces) for word in words]
            given = None if sentence.predicates is None else frozenset(sentence.predicates)
            for window in windows(counts, self._settings.window):
                part = slice(window.tokens.start, window.tokens.stop)
                pieces = sum(counts[part]) + 2
                passages.append(_Passage(text, sentence, window, words[part], pieces, given))
        passages.sort(key=lambda passage: -passage.pieces)  # Workers then finish together.
        runs = groupby(passages, lambda passage: self._network.mixes_lengths or passage.pieces)
        batches = (batch for _, run in runs for batch in _even_batches(list(run)))
        return [partial(self._label, batch, options) for batch in batches]

    def _label(self, passages: list[_Passage], options: Options) -> None:
        batch = EncoderInput.of([passage.words for passage in passages], self._words.special)
        encoded = self._network.encode(batch)
        firsts = [0, *accumulate(len(passage.words) for passage in passages[:-1])]
        self._tag_tokens(passages, firsts, encoded)
        if options.trees and self.gives_trees:
            for passage, first in zip(passages, firsts, strict=True):
                self._parse(passage, encoded.states[first : first + len(passage.words)])
        if options.on_states:
            for passage, first in zip(passages, firsts, strict=True):
                owned, shift = passage.window.owned, first - passage.window.tokens.start
                states = encoded.states[owned.start + shift : owned.stop + shift]
                options.on_states(passage.sentence, owned.start, states)
        for found in _role_batches(self._find_predicates(passages, firsts, encoded, options)):
            self._add_frames(found, encoded.states, options)

    def _tag_tokens(self, passages: list[_Passage], firsts: list[int], out: EncoderOutput) -> None:
        pos, rules = self._vocabulary.pos, self._vocabulary.lemma_rules
        best_pos = out.pos_scores.argmax(axis=1).tolist()
        best_rule = out.lemma_scores.argmax(axis=1).tolist()
        for passage, first in zip(passages, firsts, strict=True):
            shift = first - passage.window.tokens.start
            for index in passage.window.owned:
                token = passage.sentence.tokens[index]
                if pos:
                    token.pos = pos[best_pos[index + shift]]
                is_plain = token.text.isascii() and token.text.isalnum()
                word = token.text if is_plain else normalise(token.text) or token.text
                token.lemma = rules[best_rule[index + shift]].apply(word) if rules else word.lower()

    def _parse(self, passage: _Passage, states: Floats) -> None:
        """Give tokens their heads. Each window of a long sentence gets a tree of its own."""
        owned, start = passage.window.owned, passage.window.tokens.start
        if not owned:
            return
        parsed = self._network.parse(states[owned.start - start : owned.stop - start])
        relations = parsed.relation_scores.argmax(axis=1).tolist()
        for index, head, relation in zip(
            owned, best_tree(parsed.arc_scores), relations, strict=True
        ):
            token = passage.sentence.tokens[index]
            if head == ROOT:
                token.head, token.relation = ROOT, "root"
            else:
                token.head, token.relation = (
                    owned.start + head,
                    self._vocabulary.relations[relation],
                )

    def _find_predicates(
        self, passages: list[_Passage], firsts: list[int], out: EncoderOutput, options: Options
    ) -> Iterator[_Found]:
        scores = out.predicate_scores[:, 0].tolist()
        threshold = self._settings.predicate_threshold
        least = math.log(threshold / (1 - threshold))
        unwanted = {"noun", "adjective"} - options.kinds  # Verbs must wait for their senses.
        for passage, first in zip(passages, firsts, strict=True):
            for index in passage.window.owned:
                place = index - passage.window.tokens.start
                score = scores[first + place]
                if score < least if passage.given is None else index not in passage.given:
                    continue
                pos = self._predicate_pos(out.pos_scores[first + place].tolist())
                if passage.given is None and kind_of(None, pos) in unwanted:
                    continue
                probability = 1 / (1 + math.exp(-score)) if passage.given is None else 1
                form = passage.words[place].form
                lemmas = self._lemmas(passage.sentence.tokens[index], form, pos)
                candidates = self._inventory.candidates(lemmas)
                query = Query(first + place, first, len(passage.words), candidates)
                yield _Found(passage, index, form, pos, probability, lemmas, query)

    def _predicate_pos(self, scores: list[float]) -> str:
        """The likeliest tag that a predicate can have. A model with no tags finds verbs."""
        if not self._predicate_tags:
            return "VB"
        return self._vocabulary.pos[max(self._predicate_tags, key=scores.__getitem__)]

    def _lemmas(self, token: Token, form: str, pos: str) -> list[str]:
        """A predicate's lemmas in the inventory. With none, its token's is checked and tried."""
        if known := self._known_lemmas(form):
            return known
        guess = (token.lemma or "").lower()
        if (lemma := self._language.true_lemma(form, kind_of(None, pos), guess)) != guess:
            token.lemma = lemma
        return [lemma] if lemma in self._inventory.senses else []

    def _add_frames(self, found: list[_Found], states: Floats, options: Options) -> None:
        batch = RoleInput.of([predicate.query for predicate in found])
        output = self._network.label(states, batch)
        decoded = decode_batch(batch, output, self._settings.temperature, self._core)
        factuality = self._network.judge(states, batch)
        thresholds, sense_scores = self.thresholds_under(options), output.sense_scores.tolist()
        for row, (one, (tags, spans)) in enumerate(zip(found, decoded, strict=True)):
            text, sentence, window = one.passage[:3]
            scores = TagScores(window.tokens.start, tags, output.head_scores[row, : len(tags), 0])
            frame = Frame(make_predicate(sentence.tokens, one.token, None), [])
            fill_frame(text, sentence, frame, scores, self.bio_roles, spans, thresholds)
            self._name(frame.predicate, one, sense_scores[row])
            if factuality is not None:
                frame.predicate.factuality = round(factuality.item(row), FACTUALITY_DIGITS)
            if one.passage.given is not None or frame.predicate.kind in options.kinds:
                sentence.frames.append(frame)
            if options.on_tags:
                options.on_tags(sentence, one.token, scores)

    def _name(self, predicate: Predicate, found: _Found, sense_scores: list[float]) -> None:
        """Give a predicate its roleset, lemma, kind and confidence."""
        token = found.passage.sentence.tokens[found.token]
        number, sureness = self._sense(found, sense_scores, [p.text for p in predicate.particles])
        lemma = (token.lemma or "").lower()
        predicate.roleset = f"{lemma}.01" if number == UNKNOWN else self._inventory.rolesets[number]
        predicate.kind = kind_of(predicate.roleset, found.pos)
        # The lexicon knows forms that the edit rules get wrong, such as "strove". It also has
        # nouns such as "striving", so a verb prefers the lemma that its roleset is named after.
        fitting = [known for known in found.lemmas if number in self._inventory.senses[known]]
        named = alias_key(predicate.roleset.rpartition(".")[0])
        is_bare = lemma == found.form or lemma not in fitting
        if predicate.kind == "verb" and is_bare and named in fitting:
            fitting = [named]
        if fitting and lemma not in fitting:
            lemma = token.lemma = fitting[0]
        predicate.lemma = lemma
        predicate.confidence = round(found.probability * sureness, CONFIDENCE_DIGITS)

    def _sense(self, found: _Found, scores: list[float], particles: list[str]) -> tuple[int, float]:
        """The likeliest roleset, and its probability.

        The sense head cannot see the particles, so a roleset named after them comes first.
        """
        candidates = found.query.candidates or [UNKNOWN]
        scores = scores[: len(candidates)]
        if particles:
            names = {"_".join([lemma, *particles]).lower() for lemma in found.lemmas}
            named = [self._inventory.rolesets[n].partition(".")[0] in names for n in candidates]
            if any(named):
                scores = [s if fits else -math.inf for s, fits in zip(scores, named, strict=True)]
        top = max(scores)
        return candidates[scores.index(top)], 1 / sum(math.exp(score - top) for score in scores)


def _even_batches(passages: list[_Passage]) -> list[list[_Passage]]:
    """Neighbours together, in batches of about equal work."""
    ends = list(accumulate(passage.pieces for passage in passages))
    size = ends[-1] / math.ceil(ends[-1] / _BATCH_PIECES)
    parts = groupby(zip(ends, passages, strict=True), lambda pair: (pair[0] - 1) // size)
    return [[passage for _, passage in part] for _, part in parts]


def _role_batches(found: Iterable[_Found]) -> Iterator[list[_Found]]:
    """The role head pads, so a batch ends where that would waste more than a call costs."""
    batch: list[_Found] = []
    wasted = 0
    for one in sorted(found, key=lambda one: -one.query.length):
        longest = (batch or [one])[0].query.length
        wasted += longest - one.query.length
        if batch and (wasted > _WASTED_ROLE_ROWS or longest * len(batch) >= _BATCH_ROLE_ROWS):
            yield batch
            batch, wasted = [], 0
        batch.append(one)
    if batch:
        yield batch
