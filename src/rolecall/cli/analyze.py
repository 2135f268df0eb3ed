"""`rolecall analyze`."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer

from rolecall.cli import options
from rolecall.cli.console import say
from rolecall.cli.streams import open_output
from rolecall.errors import InputError
from rolecall.evaluation.scoring.pairing import Side
from rolecall.formats.inputs import STANDARD_STREAM


class _EarlierFigures(msgspec.Struct, forbid_unknown_fields=True):
    unit: str
    gold: dict[str, Any]
    systems: list[dict[str, Any]]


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
    encoding: options.Encoding = None,
) -> None:
    """Show where systems go wrong, with charts and real sentences."""
    from rolecall.evaluation.analysis.comparison import analyse
    from rolecall.evaluation.analysis.report import render

    if output is None and not as_json:
        raise InputError("give -o REPORT.html for the report, or --json for its figures")
    beside = _figures_path(output) if output else None
    truth = Side(gold, form, "gold", encoding)
    systems = [Side(path, predicted_format or form, "predicted", encoding) for path in predicted]
    analysis = analyse(truth, systems, unit.value if unit else None)
    figures = json.dumps(analysis, indent=1) + "\n"
    if output:
        sources = [source for side in (truth, *systems) for source in side.sources]
        texts = {output: render(analysis)} | ({beside: figures} if beside else {})
        with ExitStack() as files:  # So that neither is replaced unless both can be.
            for path, text in texts.items():
                files.enter_context(open_output(path, sources)).write(text.encode())
        if beside:
            say(f"Wrote {' and '.join(map(str, texts))}.")
    if as_json:
        print(figures, end="")


def _figures_path(report: Path) -> Path | None:
    """Where the JSON goes. A report that is sent to a stream has none."""
    if report.is_dir():
        raise InputError(
            f"{report} is a folder; name the report, as in -o {report / 'report.html'}"
        )
    if report == STANDARD_STREAM or (report.exists() and not report.is_file()):
        return None
    beside = report.with_suffix(".json")
    if beside != report and beside.exists():
        try:
            msgspec.json.decode(beside.read_bytes(), type=_EarlierFigures)
        except msgspec.DecodeError:
            raise InputError(
                f"the report's figures would replace {beside}, which is not an analysis; "
                "move it, or choose another -o"
            ) from None
    return beside
