"""Joining a run's input, its labelling and its output, and counting what happens."""

import hashlib
import json
import sys
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import Any

import typer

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
    flushed,
    open_output,
    with_pauses,
)
from rolecall.cli.summary import Summary
from rolecall.collection.writing import Writer
from rolecall.document import Document
from rolecall.errors import InputError
from rolecall.formats import folders, registry
from rolecall.formats.documents import ocr
from rolecall.formats.inputs import DocumentInputs, InputFile
from rolecall.formats.outputs import Piece
from rolecall.formats.records import DEFAULT_COLUMN
from rolecall.runtime.folder import ModelFolder
from rolecall.version import __version__


class Run:
    """One run of `rolecall label`, into a stream or a collection."""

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
            else:
                self._inputs.settle(file, None)
        for message in writer.earlier_errors:
            self._inputs.reject(InputError(message))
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


def settings_of(models: list[str], given: dict[str, Any]) -> dict[str, Any]:
    """All that decides a collection's rows. A model that is trained again may keep its version."""

    def identity(name: str) -> str:
        config = ModelFolder.find(name).config
        contents = json.dumps([config.sha256, config.settings], sort_keys=True)
        digest = hashlib.sha256(contents.encode()).hexdigest()
        return f"{config.name} {config.version} {digest[:16]}"

    # A collection has trees in any case. JSON has no number for a constraint's infinite penalty.
    penalties = given["constraints"] and str(given["constraints"])
    given = given | {"trees": None, "constraints": penalties}
    chosen = {name: value for name, value in given.items() if value is not None}
    return {"rolecall": __version__, "models": list(map(identity, models)), **chosen}


def _file_settings(file: InputFile) -> dict[str, Any]:
    """What else decides a file's text: which quoted mail it gives, and whether scans are read."""
    if file.quotes is not None:
        return {"quotes": hashlib.sha256(b"".join(sorted(file.quotes))).hexdigest()[:16]}
    return {"ocr": True} if file.format == "pdf" and ocr.is_installed() else {}
