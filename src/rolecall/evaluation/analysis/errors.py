"""Counting one system's errors, and keeping a few real sentences of each kind."""

from bisect import bisect_right
from collections import Counter, defaultdict
from random import Random
from typing import Any, NamedTuple

from rolecall.document import Frame, Sentence
from rolecall.evaluation.analysis.attachment import PREPOSITIONAL, attachment_errors, has_gold_tree
from rolecall.evaluation.analysis.oracle import CORRECTIONS, Pieces, corrections, in_order, without
from rolecall.evaluation.scoring.matching import Key, Piece, Unit, argument_keys, by_tokens
from rolecall.evaluation.scoring.official import Scorer
from rolecall.evaluation.scoring.tallies import Accuracy, Tally
from rolecall.roles import continued_role, is_core, referred_role

DISTANCES = {0: "0", 1: "1–2", 3: "3–6", 7: "7+"}
LENGTHS = {0: "1–10", 11: "11–20", 21: "21–30", 31: "31–40", 41: "41+"}
VIOLATIONS = {
    "Repeated core role": "A numbered role begins twice in one frame.",
    "Stray continuation": "C-X has no X before it.",
    "Stray reference": "R-X has no X in its frame.",
}
OTHER_ERRORS = "Other"
NOT_A_CONSTITUENT = "Not a constituent"

_CONFIDENCE_BINS = 10
_EXAMPLES_KEPT = 5


class Fault(NamedTuple):
    """One class of error in one frame."""

    name: str
    wrong: Pieces
    """The predicted spans that have it."""
    wanted: Pieces
    """The gold spans that should stand in their place."""


def violations(pieces: Pieces) -> list[Fault]:
    """Each span, of a frame's in text order, that breaks a constraint."""
    repeated, continuation, reference = VIOLATIONS
    roles, found = [role for role, _, _ in pieces], []
    for position, (role, piece) in enumerate(zip(roles, pieces, strict=True)):
        if is_core(role) and role in roles[:position]:
            found.append(Fault(repeated, [piece], []))
        elif (base := continued_role(role)) and base not in roles[:position]:
            found.append(Fault(continuation, [piece], []))
        elif (base := referred_role(role)) and base not in roles:
            found.append(Fault(reference, [piece], []))
    return found


class Structure:
    """How well formed a set of frames is. Gold data has its own figures, to compare with."""

    def __init__(self) -> None:
        self._violations: Counter[str] = Counter()
        self._constituents = Accuracy()

    def add(self, pieces: Pieces, phrases: set[tuple[int, ...]]) -> list[Fault]:
        """Count one frame, and return its faults."""
        faults = violations(pieces)
        self._violations.update(fault.name for fault in faults)
        for role, first, stop in pieces if phrases else ():
            self._constituents.add(fits := stop - first == 1 or (first, stop) in phrases)
            faults += [] if fits else [Fault(NOT_A_CONSTITUENT, [(role, first, stop)], [])]
        return faults

    def to_dict(self) -> dict[str, Any]:
        return {
            "violations": {name: self._violations[name] for name in VIOLATIONS},
            "constituent_agreement": self._constituents.rounded,
        }


def phrases_of(gold: Sentence, unit: Unit) -> set[tuple[int, ...]]:
    return {tuple(phrase.tokens) for phrase in gold.constituents if unit == "spans"}


def ordered_pieces(frame: Frame | None) -> Pieces:
    return in_order(by_tokens(frame))


