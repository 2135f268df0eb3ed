"""`rolecall label`."""

import os
import sys
from collections.abc import Iterator
from enum import StrEnum
from typing import Annotated

import typer

from rolecall import formats
from rolecall.cli import options
from rolecall.cli.console import Progress, say
from rolecall.cli.streams import Losses, flushed, open_output, with_pauses
from rolecall.document import Document
from rolecall.errors import InputError
from rolecall.formats.inputs import STANDARD_STREAM, Inputs
from rolecall.formats.source import check_is_text, stop
from rolecall.labeler import load, unlabelled
from rolecall.runtime.folder import DEFAULT_MODEL


class OnError(StrEnum):
    stop = "stop"
    skip = "skip"


def label(
    files: options.Files = None,
    text: Annotated[str | None, typer.Option("--text", "-t", help="Label this text.")] = None,
    input_format: Annotated[
        str | None,
        typer.Option("--from", help=f"{', '.join(formats.READERS)}. By default by extension."),
    ] = None,
    output_format: options.OutputFormat = None,
    output: options.Output = None,
    model: options.Model = DEFAULT_MODEL,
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
) -> None:
    """Find the predicates, senses and arguments in text."""
    if text is not None and (files or input_format not in (None, "text")):
        raise InputError("--text is one plain document, so it goes with neither files nor --from")
    skipped = 0

    def skip(error: InputError) -> None:
        nonlocal skipped
        skipped += 1
        say(f"rolecall: skipped {error}")

    inputs = Inputs(
        [] if text is not None else files or [STANDARD_STREAM],
        input_format,
        "text",
        readers=formats.READERS,
        encoding=encoding,
        on_error=skip if on_error is OnError.skip else stop,
        needs_words=True,
    )
    paths = [source.path for source in inputs.sources]
    name = formats.choose(formats.WRITERS, output_format, output, "pretty")

    def read() -> Iterator[Document]:
        if text is not None:
            check_is_text(text, "--text")
            yield Document(text)
        for document in inputs:
            if inputs.format == "text" and len(paths) > 1:
                document.id = os.fsencode(inputs.source.name).decode(errors="replace")
            yield document

    wanted = kinds and [kind.strip().lower() for group in kinds for kind in group.split(",")]
    labeler = load(model, kinds=wanted or None, trees=trees, threads=threads, device=device.value)
    if None in paths and sys.stdin.isatty():
        say("Reading standard input. End it with Ctrl-D (Ctrl-Z on Windows), or give --text.")
    may_pause = any(path is None or not path.is_file() for path in paths)
    keep = predicates is options.Predicates.given
    items = (
        unlabelled(item, keep_predicates=keep) if isinstance(item, Document) else item
        for item in (with_pauses(read()) if may_pause else read())
    )
    has_tree_columns = name in formats.TABLES and formats.TABLES[name].dialect.heads_only
    with (
        Losses(name) as losses,
        open_output(output, inputs.sources) as stream,
        # Results that scroll by are progress enough, and a bar would tangle with them.
        Progress(enabled=not quiet and not stream.isatty()) as progress,
    ):
        documents = labeler._stream(
            items, trees=has_tree_columns, on_sentence=progress.count_sentence
        )
        if may_pause or not output:
            documents = flushed(documents, stream)
        formats.WRITERS[name](documents, stream, losses.note)
    if skipped:
        say(f"rolecall: skipped {skipped:,} bad record{'s' * (skipped > 1)} in all")
