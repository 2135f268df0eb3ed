"""Counts, and the percentages that follow from them."""

from dataclasses import dataclass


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

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.correct + other.correct, self.excess + other.excess, self.missed + other.missed
        )

    @property
    def gold(self) -> int:
        return self.correct + self.missed

    @property
    def predicted(self) -> int:
        return self.correct + self.excess

    @property
    def precision(self) -> float:
        return percentage(self.correct, self.predicted)

    @property
    def recall(self) -> float:
        return percentage(self.correct, self.gold)

    @property
    def f1(self) -> float:
        precision, recall = self.precision, self.recall
        return 2 * precision * recall / (precision + recall) if precision + recall else 0.0

    def to_dict(self) -> dict[str, float]:
        """The counts, and the percentages to two decimals."""
        percentages = {"precision": self.precision, "recall": self.recall, "f1": self.f1}
        counts = {"correct": self.correct, "excess": self.excess, "missed": self.missed}
        return {name: round(value, 2) for name, value in percentages.items()} | counts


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

    @property
    def rounded(self) -> float | None:
        """To two decimals, or None if there was nothing to measure."""
        return round(self.value, 2) if self.total else None