class Analysis:
    """Every figure is on arguments alone, and counts false predicates' arguments as errors."""

    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._scorer = Scorer(unit, strict=True)
        self._structure = Structure()
        self._corrected = {name: Tally() for name in CORRECTIONS}
        self._has_trees, self._attachments = False, Counter[str]()
        self._confusion: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._by_distance = {name: Tally() for name in DISTANCES.values()}
        self._by_length = {name: Tally() for name in LENGTHS.values()}
        self._bins = [Accuracy() for _ in range(_CONFIDENCE_BINS)]
        self._confidence_sums = [0.0] * _CONFIDENCE_BINS
        self._frames_with: Counter[str] = Counter()
        self._examples: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
        self._random = Random(0)

    def add(self, gold: Sentence, predicted: Sentence, genre: str | None) -> None:
        self._scorer.add(gold, predicted, genre)
        wanted = {frame.predicate.index: frame for frame in gold.frames}
        found = {frame.predicate.index: frame for frame in predicted.frames}
        phrases = phrases_of(gold, self._unit)
        self._has_trees = self._has_trees or (self._unit == "spans" and has_gold_tree(gold))
        for index in sorted(wanted.keys() | found.keys()):
            truth, guess = ordered_pieces(wanted.get(index)), ordered_pieces(found.get(index))
            self._count_buckets(index, len(gold.tokens), truth, guess, found.get(index))
            faults = [
                *self._correct(truth, guess),
                *self._count_attachments(gold, truth, guess),
                *self._count_confusions(truth, guess),
                *self._structure.add(guess, phrases),
            ]
            for name in dict.fromkeys(fault.name for fault in faults):
                own = [fault for fault in faults if fault.name == name]
                example = {"words": gold.words, "predicate": index}
                example["wrong"] = [list(piece) for fault in own for piece in fault.wrong]
                example["wanted"] = [list(piece) for fault in own for piece in fault.wanted]
                example["gold"] = [list(piece) for piece in truth] if index in wanted else None
                example["predicted"] = [list(piece) for piece in guess] if index in found else None
                self._sample(name, example)

    def _count_buckets(
        self, index: int, length: int, truth: Pieces, guess: Pieces, frame: Frame | None
    ) -> None:
        truths, guesses = argument_keys(truth, self._unit), argument_keys(guess, self._unit)
        for key in truths.keys() | guesses.keys():
            counts = (min(truths[key], guesses[key]), truths[key], guesses[key])
            self._by_distance[distance_of(index, key)].add(*counts)
            self._by_length[_bucket(LENGTHS, length)].add(*counts)
        for argument in frame.arguments if frame else ():
            if (confidence := argument.confidence) is not None and 0 <= confidence <= 1:
                place = min(int(confidence * _CONFIDENCE_BINS), _CONFIDENCE_BINS - 1)
                self._bins[place].add((argument.role, *argument.tokens) in truth)
                self._confidence_sums[place] += confidence

    def _correct(self, truth: Pieces, guess: Pieces) -> list[Fault]:
        truths, applied = argument_keys(truth, self._unit), []
        guesses = argument_keys(guess, self._unit)
        for name, removed, added, spans in corrections(truth, guess):
            if removed or added:
                applied.append(Fault(name, removed, added))
                guesses = argument_keys(spans, self._unit)
            self._corrected[name].add((truths & guesses).total(), truths.total(), guesses.total())
        left = Fault(OTHER_ERRORS, without(spans, truth), without(truth, spans))
        return applied if truths == guesses else [*applied, left]

    def _count_attachments(self, gold: Sentence, truth: Pieces, guess: Pieces) -> list[Fault]:
        found = list(attachment_errors(gold, truth, guess)) if self._has_trees else []
        self._attachments.update(error.phrase for error in found)
        return [Fault(attachment_name(phrase), wrong, wanted) for phrase, wrong, wanted in found]

    def _count_confusions(self, truth: Pieces, guess: Pieces) -> list[Fault]:
        roles, confused = {piece[1:]: piece[0] for piece in truth}, []
        for piece in guess:
            if (wanted := piece[0] if piece in truth else roles.get(piece[1:])) is not None:
                self._confusion[wanted][piece[0]] += 1
                if wanted != piece[0]:
                    right: Piece = (wanted, *piece[1:])
                    confused.append(Fault(confusion_name(wanted, piece[0]), [piece], [right]))
        return confused

    def _sample(self, name: str, example: dict[str, Any]) -> None:
        """Reservoir sampling, so that every frame of the class is as likely to be shown."""
        self._frames_with[name] += 1
        kept = self._examples[name]
        if len(kept) < _EXAMPLES_KEPT:
            kept.append(example)
        elif (place := self._random.randrange(self._frames_with[name])) < _EXAMPLES_KEPT:
            kept[place] = example

    def to_dict(self) -> dict[str, Any]:
        scores = self._scorer.to_dict()
        oracle, start = [], self._scorer.main.f1
        before = start
        for name, tally in self._corrected.items():
            gain, before = tally.f1 - before, tally.f1
            share = round(100 * gain / (100 - start), 2) if start < 100 else 0.0
            figures = {"f1": round(tally.f1, 2), "gain": round(gain, 2), "error_reduction": share}
            oracle.append({"correction": name, **figures})
        return {
            "scores": scores,
            "oracle": oracle,
            "attachment": self._attachment() if self._has_trees else None,
            "confusion": {gold: dict(row) for gold, row in sorted(self._confusion.items())},
            "by_distance": {name: tally.to_dict() for name, tally in self._by_distance.items()},
            "by_length": {name: tally.to_dict() for name, tally in self._by_length.items()},
            **self._structure.to_dict(),
            "calibration": self._calibration(),
            "examples": {
                name: {"frames": count, "sample": self._examples[name]}
                for name, count in self._frames_with.most_common()
            },
        }

    def _attachment(self) -> dict[str, Any]:
        share = Accuracy(self._attachments[PREPOSITIONAL], self._attachments.total())
        return {"prepositional": share.rounded, "phrases": dict(self._attachments.most_common())}

    def _calibration(self) -> dict[str, Any] | None:
        filled = [(b, s) for b, s in zip(self._bins, self._confidence_sums, strict=True) if b.total]
        if not filled:
            return None
        error = sum(abs(b.correct - s) for b, s in filled) / sum(b.total for b, _ in filled)
        bins = [
            {"spans": b.total, "confidence": round(100 * s / b.total, 2), "accuracy": b.rounded}
            for b, s in filled
        ]
        return {"expected_error": round(error, 4), "bins": bins}


def confusion_name(gold: str, predicted: str) -> str:
    return f"{gold} labelled {predicted}"


def attachment_name(phrase: str) -> str:
    return f"Misattached: {phrase}"


def distance_of(predicate: int, key: Key) -> str:
    """The band of the number of tokens between the predicate and the argument's nearest piece."""
    between = min(max(first - predicate - 1, predicate - stop, 0) for first, stop in key[1])
    return _bucket(DISTANCES, between)


def _bucket(buckets: dict[int, str], value: int) -> str:
    bounds = list(buckets)
    return buckets[bounds[bisect_right(bounds, value) - 1]]
