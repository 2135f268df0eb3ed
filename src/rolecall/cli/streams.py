"""A command's input and output: reading ahead, and writing without ever losing a file."""

import gzip
import os
import stat
import sys
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, Self, TextIO, TypeVar, cast

from rolecall.cli.console import say
from rolecall.errors import InputError
from rolecall.files import descriptor_of, replacing
from rolecall.formats.inputs import STANDARD_STREAM
from rolecall.runtime.pipeline import Pause
from rolecall.source import Source, is_gzip

Item = TypeVar("Item")

_GZIP_LEVEL = 6  # The gzip program's own. Python's 9 is much slower and little smaller.
_SECONDS_TO_PAUSE = 0.05
_READ_AHEAD_CHARACTERS = 100_000


@contextmanager
def open_output(path: Path | None, sources: Sequence[Source]) -> Iterator[BinaryIO]:
    """Standard output, or a file that is replaced only once the block has succeeded."""
    check_output(path, sources)
    descriptor = descriptor_of(path) if path else None
    if path is None or path == STANDARD_STREAM or descriptor == 1:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif descriptor is not None:  # To open it by name would empty a file that is being added to.
        with open(descriptor, "wb", closefd=False) as stream:
            yield stream
    else:
        with replacing(path) as scratch, scratch.open("wb") as stream:
            if is_gzip(path):
                with gzip.GzipFile("", "wb", _GZIP_LEVEL, stream, mtime=0) as packed:
                    yield cast(BinaryIO, packed)
            else:
                yield stream


def check_output(path: Path | None, sources: Sequence[Source]) -> None:
    status = _status(sys.stdout if path is None or path == STANDARD_STREAM else path)
    for source in sources if status else ():
        if _is_same(status, source.path or sys.stdin):
            raise InputError(f"{source.name} is both the input and the output; write elsewhere")


def is_output(output: Path | None, file: Path | TextIO) -> bool:
    status = _status(sys.stdout if output is None or output == STANDARD_STREAM else output)
    return _is_same(status, file)


def _is_same(status: os.stat_result | None, file: Path | TextIO) -> bool:
    return bool(status and (other := _status(file)) and os.path.samestat(status, other))


def _status(file: Path | TextIO) -> os.stat_result | None:
    """None unless it is a regular file."""
    try:
        status = file.stat() if isinstance(file, Path) else os.fstat(file.fileno())
    except OSError:
        return None
    return status if stat.S_ISREG(status.st_mode) else None


class Losses:
    """Counts what a writer could not keep, and says so once it has finished."""

    def __init__(self, format_name: str) -> None:
        self._format_name = format_name
        self._counts: Counter[str] = Counter()

    def note(self, loss: str) -> None:
        self._counts[loss] += 1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        for loss, count in self._counts.most_common() if error is None else ():
            times = "once" if count == 1 else f"{count:,} times"
            say(f"rolecall: writing {self._format_name} loses {loss} ({times})")


def flushed(items: Iterable[Item], stream: BinaryIO) -> Iterator[Item]:
    """Pass items to a writer, and flush each one that it has written."""
    for item in items:
        yield item
        stream.flush()


def with_pauses(arriving: Iterable[Item], size: Callable[[Item], int]) -> Iterator[Item | Pause]:
    """Read on another thread, to notice when a pipe or a person has sent all there is for now."""
    waiting: deque[Item | Exception | None] = deque()
    changed, held = threading.Condition(), 0

    def put(item: Item | Exception | None) -> None:
        nonlocal held
        with changed:
            waiting.append(item)
            held += 0 if item is None or isinstance(item, Exception) else size(item)
            changed.notify()
            changed.wait_for(lambda: held < _READ_AHEAD_CHARACTERS)

    def read() -> None:
        try:
            for item in arriving:
                put(item)
        except Exception as error:
            put(error)
        put(None)

    threading.Thread(target=read, daemon=True).start()
    paused = False
    while True:
        with changed:
            changed.wait_for(lambda: waiting, 1 if paused else _SECONDS_TO_PAUSE)
            items, held = list(waiting), 0
            waiting.clear()
            changed.notify()
        if not items and not paused:
            yield Pause()
        paused = not items
        for item in items:
            if item is None:
                return
            if isinstance(item, Exception):
                raise item
            yield item
