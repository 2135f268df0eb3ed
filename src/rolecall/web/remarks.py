"""Passing a reader's warnings, such as of scanned pages, to the user whose file it is.

`warnings.catch_warnings` would catch those of every thread, and so of other users' files.
"""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_heard: ContextVar[list[str] | None] = ContextVar("heard", default=None)


def divert_warnings() -> None:
    show = warnings.showwarning

    def show_or_keep(message: Warning | str, *details: Any, **more: Any) -> None:
        if (heard := _heard.get()) is None:
            show(message, *details, **more)
        else:
            heard.append(str(message))

    warnings.showwarning = show_or_keep
    warnings.filterwarnings("always", module=r"rolecall\.formats")  # A file may be opened twice.


@contextmanager
def listening() -> Iterator[list[str]]:
    """The warnings of this thread, in place of the terminal."""
    heard: list[str] = []
    token = _heard.set(heard)
    try:
        yield heard
    finally:
        _heard.reset(token)
