"""Streaming documents through an annotator on several threads, in order and in bounded memory."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial

from rolecall.document import Document, Sentence
from rolecall.runtime.annotator import Annotator, Job, Options

# Chunks start small, for a quick first result, and grow so that more sentences share a length.
_FIRST_CHUNK_TOKENS = 256
_CHUNK_TOKENS = 16_000
_CHARACTERS_A_TOKEN = 20  # Bounds a chunk of blank or very long-worded documents too.


class Pause:
    """Stands in the input where the next document may be long in coming: finish the others."""


@dataclass
class _Chunk:
    sentences: list[tuple[str, Sentence]] = field(default_factory=list)
    completed: list[Document] = field(default_factory=list)
    """The documents whose last sentence is in this chunk or an earlier one."""
    size: int = 0
    urgent: bool = False
    error: Exception | None = None


def annotate(
    annotator: Annotator,
    options: Options,
    documents: Iterable[Document | Pause],
    threads: int,
    on_sentence: Callable[[Sentence], None],
    before_job: Callable[[], None] | None = None,
    *,
    quick_start: bool = True,
) -> Generator[Document, None, None]:
    """Label documents in place. One chunk runs while the next is read and the last is consumed."""
    pool = ThreadPoolExecutor(threads, "rolecall")
    running: deque[tuple[_Chunk, list[Job]]] = deque()
    try:
        for chunk in _chunks(documents, _FIRST_CHUNK_TOKENS if quick_start else _CHUNK_TOKENS):
            jobs = annotator.plan(chunk.sentences, options)
            if before_job:
                jobs = [partial(_in_turn, before_job, job) for job in jobs]
            if threads > 1 and (running or len(jobs) > 1):
                jobs = [pool.submit(job).result for job in jobs]
            running.append((chunk, jobs))
            while len(running) > (0 if chunk.urgent or threads == 1 else 1):
                oldest, waits = running.popleft()
                for wait in waits:
                    wait()
                for _, sentence in oldest.sentences:
                    on_sentence(sentence)
                yield from oldest.completed
            if chunk.error:
                raise chunk.error
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _in_turn(*jobs: Job) -> None:
    for job in jobs:
        job()


def _chunks(documents: Iterable[Document | Pause], limit: int) -> Iterator[_Chunk]:
    chunk = _Chunk()
    try:
        for document in documents:
            if isinstance(document, Pause):
                chunk.urgent = True
            else:
                for sentence in document.sentences:
                    if chunk.size >= limit:
                        yield chunk
                        chunk, limit = _Chunk(), min(2 * limit, _CHUNK_TOKENS)
                    chunk.sentences.append((document.text, sentence))
                    chunk.size += len(sentence.tokens)
                chunk.completed.append(document)
                chunk.size += 1 + len(document.text) // _CHARACTERS_A_TOKEN
            if chunk.urgent or chunk.size >= limit:
                yield chunk
                chunk, limit = _Chunk(), min(2 * limit, _CHUNK_TOKENS)
    except Exception as error:  # Raised only once the documents before it have been delivered.
        chunk.error = error
    chunk.urgent = True
    yield chunk
