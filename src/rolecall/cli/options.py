"""Options that several commands share."""

import glob
import math
import os
import platform
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from rolecall.errors import InputError
from rolecall.formats import registry
from rolecall.runtime.annotator import Syntax
from rolecall.source import check_is_text, text_encoding
from rolecall.tables.selection import Selection


class DeviceName(StrEnum):
    cpu = "cpu"
    cuda = "cuda"


class UnitName(StrEnum):
    spans = "spans"
    heads = "heads"


class Predicates(StrEnum):
    given = "given"
    predicted = "predicted"


class SyntaxName(StrEnum):
    own = "own"
    input = "input"


class Order(StrEnum):
    date = "date"


class NewlinesName(StrEnum):
    auto = "auto"
    break_ = "break"
    join_ = "join"


def _text_encoding(name: str | None) -> str | None:
    try:
        return text_encoding(name)
    except InputError as error:
        raise typer.BadParameter(str(error)) from None


def _expanded(paths: list[Path] | None) -> list[Path]:
    """What a Unix shell makes of "~" and "*". Those of Windows leave it to the program."""
    if not paths or platform.system() != "Windows":
        return paths or []
    patterns = (os.path.expanduser(path) for path in paths)  # noqa: PTH111
    found = (sorted(glob.glob(p, recursive=True)) or [p] for p in patterns)  # noqa: PTH207
    return [Path(name) for names in found for name in names]


Model = Annotated[
    str, typer.Option("--model", "-m", help="A bundled model's name, a folder or a hub id.")
]
Models = Annotated[
    list[str] | None,
    typer.Option(
        "--model",
        "-m",
        help="A bundled model's name, a folder or a hub id. By default small. "
        "Repeat it for an ensemble.",
    ),
]
Constraints = Annotated[
    list[str] | None,
    typer.Option(
        "--constraint",
        help="Decode by A* under NAME or NAME=PENALTY: bio, unique, continuation, reference "
        "or syntax. Repeat it, or use commas.",
    ),
]
SyntaxOption = Annotated[
    SyntaxName | None,
    typer.Option(case_sensitive=False, help="For a system that reads trees: whose to use."),
]
ParseFile = Annotated[
    Path | None,
    typer.Option("--parses", help="A CoNLL-U file with a tree for each input sentence."),
]
ArgumentThreshold = Annotated[
    float | None,
    typer.Option(
        help="Leave out arguments less sure than this, from 0 to 1. By default the model's own."
    ),
]
NewlinesOption = Annotated[
    NewlinesName,
    typer.Option(
        case_sensitive=False,
        help="Whether a single newline ends a sentence. With auto, the layout decides.",
    ),
]
Changes = Annotated[
    list[str] | None,
    typer.Option("--set", help="Change a recipe's setting, as in training.epochs=5."),
]
Threads = Annotated[
    int | None, typer.Option(min=1, max=1024, help="How many cores to use. By default all.")
]
DeviceOption = Annotated[DeviceName, typer.Option(case_sensitive=False, help="Where to compute.")]
Encoding = Annotated[
    str | None,
    typer.Option(callback=_text_encoding, help="The encoding of text files. By default detected."),
]
Json = Annotated[bool, typer.Option("--json", help="Write the figures as JSON.")]
Files = Annotated[
    list[Path] | None,
    typer.Argument(callback=_expanded, help="Files or folders. By default standard input."),
]
Gold = Annotated[Path, typer.Argument(help="A file or folder with gold frames.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write to a file.")]
OutputFormat = Annotated[
    str | None,
    typer.Option("--to", help=f"{', '.join(registry.WRITERS)}. By default by extension."),
]
CorpusFormat = Annotated[
    str | None,
    typer.Option(
        "--from",
        "--format",
        help=f"{', '.join(registry.CORPUS_READERS)}. By default by extension.",
    ),
]
PredictedFormat = Annotated[
    str | None, typer.Option(help="The systems' format, if it is not that of the gold data.")
]
UnitOption = Annotated[
    UnitName | None,
    typer.Option(case_sensitive=False, help="By default spans, where all have them."),
]
_filter = partial(typer.Option, rich_help_panel="Finding events")
_Many = list[str] | None
Lemmas = Annotated[_Many, _filter("--lemma", help="Keep frames of any of these words.")]
Rolesets = Annotated[_Many, _filter("--roleset", help="Keep frames of any of these senses.")]
Roles = Annotated[_Many, _filter("--role", help="Keep frames that have all of these roles.")]
MinConfidence = Annotated[float, _filter(help="Keep predicates at least this sure, from 0 to 1.")]
Happened = Annotated[
    _Many, _filter(help="Keep events that the text presents as yes, no, future or unsure.")
]
Who = Annotated[_Many, _filter(metavar="NAME", help="Keep what this entity does, by any name.")]
About = Annotated[_Many, _filter(metavar="NAME", help="Keep events in which it takes any part.")]
Duty = Annotated[_Many, _filter(help='Keep these duties, as in must,"must not",may.')]
Since = Annotated[str | None, _filter(metavar="DATE", help="Keep events dated then or later.")]
Until = Annotated[str | None, _filter(metavar="DATE", help="Keep events dated then or earlier.")]
Columns = Annotated[_Many, _filter(help="Write only these columns, in this order.")]
Sort = Annotated[
    Order | None, _filter(case_sensitive=False, help="Order the events, with undated ones last.")
]


def listed(values: list[str] | None) -> list[str]:
    """The values of an option that can be repeated, or given with commas."""
    return [value.strip().lower() for group in values or () for value in group.split(",")]


def constraints(values: list[str] | None) -> dict[str, float] | None:
    penalties = {}
    for value in listed(values):
        name, has_penalty, penalty = value.partition("=")
        try:
            penalties[name.strip()] = float(penalty) if has_penalty else math.inf
        except ValueError:
            raise InputError(f"--constraint {value}: the penalty must be a number") from None
    return penalties or None


def syntax(name: SyntaxName | None, parses: Path | None) -> Syntax | None:
    if parses and name is SyntaxName.own:
        raise InputError("--parses supplies trees, so it does not go with --syntax own")
    return "input" if parses else None if name is None else name.value


def selection(
    lemmas: list[str] | None,
    rolesets: list[str] | None,
    roles: list[str] | None,
    least: float,
    happened: list[str] | None,
    who: list[str] | None,
    about: list[str] | None,
    duty: list[str] | None,
    since: str | None,
    until: str | None,
    columns: list[str] | None,
) -> Selection:
    """Names are not split at commas, since "Orlo Foods, Inc." has one."""
    for value in (*(who or ()), *(about or ()), *listed(lemmas), *listed(rolesets), *listed(roles)):
        check_is_text(value, "a filter")
    return Selection.of(
        listed(lemmas),
        listed(rolesets),
        listed(roles),
        least,
        listed(happened),
        who=who,
        about=about,
        duty=listed(duty),
        since=since,
        until=until,
        columns=[name for group in columns or () for name in group.split(",")],
    )
