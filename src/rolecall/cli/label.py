"""`rolecall label`."""

from contextlib import ExitStack
from typing import Annotated, Any

import typer

from rolecall.cli import options
from rolecall.cli.console import say
from rolecall.cli.labelling import (
    Work,
)
from rolecall.cli.running import Run, settings_of
from rolecall.cli.streams import (
    check_output,
    is_output,
)
from rolecall.cli.summary import OnError, Summary, counted, say_changes
from rolecall.collection.writing import writing
from rolecall.errors import InputError
from rolecall.evaluation.parses import Parses
from rolecall.formats import folders, registry
from rolecall.formats.inputs import STANDARD_STREAM, DocumentInputs
from rolecall.formats.outputs import Output
from rolecall.labeler import load
from rolecall.lang.en.dates import full_date
from rolecall.runtime.folder import DEFAULT_MODEL, ModelFolder
from rolecall.source import Source, check_is_text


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
    date: Annotated[
        str | None,
        typer.Option(help='When the text was written, for "last Tuesday". By default as it says.'),
    ] = None,
    on_error: Annotated[
        OnError,
        typer.Option(
            case_sensitive=False,
            help="At a bad record or file: write the rest and then fail, skip it, or stop.",
        ),
    ] = OnError.fail,
    encoding: options.Encoding = None,
    threads: options.Threads = None,
    device: options.DeviceOption = options.DeviceName.cpu,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Show no progress.")] = False,
    lemmas: options.Lemmas = None,
    rolesets: options.Rolesets = None,
    roles: options.Roles = None,
    min_confidence: options.MinConfidence = 0,
    happened: options.Happened = None,
    who: options.Who = None,
    about: options.About = None,
    duty: options.Duty = None,
    since: options.Since = None,
    until: options.Until = None,
    columns: options.Columns = None,
    sort: options.Sort = None,
) -> None:
    """Find the predicates, senses and arguments in text, files or folders."""
    if text is not None and (files or input_format not in (None, "text")):
        raise InputError("--text is one plain document, so it goes with neither files nor --from")
    check_is_text(text or "", "--text")
    selection = options.selection(
        lemmas, rolesets, roles, min_confidence, happened, who, about, duty, since, until, columns
    )
    form = Output.chosen(output_format, output, "pretty", selection, by_date=bool(sort))
    keep = predicates is options.Predicates.given
    day = None if date is None else full_date(date)
    if date is not None and not day:
        raise InputError(f"--date needs a date such as 2031-03-04, not {date!r}")
    paths = [] if text is not None else files or [STANDARD_STREAM]
    loading: dict[str, Any] = {
        "constraints": options.constraints(constraints),
        "syntax": options.syntax(syntax, parse_file),
        "kinds": sorted(options.listed(kinds)) or None,
        "trees": trees,
        "entities": entities,
        "argument_threshold": argument_threshold,
        "newlines": newlines.value,
    }
    summary, models = Summary(on_error), models or [DEFAULT_MODEL]
    with ExitStack() as stack:
        writer = None
        if output and form.name == registry.COLLECTION:
            if parse_file:
                raise InputError("--parses goes with the whole input, so not with a collection")
            reading = {"from": input_format, "column": column, "encoding": encoding, "date": day}
            settings = settings_of(models, loading | reading | {"predicates": predicates.value})
            writer = stack.enter_context(writing(output, settings))
        inputs = DocumentInputs(
            paths,
            input_format,
            column,
            encoding=encoding,
            on_error=summary.fault,
            is_output=lambda file: not writer and is_output(output, file),
            known=writer.is_unchanged if writer else lambda _: False,
            names_files=bool(writer),
            keeps_predicates=keep,
            writes_corpus=form.dialect is not None,
        )
        check_output(output, [*inputs.sources, *([Source(parse_file)] if parse_file else [])])
        labeler = load(models, threads=threads, device=device.value, **loading)
        work = Work(labeler, form, keep, day, Parses(parse_file, encoding) if parse_file else None)
        # Each worker would hold its own large encoder, or its own copy on the GPU.
        has_workers = device == "cpu" and not parse_file and not any(map(_is_large, models))
        run = Run(work, inputs, text, summary, labeler.engine.threads if has_workers else 1)
        if writer:
            run.update(writer, paths, quiet=quiet)
        else:
            run.write(output, quiet=quiet)
    if count := inputs.bad_records:
        say(f"rolecall: skipped {counted(count, 'bad record')} in all")
    if writer and output:
        say_changes(output, writer.counts)
        for line in folders.by_reason(run.skipped_beside(output)):
            say(f"rolecall: {line}")
    elif inputs.is_many or inputs.skipped:
        for line in inputs.report():
            say(f"rolecall: {line}")
    summary.say_unlabelled()
    if summary.has_failed:
        raise typer.Exit(1)


def _is_large(model: str) -> bool:
    return "adapter.safetensors" in ModelFolder.find(model).config.sha256
