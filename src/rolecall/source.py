"""Reading a file or standard input as bytes, text or numbered lines, for every format."""

import codecs
import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from rolecall.document import MAX_CHARACTERS, check_length
from rolecall.errors import InputError, missing_extra

ErrorHandler = Callable[[InputError], None]
Note = Callable[[str], None]
"""Hears, once for each sentence, of each kind of thing that an output format cannot hold."""

MAX_BYTES = 500_000_000
"""The largest PDF, Word file or workbook, since such a file is held in memory."""

# Text packs to about a quarter of its size, and labelled records to about a tenth.
_MOST_GROWTH = 250
_FREE_GROWTH_BYTES = 20_000_000

_SEARCHED_BYTES, _SAMPLED_BYTES = 8 << 20, 64 << 10
_PAST_ASCII = re.compile(rb"[\0\x80-\xff]")

# Bytes that do not decode arrive as lone surrogates, so the error can name their line.
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_SIGNATURES = {
    "%PDF-": ("a PDF file", "give --from pdf"),
    "PK\x03\x04": ("a DOCX or other zip file", "give --from docx or xlsx if it is one"),
    "PAR1\x15": ("a Parquet file", "give --from parquet"),
    "{\\rtf": ("an RTF file", "save it as DOCX"),
    "\udcd0\udccf\x11": ("an old Office file", "save it as DOCX or XLSX"),
    "\x1f\udc8b": ("a gzip file", "end its name in .gz"),
}


class NoText(InputError):
    """A table or record with no column of text, which in a mixed folder is not a fault."""

    names: Sequence[str] = ()
    """The columns or keys that it has."""


def ignore(loss: str) -> None:
    pass


def stop(error: InputError) -> None:
    raise error


def text_encoding(name: str | None) -> str | None:
    """The codec to read with, if the user names one. UTF-8 may begin with a byte order mark."""
    if name is None:
        return None
    try:
        "text".encode(name)
    except LookupError:
        raise InputError(f"{name!r} is not a text encoding") from None
    return "utf-8-sig" if codecs.lookup(name).name == "utf-8" else name


def is_gzip(path: Path | None) -> bool:
    return path is not None and path.suffix.lower() == ".gz"


def suffix_of(path: Path | None) -> str:
    """The extension in lower case, less any `.gz`: ".tsv" for "A.TSV.gz"."""
    name = path.name.lower().removesuffix(".gz") if path else ""
    return os.path.splitext(name)[1]  # noqa: PTH122  A `Path` is slow, in a folder of thousands.


@contextmanager
def needing_extra(place: str) -> Iterator[None]:
    """Around the import of a library that the plain install lacks."""
    try:
        yield
    except ImportError as error:
        raise InputError.at(place, None, missing_extra("documents", error)) from None


def check_is_text(argument: str, name: str) -> None:
    """Refuse a command-line argument whose bytes the system could not decode."""
    if _NOT_TEXT.search(argument):
        raise InputError(f"{name} has bytes that are not {sys.getfilesystemencoding()} text")


