"""Bringing a collection up to date with its files, a whole document at a time."""

import hashlib
import json
import os
import sqlite3
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from rolecall.collection import schema
from rolecall.collection.entry import CELLS, Entry
from rolecall.errors import RolecallError

_SECONDS_BETWEEN_COMMITS = 0.5
_ERRORS_KEPT = 100
_EVENT_COLUMNS = ", ".join(f'"{name}"' for name in ("document", *CELLS))


class _Stored(NamedTuple):
    source: int
    stamp: str | None
    sha256: str | None
    settings: str
    complete: bool
    errors: str | None


_STORED = f"SELECT {', '.join(_Stored._fields)} FROM sources WHERE path = ?"


@dataclass
class _Reading:
    """A file whose documents are being added."""

    path: Path | None
    stamp: str | None
    settings: str
    change: str
    """One of "new", "changed" and "resumed"."""
    source: int | None = None
    """None until it has taken the place of what was stored."""
    errors: list[str] = field(default_factory=list)


@contextmanager
def writing(path: Path, settings: Mapping[str, Any]) -> Iterator["Writer"]:
    """The one writer of a collection. What it has added is kept, however the block ends."""
    exists = path.exists() and not (path.is_file() and path.stat().st_size == 0)
    if exists:
        schema.check(path)
    with _locked(path), schema.naming_errors(path):
        writer = Writer(path, settings)
        try:
            yield writer
        except BaseException:
            with suppress(sqlite3.Error):
                writer.close()
            raise
        writer.close()


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """SQLite's own lock ends with each commit, and two runs would take turns with the same file."""
    from filelock import FileLock, Timeout

    target = path.resolve()
    lock = target.with_name(f".{target.name}.lock")
    with ExitStack() as stack:
        try:
            target.parent.stat()
            stack.enter_context(FileLock(lock, timeout=0))
        except Timeout:
            cause = "another run is writing to the collection; try again when it has finished"
            raise RolecallError(f"{path}: {cause}") from None
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from None
        try:
            yield
        finally:
            with suppress(OSError):  # Windows keeps an open file, and then filelock removes it.
                lock.unlink()


