"""`rolecall label`."""

import hashlib
import json
import sys
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

from rolecall.cli import options
from rolecall.cli.console import Progress, say
from rolecall.cli.labelling import (
    BadRecord,
    FileEnd,
    Item,
    Labelled,
    Read,
    Report,
    Unread,
    Work,
    items_of,
    label_all,
    size_of,
    unread,
)
from rolecall.cli.streams import (
    Losses,
    check_output,
    flushed,
    is_output,
    open_output,
    with_pauses,
)
from rolecall.cli.summary import OnError, Summary, counted, say_changes
from rolecall.collection.writing import Writer, writing
from rolecall.document import Document
from rolecall.errors import InputError
from rolecall.evaluation.parses import Parses
from rolecall.formats import folders, registry
from rolecall.formats.documents import ocr
from rolecall.formats.inputs import STANDARD_STREAM, DocumentInputs, InputFile
from rolecall.formats.outputs import Output, Piece
from rolecall.formats.records import DEFAULT_COLUMN
from rolecall.labeler import load
from rolecall.lang.en.dates import full_date
from rolecall.runtime.folder import DEFAULT_MODEL, ModelFolder
from rolecall.source import Source, check_is_text
from rolecall.version import __version__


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
            settings = _settings(models, loading | reading | {"predicates": predicates.value})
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
        # Each worker would hold a large encoder, or a copy on the GPU, and Python is not what slows
        # those.
        has_workers = device == "cpu" and not parse_file and not any(map(_is_large, models))
        run = _Run(work, inputs, text, summary, labeler.engine.threads if has_workers else 1)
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


class _Run:
    def __init__(
        self, work: Work, inputs: DocumentInputs, text: str | None, summary: Summary, workers: int
    ) -> None:
        self._work, self._inputs, self._summary, self._workers = work, inputs, summary, workers
        self._typed: list[Item] = []
        if text is not None:
            file = InputFile(None, "text", DEFAULT_COLUMN, None, False, False)
            self._typed = [Read(file, "--text", Document(text)), FileEnd(file, None)]
        self._may_pause = any(not (file.path and file.path.is_file()) for file in inputs.files)

    def write(self, output: Path | None, *, quiet: bool) -> None:
        form, inputs = self._work.output, self._inputs
        files = [unread(file, stops=self._summary.stops) for file in inputs.files]

        def pieces(reports: Iterable[Report]) -> Iterator[Piece]:
            yield from (report.piece for report in reports if isinstance(report, Labelled))
            if self._summary.has_failed and not self._summary.documents:
                raise typer.Exit(1)  # An earlier output is worth more than an empty one.

        with (
            Losses(form.name) as losses,
            open_output(output, inputs.sources) as stream,
            # Results that scroll by are progress enough, and a bar would tangle with them.
            Progress(enabled=not quiet and not stream.isatty()) as progress,
            closing(self._reports(files, progress)) as reports,
        ):
            written = pieces(reports)
            if self._may_pause or not output:
                written = flushed(written, stream)
            mixed = len(inputs.files) > 1 or registry.COLLECTION in inputs.formats
            form.write(written, stream, losses.note, mixed=mixed, live=self._may_pause)

    def update(self, writer: Writer, paths: list[Path], *, quiet: bool) -> None:
        """Bring a collection up to date."""
        writer.follow(paths)
        wanted = []
        if self._typed:
            writer.wants(None)
        for file in self._inputs.files:
            if (stored := writer.wants(file.path, _file_settings(file))) is not None:
                wanted.append(unread(file, stored, stops=self._summary.stops))
            elif file.path:
                for message in writer.earlier_errors(file.path):
                    self._inputs.reject(InputError(message))
                self._inputs.settle(file, None)
        with (
            Progress(enabled=not quiet) as progress,
            closing(self._reports(wanted, progress)) as reports,
        ):
            for report in reports:
                path = report.file.path
                if isinstance(report, Labelled):
                    writer.add(path, report.piece.content)
                elif isinstance(report, BadRecord):
                    writer.reject(path, str(report.error))
                elif report.error is None:
                    writer.finish(path)
                elif report.file.merely_lacks_text(report.error):
                    writer.forget(path)

    def skipped_beside(self, collection: Path) -> folders.Skipped:
        """What was skipped, less the collection's own files, if it lies in the folder."""
        name, skipped = collection.name, self._inputs.skipped
        own = (name, f"{name}-wal", f"{name}-shm", f".{name}.lock")
        return {path: reason for path, reason in skipped.items() if path.name not in own}

    def _reports(self, files: list[Unread], progress: Progress) -> Generator[Report, None, None]:
        """Each is counted before it is passed on."""
        inputs, items = self._inputs, chain(self._typed, items_of(files))
        if any(file.file.path is None for file in files) and sys.stdin.isatty():
            say("Reading standard input. End it with Ctrl-D (Ctrl-Z on Windows), or give --text.")
        arriving = with_pauses(items, size_of) if self._may_pause else items
        expected = sum(file.size for file in files)
        reports = label_all(self._work, arriving, expected, self._workers, progress.count_sentences)
        with closing(reports):
            for report in reports:
                if isinstance(report, Labelled):
                    self._summary.count(report.passed_over)
                elif isinstance(report, BadRecord):
                    inputs.reject(report.error)
                else:
                    inputs.settle(report.file, report.error)
                yield report
        inputs.finish()
        if self._work.parses:
            self._work.parses.check_used_up()


def _settings(models: list[str], given: dict[str, Any]) -> dict[str, Any]:
    """All that decides a collection's rows. A model that is trained again may keep its version."""

    def identity(name: str) -> str:
        config = ModelFolder.find(name).config
        contents = json.dumps([config.sha256, config.settings], sort_keys=True)
        return (
            f"{config.name} {config.version} {hashlib.sha256(contents.encode()).hexdigest()[:16]}"
        )

    # A collection has trees in any case. JSON has no number for a constraint's infinite penalty.
    given = given | {
        "trees": None,
        "constraints": given["constraints"] and str(given["constraints"]),
    }
    chosen = {name: value for name, value in given.items() if value is not None}
    return {"rolecall": __version__, "models": list(map(identity, models)), **chosen}


def _file_settings(file: InputFile) -> dict[str, Any]:
    """What else decides a file's text: which quoted mail it gives, and whether scans are read."""
    if quotes := getattr(file, "quotes", None):
        return {"quotes": hashlib.sha256(b"".join(sorted(quotes))).hexdigest()[:16]}
    return {"ocr": True} if file.format == "pdf" and ocr.is_installed() else {}


def _is_large(model: str) -> bool:
    return "adapter.safetensors" in ModelFolder.find(model).config.sha256
