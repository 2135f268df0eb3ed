"""From pasted text or an uploaded file to what the viewer shows."""

from collections.abc import Iterable, Iterator

import msgspec
from msgspec.structs import replace

from rolecall.document import Document, record_fields
from rolecall.errors import InputError
from rolecall.formats.inputs import read_bytes
from rolecall.runtime.engine import Engine
from rolecall.views import html
from rolecall.views.outline import Outline, outline
from rolecall.web.drafts import take_checked
from rolecall.web.jobs import Job
from rolecall.web.remarks import listening


class _Text(msgspec.Struct):
    text: str
    kinds: list[str] | None = None


class _File(msgspec.Struct):
    name: str
    column: str | None = None
    encoding: str = "utf-8"


class Opener:
    def __init__(self, engine: Engine, max_characters: int) -> None:
        self._engine, self._max_characters = engine, max_characters

    def draw(self, job: Job) -> bytes:
        """A text's frames as a fragment of HTML."""
        wanted = msgspec.convert(job.json(), _Text)
        prepared = [self._engine.prepare(wanted.text)]
        (document,) = self._engine.stream(prepared, wanted.kinds, before_job=job.check_wanted)
        return html.fragment(document).encode()

    def label(self, job: Job) -> bytes:
        return self._outlines([Document(msgspec.convert(job.json(), str))], job, "it")

    def open(self, job: Job) -> bytes:
        file = msgspec.convert(dict(job.query), _File)
        documents = read_bytes(job.body, file.name, column=file.column, encoding=file.encoding)
        return self._outlines(documents, job, file.name)

    def _outlines(self, documents: Iterable[Document], job: Job, name: str) -> bytes:
        """Documents that have labels keep them. Others get every kind, for the page to filter."""
        ready, unlabelled = [], []
        with listening() as remarks:
            for document in self._within_limit(documents, name):
                job.check_wanted()
                checked = take_checked(document)
                if not (checked or document.frames or (document.model and document.sentences)):
                    unlabelled.append(document := self._engine.prepare(document))
                ready.append((document, checked))
        if not any(document.sentences for document, _ in ready):
            raise InputError(f"{name} has no sentences")
        language = self._engine.language  # The engine warns once only, and a server runs for long.
        if any(language.is_foreign(document.sentences) for document in unlabelled):
            remarks.append(language.foreign_warning)
        for _ in self._engine.stream(unlabelled, before_job=job.check_wanted):
            pass  # They are labelled in place.
        outlines = [_outline(*pair) for pair in ready]
        return msgspec.json.encode({"outlines": outlines, "remarks": [*dict.fromkeys(remarks)]})

    def _within_limit(self, documents: Iterable[Document], name: str) -> Iterator[Document]:
        characters = 0
        for document in documents:
            if (characters := characters + max(len(document.text), 1)) > self._max_characters:
                raise InputError(
                    f"{name} has more than the {self._max_characters:,} characters that this "
                    "server takes. Split it, use `rolecall label`, or raise `--max-bytes`"
                )
            yield document


def _outline(document: Document, checked: set[int]) -> Outline:
    shown = outline(document)
    shown.record = msgspec.json.encode(record_fields(replace(document, sentences=[]))).decode()
    for place, passage in enumerate(shown.passages):
        passage.checked = place in checked
    return shown
