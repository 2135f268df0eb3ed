"""An experiment's table, in Markdown."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rolecall.corpora.corpus import sentences_of
from rolecall.document import Document, Sentence
from rolecall.evaluation.analysis.errors import Structure, ordered_pieces, phrases_of
from rolecall.evaluation.scoring.offsets import TextScores
from rolecall.evaluation.scoring.tallies import Tally
from rolecall.evaluation.significance import bootstrap_interval
from rolecall.experiments.catalogue import Experiment, Labelling
from rolecall.experiments.results import Result

_SAMPLES, _SEED = 1000, 0


class Outcome(NamedTuple):
    gold: Sequence[Document]
    predicted: Sequence[Document]
    result: Result


def table(experiment: Experiment, outcomes: Mapping[Labelling, Outcome]) -> str:
    rows: list[dict[str, str]] = []
    for row in experiment.rows:
        outcome = outcomes[row.labelling]
        tallies = list(_tallies(outcome, inside=row.inside))
        counts = [n for tally in tallies for n in (tally.correct, tally.excess, tally.missed)]
        total = sum(tallies, Tally())
        low, high = bootstrap_interval(counts, _SAMPLES, _SEED)
        cells = {"": row.title, "P": f"{total.precision:.1f}", "R": f"{total.recall:.1f}"}
        cells["F1"] = f"{total.f1:.1f} ({low:.1f} to {high:.1f})"
        if not rows:
            first_counts, first_f1 = counts, total.f1
        if "change" in experiment.columns:
            low, high = bootstrap_interval(counts, _SAMPLES, _SEED, minus=first_counts)
            change = f"{total.f1 - first_f1:+.1f} ({low:+.1f} to {high:+.1f})"
            cells["Change"] = change.replace("-", "−") if rows else ""
        if row.beside:
            name = row.beside.corpus.partition("/")[0].upper()
            cells[f"{name} F1"] = f"{f1_of(outcomes[row.beside], inside=row.inside):.1f}"
        rows.append(cells | _further_cells(experiment, outcome))
    if "structure" in experiment.columns:
        rows.append({"": "Gold", **_structure(outcome.gold)})
    return markdown(rows)


def _further_cells(experiment: Experiment, outcome: Outcome) -> dict[str, str]:
    result = outcome.result
    cells = {name: f"{score:.1f}" for name, score in result.trees.items()}
    if "curve" in experiment.columns:
        cells["F1 after each epoch"] = ", ".join(f"{f1:.0f}" for f1 in result.trainings[0].dev_f1)
    if "structure" in experiment.columns:
        if result.decoding:
            cells["BIO"] = str(result.decoding.stray_inside_tags)
        cells |= _structure(outcome.predicted)
        if result.decoding:
            predicates = sum(map(len, result.frames))
            cells["ms a predicate"] = f"{1000 * result.decoding.seconds / predicates:.2f}"
    if cost := result.cost:
        cells["Sentences a second"] = f"{cost.sentences_a_second:,.0f}"
        cells["MB"] = f"{cost.megabytes:,.0f}"
        cells["Training, core-minutes"] = f"{cost.core_minutes:,.0f}"
    return cells


def markdown(rows: Sequence[Mapping[str, str]]) -> str:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    lines = [columns, ["---"] * len(columns), *([r.get(c, "") for c in columns] for r in rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def f1_of(outcome: Outcome, *, inside: bool) -> float:
    return sum(_tallies(outcome, inside=inside), Tally()).f1


def _tallies(outcome: Outcome, *, inside: bool) -> Iterator[Tally]:
    for truth, guess in zip(outcome.gold, outcome.predicted, strict=True):
        for gold, predicted in zip(truth.sentences, guess.sentences, strict=True):
            if inside:
                yield heads_inside_spans(gold, predicted)
            else:
                scores = TextScores()
                scores.add_sentences(truth.text, [gold], [predicted])
                yield scores.arguments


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


def _structure(documents: Sequence[Document]) -> dict[str, str]:
    structure = Structure()
    for sentence in sentences_of(documents):
        phrases = phrases_of(sentence, "spans")
        for frame in sentence.frames:
            structure.add(ordered_pieces(frame), phrases)
    figures = structure.to_dict()
    cells = dict(zip("UCR", map(str, figures["violations"].values()), strict=True))
    cells["Ref"] = cells.pop("R")  # R is recall's column.
    return cells | {"Constituents": f"{figures['constituent_agreement'] or 0:.1f}%"}
