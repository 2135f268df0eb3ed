"""From input files to pieces of output: on threads, or for a large input in worker processes.

Either way one `Work` does all that needs only one document: reading, splitting, labelling,
entities, rows and encoding. So the results are the same, and in the same order.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

from rolecall.document import Document, Sentence
from rolecall.errors import InputError
from rolecall.evaluation.parses import Parses
from rolecall.formats import registry
from rolecall.formats.inputs import InputFile
from rolecall.formats.outputs import Output, Piece
from rolecall.labeler import Labeler
from rolecall.lang.languages import passed_over
from rolecall.rows import with_trees
from rolecall.runtime.pipeline import Pause
from rolecall.source import Source, is_gzip, stop
from rolecall.workers import Task, map_in_order

# Sizes are in characters of text. Starting a worker takes as long as labelling some 15,000.
_LARGE = 600_000
"""Over the number of cores: the input on which workers win back the time of their start."""
_LEAST_LARGE = 80_000
_SAMPLE = 10_000
"""Labelled here first: for a quick first result, and to learn how much text the files hold."""
_SMALLEST_TASK, _LARGEST_TASK = 10_000, 80_000
_TASKS_A_CORE = 4
_LEAST_ROOM = 2_000_000
"""For the tasks in hand. Past it, huge documents take turns, each on several threads."""
_LEAST_SIZE = 30  # Even an empty document takes time and memory.
_CHARACTERS_A_BYTE = {"pdf": 0.1, "html": 0.3, "docx": 0.5, "xlsx": 2, "parquet": 2}
_GZIP_RATIO = 4


class Unread(NamedTuple):
    """A file, less so many documents at its start."""

    file: InputFile
    skip: int
    size: int
    """A guess, from its bytes."""
    stops: bool
    """Whether a bad record ends the reading."""


class Read(NamedTuple):
    file: InputFile
    place: str
    document: Document


class Labelled(NamedTuple):
    file: InputFile
    piece: Piece
    passed_over: tuple[str, str] | None
    """Its place and the reason, if it is in a language that the model does not label."""


class BadRecord(NamedTuple):
    file: InputFile
    error: InputError


class FileEnd(NamedTuple):
    file: InputFile
    error: InputError | None


Item = Unread | Read | BadRecord | FileEnd
Report = Labelled | BadRecord | FileEnd


def unread(file: InputFile, skip: int = 0, *, stops: bool) -> Unread:
    try:
        size = float(file.path.stat().st_size if file.path else 0)
    except OSError:  # Reading it will say why.
        size = 0
    size *= _CHARACTERS_A_BYTE.get(file.format, 1) * (_GZIP_RATIO if is_gzip(file.path) else 1)
    return Unread(file, skip, int(size), stops)


def items_of(files: Iterable[Unread]) -> Iterator[Item]:
    """A pipe, or a file of many documents, is read here so that workers can share it."""
    for item in files:
        path, is_whole = item.file.path, item.file.format in registry.WHOLE_READERS
        if path and path.is_file() and (is_whole or item.size <= _SAMPLE):
            yield item
        else:
            yield from _read(item)


def size_of(item: Item) -> int:
    if isinstance(item, Read):
        return _LEAST_SIZE + len(item.document.text)
    return _LEAST_SIZE + (item.size if isinstance(item, Unread) else 0)


def _read(item: Unread) -> Iterator[Read | BadRecord | FileEnd]:
    file, bad = item.file, deque[InputError]()
    source = file.open(stop if item.stops else bad.append)
    failure = None
    try:
        for number, document in enumerate(file.read(source)):
            while bad:
                yield BadRecord(file, bad.popleft())
            if number >= item.skip:
                yield Read(file, _place(source, document), document)
    except InputError as error:
        failure = error
    yield from (BadRecord(file, error) for error in bad)
    yield FileEnd(file, failure)


def _place(source: Source, document: Document) -> str:
    has_id = source.line is None and document.id not in (None, source.name)
    return f"{source.place}, id {document.id}" if has_id else source.place


@dataclass
class Work:
    """All that is done to a document. Sent to a worker, its labeller loads the model there."""

    labeler: Labeler
    output: Output
    keeps_predicates: bool = False
    date: str | None = None
    parses: Parses | None = None
    characters: int = 0
    """How many this process has read."""

    def __call__(
        self, items: Sequence[Item], threads: int, say_place: Callable[[str], None]
    ) -> tuple[list[Report], int]:
        """A worker's task. It gives the reports, and the number of sentences."""
        sentences: list[None] = []

        def telling() -> Iterator[Item]:
            for place, item in enumerate(items):
                if isinstance(item, Unread):  # A library may crash on a damaged file.
                    say_place(_name_of(items, place))
                yield item

        reports = self.reports(telling(), lambda _: sentences.append(None), threads)
        return list(reports), len(sentences)

    def reports(
        self,
        items: Iterable[Item],
        on_sentence: Callable[[Sentence], None],
        threads: int | None = None,
    ) -> Iterator[Report]:
        """`threads` is given only in a worker, which has no first result to hurry."""
        engine, output = self.labeler.engine, self.output
        waiting: deque[BadRecord | FileEnd | tuple[InputFile, str]] = deque()

        def prepared() -> Iterator[Document]:
            for item in chain.from_iterable(
                _read(item) if isinstance(item, Unread) else [item] for item in items
            ):
                if not isinstance(item, Read):
                    waiting.append(item)
                    continue
                self.characters += len(item.document.text)
                item.document.date = self.date or item.document.date
                document = engine.prepare(item.document, keep_predicates=self.keeps_predicates)
                document = self.parses.give(document) if self.parses else document
                waiting.append((item.file, item.place))
                yield document

        def notices() -> Iterator[Report]:
            while waiting and isinstance(first := waiting[0], BadRecord | FileEnd):
                waiting.popleft()
                yield first

        documents = engine.stream(
            prepared(),
            trees=output.reads_trees or bool(output.dialect and output.dialect.has_trees),
            threads=threads,
            quick_start=threads is None,
            on_sentence=on_sentence,
        )
        for document in with_trees(documents) if output.reads_trees else documents:
            yield from notices()
            file, place = waiting.popleft()
            reason = passed_over(document)
            yield Labelled(file, output.piece(document), (str(place), reason) if reason else None)
            yield from notices()
        yield from notices()


