"""`rolecall label`."""

import os
import sys
from collections.abc import Iterator
from enum import StrEnum
from functools import partial
from typing import Annotated

import typer

from rolecall.cli import options
from rolecall.cli.console import Progress, say
from rolecall.cli.streams import Losses, flushed, open_output, selected, with_pauses
from rolecall.document import Document
from rolecall.errors import InputError
from rolecall.evaluation.parses import Parses
from rolecall.formats import registry
from rolecall.formats.inputs import STANDARD_STREAM, Inputs
from rolecall.formats.source import check_is_text, stop
from rolecall.formats.tables import spreadsheet
from rolecall.formats.tables.spreadsheet import DEFAULT_COLUMN
from rolecall.labeler import load, unlabelled
from rolecall.runtime.folder import DEFAULT_MODEL
from rolecall.runtime.pipeline import Pause


class OnError(StrEnum):
    stop = "stop"
    skip = "skip"


def label(
    files: options.Files = None,
    text: Annotated[str | None, typer.Option("--text", "-t", help="Label this text.")] = None,
    input_format: Annotated[
        str | None,
        typer.Option("--from", help=f"{', '.join(registry.READERS)}. By default by extension."),
    ] = None,
    column: Annotated[
        str | None,
        typer.Option(help="The column of a CSV file that has the text. By default text."),
    ] = None,
    output_format: options.OutputFormat = None,
    output: options.Output = None,
    models: options.Models = None,
    constraints: options.Constraints = None,
    syntax: options.SyntaxOption = None,
    parse_file: options.ParseFile = None,
    kinds: Annotated[
        list[str] | None,
        typer.Option(
            help="Which predicates to find: verb, auxiliary, noun, adjective, with commas."
        ),
    ] = None,
    predicates: Annotated[
        options.Predicates,
        typer.Option(
            case_sensitive=False, help="For input that has frames: keep their predicates?"
        ),
    ] = options.Predicates.predicted,
    trees: Annotated[bool, typer.Option("--trees", help="Add dependency trees.")] = False,
    on_error: Annotated[
        OnError, typer.Option(case_sensitive=False, help="What a bad record does to the run.")
    ] = OnError.stop,
    encoding: options.Encoding = "utf-8",
    threads: options.Threads = None,
    device: options.DeviceOption = options.DeviceName.cpu,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Show no progress.")] = False,
    lemmas: options.Lemmas = None,
    rolesets: options.Rolesets = None,
    roles: options.Roles = None,
    min_confidence: options.MinConfidence = 0,
) -> None:
    """Find the predicates, senses and arguments in text."""
    if text is not None and (files or input_format not in (None, "text")):
        raise InputError("--text is one plain document, so it goes with neither files nor --from")
    selection = options.selection(lemmas, rolesets, roles, min_confidence)
    skipped = 0

    def skip(error: InputError) -> None:
        nonlocal skipped
        skipped += 1
        say(f"rolecall: skipped {error}")

    inputs = Inputs(
        [] if text is not None else files or [STANDARD_STREAM],
        input_format,
        "csv" if column else "text",
        readers=registry.READERS
        | {"csv": partial(spreadsheet.read, column=column or DEFAULT_COLUMN)},
        encoding=encoding,
        on_error=skip if on_error is OnError.skip else stop,
        needs_words=True,
    )
    if column and "csv" not in inputs.formats:
        raise InputError("--column goes with CSV input")
    paths = [source.path for source in inputs.sources]
    name = registry.choose(registry.WRITERS, output_format, output, "pretty")

    def read() -> Iterator[Document]:
        if text is not None:
            check_is_text(text, "--text")
            yield Document(text)
        for document in inputs:
            if inputs.format == "text" and len(paths) > 1:
                document.id = os.fsencode(inputs.source.name).decode(errors="replace")
            yield document

    wanted = options.listed(kinds) or None
    labeler = load(
        models or DEFAULT_MODEL,
        constraints=options.constraints(constraints),
        syntax=options.syntax(syntax, parse_file),
        kinds=wanted,
        trees=trees,
        threads=threads,
        device=device.value,
    )
    if None in paths and sys.stdin.isatty():
        say("Reading standard input. End it with Ctrl-D (Ctrl-Z on Windows), or give --text.")
    may_pause = any(path is None or not path.is_file() for path in paths)
    keep = predicates is options.Predicates.given
    parses = Parses(parse_file, encoding) if parse_file else None

    def items() -> Iterator[Document | Pause]:
        for item in with_pauses(read()) if may_pause else read():
            if isinstance(item, Document):
                item = unlabelled(item, keep_predicates=keep)
                item = parses.give(item) if parses else item
            yield item
        if parses:
            parses.check_used_up()

    has_tree_columns = name in registry.TABLES and registry.TABLES[name].dialect.heads_only
    with (
        Losses(name) as losses,
        open_output(output, inputs.sources) as stream,
        # Results that scroll by are progress enough, and a bar would tangle with them.
        Progress(enabled=not quiet and not stream.isatty()) as progress,
    ):
        documents = labeler._stream(
            items(), trees=has_tree_columns, on_sentence=progress.count_sentence
        )
        if may_pause or not output:
            documents = flushed(documents, stream)
        registry.WRITERS[name](selected(documents, selection, name), stream, losses.note)
    if skipped:
        say(f"rolecall: skipped {skipped:,} bad record{'s' * (skipped > 1)} in all")
