"""Plain text, as one document a file or one a line."""

from collections.abc import Iterator

from rolecall.document import MAX_CHARACTERS, Document, check_length
from rolecall.errors import InputError
from rolecall.formats.source import Source


def read_text(source: Source) -> Iterator[Document]:
    try:
        text = source.read(MAX_CHARACTERS + 1)
    except InputError as error:
        source.on_error(error)
        return
    try:
        check_length(len(text))
    except InputError as error:
        source.reject(None, error)
    else:
        if text:
            yield Document(text)


def read_lines(source: Source) -> Iterator[Document]:
    for number, line in source.lines(MAX_CHARACTERS):
        source.line = number
        yield Document(line)
