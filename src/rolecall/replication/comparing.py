"""Several systems side by side: accuracy against speed, and where each one's errors are."""

from pathlib import Path
from statistics import fmean

from rolecall.evaluation.analysis.comparison import analyse
from rolecall.evaluation.analysis.report import render
from rolecall.evaluation.scoring.pairing import Side
from rolecall.replication.design import Experiment
from rolecall.replication.plot import Point, plot
from rolecall.replication.tables import Outcomes, markdown


def compare(experiment: Experiment, outcomes: Outcomes, stem: Path) -> str:
    """Write the plot and the analysis report beside `stem`, and return the table of errors.

    The errors are those of the first seed.
    """
    points = []
    for row in experiment.rows:
        seeds = outcomes[row.labelling]
        if cost := seeds[0].result.cost:
            f1 = fmean(outcome.f1(inside=row.inside) for outcome in seeds)
            points.append(Point(row.title, cost.sentences_a_second, f1))
    stem.with_suffix(".svg").write_text(plot(points) + "\n", "utf-8")

    rows = [row for row in experiment.rows if not row.inside]  # The report compares spans.
    firsts = {row.title: outcomes[row.labelling][0] for row in rows}
    gold = Side(firsts[rows[0].title].gold, None, rows[0].labelling.corpus, "utf-8")
    sides = [Side(one.predicted, None, t.replace("`", ""), "utf-8") for t, one in firsts.items()]
    analysis = analyse(gold, sides)
    stem.with_suffix(".html").write_text(render(analysis), "utf-8")
    return markdown(
        [
            {"": title} | {step["correction"]: f"{step['gain']:.1f}" for step in system["oracle"]}
            for title, system in zip(firsts, analysis["systems"], strict=True)
        ]
    )
