"""What fine-tuning taught a model, and what else it changed."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from rolecall.corpora.corpus import fingerprint
from rolecall.document import Sentence
from rolecall.labeler import load
from rolecall.runtime.folder import ModelFolder
from rolecall.systems.system import TrainingData
from rolecall.training.fine_tuning import bundled_text
from rolecall.training.validation import Gold, answers, gold_of, scores_of

_MOST_SCORED, _MOST_SHOWN = 1000, 5
_COLUMNS = ("Sentences", "Predicates, F1", "Arguments, F1", "Sentences wholly right")


class Report(NamedTuple):
    table: str
    """In Markdown, and aligned for a terminal too."""
    unlearned: list[Sentence]
    """The taught sentences that are not wholly right."""

    def lines(self) -> list[str]:
        shown = [" ".join(sentence.words) for sentence in self.unlearned[:_MOST_SHOWN]]
        return [*self.table.splitlines(), *(f"Not learned: {words}" for words in shown)]


def compare(start: ModelFolder, tuned: Path, data: TrainingData) -> Report:
    """Both models as they are exported, each finding the predicates for itself."""
    old, new = (load(path).engine.annotator for path in (start.path, tuned))
    seen = set(map(fingerprint, data.train))
    taught = [("", sentence) for sentence in data.train]  # Scores need only their offsets.
    held_out = [pair for pair in gold_of(data.dev) if fingerprint(pair[1]) not in seen]
    other = gold_of(bundled_text(start.config.language)[1])
    other = [(t, s) for (t, _), s in zip(other, answers(old, other, given=False), strict=True)]
    groups = {"Taught": taught, "Held out": held_out, "Other text, as first labelled": other}

    rows, unlearned = [["Before -> after", *_COLUMNS]], []
    for name, group in groups.items():
        if gold := Random(0).sample(group, _MOST_SCORED) if len(group) > _MOST_SCORED else group:
            before, after = (answers(model, gold, given=False) for model in (old, new))
            changes = map("{} -> {}".format, _figures(gold, before), _figures(gold, after))
            rows.append([name, str(len(gold)), *changes])
            if group is taught:
                unlearned = _wrong(gold, after)
    return Report(_table(rows), unlearned)


def _figures(gold: Sequence[Gold], predicted: Sequence[Sentence]) -> list[str]:
    scores, right = scores_of(gold, predicted), len(gold) - len(_wrong(gold, predicted))
    return [f"{scores.predicates.f1:.1f}", f"{scores.arguments.f1:.1f}", str(right)]


def _wrong(gold: Sequence[Gold], predicted: Sequence[Sentence]) -> list[Sentence]:
    """The gold sentences with any mistake in their predicates, rolesets or arguments."""
    wrong = []
    for pair, guess in zip(gold, predicted, strict=True):
        scores = scores_of([pair], [guess])
        slips = [tally.excess + tally.missed for tally in (scores.predicates, scores.arguments)]
        if any(slips) or scores.rolesets.correct < scores.rolesets.total:
            wrong.append(pair[1])
    return wrong


def _table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
