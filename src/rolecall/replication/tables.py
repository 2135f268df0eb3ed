"""An experiment's tables, in Markdown."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean, stdev
from typing import NamedTuple

from rolecall.evaluation.analysis.attachment import PREPOSITIONAL
from rolecall.evaluation.scoring.tallies import Tally
from rolecall.evaluation.significance import bootstrap, bootstrap_interval, middle_95
from rolecall.replication import measures
from rolecall.replication.design import Experiment, Labelling, Row, Run
from rolecall.replication.measures import Outcome

_SAMPLES, _SEED = 1000, 0
_POINTS_OF_A_CURVE = 6

Outcomes = Mapping[Labelling, Sequence[Outcome]]
"""For each labelling of a row, one for each seed."""


class Figure(NamedTuple):
    value: float
    format: str = "{:.1f}"
    interval: Callable[[], list[float]] | None = None


Figures = dict[str, Figure]
Pair = tuple[Sequence[Tally], Sequence[Tally]]
"""Two counts for each of the same sentences."""


def tables(experiment: Experiment, outcomes: Outcomes, other: str) -> str:
    """`other` is the title of the out-of-domain test set."""
    rows, firsts = [], dict[tuple[str, bool], Row]()
    in_domain: dict[tuple[Run, bool], tuple[Row, Row]] = {}
    for row in experiment.rows:
        first = firsts.setdefault((row.labelling.corpus, row.inside), row)
        seeds = outcomes[row.labelling]
        cells = {"": row.title} | _cells([_scores(one, inside=row.inside) for one in seeds])
        if "change" in experiment.columns:
            changes = [{"Change": _change(pair)} for pair in _paired(outcomes, row, first)]
            cells |= {"Change": ""} if row is first else _cells(changes)
        if "domains" in experiment.columns and row is not first:
            at_home = in_domain.setdefault((row.labelling.run, row.inside), (row, first))
            both = zip(_paired(outcomes, row, first), _paired(outcomes, *at_home), strict=True)
            if row is not at_home[0]:
                cells |= _cells([{"Less the change in domain": _change(*two)} for two in both])
        if row.beside:
            scores = (one.f1(inside=one.result.heads_only) for one in outcomes[row.beside])
            cells |= _cells([{f"{other} F1": Figure(f1)} for f1 in scores])
        cells |= _cells([_further(experiment, one) for one in seeds])
        rows.append(cells | _of_training(experiment, row, seeds))
    if "structure" in experiment.columns:
        rows.append({"": "Gold"} | _cells([_structure(measures.structure(seeds[0].gold))]))
    texts = [markdown(rows)]
    if "distance" in experiment.columns:
        texts.append(_breakdown(experiment, outcomes, measures.BY_DISTANCE))
    if "breakdown" in experiment.columns:
        texts += [_breakdown(experiment, outcomes, title) for title in measures.BREAKDOWNS]
    return "\n".join(texts)


def markdown(rows: Sequence[Mapping[str, str]]) -> str:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    lines = [columns, ["---"] * len(columns), *([r.get(c, "") for c in columns] for r in rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _cells(seeds: Sequence[Figures]) -> dict[str, str]:
    """One run's figures with their intervals, or several runs' means and standard deviations."""
    cells = {}
    for column, (value, form, interval) in seeds[0].items():
        if len(seeds) > 1:
            values = [figures[column].value for figures in seeds]
            text = f"{form.format(fmean(values))} ± {form.replace('+', '').format(stdev(values))}"
        elif interval:
            text = f"{form} ({form} to {form})".format(value, *interval())
        else:
            text = form.format(value)
        cells[column] = text.replace("-", "−")
    return cells


def _counts(tallies: Sequence[Tally]) -> list[int]:
    return [n for tally in tallies for n in (tally.correct, tally.excess, tally.missed)]


def _f1(tallies: Sequence[Tally]) -> Figure:
    f1 = sum(tallies, Tally()).f1
    return Figure(f1, interval=lambda: bootstrap_interval(_counts(tallies), _SAMPLES, _SEED))


def _scores(outcome: Outcome, *, inside: bool) -> Figures:
    total = sum(tallies := outcome.tallies(inside=inside), Tally())
    figures = {"P": Figure(total.precision), "R": Figure(total.recall), "F1": _f1(tallies)}
    if outcome.has_gold_heads_only:
        figures["F1 with senses"] = Figure(outcome.conll09_f1())
    return figures


def _paired(outcomes: Outcomes, row: Row, first: Row) -> list[Pair]:
    seeds = zip(outcomes[row.labelling], outcomes[first.labelling], strict=True)
    return [(a.tallies(inside=row.inside), b.tallies(inside=row.inside)) for a, b in seeds]


def _change(*pairs: Pair) -> Figure:
    """The first pair's difference in F1, less that of any second, which has other sentences."""

    def interval() -> list[float]:
        first, *others = (
            bootstrap(_counts(ours), _SAMPLES, _SEED + number, minus=_counts(theirs))
            for number, (ours, theirs) in enumerate(pairs)
        )
        return middle_95(first - sum(others))

    first, *others = (sum(ours, Tally()).f1 - sum(theirs, Tally()).f1 for ours, theirs in pairs)
    return Figure(first - sum(others), "{:+.1f}", interval)


