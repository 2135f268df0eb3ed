"""Scoring triples by the rules of CaRB (Bhardwaj, Aggarwal and Mausam 2019)."""

import string
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from rolecall.corpora.corpus import PENN_BRACKETS

_BE = frozenset(("be", "is", "am", "are", "was", "were", "been", "being"))
_SAYING = ("said", "told", "added", "adds", "says")
_UNCOMPARED = str.maketrans("", "", string.punctuation + " ")


class Extraction(NamedTuple):
    sentence: str
    relation: str
    arguments: Sequence[str]
    confidence: float = 1


class Score(NamedTuple):
    """In percent. Precision and recall are those at the best F1."""

    precision: float
    recall: float
    f1: float
    area: float


def read_gold(text: str) -> list[Extraction]:
    rows = (line.strip().split("\t") for line in text.splitlines() if line.strip())
    return [
        Extraction(sentence, relation, [a.strip() for a in arguments if "C: " not in a])
        for sentence, relation, *arguments in rows
    ]


def score(gold: Iterable[Extraction], predicted: Iterable[Extraction]) -> Score:
    wanted, found = _by_sentence(gold), _by_sentence(predicted)
    # What lowering the threshold to each confidence adds to the sums, and to the predictions.
    gains: dict[float, list[float]] = defaultdict(lambda: [0, 0, 0])
    for key, truths in wanted.items():
        guesses = found.get(key, [])
        pairs = [[_match(truth, guess) for guess in guesses] for truth in truths]
        before: tuple[float, ...] = (0, 0, 0)
        for threshold in sorted({guess.confidence for guess in guesses}, reverse=True):
            kept = [i for i, guess in enumerate(guesses) if guess.confidence >= threshold]
            recall = sum(max(row[i][1] for i in kept) for row in pairs)
            now = (_paired_precision(pairs, kept), recall, len(kept))
            gains[threshold] = [
                g + a - b for g, a, b in zip(gains[threshold], now, before, strict=True)
            ]
            before = now
    total, curve = sum(map(len, wanted.values())), []
    precisions = recalls = count = 0.0
    for threshold in sorted(gains, reverse=True):
        precision, recall, added = gains[threshold]
        precisions, recalls, count = precisions + precision, recalls + recall, count + added
        curve.append((precisions / count, recalls / total))
    area = sum((r - r0) * (p + p0) / 2 for (p0, r0), (p, r) in pairwise([(1.0, 0.0), *curve]))
    f1, precision, recall = max(
        ((2 * p * r / (p + r), p, r) for p, r in curve if r), default=(0, 0, 0)
    )
    return Score(100 * precision, 100 * recall, 100 * f1, 100 * area)


def _by_sentence(extractions: Iterable[Extraction]) -> dict[str, list[Extraction]]:
    grouped = defaultdict(list)
    for extraction in extractions:
        key = extraction.sentence.replace(" ", "")
        for name, bracket in PENN_BRACKETS.items():
            key = key.replace(name, bracket)
        grouped[key.translate(_UNCOMPARED)].append(extraction)
    return grouped


def _paired_precision(pairs: list[list[tuple[float, float]]], kept: list[int]) -> float:
    """The sum of precisions when tuples are paired one to one, best first."""
    ranked = sorted((-row[j][0], i, j) for i, row in enumerate(pairs) for j in kept)
    total, truths, guesses = 0.0, set(), set()
    for precision, i, j in ranked:
        if i not in truths and j not in guesses:
            truths.add(i)
            guesses.add(j)
            total -= precision
    return total


def _match(truth: Extraction, guess: Extraction) -> tuple[float, float]:
    """Precision and recall."""
    slots = _slots(guess)
    straight = _match_slots(truth, guess.relation, slots)
    if any(word in truth.relation for word in _SAYING):
        return max(straight, _match_slots(truth, guess.relation, slots[::-1]))
    return straight


def _slots(extraction: Extraction) -> list[list[str]]:
    first, rest = extraction.arguments[:1], extraction.arguments[1:]
    return [" ".join(part).split() for part in (first, rest) if part]


def _match_slots(truth: Extraction, relation: str, slots: list[list[str]]) -> tuple[float, float]:
    wanted, found = Counter(truth.relation.split()), Counter(relation.split())
    matched = (wanted & found).total() + ("be" in found - wanted and not _BE.isdisjoint(wanted))
    wanted_slots = _slots(truth)
    if not matched or len(slots) < len(wanted_slots):
        return 0, 0
    wanted_words, found_words = wanted.total(), found.total()
    for wanted_slot, slot in zip(wanted_slots, slots, strict=False):
        matched += (Counter(wanted_slot) & Counter(slot)).total()
        wanted_words, found_words = wanted_words + len(wanted_slot), found_words + len(slot)
    return matched / found_words, matched / wanted_words
