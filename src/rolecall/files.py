"""Writing files so that a failed run leaves the old ones whole, and where data is kept."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    """Where prepared corpora go by default: `ROLECALL_DATA`, or the user's data folder."""
    return Path(os.environ.get("ROLECALL_DATA") or platformdirs.user_data_dir("rolecall", False))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a scratch path that takes the place of `path` only if the block succeeds."""
    if path.exists() and not path.is_file():  # A device or a pipe is written to, never replaced.
        yield path
        return
    target = path.resolve()
    scratch = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.part")
    try:
        scratch.touch()
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    try:
        if target.exists():
            shutil.copymode(target, scratch)
        yield scratch
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)