def _attachment(outcome: Outcome) -> Figures:
    shares = []
    for phrases in outcome.misattached():
        others = len(phrases) - (prepositional := phrases.count(PREPOSITIONAL))
        shares.append(Tally(prepositional, others, others))  # Whose F1 is the share.
    count = sum(share.correct + share.missed for share in shares)
    return {"Merges and splits": Figure(count, "{:.0f}"), "Of a PP, %": _f1(shares)}


def _further(experiment: Experiment, outcome: Outcome) -> Figures:
    result = outcome.result
    figures = {name: Figure(score) for name, score in result.trees.items()}
    if "attachment" in experiment.columns:
        figures = _attachment(outcome)
    if "schedule" in experiment.columns:
        figures["Epochs"] = Figure(len(result.trainings[0].dev_f1), "{:.0f}")
    if "structure" in experiment.columns:
        if result.decoding:
            figures["BIO"] = Figure(result.decoding.stray_inside_tags, "{:.0f}")
        figures |= _structure(measures.structure(outcome.predicted))
        if result.decoding:
            each = 1000 * result.decoding.seconds / sum(map(len, result.frames))
            figures["ms a predicate"] = Figure(each, "{:.2f}")
    return figures


def _structure(found: tuple[list[int], float]) -> Figures:
    violations, agreement = found
    columns = ("U", "C", "Ref")  # R is recall's.
    figures = {c: Figure(count, "{:.0f}") for c, count in zip(columns, violations, strict=True)}
    return figures | {"Constituents": Figure(agreement, "{:.1f}%")}


def _of_training(experiment: Experiment, row: Row, seeds: Sequence[Outcome]) -> dict[str, str]:
    trainings, cells = [one.result.trainings[0] for one in seeds], {}
    if "schedule" in experiment.columns:
        cells["Rate"] = f"{trainings[0].recipe['model']['rate']:g}"
    if "curve" in experiment.columns:
        # A seed that stopped early ends the curve.
        means = list(map(fmean, zip(*(training.dev_f1 for training in trainings), strict=False)))
        points = means[:: -len(means) // _POINTS_OF_A_CURVE][::-1]
        cells["Dev F1 as it trains"] = ", ".join(f"{f1:.0f}" for f1 in points)
    if cost := seeds[0].result.cost:
        cells["Sentences a second"] = f"{cost.sentences_a_second:,.0f}"
        cells["MB"] = f"{cost.megabytes:,.0f}"
        is_trained = not row.labelling.run.is_bundled
        cells["Training, core-minutes"] = f"{cost.core_minutes:,.0f}" * is_trained
    return cells


def _breakdown(experiment: Experiment, outcomes: Outcomes, title: str) -> str:
    rows, firsts = [], list[dict[str, list[Tally]]]()
    for row in experiment.rows:
        seeds = [one.by_group(*measures.BREAKDOWNS[title]) for one in outcomes[row.labelling]]
        figures = [{name: _f1(tallies) for name, tallies in one.items()} for one in seeds]
        rows.append({title: row.title} | _cells(figures))
        firsts = firsts or seeds
        if "distance" in experiment.columns and seeds is not firsts:
            pairs = zip(seeds, firsts, strict=True)
            changes = [{name: _change((a[name], b[name])) for name in a} for a, b in pairs]
            rows.append({title: "Change"} | _cells(changes))
    counts = {name: f"{sum(t.gold for t in tallies):,}" for name, tallies in seeds[0].items()}
    return markdown([*rows, {title: "Gold arguments"} | counts])