def label_all(
    work: Work,
    items: Iterable[Item | Pause],
    expected: int,
    workers: int,
    count_sentences: Callable[[int], None],
) -> Generator[Report, None, None]:
    """`expected` is the sum of the files' sizes. With one worker, all is done in this process."""
    start = _Start(work, iter(items), expected, workers)
    while not start.has_ended and not start.is_large:
        yield from work.reports(start.stretch(), lambda _: count_sentences(1))
    tasks = _tasks(start.items, start.remaining, start.scale, workers)
    first = list(islice(tasks, 1))
    first += islice(tasks, 1) if any(first) else ()
    if len(first) == 1 and (only := first[0]):
        yield from work.reports(only.content, lambda _: count_sentences(1))
    elif first:
        room = max(_TASKS_A_CORE * workers * _LARGEST_TASK, _LEAST_ROOM)
        with closing(map_in_order(work, chain(first, tasks), workers, room)) as results:
            for reports, sentences in results:
                count_sentences(sentences)
                yield from reports


class _Start:
    """The part of the input that is labelled here, until the rest proves to be large."""

    def __init__(self, work: Work, items: Iterator[Item | Pause], expected: int, cores: int):
        self.items = items
        self.has_ended = self.is_large = False
        self._work, self._expected, self._taken = work, expected, 0
        self._large = max(_LARGE // cores, _LEAST_LARGE) if cores > 1 else None

    @property
    def scale(self) -> float:
        """What the guesses of size should be multiplied by, from those so far."""
        return min(max(self._work.characters / max(self._taken, 1), 0.05), 2)

    @property
    def remaining(self) -> int:
        return int(max(self._expected - self._taken, 0) * self.scale)

    def stretch(self) -> Iterator[Item]:
        """The items up to a pause, the end, or the point at which workers should take over."""
        before = self._work.characters
        for item in self.items:
            if isinstance(item, Pause):
                return
            yield item
            self._taken += size_of(item)
            if self._large and (read := self._work.characters - before) >= _SAMPLE:
                # Nobody knows a pipe's size, but one that has given so much may well go on.
                is_pipe = self._taken > 2 * self._expected
                if (read if is_pipe else self.remaining) >= self._large:
                    self.is_large = True
                    return
        self.has_ended = True


def _tasks(
    items: Iterable[Item | Pause], remaining: int, scale: float, cores: int
) -> Iterator[Task[Sequence[Item]] | None]:
    """Tasks are large, for full batches, and shrink near the end, so that all end together."""
    held: list[Item] = []
    size, is_known = 0, remaining > 0
    for item in chain(items, [None]):
        if item is not None and not isinstance(item, Pause):
            held.append(item)
            size += int(size_of(item) * (scale if isinstance(item, Unread) else 1)) + 1
            share = remaining // (_TASKS_A_CORE * cores) if is_known else _LARGEST_TASK // 2
            if size < min(max(share, _SMALLEST_TASK), _LARGEST_TASK):
                continue
        if held:
            yield Task(held, size, _name_of(held, 0))
            held, remaining, size = [], remaining - size, 0
        if isinstance(item, Pause):
            yield None


def _name_of(items: Sequence[Item], latest: int) -> str:
    """The document that a worker last took up, and the others of its task."""

    def name(item: Item) -> str:
        return item.place if isinstance(item, Read) else str(item.file.path or "standard input")

    first, at, last = name(items[0]), name(items[latest]), name(items[-1])
    return at if first == last else f"{at} (in a batch from {first} to {last})"
