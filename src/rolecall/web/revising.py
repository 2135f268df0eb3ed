"""The documents of a file after the user has edited their text, which the viewer shows joined.

They keep their names, ids and pages. Unchanged sentences keep their tokens, so that markup and
the like, which the file's reader passed over, is still passed over.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from rolecall.document import Document, Sentence, Token
from rolecall.errors import InputError
from rolecall.formats.inputs import read_bytes
from rolecall.layout import Block, Layout
from rolecall.runtime.engine import Engine
from rolecall.web.moving import Moves, Stretch

# Texts are compared in chunks that end with a line or a sentence, so that most are unique.
_CHUNK = re.compile(r"\S(?:(?![.!?]\s)[^\r\n])*+[.!?]?")
_BLANK_LINE = re.compile(r"\n\s*\n")


class _Chunk(NamedTuple):
    text: str
    start: int
    owner: int = 0
    """The place of its document."""
    was_at: int | None = None
    is_same: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def unlabelled(document: Document) -> Document:
    """The document without what a model added, which the engine would take as given."""
    if document.model is None:
        return document
    sentences = [
        Sentence(s.start, s.end, [Token(t.text, t.start, t.end) for t in s.tokens])
        for s in document.sentences
    ]
    return replace(document, sentences=sentences, entities=None)


def revised(documents: Sequence[Document], text: str, engine: Engine) -> Iterator[Document]:
    chunks = _aligned(documents, text)
    if not any(chunk.is_same for chunk in chunks):
        yield Document(text)
        return
    for owner, group in groupby(chunks, attrgetter("owner")):
        old, own = documents[owner], list(group)
        # Indentation means something in Markdown, so the first line is taken from its start.
        first = own[0].start - len(re.findall(r"[ \t]*\Z", text[: own[0].start][-80:])[0])
        own = [chunk._replace(start=chunk.start - first) for chunk in own]
        new_text = text[first : first + own[-1].end]
        moves = Moves(_stretches(own, old.text, new_text))
        new = moves.document(old, new_text, old.sentences)
        if new_text.split() != old.text.split() and (again := _read_again(old, new_text)):
            yield replace(new, sentences=[], layout=again.layout, read_from=again.read_from)
            continue
        layout = Layout(sorted(_unread(own, old, new, moves)))
        unread = replace(new, sentences=[], layout=layout)
        added = engine.prepare(unread).sentences if layout.blocks else []
        yield replace(new, sentences=sorted(new.sentences + added, key=attrgetter("start")))


def _chunks(text: str, owner: int = 0) -> list[_Chunk]:
    return [_Chunk(found[0].rstrip(), found.start(), owner) for found in _CHUNK.finditer(text)]


def _aligned(documents: Sequence[Document], text: str) -> list[_Chunk]:
    """The new text's chunks, each with its document and the old chunk that it stands for."""
    old = [chunk for n, document in enumerate(documents) for chunk in _chunks(document.text, n)]
    new, aligned = _chunks(text), []
    matcher = SequenceMatcher(None, [chunk.text for chunk in old], [chunk.text for chunk in new])
    for change, old_first, old_stop, first, stop in matcher.get_opcodes() if old else ():
        for step, chunk in enumerate(new[first:stop]):
            if change == "insert":
                is_apart = old_first == len(old) or _BLANK_LINE.search(
                    text, chunk.end, new[stop].start
                )
                owner = old[max(old_first - bool(is_apart), 0)].owner
                aligned.append(chunk._replace(owner=owner))
            else:
                was = old[min(old_first + step, old_stop - 1)]
                is_same = chunk.text == was.text and old_first + step < old_stop
                aligned.append(chunk._replace(owner=was.owner, was_at=was.start, is_same=is_same))
    return aligned


def _stretches(chunks: Sequence[_Chunk], old_text: str, text: str) -> list[Stretch]:
    stretches: list[Stretch] = []
    for chunk in chunks:
        if chunk.was_at is None or (stretches and chunk.was_at < stretches[-1].end):
            continue
        end = chunk.was_at + len(chunk.text) * chunk.is_same
        if stretches and chunk.is_same:
            last = stretches[-1]
            last_end = last.new_start + last.end - last.start
            if old_text[last.end : chunk.was_at] == text[last_end : chunk.start]:
                stretches[-1] = last._replace(end=end)
                continue
        stretches.append(Stretch(chunk.was_at, end, chunk.start))
    return stretches


def _read_again(old: Document, text: str) -> Document | None:
    """A file that is its own text, as Markdown is, can be read anew with the user's markup."""
    if old.read_from and (name := old.read_from.file):
        with suppress(InputError, ValueError):
            (same,), (again,) = (read_bytes(each.encode(), name) for each in (old.text, text))
            if (same.text, again.text) == (old.text, text) and not same.sentences:
                return again
    return None


def _unread(
    chunks: Sequence[_Chunk], old: Document, new: Document, moves: Moves
) -> Iterator[Block]:
    """The runs of text that are new, or that are left of a sentence that has changed."""
    is_wanted = bytearray(len(new.text))
    was_changed = bytearray(len(old.text))
    for sentence in old.sentences:
        if moves.shift(sentence.start, sentence.end) is None:
            was_changed[sentence.start : sentence.end] = b"\1" * (sentence.end - sentence.start)
    for chunk in chunks:
        at, size = chunk.was_at or 0, len(chunk.text)
        is_wanted[chunk.start : chunk.end] = (
            was_changed[at : at + size] if chunk.is_same else b"\1" * size
        )
    runs = [list(found.span()) for found in re.finditer(b"\1+", is_wanted)]
    while runs:
        start, end = runs.pop()
        while runs and not new.text[runs[-1][1] : start].strip():
            start = runs.pop()[0]
        yield Block(start, end)
