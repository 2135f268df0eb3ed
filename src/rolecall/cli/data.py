"""`rolecall data`."""

from pathlib import Path
from typing import Annotated

import typer

from rolecall.cli.console import say
from rolecall.files import data_folder
from rolecall.views.terminal import printable

app = typer.Typer(help="Prepare the open corpora.", no_args_is_help=True)


@app.command()
def prepare(
    name: Annotated[
        str,
        typer.Argument(
            help="ewt, masc, masc-text, open-text, frames, gum, litbank, gap, "
            "or your own conll05, conll09 or conll12."
        ),
    ],
    archives: Annotated[
        Path | None, typer.Option("--from", help="A folder to read, in place of downloads.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="Where to write. By default in the user's data folder.")
    ] = None,
) -> None:
    """Join a corpus into train.jsonl, dev.jsonl and test.jsonl, and report what did not join."""
    from rolecall.corpora import prepare as corpora

    name = name.lower()
    out = out or data_folder() / name
    report = corpora.prepare(name, archives, out, say)
    print(f"{'':10}{'documents':>11}{'sentences':>11}{'tokens':>11}{'predicates':>12}")
    for split, n in report.splits.items():
        print(f"{split:10}{n.documents:11,}{n.sentences:11,}{n.tokens:11,}{n.predicates:12,}")
    if report.rolesets:
        print(f"{report.rolesets:,} rolesets")
    for reason, names in report.left_out.items():
        print(f"Left out: {len(names):,} {reason}")
    print(printable(f"Written to {out}. Its {corpora.REPORT_NAME} names what was left out."))
