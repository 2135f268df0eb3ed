"""From pasted text or an uploaded file to what the viewer shows."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from rolecall.document import Document
from rolecall.errors import InputError
from rolecall.formats.folders import why_not_read
from rolecall.formats.inputs import read_bytes
from rolecall.lang.languages import passed_over
from rolecall.rows import with_trees
from rolecall.runtime.engine import Engine
from rolecall.views.titles import Titles
from rolecall.web.drafts import Draft, Work, for_viewer
from rolecall.web.jobs import Job
from rolecall.web.remarks import listening
from rolecall.web.revising import revised, unlabelled


class _Text(msgspec.Struct):
    text: str | None = None
    """None if it is still that of the drafts."""
    drafts: list[Draft] = []
    """The files that the text came from, if any."""


class _File(msgspec.Struct):
    name: str
    column: str | None = None
    encoding: str | None = None
    among_others: bool = False


class Opener:
    def __init__(self, engine: Engine, max_characters: int) -> None:
        self._engine, self._max_characters = engine, max_characters

    def label(self, job: Job) -> bytes:
        wanted = msgspec.convert(job.json(), _Text)
        documents: Iterable[Document]
        if wanted.drafts:
            documents = [unlabelled(draft.bare_document()) for draft in wanted.drafts]
            if wanted.text is not None:
                documents = revised(documents, wanted.text, self._engine)
        else:
            documents = [Document(wanted.text or "")]
        # Files that were taken one by one may pass the limit together.
        opened = sum(len(draft.record) for draft in wanted.drafts)
        return self._answer(documents, job, "it", self._max_characters + opened, afresh=True)

    def open(self, job: Job) -> bytes:
        file = msgspec.convert(dict(job.query), _File, strict=False)
        if file.among_others and (reason := why_not_read(Path(file.name))):
            raise InputError(f"{file.name}: {reason}")
        documents = read_bytes(job.body, file.name, column=file.column, encoding=file.encoding)
        return self._answer(documents, job, file.name, self._max_characters)

    def _answer(
        self, documents: Iterable[Document], job: Job, name: str, limit: int, afresh: bool = False
    ) -> bytes:
        """Documents that have labels keep them. Others get every kind, for the page to filter."""
        ready, works, to_label = [], [], []
        with listening() as remarks:
            for document in _within_limit(documents, name, limit):
                job.check_wanted()
                works.append(work := Work.taken_from(document))
                has_labels = document.frames or (document.model and document.sentences)
                if afresh or not (has_labels or work.checked_sentences):
                    to_label.append(document := self._engine.prepare(document))
                ready.append(document)
        passed = [cause for document in to_label if (cause := passed_over(document))]
        if not any(document.sentences for document in ready):
            raise InputError(f"{name} is {passed[0]}" if passed else f"{name} has no sentences")
        remarks += [f"a part of {name} is {cause}" for cause in passed]
        for _ in self._engine.stream(to_label, before_job=job.check_wanted):
            pass  # They are labelled in place.
        titles = Titles()
        outlines = [
            for_viewer(document, titles.of(document), work)
            for document, work in zip(with_trees(ready), works, strict=True)
        ]
        # The viewer knows by this that it has work on the same input, in the same tokens.
        digest = hashlib.sha256(b"" if afresh else job.body)
        for document, outline in zip(ready, outlines, strict=True):
            words = [sentence.words for sentence in document.sentences]
            digest.update(msgspec.json.encode([outline.title, words]))
        characters = sum(len(document.text) for document in ready)
        answer = {"outlines": outlines, "remarks": remarks, "digest": digest.hexdigest()}
        return msgspec.json.encode(answer | {"characters": characters})


def _within_limit(documents: Iterable[Document], name: str, limit: int) -> Iterator[Document]:
    characters = 0
    for document in documents:
        if (characters := characters + max(len(document.text), 1)) > limit:
            raise InputError(
                f"{name} has more than the {limit:,} characters that this "
                "server takes. Split it, use `rolecall label`, or raise `--max-bytes`"
            )
        yield document
