"""The CoNLL-2005 and CoNLL-2009 scores, and the breakdowns that their scripts lack."""

from array import array
from collections import Counter, defaultdict
from typing import Any

from rolecall.document import Frame, Sentence
from rolecall.evaluation.scoring.matching import Key, Unit, argument_keys, by_tokens, sense_of
from rolecall.evaluation.scoring.signature import signature
from rolecall.evaluation.scoring.tallies import Accuracy, Tally


class Scorer:
    """Counts a sentence at a time. Spans follow CoNLL-2005's rules, and heads CoNLL-2009's."""

    def __init__(self, unit: Unit, *, match_lemmas: bool = False, strict: bool = False) -> None:
        """`match_lemmas` is the rule of props files. `strict` makes that score the main one."""
        self.unit, self._match_lemmas, self._is_strict = unit, match_lemmas, strict
        self.sentence_counts = array("i")
        """The main score's correct, excess and missed, for each sentence in turn."""
        self.main, self._arguments, self._strict = Tally(), Tally(), Tally()
        self._predicates, self._senses = Tally(), Tally()
        self._unlabelled_arguments, self._propositions = 0, 0
        self._perfect, self._exact, self._rolesets = Accuracy(), Accuracy(), Accuracy()
        self._roles: defaultdict[str, Tally] = defaultdict(Tally)
        self._kinds: defaultdict[str, Tally] = defaultdict(Tally)
        self._genres: defaultdict[str, Tally] = defaultdict(Tally)

    @property
    def _counts_senses(self) -> bool:
        return self.unit == "heads" and not self._is_strict

    @property
    def _penalises_false_predicates(self) -> bool:
        return self.unit == "heads" or self._is_strict

    def add(self, gold: Sentence, predicted: Sentence, genre: str | None = None) -> None:
        wanted = {frame.predicate.index: frame for frame in gold.frames}
        found = {frame.predicate.index: frame for frame in predicted.frames}
        arguments, senses = Tally(), Tally()
        for index in wanted.keys() if gold.partial else wanted.keys() | found.keys():
            self._add_predicate(wanted.get(index), found.get(index), arguments, senses)
        main = arguments + senses if self._counts_senses else arguments
        self.main += main
        self._arguments += arguments
        self._senses += senses
        self._exact.add(main.excess == main.missed == 0)
        self.sentence_counts.extend((main.correct, main.excess, main.missed))
        if genre is not None:
            self._genres[genre] += arguments

    def _add_predicate(
        self, truth: Frame | None, guess: Frame | None, arguments: Tally, senses: Tally
    ) -> None:
        truths = argument_keys(by_tokens(truth), self.unit)
        guesses = argument_keys(by_tokens(guess), self.unit)
        is_paired = same_sense = False
        if truth and guess:
            ours, theirs = truth.predicate, guess.predicate
            is_paired = not self._match_lemmas or ours.lemma == theirs.lemma
            same_sense = is_paired and sense_of(ours.roleset) == sense_of(theirs.roleset)
            if ours.roleset is not None:
                self._rolesets.add(ours.roleset == theirs.roleset)
        is_exact = is_paired and truths == guesses
        matches = truths if is_exact else truths & guesses if is_paired else Counter()
        self._predicates.add(is_paired, truth is not None, guess is not None)
        senses.add(same_sense, truth is not None, guess is not None)
        self._strict.add(matches.total(), truths.total(), guesses.total())
        if not is_paired and not self._penalises_false_predicates:
            guesses = Counter()

        counts = (matches.total(), truths.total(), guesses.total())
        arguments.add(*counts)
        if frame := truth or guess:
            self._kinds[frame.predicate.kind or "unknown"].add(*counts)
        for key in truths.keys() | guesses.keys():
            self._roles[key[0]].add(matches[key], truths[key], guesses[key])
        if truth:
            # The official script calls a missed predicate perfect, if it had no arguments.
            is_found = is_paired or not self._is_strict
            self._perfect.add(is_found and counts[0] == counts[1] == counts[2])
        if self.unit == "heads":
            self._propositions += is_exact and same_sense
            shared = truths if is_exact else _places(truths) & _places(guesses)
            self._unlabelled_arguments += shared.total()

    def to_dict(self) -> dict[str, Any]:
        """The official script's figures under their usual names, then ours."""
        has_senses = self._rolesets.total > 0
        return {
            **self.main.to_dict(),
            **(self._conll09() if self.unit == "heads" else {}),
            "perfect": round(self._perfect.value, 2),
            "sentences": self._exact.total,
            "arguments": self._arguments.to_dict(),
            "strict": self._strict.to_dict(),
            "predicates": self._predicates.to_dict(),
            "senses": self._senses.to_dict() if has_senses else None,
            "roleset_accuracy": self._rolesets.rounded,
            "by_role": _table(self._roles),
            "by_kind": _table(self._kinds),
            "by_genre": _table(self._genres),
            "signature": signature(
                self.unit,
                senses=self._counts_senses,
                false_predicates=self._penalises_false_predicates,
                lemmas="matched" if self._match_lemmas else "ignored",
            ),
        }

    def _conll09(self) -> dict[str, float]:
        arguments, predicates = self._arguments, self._predicates
        unlabelled, propositions = Tally(), Tally()
        unlabelled.add(
            self._unlabelled_arguments + predicates.correct,
            arguments.gold + predicates.gold,
            arguments.predicted + predicates.predicted,
        )
        propositions.add(self._propositions, predicates.gold, predicates.predicted)
        return {
            **{
                f"{prefix}_{name}": tally.to_dict()[name]
                for prefix, tally in (("unlabeled", unlabelled), ("proposition", propositions))
                for name in ("precision", "recall", "f1")
            },
            "exact_match": round(self._exact.value, 2),
            "correct_arguments": arguments.correct,
            "correct_senses": self._senses.correct,
            "predicted_arguments": arguments.predicted,
            "predicted_predicates": predicates.predicted,
            "gold_arguments": arguments.gold,
            "gold_predicates": predicates.gold,
            "unlabeled_correct_arguments": self._unlabelled_arguments,
            "unlabeled_correct_predicates": predicates.correct,
            "correct_propositions": self._propositions,
            "exact_sentences": self._exact.correct,
        }


def _places(keys: Counter[Key]) -> Counter[object]:
    return Counter(places for _, places in keys)


def _table(tallies: dict[str, Tally]) -> dict[str, dict[str, float]]:
    return {name: t.to_dict() for name, t in sorted(tallies.items()) if t.gold or t.predicted}
