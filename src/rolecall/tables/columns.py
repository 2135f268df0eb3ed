"""What all tables share: the order of their columns, and the cells of a frame."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

from rolecall.document import Document, Frame, free_name, own_fields
from rolecall.errors import InputError

Row = dict[str, Any]

PLACE_COLUMNS = ("file", "page", "time", "document")
FRAME_COLUMNS = ("lemma", "roleset", "kind", "predicate_start", "predicate_confidence")


class Cell(list):  # type: ignore[type-arg]
    """A list with a hash, so that pandas can compare rows."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(repr(self))


class Roles(dict[str, str]):
    """A dictionary with a hash, for the same reason."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


class Joined(Cell):
    """A list of ours, which a file shows with "; " between. A user's list stays JSON."""


class Part(NamedTuple):
    """One document's share of a table. It can be made in another process, or stored."""

    number: int
    fields: Row
    """The input's own, as `input_fields` gives them."""
    rows: Iterable[Row]
    """Our cells."""


class Columns(NamedTuple):
    """A table's columns: the answer and its place, the input's own, then the technical detail.

    A table with no detail is not about single documents, and has none of their columns.
    Ours keep their names. One of the input's that would clash gets the prefix `input_`.
    """

    before: Sequence[str]
    after: Sequence[str] = ()

    def blank(self, fields: Mapping[str, Any]) -> Row:
        """An empty row of a document with these fields of its own."""
        row, ours = dict.fromkeys(self.before), {*self.before, *self.after}
        if self.after and not any(str(name).lower() == "date" for name in fields):
            fields = {**fields, "date": None}  # A later file of a folder may have a dateline.
        for name, value in fields.items():
            row[free_name(name, ours | fields.keys() | row.keys()) if name in ours else name] = (
                value
            )
        return row | dict.fromkeys(self.after)

    def rows(self, parts: Iterable[Part], chosen: Sequence[str] = ()) -> Iterator[Row]:
        """Whole rows, or those with only the `chosen` columns, in that order."""
        unseen, seen = set(chosen), dict.fromkeys(self.blank({}))
        for number, fields, rows in parts:
            blank = self.blank(fields) | {"document": number}
            if unseen:  # A later file of a folder may be the first to have the column.
                unseen -= blank.keys()
                seen |= dict.fromkeys(blank)
            for cells in rows:
                row = blank | cells
                yield {name: row.get(name) for name in chosen} if chosen else row
        if unknown := [name for name in chosen if name not in seen]:
            nearest = get_close_matches(unknown[0].lower(), seen)
            advice = (
                f"; did you mean {' or '.join(nearest)}?" if nearest else f": {', '.join(seen)}"
            )
            raise InputError(f"{unknown[0]!r} is not among the table's columns{advice}")


def input_fields(document: Document) -> Row:
    """A record's id, date and other keys."""
    first = {} if document.id is None else {"id": document.id}
    return first | own_fields(document, first)


def frame_cells(document: Document, frame: Frame) -> Row:
    predicate = frame.predicate
    return {
        "lemma": predicate.lemma,
        "roleset": predicate.roleset,
        "kind": predicate.kind,
        "predicate_start": predicate.start,
        "predicate_confidence": predicate.confidence,
        **place_cells(document, frame),
    }


def place_cells(document: Document, frame: Frame | None) -> Row:
    return {
        "file": document.read_from and document.read_from.file,
        "page": frame and frame.page,
        "time": None if frame is None or frame.time is None else _clock(frame.time),
    }


def predicate_words(frame: Frame) -> str:
    predicate = frame.predicate
    parts = [(predicate.index, predicate.text), *((p.index, p.text) for p in predicate.particles)]
    return " ".join(word for _, word in sorted(parts))


def _clock(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
