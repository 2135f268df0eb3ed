"""Opening the zip archive that a Word file or a workbook is."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from rolecall.errors import InputError
from rolecall.source import MAX_BYTES, Source

# Office wraps an encrypted file in the container of its old formats.
_OLD_CONTAINER = b"\xd0\xcf\x11\xe0"
_NEVER_OPENED = re.compile(r"\w+/(?:media|embeddings|fonts)/.*(?<!\.xml)", re.I)


@contextmanager
def opened(source: Source, kind: str, limit: int) -> Iterator[BinaryIO]:
    """The file, if its XML unpacks to at most `limit` bytes."""
    data = source.read_bytes(MAX_BYTES)
    if data.startswith(_OLD_CONTAINER):
        cause = f"the {kind} is locked with a password, or in the format of before 2007"
        raise source.error(None, f"{cause}; save a copy in today's format with no password")
    if not data.startswith(b"PK"):
        raise source.error(None, f"this is not a {kind}" if data else "the file is empty")
    with blaming(source, kind):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = archive.infolist()
            xml = sum(p.file_size for p in parts if not _NEVER_OPENED.fullmatch(p.filename))
            source.check_unpacked(xml, limit)
            source.check_growth(len(data), xml)
            source.check_unpacked(sum(part.file_size for part in parts), 2 * MAX_BYTES)
            if name := archive.testzip():  # Also finds a part that is larger than it says.
                raise zipfile.BadZipFile(f"{name} fails its checksum")
        yield io.BytesIO(data)


@contextmanager
def blaming(source: Source, kind: str) -> Iterator[None]:
    """Take any fault in the block for the file's."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # The libraries raise whatever a missing part or bad XML leads to.
        detail = str(error).partition("\n")[0][:100] or type(error).__name__
        raise source.error(None, f"the {kind} is damaged or cut short ({detail})") from None
