"""Span scores by the CoNLL-2005 rules, with predicate and roleset scores beside them.

Items are matched by character offsets, so the two sides may tokenise a text differently.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from rolecall.document import Argument, Frame

ArgumentKey = tuple[str, tuple[tuple[int, int], ...]]
"""A role, and the offsets of each of the argument's pieces."""


def percentage(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0


@dataclass
class Tally:
    correct: int = 0
    excess: int = 0
    missed: int = 0

    def add(self, correct: int, gold: int, predicted: int) -> None:
        self.correct += correct
        self.excess += predicted - correct
        self.missed += gold - correct

    @property
    def precision(self) -> float:
        return percentage(self.correct, self.correct + self.excess)

    @property
    def recall(self) -> float:
        return percentage(self.correct, self.correct + self.missed)

    @property
    def f1(self) -> float:
        precision, recall = self.precision, self.recall
        return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


@dataclass
class Accuracy:
    correct: int = 0
    total: int = 0

    def add(self, right: bool) -> None:
        self.correct += right
        self.total += 1

    @property
    def value(self) -> float:
        return percentage(self.correct, self.total)


def join_continuations(arguments: Iterable[Argument]) -> list[tuple[str, list[Argument]]]:
    """Each argument's role and pieces. `C-X` joins the latest `X`, or starts one."""
    joined: list[tuple[str, list[Argument]]] = []
    latest: dict[str, list[Argument]] = {}
    for argument in sorted(arguments, key=lambda argument: argument.start):
        role = argument.role.removeprefix("C-")
        if role != argument.role and role in latest:
            latest[role].append(argument)
        else:
            latest[role] = [argument]
            joined.append((role, latest[role]))
    return joined


def argument_keys(frame: Frame | None) -> Counter[ArgumentKey]:
    return Counter(
        (role, tuple((piece.start, piece.end) for piece in pieces))
        for role, pieces in join_continuations(frame.arguments if frame else ())
        if role != "V"
    )


@dataclass
class SpanScores:
    """Running counts. Unlike in CoNLL-2005, a false predicate's arguments cost precision."""

    arguments: Tally = field(default_factory=Tally)
    predicates: Tally = field(default_factory=Tally)
    perfect: Accuracy = field(default_factory=Accuracy)
    """Gold predicates with no argument excess or missed."""
    rolesets: Accuracy = field(default_factory=Accuracy)
    """Among the gold predicates that were found."""
    heads: Accuracy = field(default_factory=Accuracy)
    """Among the spans with the right boundaries, where the gold data has head words."""

    def add(self, gold: Iterable[Frame], predicted: Iterable[Frame]) -> None:
        """Count the frames of one text."""
        wanted = {(frame.predicate.start, frame.predicate.end): frame for frame in gold}
        found = {(frame.predicate.start, frame.predicate.end): frame for frame in predicted}
        self.predicates.add(len(wanted.keys() & found.keys()), len(wanted), len(found))
        for place in wanted.keys() | found.keys():
            truth, guess = wanted.get(place), found.get(place)
            truths, guesses = argument_keys(truth), argument_keys(guess)
            self.arguments.add((truths & guesses).total(), truths.total(), guesses.total())
            if truth:
                self.perfect.add(truths == guesses)
            if truth and guess:
                self._add_pair(truth, guess)

    def _add_pair(self, truth: Frame, guess: Frame) -> None:
        if truth.predicate.roleset is not None:
            self.rolesets.add(truth.predicate.roleset == guess.predicate.roleset)
        heads = {(a.start, a.end): _place_of_head(a) for a in guess.arguments}
        for argument in truth.arguments:
            if argument.head is not None and (argument.start, argument.end) in heads:
                self.heads.add(heads[argument.start, argument.end] == _place_of_head(argument))


def _place_of_head(argument: Argument) -> int | None:
    """Counted from the span's first token, which does not depend on where its sentence starts."""
    return None if argument.head is None else argument.head - argument.tokens[0]
