"""Reading a file that is in memory, for the tests of the readers."""

from rolecall.formats.inputs import read_bytes
from rolecall.lang.languages import ENGLISH


def documents(name, content, **options):
    data = content.encode() if isinstance(content, str) else content
    return list(read_bytes(data, name, **options))


def text(name, content):
    (document,) = documents(name, content)
    return document.text


def sentences(name, content):
    (document,) = documents(name, content)
    return [" ".join(s.words) for s in ENGLISH.segment(document.text, document.layout)]


def headings(name, content):
    (document,) = documents(name, content)
    return [document.text[start:end] for start, end in document.read_from.headings]