class Writer:
    """Call `follow`, then `wants` for each file, and for each that it wants `add` and `finish`.

    Nothing is written until something differs, and the file is not made before `follow`.
    """

    def __init__(self, path: Path, settings: Mapping[str, Any]) -> None:
        self.counts: Counter[str] = Counter()
        """How many files were new, changed, resumed, gone and unchanged."""
        self.earlier_errors: list[str] = []
        """The bad records that the unchanged files had, and so have."""
        self._path, self._settings = path, settings
        self._usual_settings = json.dumps(settings, sort_keys=True)
        exists = path.exists() and path.stat().st_size > 0
        self._connection = schema.connect(path) if exists else None
        self._wanted: dict[Path | None, _Reading] = {}
        self._missing: dict[tuple[str, str | None], list[int]] | None = None
        self._real_folder = cache(os.path.realpath)
        self._has_written = self._is_between_documents = False
        self._committed = time.monotonic()
        self._piped = hashlib.sha256()

    def is_unchanged(self, file: Path) -> bool:
        """By its size and times alone, so the file is not opened."""
        stored = self._stored(file)
        return bool(stored and stored.stamp == _stamp(file))

    def follow(self, paths: Iterable[Path]) -> None:
        """Drop the files that are gone from the folders among these paths."""
        if self._connection is None:
            schema.create(self._path)
            self._connection = schema.connect(self._path)
        paths = list(paths)
        self._follow_move(paths)
        for folder in filter(Path.is_dir, paths):
            for source, path in self._sources_at(os.path.realpath(folder)):
                if _is_gone(path):
                    self._write("DELETE FROM sources WHERE source = ?", source)
                    self.counts["gone"] += 1
        self._is_between_documents = True

    def wants(self, file: Path | None, own_settings: Mapping[str, Any] | None = None) -> int | None:
        """None for a file that is all there. Otherwise how many of its documents are."""
        settings = self._usual_settings
        if own_settings:
            settings = json.dumps({**self._settings, **own_settings}, sort_keys=True)
        if file is not None and not file.is_file():  # A pipe has no past.
            self._wanted[file] = _Reading(None, None, settings, "new")
            return 0
        if file in self._wanted:
            return None
        stamp, stored = (_stamp(file), self._stored(file)) if file else (None, None)
        reading = _Reading(file, stamp, settings, "changed" if stored else "new")
        if file and stored and stored.settings == settings:
            if stored.stamp != stamp and stored.sha256 and stored.sha256 == _sha256(file, stamp):
                self._write("UPDATE sources SET stamp = ? WHERE source = ?", stamp, stored.source)
                stored = stored._replace(stamp=stamp)
            if stored.stamp == stamp and stored.complete:
                self.counts["unchanged"] += 1
                self.earlier_errors += json.loads(stored.errors) if stored.errors else []
                return None
            if stored.stamp == stamp:
                reading.change, reading.source = "resumed", stored.source
        self._wanted[file] = reading
        return int(self._one("SELECT count(*) FROM documents WHERE source = ?", reading.source)[0])

    def add(self, file: Path | None, entry: Entry) -> None:
        reading = self._wanted[file]
        self._commit_if_due()  # Not after it, so that a file of one document is never half done.
        with self._whole_step():
            source = self._begun(reading)
            marks = ", ?" * len(entry.document)
            sql = f"INSERT INTO documents VALUES (NULL, ?{marks})"
            number = self._write(sql, source, *entry.document).lastrowid
            for table, rows in entry.rows.items():
                if rows and self._connection:
                    columns = f"({_EVENT_COLUMNS})" if table == "events" else ""
                    sql = f"INSERT INTO {table} {columns} VALUES ({number}{', ?' * len(rows[0])})"
                    self._connection.executemany(sql, rows)
        if reading.path is None:
            self._piped.update(entry.rows["records"][0][0])

    def reject(self, file: Path | None, message: str) -> None:
        if len(errors := self._wanted[file].errors) < _ERRORS_KEPT:
            errors.append(message)

    def finish(self, file: Path | None) -> None:
        """Not for a file that failed: that keeps its old rows, and is tried again next time."""
        reading = self._wanted[file]
        with self._whole_step():
            source, errors = self._begun(reading), reading.errors and json.dumps(reading.errors)
            sql = "UPDATE sources SET complete = 1, errors = ? WHERE source = ?"
            self._write(sql, errors or None, source)
            if reading.path is None:  # The same text, piped in again, is there once.
                digest, self._piped = self._piped.hexdigest(), hashlib.sha256()
                sql = "DELETE FROM sources WHERE path IS NULL AND (sha256 = ? OR NOT complete)"
                self._write(sql, digest)
                self._write("UPDATE sources SET sha256 = ? WHERE source = ?", digest, source)
                self._wanted[file] = _Reading(None, None, reading.settings, "new")
        self.counts[reading.change] += 1
        self._commit_if_due()

    def forget(self, file: Path | None) -> None:
        """For a file with no text. If it is unchanged, an option was left out, so it stays."""
        if file and (stored := self._stored(file)) and not self.is_unchanged(file):
            self._write("DELETE FROM sources WHERE source = ?", stored.source)
            self.counts["gone"] += 1

    def close(self) -> None:
        if not (connection := self._connection):
            return
        try:
            if connection.in_transaction:
                connection.execute("COMMIT" if self._is_between_documents else "ROLLBACK")
            # One plain file again, which opens in a read-only folder. A reader may prevent it.
            with suppress(sqlite3.OperationalError):
                connection.execute("PRAGMA busy_timeout = 0")
                connection.execute("PRAGMA journal_mode = DELETE")
        finally:
            connection.close()

    def _begun(self, reading: _Reading) -> int:
        """A file's old rows go in the same transaction as its first new ones come."""
        if reading.source is None:
            key = sha256 = None
            if reading.path:
                key, sha256 = self._key(reading.path), _sha256(reading.path, reading.stamp)
                self._write("DELETE FROM sources WHERE path = ?", key)
                self._drop_moved(reading.path, sha256)
            sql = "INSERT INTO sources VALUES (NULL, ?, ?, ?, ?, 0, NULL)"
            cursor = self._write(sql, key, reading.stamp, sha256, reading.settings)
            reading.source = cursor.lastrowid
        assert reading.source
        return reading.source

    def _drop_moved(self, file: Path, sha256: str | None) -> None:
        """A folder that was renamed is missing, and its facts would be there twice."""
        if self._missing is None:
            query = "SELECT source, path, sha256 FROM sources WHERE path IS NOT NULL"
            self._missing = defaultdict(list)
            for source, path, digest in self._write(query).fetchall():
                if digest and _is_gone(path):
                    self._missing[Path(os.fsdecode(path)).name, digest].append(source)
        if twins := self._missing.get((file.name, sha256)):
            self._write("DELETE FROM sources WHERE source = ?", twins.pop())
            self.counts["gone"] += 1

    def _follow_move(self, paths: list[Path]) -> None:
        """If the collection has moved, or been copied, its documents may have come with it."""
        home, old = str(self._path.resolve().parent), self._one("SELECT path FROM home")
        if (old_home := old and os.fsdecode(old[0])) == home:
            return
        for path in paths if old else ():
            now = os.path.realpath(path) if path.is_dir() else os.fsdecode(self._key(path))
            with suppress(ValueError):  # Windows has no path from one drive to another.
                before = os.path.normpath(Path(old_home, os.path.relpath(now, home)))
                for source, stored in () if self._sources_at(now) else self._sources_at(before):
                    moved = _storable(now + os.fsdecode(stored).removeprefix(before))
                    self._write("UPDATE sources SET path = ? WHERE source = ?", moved, source)
        self._write("DELETE FROM home")
        self._write("INSERT INTO home VALUES (?)", _storable(home))

    def _sources_at(self, place: str) -> list[tuple[int, str | bytes]]:
        """Those in a folder, or the one that is a file."""
        assert self._connection
        inside = place.rstrip(os.sep) + os.sep
        rows = self._connection.execute("SELECT source, path FROM sources WHERE path IS NOT NULL")
        return [row for row in rows if (os.fsdecode(row[1]) + os.sep).startswith(inside)]

    def _key(self, file: Path) -> str | bytes:
        folder, name = os.path.split(file)  # Strings, as paths are slow for so many files.
        return _storable(os.path.join(self._real_folder(folder), name))  # noqa: PTH118

    def _stored(self, file: Path) -> _Stored | None:
        row = self._connection and self._one(_STORED, self._key(file))
        return _Stored(*row) if row else None

    def _one(self, query: str, *parameters: object) -> Any:
        assert self._connection
        return self._connection.execute(query, parameters).fetchone()

    def _write(self, sql: str, *parameters: object) -> sqlite3.Cursor:
        connection = self._connection
        assert connection
        if not self._has_written:
            # With a write-ahead log, readers and the writer do not wait for each other.
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA synchronous = NORMAL")
            connection.execute("PRAGMA secure_delete = ON")  # A dropped file leaves no text behind.
            self._has_written = True
        if not connection.in_transaction:
            connection.execute("BEGIN IMMEDIATE")
        return connection.execute(sql, parameters)

    @contextmanager
    def _whole_step(self) -> Iterator[None]:
        """If the block fails, `close` takes back all since the last commit."""
        self._is_between_documents = False
        yield
        self._is_between_documents = True

    def _commit_if_due(self) -> None:
        due = time.monotonic() >= self._committed + _SECONDS_BETWEEN_COMMITS
        if due and self._connection and self._connection.in_transaction:
            self._connection.execute("COMMIT")
            self._committed = time.monotonic()


def _stamp(file: Path) -> str | None:
    """A copy can keep the time of the last change of content, but not that of its status."""
    try:
        status = file.stat()
    except OSError:
        return None
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _sha256(file: Path, stamp: str | None) -> str | None:
    """None if the file is no longer as it was at that stamp."""
    with suppress(OSError), file.open("rb") as stream:
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
        return digest if _stamp(file) == stamp else None
    return None


def _is_gone(path: str | bytes) -> bool:
    """One that may not be looked at, or whose drive does not answer, may well be there."""
    try:
        os.lstat(path)
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def _storable(path: str) -> str | bytes:
    """A name that is not text in the system's encoding is kept as its bytes."""
    try:
        path.encode()
    except UnicodeError:
        return os.fsencode(path)
    return path