@dataclass
class Source:
    """An input file, or standard input if `path` is None."""

    path: Path | None
    encoding: str | None = None
    """The user's choice. Without one it is detected."""
    on_error: ErrorHandler = stop
    """Called for each bad record. If it returns, reading goes on with the next."""
    line: int | None = None
    """Where the latest document began. Readers set it, for errors that are found later."""
    data: bytes | None = None
    """The file's bytes, if they are in memory. Then `path` is only its name."""
    part: str | None = None
    """The part that is being read, such as a workbook's sheet."""
    unit: str = "line"
    _codec: str = field(default="utf-8-sig", init=False, repr=False, compare=False)

    @property
    def name(self) -> str:
        return "standard input" if self.path is None else str(self.path)

    @property
    def suffix(self) -> str:
        return suffix_of(self.path)

    @property
    def place(self) -> str:
        """The file and line of the latest document."""
        return str(self.error(self.line, "")).removesuffix(": ")

    def no_text(self, line: int | None, cause: object, names: Iterable[str]) -> NoText:
        error = NoText(str(self.error(line, cause)))
        error.names = list(names)
        return error

    def error(
        self, line: int | None, cause: object, kind: type[InputError] = InputError
    ) -> InputError:
        place = filter(None, (self.name, self.part, line and f"{self.unit} {line}"))
        return kind.at(", ".join(map(str, place)), None, cause)

    def reject(self, line: int | None, cause: object) -> None:
        self.on_error(self.error(line, cause))

    def check_readable(self) -> None:
        # A pipe is left alone, since opening and closing it would cut off its writer.
        if self.path and (self.path.is_file() or self.path.is_dir() or not self.path.exists()):
            with self._open_raw():
                pass

    def check_length(self, characters: int) -> None:
        try:
            check_length(characters)
        except InputError as error:
            raise self.error(None, error) from None

    def check_unpacked(self, size: int, limit: int) -> None:
        if size > limit:
            raise self.error(None, f"the file unpacks beyond the limit of {limit:,} bytes")

    def check_growth(self, packed: int, unpacked: int) -> None:
        if unpacked > max(_FREE_GROWTH_BYTES, _MOST_GROWTH * packed):
            cause = f"the file unpacks beyond the limit of {_MOST_GROWTH} times its size"
            raise self.error(None, cause)

    def read_bytes(self, limit: int) -> bytes:
        with self.open_bytes() as stream:
            data = stream.read(limit + 1)
        if len(data) > limit:
            raise self.error(None, f"the file is larger than the limit of {limit:,} bytes")
        return data

    def read(self, limit: int) -> str:
        """Up to `limit` characters, with line endings as they are in the file."""
        with self._open(newline="") as stream:
            return self._checked(stream.read(limit))

    def read_whole(self) -> str:
        """The file as the text of one document."""
        text = self.read(MAX_CHARACTERS + 1)
        self.check_length(len(text))
        return text

    def decode(self, data: bytes) -> str:
        try:
            return self._checked(data.decode(self._choose_codec(data), "surrogateescape"))
        except UnicodeError as error:
            raise self._undecodable(error) from None

    def opening(self) -> str:
        """The first characters, unchecked."""
        with self._open(newline=None) as stream:
            return stream.read(4096)

    def _checked(self, text: str) -> str:
        self._check_kind(text)
        if found := _NOT_TEXT.search(text):
            line = len(re.findall(r"\r\n?|\n", text[: found.start()])) + 1
            raise self.error(line, self._cause(found[0]))
        return text

    def lines(self, limit: int) -> Iterator[tuple[int, str]]:
        """Each line's number and text. A line of more than `limit` characters is rejected."""
        with self._open(newline=None) as stream:
            for number, line in enumerate(iter(lambda: stream.readline(limit + 1), ""), 1):
                if number == 1:
                    self._check_kind(line)
                if found := _NOT_TEXT.search(line):
                    self.reject(number, self._cause(found[0]))
                elif len(line) > limit and not line.endswith("\n"):
                    self.reject(
                        number, f"the line is longer than the limit of {limit:,} characters"
                    )
                else:
                    # Files joined with `cat` have a byte order mark wherever one began.
                    yield number, line.removesuffix("\n").removeprefix("\ufeff")
                    continue
                while line and not line.endswith("\n"):
                    line = stream.readline(1 << 20)

    @contextmanager
    def open_bytes(self) -> Iterator["io.BufferedReader[Any]"]:
        """The file's bytes, unpacked if its name ends in `.gz`."""
        with self._open_raw() as raw:
            if not is_gzip(self.path):
                yield raw
                return
            try:
                if raw.seekable():
                    self._check_gzip(raw)
                with gzip.GzipFile(fileobj=raw) as stream:
                    yield io.BufferedReader(stream, _SEARCHED_BYTES)
            except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                raise self.error(None, f"the gzip file is damaged or cut short ({error})") from None

    def _check_gzip(self, raw: BinaryIO) -> None:
        """Unpack once to nowhere, so that a bad file is refused before any of it is labelled."""
        with gzip.GzipFile(fileobj=raw) as stream:
            while stream.read(1 << 20):
                self.check_growth(raw.tell(), stream.tell())
        raw.seek(0)

    @contextmanager
    def _open_raw(self) -> Iterator["io.BufferedReader[Any]"]:
        if self.data is not None:
            yield io.BufferedReader(io.BytesIO(self.data), _SEARCHED_BYTES)
            return
        try:
            # Standard input gets a buffer of its own: a thread still waiting on `sys.stdin`
            # would abort the interpreter as it exits.
            raw = io.FileIO(self.path or sys.stdin.fileno(), closefd=self.path is not None)
            with io.BufferedReader(raw, _SEARCHED_BYTES) as stream:
                yield stream
        except OSError as error:
            raise self.error(None, error.strerror) from None

    @contextmanager
    def _open(self, newline: str | None) -> Iterator[TextIO]:
        try:
            with self.open_bytes() as raw:
                head = raw.peek()  # Of a pipe, what has come so far, which may end in mid-letter.
                if not raw.seekable() or len(head) == _SEARCHED_BYTES:
                    head = head[: head.rfind(b"\n") + 1] or head
                codec = self._choose_codec(head)
                with io.TextIOWrapper(raw, codec, "surrogateescape", newline) as stream:
                    yield stream
        except UnicodeError as error:
            raise self._undecodable(error) from None

    def _choose_codec(self, head: bytes) -> str:
        """A pipe cannot be read twice, so the library sees only the start of what is not ASCII."""
        self._codec = self.encoding or "utf-8-sig"
        if self.encoding or not (first := _PAST_ASCII.search(head)):
            return self._codec
        import chardet

        sample = head[max(first.start() - 1000, 0) :][:_SAMPLED_BYTES]
        found = chardet.detect(
            sample, prefer_superset=True, encoding_era=chardet.EncodingEra.MODERN_WEB
        )
        self._codec = text_encoding(found["encoding"]) or self._codec
        if not self._codec.lower().startswith("utf"):
            self._check_one_encoding(sample)
        return self._codec

    def _check_one_encoding(self, sample: bytes) -> None:
        """One stray byte in UTF-8 must not turn all its other letters into "Ã©" and the like."""
        letters = re.findall(r"[^\0-\x7f]", sample.decode("utf-8", "surrogateescape"))
        if 2 * len(_NOT_TEXT.findall("".join(letters))) <= len(letters):
            cause = "the file mixes UTF-8 with another encoding; --encoding utf-8 shows the lines"
            raise self.error(None, cause)

    def _undecodable(self, error: UnicodeError) -> InputError:
        return self.error(None, f"not {self._codec} text: {error}")

    def _check_kind(self, start: str) -> None:
        for signature, (kind, advice) in _SIGNATURES.items():
            if start.startswith(signature):
                raise self.error(1, f"this is {kind}, and plain text is needed; {advice}")

    def _cause(self, character: str) -> str:
        if character == "\0":
            return "a NUL byte, as in a binary or UTF-16 file; plain text is needed"
        encoding = self._codec.removesuffix("-sig").upper()
        return (
            f"byte 0x{ord(character) & 0xFF:02X} is not {encoding}; plain text is needed, "
            "in that encoding or one named with --encoding"
        )
