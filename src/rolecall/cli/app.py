"""The commands, gathered."""

from typing import Annotated

import typer

from rolecall.cli import (
    analyze,
    convert,
    data,
    evaluate,
    experiment,
    explain,
    label,
    score,
    serve,
    train,
)
from rolecall.version import __version__

app = typer.Typer(
    help="Semantic role labelling: who did what to whom, when and where.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(label.label)
app.command()(evaluate.evaluate)
app.command()(convert.convert)
app.command()(score.score)
app.command()(analyze.analyze)
app.command()(train.train)
app.command()(experiment.experiment)
app.command()(explain.explain)
app.command()(serve.serve)
app.add_typer(data.app, name="data")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"rolecall {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    pass
