"""Plain text, as one document a file or one a line."""

from collections.abc import Iterator

from rolecall.document import MAX_CHARACTERS, Document
from rolecall.source import Source


def read_text(source: Source) -> Iterator[Document]:
    if text := source.read_whole():
        yield Document(text)


def read_lines(source: Source) -> Iterator[Document]:
    for number, line in source.lines(MAX_CHARACTERS):
        source.line = number
        yield Document(line)
