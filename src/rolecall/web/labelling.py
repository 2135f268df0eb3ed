"""The answers of `POST /label`."""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import Any

import msgspec

from rolecall.document import KINDS, Document, Kind, kinds_named, record_fields
from rolecall.errors import InputError
from rolecall.runtime.engine import Engine
from rolecall.web.jobs import Job

_Item = tuple[frozenset[Kind] | None, Document]


def answer(engine: Engine, jobs: Sequence[Job]) -> list[bytes]:
    """Label the records of several requests together."""
    contents = [job.json() for job in jobs]
    groups = [list(_items(engine, *pair)) for pair in zip(jobs, contents, strict=True)]

    def check_wanted() -> None:
        if len(jobs) == 1:  # Requests that share a batch are small.
            jobs[0].check_wanted()

    records = (
        record_fields(document)
        for kinds, items in groupby(chain(*groups), itemgetter(0))
        for document in engine.stream(map(itemgetter(1), items), kinds, before_job=check_wanted)
    )
    return [
        msgspec.json.encode(
            list(islice(records, len(group))) if isinstance(content, list) else next(records)
        )
        for content, group in zip(contents, groups, strict=True)
    ]


def _items(engine: Engine, job: Job, content: Any) -> Iterator[_Item]:
    names = ",".join(job.query.getlist("kinds")).replace(",", " ").split()
    kinds = kinds_named(names) if names else None
    for position, record in enumerate(content if isinstance(content, list) else [content]):
        try:
            document = engine.prepare(Document.from_dict(record))
        except InputError as error:
            if isinstance(content, list):
                raise InputError(f"item {position}: {error}") from None
            raise
        yield _own_kinds(document) or kinds, document


def _own_kinds(document: Document) -> frozenset[Kind] | None:
    """A record's `kinds`, unless it holds something else and so is one of the user's own keys."""
    names = document.extra.get("kinds")
    is_ours = isinstance(names, list) and all(name in KINDS for name in names)
    return kinds_named(names) if names and is_ours else None
