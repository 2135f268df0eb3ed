"""`rolecall label`."""

import os
import sys
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from rolecall import formats
from rolecall.cli import options
from rolecall.cli.console import Progress, say
from rolecall.cli.streams import flushed, open_output, with_pauses
from rolecall.document import Document
from rolecall.errors import InputError
from rolecall.formats.source import Source, check_is_text, stop
from rolecall.labeler import load, unlabelled
from rolecall.runtime.folder import DEFAULT_MODEL


class OnError(StrEnum):
    stop = "stop"
    skip = "skip"


def label(
    files: Annotated[
        list[Path] | None, typer.Argument(help="Files to label. By default standard input.")
    ] = None,
    text: Annotated[str | None, typer.Option("--text", "-t", help="Label this text.")] = None,
    input_format: Annotated[
        str | None,
        typer.Option("--from", help=f"{', '.join(formats.READERS)}. By default by extension."),
    ] = None,
    output_format: Annotated[
        str | None,
        typer.Option("--to", help=f"{', '.join(formats.WRITERS)}. By default by extension."),
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write to a file.")] = None,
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
    output = None if output == Path("-") else output
    skipped = 0

    def skip(error: InputError) -> None:
        nonlocal skipped
        skipped += 1
        say(f"rolecall: skipped {error}")

    handler = skip if on_error is OnError.skip else stop
    paths = (
        [] if text is not None else [None if p == Path("-") else p for p in files or [Path("-")]]
    )
    sources = [Source(path, encoding, handler) for path in paths]
    readers = [formats.reader(input_format, path) for path in paths]
    write = formats.writer(output_format, output)
    for source in sources:  # Before any work, so that a mistyped last name does not waste it all.
        source.check_readable()

    def read() -> Iterator[Document]:
        if text is not None:
            check_is_text(text, "--text")
            yield Document(text)
        for source, reader in zip(sources, readers, strict=True):
            for document in reader(source):
                if reader is formats.READERS["text"] and len(sources) > 1:
                    document.id = os.fsencode(source.name).decode(errors="replace")
                yield document

    wanted = kinds and [kind.strip().lower() for group in kinds for kind in group.split(",")]
    labeler = load(model, kinds=wanted or None, trees=trees, threads=threads, device=device.device)
    if None in paths and sys.stdin.isatty():
        say("Reading standard input. End it with Ctrl-D (Ctrl-Z on Windows), or give --text.")
    may_pause = any(path is None or not path.is_file() for path in paths)
    keep = predicates is options.Predicates.given
    inputs = (
        unlabelled(item, keep_predicates=keep) if isinstance(item, Document) else item
        for item in (with_pauses(read()) if may_pause else read())
    )
    with (
        open_output(output, sources) as stream,
        # Results that scroll by are progress enough, and a bar would tangle with them.
        Progress(enabled=not quiet and not stream.isatty()) as progress,
    ):
        documents = labeler._stream(inputs, on_sentence=progress.count_sentence)
        write(documents if output and not may_pause else flushed(documents, stream), stream)
    if skipped:
        say(f"rolecall: skipped {skipped:,} bad record{'s' * (skipped > 1)} in all")
