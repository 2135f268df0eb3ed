"""The file's format, and opening only a file that has it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.resources import files
from pathlib import Path

from rolecall.errors import InputError, RolecallError
from rolecall.files import replacing
from rolecall.tables.events import EVENT_COLUMNS
from rolecall.tables.tables import COLUMN_TYPES

VERSION = 1
"""Raise it, and migrate, at any change to `schema.sql`, the events' columns or the names' keys."""
APPLICATION_ID = int.from_bytes(b"Role")
SUFFIXES = (".db", ".sqlite", ".sqlite3")
SECONDS_TO_WAIT = 10

_MAGIC = b"SQLite format 3\0"
_SQL_TYPES = {int: "INTEGER", bool: "INTEGER", float: "REAL", str: "TEXT"}


def is_collection(path: str | os.PathLike[str]) -> bool:
    """Whether it is a collection's file, of any version."""
    path = Path(path)
    return path.is_file() and _version_of(path) is not None


def check(path: Path) -> None:
    """By its header alone, since SQLite may write to a file even to read it."""
    if not path.is_file():
        raise InputError(f"{path}: {'this is not a' if path.exists() else 'there is no such'} file")
    if (version := _version_of(path)) is None:
        raise InputError(
            f"{path}: this is not a collection that rolecall made; it is left as it is"
        )
    _check_version(path, version)


def connect(path: Path) -> sqlite3.Connection:
    """Nothing is in a transaction until `BEGIN`. A file that is read-only opens as such."""
    connection = sqlite3.connect(
        f"{path.resolve().as_uri()}?mode=rw",
        SECONDS_TO_WAIT,
        isolation_level=None,
        check_same_thread=False,
        uri=True,
    )
    try:
        _check_version(path, connection.execute("PRAGMA user_version").fetchone()[0])
    except BaseException:
        connection.close()
        raise
    return connection


def create(path: Path) -> None:
    """The file appears whole or not at all."""
    for ending in ("-wal", "-shm", "-journal"):  # Of a deleted file, and ruinous to a new one.
        Path(f"{path.resolve()}{ending}").unlink(missing_ok=True)
    types = {name: _SQL_TYPES[COLUMN_TYPES.get(name, str)] for name in EVENT_COLUMNS}
    types["amount"] = "NUMERIC"  # A whole number stays one.
    columns = (f'"{name}" {kind}' for name, kind in types.items())
    tables = files(__package__).joinpath("schema.sql").read_text("utf-8")
    with replacing(path) as scratch, closing(sqlite3.connect(scratch)) as connection:
        connection.executescript(
            "PRAGMA journal_mode = MEMORY; BEGIN;"
            f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION};"
            + tables.format(event_columns=",\n    ".join(columns))
            + "COMMIT;"
        )


@contextmanager
def naming_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY"):
            cause = "another program holds the collection; try again when it has finished"
            raise RolecallError(f"{path}: {cause}") from None
        raise RolecallError(f"{path}: {error}") from None


def _version_of(path: Path) -> int | None:
    with path.open("rb") as file:
        header = file.read(100)
    is_ours = header.startswith(_MAGIC) and int.from_bytes(header[68:72]) == APPLICATION_ID
    return int.from_bytes(header[60:64]) if is_ours else None


def _check_version(path: Path, version: int) -> None:
    if version != VERSION:
        raise InputError(
            f"{path}: the collection has format version {version}, and this rolecall reads "
            f"version {VERSION}; upgrade rolecall"
        )
