"""`rolecall score`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from rolecall.cli import options
from rolecall.cli.figures import coreference_lines, percentage_lines, tally_lines
from rolecall.evaluation.scoring import report


def score(
    gold: options.Gold,
    predicted: Annotated[Path, typer.Argument(help="The same sentences, with a system's frames.")],
    form: options.CorpusFormat = None,
    predicted_format: options.PredictedFormat = None,
    unit: options.UnitOption = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Make the strict end-to-end score the main one.")
    ] = False,
    compare: Annotated[
        Path | None, typer.Option(help="A second system, to test for a significant difference.")
    ] = None,
    samples: Annotated[
        int | None,
        typer.Option("--bootstrap", min=1, max=1_000_000, help="Resample N times for an interval."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Of the resampling.")] = 0,
    as_json: options.Json = False,
    encoding: options.Encoding = None,
) -> None:
    """Score a system's output against gold data, as the official CoNLL scripts do."""
    figures = report.score(
        gold,
        predicted,
        format=form,
        predicted_format=predicted_format,
        unit=unit.value if unit else None,
        strict=strict,
        compare=compare,
        samples=samples,
        seed=seed,
        encoding=encoding,
    )
    print(json.dumps(figures, indent=2) if as_json else "\n".join(_lines(figures)))


def _lines(figures: dict[str, Any]) -> Iterator[str]:
    if "f1" in figures:
        yield from _frame_lines(figures)
    yield from coreference_lines(figures.get("coreference"))
    yield figures["signature"]


def _frame_lines(figures: dict[str, Any]) -> Iterator[str]:
    rows = {"Overall": figures}
    if "exact_match" in figures:
        for name, prefix in (("Unlabelled", "unlabeled"), ("Propositions", "proposition")):
            rows[name] = {key: figures[f"{prefix}_{key}"] for key in ("precision", "recall", "f1")}
        rows["Arguments alone"] = figures["arguments"]
    rows |= {"Strict, end to end": figures["strict"], "Predicates": figures["predicates"]}
    yield from tally_lines(
        f"{figures['sentences']:,} sentences", rows | {"Senses": figures["senses"]}
    )
    yield from percentage_lines(
        {
            "Perfect frames": figures["perfect"],
            "Exact sentences": figures.get("exact_match"),
            "Roleset accuracy": figures["roleset_accuracy"],
        }
    )
    for title in ("role", "kind", "genre"):
        if figures[f"by_{title}"].keys() - {"unknown"}:
            yield from tally_lines(f"Arguments by {title}", figures[f"by_{title}"])
    if "interval" in figures:
        yield "95% interval of overall F1: {:.2f} to {:.2f}".format(*figures["interval"])
    if other := figures.get("comparison"):
        yield (
            "Against the other system's {f1:.2f}: {difference:+.2f} "
            "(95% interval {interval[0]:+.2f} to {interval[1]:+.2f}), p = {p_value:.4f}"
        ).format_map(other)
