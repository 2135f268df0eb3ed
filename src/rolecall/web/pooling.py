"""Answering small requests that are waiting anyway in one go, which costs far less each."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from contextlib import suppress

from rolecall.web.jobs import Job

_POOLED_BYTES = 4096  # About one batch of sentences, so no request waits long for another.


class Pooling:
    def __init__(self, workers: Executor, answer: Callable[[Sequence[Job]], list[bytes]]) -> None:
        self._workers, self._answer = workers, answer
        self._waiting: deque[tuple[Job, Future[bytes]]] = deque()
        self._turn = threading.Lock()

    def submit(self, job: Job) -> Future[bytes]:
        future: Future[bytes] = Future()
        self._waiting.append((job, future))
        self._workers.submit(self._work)
        return future

    def _take(self) -> list[tuple[Job, Future[bytes]]]:
        taken: list[tuple[Job, Future[bytes]]] = []
        size = 0
        with self._turn:
            while self._waiting:
                if (size := size + len(self._waiting[0][0].body)) > _POOLED_BYTES and taken:
                    break
                taken.append(self._waiting.popleft())
        return [(job, future) for job, future in taken if future.set_running_or_notify_cancel()]

    def _work(self) -> None:
        taken, answers = self._take(), None
        if len(taken) > 1:
            with suppress(Exception):  # Asked alone below, only the request at fault fails.
                answers = self._answer([job for job, _ in taken])
        for place, (job, future) in enumerate(taken):
            try:
                future.set_result(answers[place] if answers else self._answer([job])[0])
            except Exception as error:
                future.set_exception(error)
