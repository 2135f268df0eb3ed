"""`rolecall analyze`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from rolecall.cli import options
from rolecall.cli.console import say
from rolecall.cli.streams import open_output
from rolecall.errors import InputError
from rolecall.evaluation.scoring.pairing import Side


def analyze(
    gold: options.Gold,
    predicted: Annotated[list[Path], typer.Argument(help="The output of one system or several.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The HTML report. Its JSON is written beside it."),
    ] = None,
    form: options.CorpusFormat = None,
    predicted_format: options.PredictedFormat = None,
    unit: options.UnitOption = None,
    as_json: options.Json = False,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Show where systems go wrong, with charts and real sentences."""
    from rolecall.evaluation.analysis.comparison import analyse
    from rolecall.evaluation.analysis.report import render

    if output is None and not as_json:
        raise InputError("give -o REPORT.html for the report, or --json for its figures")
    truth = Side(gold, form, "gold", encoding)
    systems = [Side(path, predicted_format or form, "predicted", encoding) for path in predicted]
    analysis = analyse(truth, systems, unit.value if unit else None)
    figures = json.dumps(analysis, indent=1) + "\n"
    if output:
        sources = [source for side in (truth, *systems) for source in side.sources]
        beside = output.with_suffix(".json")
        with open_output(beside, sources) as stream:
            stream.write(figures.encode())
            if beside != output:
                with open_output(output, sources) as page:
                    page.write(render(analysis).encode())
        say(f"Wrote {' and '.join(map(str, dict.fromkeys((output, beside))))}.")
    if as_json:
        print(figures, end="")
