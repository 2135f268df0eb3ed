"""A document as a page's script reads it: each sentence with its own text and its events."""

import re
from collections.abc import Container
from pathlib import PureWindowsPath
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rolecall.document import Document, Frame, Sentence
from rolecall.tables.rows import Row, event_rows
from rolecall.views.reading import reading

_CELLS = ("who", "did", "what", "when", "where", "happened", "speaker", "confidence")
_ABSOLUTE_PATH = re.compile(r"~?/|[A-Za-z]:[\\/]|\\\\")
_LINE_BREAK = re.compile("\r\n|[\n\r\x0b\x0c\x85\u2028\u2029]")


class Passage(Struct):
    text: str
    reading: str | None
    """The text to show, where that differs. It has the same offsets."""
    sentence: Sentence
    events: dict[int, Row]
    """By the token of the event's predicate."""
    opens_paragraph: bool
    checked: bool = False


class Outline(Struct, omit_defaults=True):
    title: str | None
    passages: list[Passage]
    record: str | None = None
    """For the viewer: the record less its sentences. As JSON text, since a browser rounds ids."""


def outline(document: Document) -> Outline:
    rows = {row["predicate_start"]: row for row in event_rows(document)}
    passages: list[Passage] = []
    for sentence in document.sentences:
        gap = passages and document.text[passages[-1].sentence.end : sentence.start]
        events = {
            frame.predicate.index: _cells(rows[frame.predicate.start])
            for frame in sentence.frames
            if frame.predicate.start in rows
        }
        opens_paragraph = not isinstance(gap, str) or _LINE_BREAK.search(gap) is not None
        text = document.text[sentence.start : sentence.end]
        shown = reading(document.text, sentence)
        passages.append(
            Passage(text, None if shown == text else shown, sentence, events, opens_paragraph)
        )
    return Outline(title(document), passages)


def narrowed(whole: Outline, starts: Container[int], also: Container[int] = ()) -> Outline:
    """The frames whose predicates are at `starts`, their sentences, and those numbered in `also`.

    Narrowing comes last because whether an event happened depends on the frames around it.
    """
    passages = []
    for place, passage in enumerate(whole.passages):
        if (frames := frames_at(passage.sentence, starts)) or place in also:
            kept = {frame.predicate.index for frame in frames}
            events = {index: row for index, row in passage.events.items() if index in kept}
            sentence = replace(passage.sentence, frames=frames)
            passages.append(replace(passage, sentence=sentence, events=events))
    return replace(whole, passages=passages)


def frames_at(sentence: Sentence, starts: Container[int]) -> list[Frame]:
    return [frame for frame in sentence.frames if frame.predicate.start in starts]


def title(document: Document) -> str | None:
    """The document's id or file. A page is passed on, so it names none of the author's folders."""
    name = document.read_from and document.read_from.file if document.id is None else document.id
    if name is None:
        return None
    shown = str(name)  # Windows' paths take both kinds of slash.
    return PureWindowsPath(shown).name if _ABSOLUTE_PATH.match(shown) else shown


def _cells(row: Row) -> dict[str, Any]:
    cells = {column: row[column] for column in _CELLS if row[column] is not None}
    if row["others"]:
        cells["others"] = " · ".join(f"{name}: {text}" for name, text in row["others"].items())
    return cells
