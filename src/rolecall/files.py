"""Writing files so that a failed run leaves the old ones whole, and where data is kept."""

import os
import re
import secrets
import signal
import stat
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

_DESCRIPTOR = re.compile(r"/(?:dev|proc/\d+(?:/task/\d+)?)/fd/(\d+)")
_MOST_LINKS = 40  # As many as Linux follows.
_ENDING_SIGNALS = [s for s in signal.Signals if s.name in ("SIGTERM", "SIGHUP")]
_unfinished: set[Path] = set()


def data_folder() -> Path:
    """Where prepared corpora go by default: `ROLECALL_DATA`, or the user's data folder."""
    return Path(os.environ.get("ROLECALL_DATA") or platformdirs.user_data_dir("rolecall", False))


def descriptor_of(path: Path) -> int | None:
    """The open descriptor that a path such as /dev/stdout or /dev/fd/3 stands for."""
    for _ in range(_MOST_LINKS):
        path = Path(os.path.realpath(path.parent), path.name)
        if found := _DESCRIPTOR.fullmatch(str(path)):
            return int(found[1])
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a scratch path that takes the place of `path` only if the block succeeds."""
    # safer, boltons and atomicwrites change the owner, replace a pipe, and leave litter at SIGTERM.
    try:
        old = path.stat()
    except FileNotFoundError:
        old = None
    if old and not stat.S_ISREG(old.st_mode):  # A device or a pipe is written to, never replaced.
        yield path
        return
    target = path.resolve()
    scratch = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.part")
    with _removed_at_the_end(scratch):
        try:
            scratch.touch()
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from None
        if old:
            _give_owner_and_mode(scratch, old)
        yield scratch
        scratch.replace(target)


def _give_owner_and_mode(path: Path, old: os.stat_result) -> None:
    if hasattr(os, "chown"):  # Windows has none.
        # One by one, since a member may set the group where only root may set the user.
        for user, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):
                os.chown(path, user, group)
    path.chmod(stat.S_IMODE(old.st_mode))


@contextmanager
def _removed_at_the_end(scratch: Path) -> Iterator[None]:
    """Also at a signal that would end the process at once, where no `finally` runs."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    taken = [s for s in _ENDING_SIGNALS if on_main_thread and signal.getsignal(s) == signal.SIG_DFL]
    _unfinished.add(scratch)
    for number in taken:
        signal.signal(number, _clean_up_and_end)
    try:
        yield
    finally:
        with suppress(OSError):  # It is gone, or could not be made.
            scratch.unlink()
        _unfinished.discard(scratch)
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


def _clean_up_and_end(number: int, _: object) -> None:
    for scratch in list(_unfinished):
        scratch.unlink(missing_ok=True)
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    os._exit(128 + number)  # A container's first process is not ended by the signal.
