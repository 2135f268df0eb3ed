"""`rolecall label`."""

import sys
from collections.abc import Iterator
from enum import StrEnum
from functools import partial
from typing import Annotated

import typer

from rolecall.cli import options
from rolecall.cli.console import Progress, say
from rolecall.cli.streams import Losses, flushed, is_output, open_output, with_pauses
from rolecall.document import Document
from rolecall.errors import InputError
from rolecall.evaluation.parses import Parses
from rolecall.formats import registry
from rolecall.formats.inputs import STANDARD_STREAM, DocumentInputs
from rolecall.formats.outputs import Output
from rolecall.labeler import load
from rolecall.runtime.folder import DEFAULT_MODEL
from rolecall.runtime.pipeline import Pause
from rolecall.source import check_is_text, stop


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
        typer.Option(help="The column or key that has the text. By default text."),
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
    argument_threshold: options.ArgumentThreshold = None,
    newlines: options.NewlinesOption = options.NewlinesName.auto,
    trees: Annotated[bool, typer.Option(help="Give each token its dependency head.")] = True,
    entities: Annotated[bool, typer.Option(help="Find who and what the text is about.")] = True,
    on_error: Annotated[
        OnError,
        typer.Option(case_sensitive=False, help="What a bad record or file does to the run."),
    ] = OnError.stop,
    encoding: options.Encoding = None,
    threads: options.Threads = None,
    device: options.DeviceOption = options.DeviceName.cpu,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Show no progress.")] = False,
    lemmas: options.Lemmas = None,
    rolesets: options.Rolesets = None,
    roles: options.Roles = None,
    min_confidence: options.MinConfidence = 0,
    happened: options.Happened = None,
) -> None:
    """Find the predicates, senses and arguments in text, files or folders."""
    if text is not None and (files or input_format not in (None, "text")):
        raise InputError("--text is one plain document, so it goes with neither files nor --from")
    selection = options.selection(lemmas, rolesets, roles, min_confidence, happened)
    form = Output.chosen(output_format, output, "pretty")
    keep = predicates is options.Predicates.given
    inputs = DocumentInputs(
        [] if text is not None else files or [STANDARD_STREAM],
        input_format,
        column,
        encoding=encoding,
        on_error=_report_skipped if on_error is OnError.skip else stop,
        is_output=partial(is_output, output),
        keeps_predicates=keep,
        writes_corpus=form.dialect is not None,
    )
    paths = [source.path for source in inputs.sources]

    def read() -> Iterator[Document]:
        if text is not None:
            check_is_text(text, "--text")
            yield Document(text)
        yield from inputs

    wanted = options.listed(kinds) or None
    engine = load(
        models or DEFAULT_MODEL,
        constraints=options.constraints(constraints),
        syntax=options.syntax(syntax, parse_file),
        kinds=wanted,
        trees=trees,
        entities=entities,
        threads=threads,
        device=device.value,
        argument_threshold=argument_threshold,
        newlines=newlines.value,
    ).engine
    if None in paths and sys.stdin.isatty():
        say("Reading standard input. End it with Ctrl-D (Ctrl-Z on Windows), or give --text.")
    may_pause = any(path is None or not path.is_file() for path in paths)
    parses = Parses(parse_file, encoding) if parse_file else None

    def items() -> Iterator[Document | Pause]:
        for item in with_pauses(read()) if may_pause else read():
            if isinstance(item, Document):
                item = engine.prepare(item, keep_predicates=keep)
                item = parses.give(item) if parses else item
            yield item
        if parses:
            parses.check_used_up()

    with (
        Losses(form.name) as losses,
        open_output(output, inputs.sources) as stream,
        # Results that scroll by are progress enough, and a bar would tangle with them.
        Progress(enabled=not quiet and not stream.isatty()) as progress,
    ):
        documents = engine.stream(
            items(),
            trees=bool(form.dialect and form.dialect.has_trees),
            on_sentence=progress.count_sentence,
        )
        if may_pause or not output:
            documents = flushed(documents, stream)
        form.write(documents, stream, losses.note, selection, mixed=len(paths) > 1)
    if count := inputs.bad_records:
        say(f"rolecall: skipped {count:,} bad record{'s' * (count > 1)} in all")
    if inputs.is_many or inputs.skipped:
        for line in inputs.report():
            say(f"rolecall: {line}")


def _report_skipped(error: InputError) -> None:
    say(f"rolecall: skipped {error}")
