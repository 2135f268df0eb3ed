"""The files that the viewer hands out: what is shown, or the checked sentences."""

import io
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import BinaryIO, NamedTuple

import msgspec

from rolecall.document import Document, Sentence, keep_frames
from rolecall.errors import InputError
from rolecall.formats.documents import jsonl
from rolecall.formats.tables import spreadsheet, xlsx
from rolecall.tables.tables import tabulate
from rolecall.views import html
from rolecall.views.outline import outline
from rolecall.web.database import Database
from rolecall.web.drafts import Draft, Work, labels_of
from rolecall.web.jobs import Job
from rolecall.web.moving import Moves, excerpt


class _Shown(msgspec.Struct):
    """A draft or a database's document, and what passes the filters."""

    draft: Draft | None = None
    stored: int | None = None
    title: str | None = None
    predicates: set[int] = set()
    """Where they start in the text."""
    sentences: set[int] = set()
    """The places of sentences to give even if they have none of those predicates."""


class _Wanted(msgspec.Struct):
    what: str
    documents: list[_Shown]
    filters: str = ""
    """In words, for a page to say."""


class _Order(NamedTuple):
    shown: Sequence[_Shown]
    documents: Iterator[Document]
    filters: str

    def pairs(self) -> Iterator[tuple[_Shown, Document]]:
        return zip(self.shown, self.documents, strict=True)


def write(database: Database | None, job: Job) -> bytes:
    wanted = msgspec.convert(job.json(), _Wanted)
    if wanted.what not in _WRITERS:
        raise InputError(f"there is no download called {wanted.what!r}")

    def document(shown: _Shown) -> Document:
        job.check_wanted()
        if shown.draft:
            return shown.draft.document()
        if database is None or shown.stored is None:
            raise InputError("this server has no database")
        return database.document(shown.stored)

    order = _Order(wanted.documents, map(document, wanted.documents), wanted.filters)
    _WRITERS[wanted.what](order, stream := io.BytesIO())
    return stream.getvalue()


def _write_table(
    kind: str, write_rows: Callable[..., None], order: _Order, stream: BinaryIO
) -> None:
    """Rows are made from whole documents, since the frames around an event say if it happened."""
    header, rows = tabulate(kind, order.documents)
    shown = (r for r in rows if r["predicate_start"] in order.shown[r["document"] - 1].predicates)
    write_rows(header, shown, stream)


def _write_page(order: _Order, stream: BinaryIO) -> None:
    outlines = (outline(d, s.title, s.predicates, s.sentences) for s, d in order.pairs())
    html.write_page(outlines, stream, order.filters)


def _write_records(order: _Order, stream: BinaryIO) -> None:
    records = (_record(*pair) for pair in order.pairs())
    jsonl.write(filter(None, records), stream)


def _record(shown: _Shown, document: Document) -> Document | None:
    kept: dict[int, Sentence] = {}
    for place, whole in enumerate(document.sentences):
        sentence = keep_frames(whole, lambda frame: frame.predicate.start in shown.predicates)
        # Otherwise training would take the frames that were filtered out for absent.
        sentence.partial |= len(sentence.frames) < len(whole.frames)
        if sentence.frames or place in shown.sentences:
            kept[place] = sentence
    if not kept:
        return None
    moves = None
    if len(kept) < len(document.sentences):
        document, moves = excerpt(document, list(kept.values()))
    else:
        document.sentences = list(kept.values())
    return _with_work(document, shown.draft, list(kept), moves)


def _with_work(
    document: Document, draft: Draft | None, places: Sequence[int], moves: Moves | None
) -> Document:
    """The record says what a person did, so that the viewer keeps it under another model."""
    if draft:
        passages = [draft.passages[place] for place in places]
        shifts = ((link, moves.shift(*link[:2]) if moves else 0) for link in draft.links)
        work = Work(
            [n for n, passage in enumerate(passages) if passage.checked],
            [n for n, passage in enumerate(passages) if passage.corrected and not passage.checked],
            [(start + by, end + by, name) for (start, end, name), by in shifts if by is not None],
        )
        document.extra |= msgspec.to_builtins(work)
    return document


def _write_checked(order: _Order, stream: BinaryIO) -> None:
    records = (
        _checked_record(document, shown.draft, place)
        for shown, document in order.pairs()
        if shown.draft
        for place, passage in enumerate(shown.draft.passages)
        if passage.checked
    )
    jsonl.write(records, stream)


def _checked_record(document: Document, draft: Draft, place: int) -> Document:
    """A record of one sentence, so that none of the rest of the text is passed on with it."""
    alone, moves = excerpt(document, [document.sentences[place]])
    for label in labels_of(alone.sentences[0]):
        label.confidence = None  # It is a person's label now.
    record = Document(
        alone.text, alone.sentences, alone.id, entities=alone.entities, language=alone.language
    )
    return _with_work(record, draft, [place], moves)


_WRITERS: dict[str, Callable[[_Order, BinaryIO], None]] = {
    "events-xlsx": partial(_write_table, "events", xlsx.write_rows),
    "events-csv": partial(_write_table, "events", spreadsheet.write_rows),
    "arguments-csv": partial(_write_table, "arguments", spreadsheet.write_rows),
    "records": _write_records,
    "page": _write_page,
    "checked": _write_checked,
}
MENU = (
    ("events-xlsx", "events.xlsx", "Events, as XLSX for Excel"),
    ("events-csv", "events.csv", "Events, as CSV"),
    ("arguments-csv", "arguments.csv", "Arguments, as CSV"),
    ("records", "frames.jsonl", "Frames, as JSONL"),
    ("page", "frames.html", "A page that works offline"),
)
