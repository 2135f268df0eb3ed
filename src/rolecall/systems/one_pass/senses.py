"""A predicate's lemma and roleset: the lexicon's candidates, and the choice among their scores."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rolecall.document import Frame, Particle, Predicate, Token, kind_of
from rolecall.lang.languages import Language
from rolecall.lexicon.inventory import UNKNOWN, alias_key
from rolecall.runtime.annotator import CONFIDENCE_DIGITS
from rolecall.systems.one_pass.network import Floats
from rolecall.systems.one_pass.vocabulary import Vocabulary


class Reading(NamedTuple):
    """What is known of a predicate before its senses are scored."""

    token: Token
    form: str
    pos: str
    probability: float
    lemmas: list[str] | None
    """Those that the inventory has. None for a word of a language that it does not cover."""
    candidates: list[int]


class Senses:
    def __init__(self, vocabulary: Vocabulary, language: Language, threshold: float) -> None:
        self._inventory, self._is_open = vocabulary.inventory, vocabulary.open_senses
        self._known_lemmas = lru_cache(maxsize=1 << 13)(self._inventory.lemmas)
        self._language, self._threshold = language, threshold

    def reading(
        self, token: Token, form: str, pos: str, probability: float, sentence: Sequence[Token]
    ) -> Reading:
        lemmas = self._lemmas(token, form, pos)
        candidates = self._inventory.candidates(lemmas)
        if len(candidates) > 1 and pos.startswith("V"):
            candidates = self._with_their_particles(candidates, lemmas, sentence) or candidates
        return Reading(token, form, pos, probability, lemmas, candidates)

    def _lemmas(self, token: Token, form: str, pos: str) -> list[str]:
        """A predicate's lemmas in the inventory. With none, its token's is checked and tried."""
        if known := self._known_lemmas(form):
            return known
        guess = (token.lemma or "").lower()
        if (lemma := self._language.true_lemma(form, kind_of(None, pos), guess)) != guess:
            token.lemma = lemma
        return [lemma] if lemma in self._inventory.senses else []

    def _with_their_particles(
        self, candidates: list[int], lemmas: list[str], sentence: Sequence[Token]
    ) -> list[int]:
        """A verb is no `tear_down` where "down" is nowhere near."""
        words: set[str] = set()

        def is_possible(number: int) -> bool:
            verb, *particles = self._inventory.rolesets[number].partition(".")[0].split("_")
            if not particles or verb not in lemmas:
                return True
            words.update(() if words else (token.text.lower() for token in sentence))
            return not words.isdisjoint(particles)

        return list(filter(is_possible, candidates))

    def find_particle(self, frame: Frame, reading: Reading, tokens: Sequence[Token]) -> None:
        """The tagger may know a particle that the role head missed, after the verb's object."""
        predicate = frame.predicate
        if predicate.particles or len(reading.candidates) < 2:
            return
        stops = {argument.tokens[0]: argument.tokens[1] for argument in frame.arguments}
        index = stops.get(predicate.index + 1, predicate.index + 1)
        if index == len(tokens) or index in stops:
            return
        if (token := tokens[index]).pos == "RP" and any(self._named_after(reading, [token.text])):
            predicate.particles = [Particle(index, token.text, token.start, token.end)]

    def _named_after(self, reading: Reading, particles: Sequence[str]) -> list[bool]:
        names = {"_".join([lemma, *particles]).lower() for lemma in reading.lemmas or ()}
        return [self._inventory.rolesets[n].partition(".")[0] in names for n in reading.candidates]

    def best(
        self, reading: Reading, scores: Floats, particles: Sequence[str] = ()
    ) -> tuple[int, float]:
        """The likeliest roleset, and its probability.

        The sense head cannot see the particles, so a roleset named after them comes first.
        """
        if reading.lemmas is None:
            number = int(scores.argmax())
            sureness = 1 / float(np.exp(scores - scores[number]).sum())
            return (number if sureness >= self._threshold else UNKNOWN), sureness
        candidates = reading.candidates or [UNKNOWN]
        own: list[float] = (
            scores[candidates] if self._is_open else scores[: len(candidates)]
        ).tolist()
        if particles and any(named := self._named_after(reading, particles)):
            own = [score if fits else -math.inf for score, fits in zip(own, named, strict=True)]
        top = max(own)
        return candidates[own.index(top)], 1 / sum(math.exp(score - top) for score in own)

    def name(self, predicate: Predicate, reading: Reading, scores: Floats) -> None:
        """Give a predicate its roleset, lemma, kind and confidence."""
        number, sureness = self.best(reading, scores, [p.text for p in predicate.particles])
        roleset = None if number == UNKNOWN else self._inventory.rolesets[number]
        if reading.lemmas is None:
            sureness = sureness if roleset else 1
        else:
            roleset = roleset or f"{(reading.token.lemma or '').lower()}.01"
        predicate.roleset, predicate.kind = roleset, kind_of(roleset, reading.pos)
        predicate.lemma = self._lemma(predicate, reading, number)
        predicate.confidence = round(reading.probability * sureness, CONFIDENCE_DIGITS)

    def _lemma(self, predicate: Predicate, reading: Reading, number: int) -> str | None:
        """The lexicon knows forms that the edit rules get wrong, such as "strove".

        It also has nouns such as "striving", so a verb prefers the lemma that its roleset is named
        after.
        """
        if reading.lemmas is None or predicate.roleset is None:
            return None
        lemma = (reading.token.lemma or "").lower()
        fitting = [known for known in reading.lemmas if number in self._inventory.senses[known]]
        named = alias_key(predicate.roleset.rpartition(".")[0])
        is_bare = lemma == reading.form or lemma not in fitting
        if predicate.kind == "verb" and is_bare and named in fitting:
            fitting = [named]
        if fitting and lemma not in fitting:
            lemma = reading.token.lemma = fitting[0]
        return lemma
