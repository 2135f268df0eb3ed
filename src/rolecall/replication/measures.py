"""What can be counted in one run's predictions."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from rolecall.corpora.corpus import sentences_of
from rolecall.document import KINDS, Document, Predicate, Sentence
from rolecall.evaluation.analysis.attachment import attachment_errors
from rolecall.evaluation.analysis.errors import (
    DISTANCES,
    Structure,
    distance_of,
    ordered_pieces,
    phrases_of,
)
from rolecall.evaluation.scoring.matching import Key, Unit, argument_keys, by_tokens
from rolecall.evaluation.scoring.official import Scorer
from rolecall.evaluation.scoring.tallies import Tally
from rolecall.replication.results import Result
from rolecall.syntax.conversion import as_heads

GroupOf = Callable[[Predicate, Key], str]
"""The group of an argument of a predicate."""

BY_DISTANCE = "F1 by tokens between"
BREAKDOWNS: dict[str, tuple[Iterable[str], GroupOf]] = {
    BY_DISTANCE: (DISTANCES.values(), lambda one, key: distance_of(one.index, key)),
    "F1 by predicate": ((*KINDS, "unknown"), lambda one, _: one.kind or "unknown"),
}


@dataclass(frozen=True)
class Outcome:
    gold: Sequence[Document]
    predicted: Sequence[Document]
    result: Result

    @cached_property
    def has_gold_heads_only(self) -> bool:
        return any(sentence.heads_only for sentence in sentences_of(self.gold))

    @property
    def _unit(self) -> Unit:
        return "heads" if self.result.heads_only or self.has_gold_heads_only else "spans"

    def _pairs(self) -> Iterator[tuple[Sentence, Sentence]]:
        """Each gold sentence with the predicted one, on heads if either has no more."""
        for pair in zip(sentences_of(self.gold), sentences_of(self.predicted), strict=True):
            yield (as_heads("", pair[0]), as_heads("", pair[1])) if self._unit == "heads" else pair

    def by_group(self, names: Iterable[str], group_of: GroupOf) -> dict[str, list[Tally]]:
        """Each sentence's counts, for each of the groups that has gold arguments."""
        groups: dict[str, list[Tally]] = {name: [] for name in names}
        for pair in self._pairs():
            for tallies in groups.values():
                tallies.append(Tally())
            wanted, found = ({f.predicate.index: f for f in side.frames} for side in pair)
            for index, frame in (found | wanted).items():
                truths, guesses = (
                    argument_keys(by_tokens(side.get(index)), self._unit)
                    for side in (wanted, found)
                )
                for key in truths | guesses:
                    counts = (min(truths[key], guesses[key]), truths[key], guesses[key])
                    groups[group_of(frame.predicate, key)][-1].add(*counts)
        return {name: tallies for name, tallies in groups.items() if any(t.gold for t in tallies)}

    @cached_property
    def _exact(self) -> list[Tally]:
        return self.by_group(["all"], lambda *_: "all")["all"]

    def tallies(self, *, inside: bool = False) -> list[Tally]:
        """For each sentence. A false predicate's arguments count as errors."""
        if not inside:
            return self._exact
        return list(map(heads_inside_spans, sentences_of(self.gold), sentences_of(self.predicted)))

    def f1(self, *, inside: bool = False) -> float:
        return sum(self.tallies(inside=inside), Tally()).f1

    def misattached(self) -> list[list[str]]:
        """For each sentence, the phrase that each of its merges and splits misattaches."""
        phrases = []
        for gold, predicted in self._pairs():
            found = {frame.predicate.index: frame for frame in predicted.frames}
            pairs = (map(ordered_pieces, (f, found.get(f.predicate.index))) for f in gold.frames)
            phrases.append([e.phrase for pair in pairs for e in attachment_errors(gold, *pair)])
        return phrases

    def conll09_f1(self) -> float:
        """The shared task's, in which each predicate's sense is one more dependency."""
        scorer = Scorer("heads")
        for pair in self._pairs():
            scorer.add(*pair)
        return scorer.main.f1


def heads_inside_spans(gold: Sentence, predicted: Sentence) -> Tally:
    """A gold span makes one head of its role right. Any more inside it are excess."""
    heads = Counter(
        (frame.predicate.index, argument.role, argument.tokens[0])
        for frame in predicted.frames
        for argument in frame.arguments
    )
    found = [
        any((frame.predicate.index, span.role, token) in heads for token in range(*span.tokens))
        for frame in gold.frames
        for span in frame.arguments
    ]
    tally = Tally()
    tally.add(sum(found), len(found), heads.total())
    return tally


def structure(documents: Sequence[Document]) -> tuple[list[int], float]:
    """How often each constraint is broken, and the share of spans that are constituents."""
    counted = Structure()
    for sentence in sentences_of(documents):
        phrases = phrases_of(sentence, "spans")
        for frame in sentence.frames:
            counted.add(ordered_pieces(frame), phrases)
    figures = counted.to_dict()
    return list(figures["violations"].values()), figures["constituent_agreement"] or 0
