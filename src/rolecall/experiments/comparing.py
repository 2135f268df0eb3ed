"""Several systems side by side: accuracy against speed, and where each one's errors are."""

from collections.abc import Mapping
from pathlib import Path

from rolecall.evaluation.analysis.comparison import analyse
from rolecall.evaluation.analysis.report import render
from rolecall.evaluation.scoring.pairing import Side
from rolecall.experiments.catalogue import Experiment, Labelling
from rolecall.experiments.plot import Point, plot
from rolecall.experiments.tables import Outcome, f1_of, markdown


def compare(
    experiment: Experiment, outcomes: Mapping[Labelling, Outcome], data: Path, stem: Path
) -> str:
    """Write the plot and the analysis report beside `stem`, and return the table of errors."""
    points = [
        Point(row.title, cost.sentences_a_second, f1_of(outcomes[row.labelling], inside=row.inside))
        for row in experiment.rows
        if (cost := outcomes[row.labelling].result.cost)
    ]
    stem.with_suffix(".svg").write_text(plot(points) + "\n", "utf-8")

    rows = [row for row in experiment.rows if not row.inside]  # The report compares spans.
    gold = Side(data / f"{rows[0].labelling.corpus}.jsonl", "jsonl", "gold", "utf-8")
    records = (stem.with_name(f"{row.labelling.name}.jsonl") for row in rows)
    analysis = analyse(gold, [Side(path, "jsonl", "predicted", "utf-8") for path in records])
    cells = []
    for row, system in zip(rows, analysis["systems"], strict=True):
        system["name"], before = row.title.replace("`", ""), system["scores"]["f1"]
        cells.append({"": row.title})
        for step in system["oracle"]:
            cells[-1][step["correction"]], before = f"{step['f1'] - before:.1f}", step["f1"]
    stem.with_suffix(".html").write_text(render(analysis), "utf-8")
    return markdown(cells)
