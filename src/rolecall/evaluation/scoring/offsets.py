"""Scores of a model's frames, matched by character offsets so that tokenising may differ."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from rolecall.document import Argument, Frame, Sentence
from rolecall.evaluation.scoring.matching import Unit, argument_keys, by_characters
from rolecall.evaluation.scoring.tallies import Accuracy, Tally
from rolecall.syntax.conversion import as_heads


@dataclass
class TextScores:
    """Running counts. Unlike in CoNLL-2005, a false predicate's arguments cost precision."""

    unit: Unit = "spans"
    arguments: Tally = field(default_factory=Tally)
    predicates: Tally = field(default_factory=Tally)
    perfect: Accuracy = field(default_factory=Accuracy)
    """Gold predicates that were found, with no argument excess or missed."""
    rolesets: Accuracy = field(default_factory=Accuracy)
    """Among the gold predicates that were found."""
    heads: Accuracy = field(default_factory=Accuracy)
    """Among the spans with the right boundaries, where the gold data has head words."""

    def add_sentences(
        self, text: str, gold: Sequence[Sentence], predicted: Sequence[Sentence]
    ) -> None:
        """Count one text: on heads if either side has no more than those."""
        if any(sentence.heads_only for sentence in (*gold, *predicted)):
            self.unit = "heads"
            gold, predicted = ([as_heads(text, s) for s in side] for side in (gold, predicted))
        wanted = [frame for sentence in gold for frame in sentence.frames]
        # Where gold data leaves predicates unlabelled, one that it lacks is not known to be false.
        unjudged = {i for s in gold if s.partial for i in range(s.start, s.end)}
        unjudged -= {frame.predicate.start for frame in wanted}
        self.add(
            wanted, (f for s in predicted for f in s.frames if f.predicate.start not in unjudged)
        )

    def add(self, gold: Iterable[Frame], predicted: Iterable[Frame]) -> None:
        """Count the frames of one text."""
        wanted = {(frame.predicate.start, frame.predicate.end): frame for frame in gold}
        found = {(frame.predicate.start, frame.predicate.end): frame for frame in predicted}
        self.predicates.add(len(wanted.keys() & found.keys()), len(wanted), len(found))
        for place in wanted.keys() | found.keys():
            truth, guess = wanted.get(place), found.get(place)
            truths, guesses = (argument_keys(by_characters(f), self.unit) for f in (truth, guess))
            self.arguments.add((truths & guesses).total(), truths.total(), guesses.total())
            if truth:
                self.perfect.add(guess is not None and truths == guesses)
            if truth and guess:
                self._add_pair(truth, guess)

    def _add_pair(self, truth: Frame, guess: Frame) -> None:
        if truth.predicate.roleset is not None:
            self.rolesets.add(truth.predicate.roleset == guess.predicate.roleset)
        if self.unit == "heads":
            return
        heads = {(a.start, a.end): _place_of_head(a) for a in guess.arguments}
        for argument in truth.arguments:
            if argument.head is not None and (argument.start, argument.end) in heads:
                self.heads.add(heads[argument.start, argument.end] == _place_of_head(argument))


def _place_of_head(argument: Argument) -> int | None:
    """Counted from the span's first token, which does not depend on where its sentence starts."""
    return None if argument.head is None else argument.head - argument.tokens[0]
