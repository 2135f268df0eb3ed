"""Messages and progress, on standard error."""

import sys
import time
from types import TracebackType
from typing import TYPE_CHECKING, Self

from rolecall.views.terminal import printable

if TYPE_CHECKING:
    import rich.progress

_SECONDS_BEFORE_BAR = 2
_SECONDS_BETWEEN_LOG_LINES = 30


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


class Progress:
    """Shows nothing for quick work. For long work, a bar on a terminal, or else a line at times."""

    def __init__(self, *, enabled: bool = True) -> None:
        self._on_terminal = sys.stderr.isatty()
        wait = _SECONDS_BEFORE_BAR if self._on_terminal else _SECONDS_BETWEEN_LOG_LINES
        self._started = time.monotonic()
        self._due = self._started + wait if enabled else float("inf")
        self._bar: rich.progress.Progress | None = None
        self._sentences = 0

    def update(self, done: float | None, status: str) -> None:
        """`done` is the share of the work that is finished, if that is known."""
        if (now := time.monotonic()) < self._due:
            return
        if not self._on_terminal:
            say(status if done is None else f"{done:.0%}: {status}")
            self._due = now + _SECONDS_BETWEEN_LOG_LINES
            return
        bar = self._bar or self._start_bar(total=None if done is None else 1)
        bar.update(bar.task_ids[0], completed=done or 0, description=status, refresh=True)
        self._due = now + 0.2

    def count_sentences(self, count: int) -> None:
        self._sentences += count
        if (now := time.monotonic()) >= self._due:
            rate = self._sentences / (now - self._started)
            self.update(None, f"{self._sentences:,} sentences labelled, {rate:,.0f} a second")

    def _start_bar(self, total: int | None) -> "rich.progress.Progress":
        from rich.console import Console
        from rich.progress import Progress

        self._bar = Progress(
            console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False
        )
        self._bar.add_task("", total=total)
        self._bar.start()
        return self._bar

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        if self._bar:
            self._bar.stop()
