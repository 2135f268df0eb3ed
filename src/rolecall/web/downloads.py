"""The files that the viewer hands out: what is shown, or the checked sentences."""

import io
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import BinaryIO

import msgspec
from msgspec.structs import replace

from rolecall.document import Argument, Document, Particle, Predicate, Sentence, Token
from rolecall.errors import InputError
from rolecall.formats.documents import jsonl
from rolecall.formats.tables import spreadsheet, xlsx
from rolecall.tables.tables import tabulate
from rolecall.views import html
from rolecall.views.outline import frames_at, narrowed, outline
from rolecall.web.drafts import CHECKED, Draft
from rolecall.web.jobs import Job


class _Wanted(msgspec.Struct):
    what: str
    drafts: list[Draft]
    filters: str = ""
    """In words, for a page to say."""


def write(job: Job) -> bytes:
    wanted = msgspec.convert(job.json(), _Wanted)
    if wanted.what not in _WRITERS:
        raise InputError(f"there is no download called {wanted.what!r}")
    _WRITERS[wanted.what](wanted, stream := io.BytesIO())
    return stream.getvalue()


def _write_table(
    kind: str, write_rows: Callable[..., None], wanted: _Wanted, stream: BinaryIO
) -> None:
    """Rows are made from whole documents, since the frames around an event say if it happened."""
    starts = [draft.shown_starts() for draft in wanted.drafts]
    header, rows = tabulate(kind, [draft.document() for draft in wanted.drafts])
    shown = (row for row in rows if row["predicate_start"] in starts[row["document"] - 1])
    write_rows(header, shown, stream)


def _write_page(wanted: _Wanted, stream: BinaryIO) -> None:
    outlines = []
    for draft in wanted.drafts:
        places = {n for n, passage in enumerate(draft.passages) if passage.shown is not None}
        outlines.append(narrowed(outline(draft.document()), draft.shown_starts(), places))
    html.write_page(outlines, stream, wanted.filters)


def _write_records(wanted: _Wanted, stream: BinaryIO) -> None:
    jsonl.write(_shown_documents(wanted.drafts), stream)


def _shown_documents(drafts: Sequence[Draft]) -> Iterator[Document]:
    for draft in drafts:
        document, starts = draft.document(), draft.shown_starts()
        passages = [passage for passage in draft.passages if passage.shown is not None]
        document.sentences = []
        for sentence in (passage.sentence for passage in passages):
            frames = frames_at(sentence, starts)
            # Otherwise training would take the frames that were filtered out for absent.
            is_partial = sentence.partial or len(frames) < len(sentence.frames)
            document.sentences.append(replace(sentence, frames=frames, partial=is_partial))
        if checked := [place for place, passage in enumerate(passages) if passage.checked]:
            document.extra[CHECKED] = checked
        if passages:
            yield document


def _write_checked(wanted: _Wanted, stream: BinaryIO) -> None:
    documents = (draft.document() for draft in wanted.drafts)
    jsonl.write((_alone(d, sentence) for d in documents for sentence in d.sentences), stream)


def _alone(document: Document, sentence: Sentence) -> Document:
    """A record of one sentence, so that none of the rest of the text is passed on with it."""
    text, shift = document.text[sentence.start : sentence.end], sentence.start
    items: list[Sentence | Token | Predicate | Particle | Argument] = [sentence, *sentence.tokens]
    for frame in sentence.frames:
        items += [frame.predicate, *frame.predicate.particles, *frame.arguments]
    for item in items:
        item.start, item.end = item.start - shift, item.end - shift
        if isinstance(item, Predicate | Argument):
            item.confidence = None  # It is a person's label now.
    return Document(text, [sentence], document.id, extra={CHECKED: [0]})


_WRITERS: dict[str, Callable[[_Wanted, BinaryIO], None]] = {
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
