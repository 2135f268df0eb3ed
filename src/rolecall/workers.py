"""Doing tasks in worker processes, with the results in order and in bounded memory.

The processes are loky's, which do not run the caller's script again. Its executor is not used:
its workers share one queue, so it cannot say whose task was lost, and waits for ever on a worker
that dies while writing. Here each has a pipe of its own, which ends when either side does.
"""

import math
import os
import pickle
import queue
import signal
import threading
import traceback
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any, Generic, NamedTuple, TypeVar

from rolecall.errors import RolecallError

Content = TypeVar("Content")
Result = TypeVar("Result")

Work = Callable[[Content, int, Callable[[str], None]], Result]
"""Takes a task's content, the threads that it may use, and a function to say what it is at."""

_TASKS_A_CORE = 4  # Waiting, running or done: enough that one slow task does not idle the rest.
_MOST_THREADS = 8  # The interpreter's lock keeps more from helping one task.


class Task(NamedTuple, Generic[Content]):
    content: Content
    size: int
    """In any unit. A task that outweighs its neighbours gets more threads."""
    name: str
    """For the error, if its worker dies."""


@dataclass
class _Job:
    task: Task[Any]
    name: str
    threads: int = 0
    """Zero until it starts."""
    outcome: tuple[str, Any] | None = None


def map_in_order(
    work: Work[Content, Result],
    tasks: Iterable[Task[Content] | None],
    cores: int,
    room: float = math.inf,
) -> Generator[Result, None, None]:
    """The result of each task. `work` is sent once to each worker, and they start as needed.

    No further task is taken while the sizes of those in hand fill the `room`.
    None among the tasks says that the next may be long in coming, so the others finish first.
    A task's error, or its worker's death, is raised in its turn. No worker outlives the generator.
    """
    pool, waiting = _Pool(pickle.dumps(work), cores), iter(tasks)
    jobs: deque[_Job] = deque()
    is_paused = has_ended = False

    def is_full() -> bool:
        return len(jobs) >= _TASKS_A_CORE * cores or sum(job.task.size for job in jobs) >= room

    try:
        while jobs or not has_ended:
            is_paused = is_paused and bool(jobs)
            while not (is_paused or has_ended or is_full()):
                try:
                    task = next(waiting)
                except StopIteration:
                    has_ended = True
                else:
                    is_paused = task is None
                    jobs += [_Job(task, task.name)] if task else []
            pool.advance(jobs)
            if jobs and (outcome := jobs[0].outcome):
                job, (kind, value) = jobs.popleft(), outcome
                if kind == "error":
                    raise value
                yield work(job.task.content, 1, lambda _: None) if kind == "unsent" else value
    finally:
        pool.close()


class _Pool:
    def __init__(self, work: bytes, cores: int) -> None:
        self._work, self._cores = work, cores
        self._processes: dict[Connection, Any] = {}
        self._idle: list[Connection] = []
        self._busy: dict[Connection, _Job] = {}

    def advance(self, jobs: deque[_Job]) -> None:
        """Keep the workers busy, and wait for news only if the first job is unfinished."""
        self._hand_out(jobs)
        timeout = None if jobs and not jobs[0].outcome else 0
        ready = wait(list(self._processes), timeout)
        for pipe in [pipe for pipe in self._processes if pipe in ready]:
            self._receive(pipe, jobs)
        self._hand_out(jobs)

    def _hand_out(self, jobs: deque[_Job]) -> None:
        if any(job.outcome and job.outcome[0] == "error" for job in jobs):
            return
        unfinished = [job for job in jobs if not job.outcome]
        total = sum(job.task.size for job in unfinished) or 1
        while len(self._processes) < min(self._cores, len(unfinished)):
            self._start()
        for job in (job for job in unfinished if not job.threads):
            threads = max(1, min(self._cores * job.task.size // total, _MOST_THREADS))
            free = self._cores - sum(other.threads for other in self._busy.values())
            if not self._idle or threads > free:
                return
            job.threads = threads
            try:
                message = pickle.dumps((job.task.content, threads))
            except RecursionError:  # JSON can nest more deeply than a pickle.
                job.outcome = "unsent", None
                continue
            self._busy[pipe := self._idle.pop()] = job
            with suppress(OSError):  # The end of its pipe will tell of its death.
                pipe.send_bytes(message)

    def _start(self) -> None:
        from loky.backend import get_context

        context = get_context("loky")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, self._work), daemon=True)
        with _interrupts_held():
            process.start()
            self._processes[ours] = process
        theirs.close()

    def _receive(self, pipe: Connection, jobs: deque[_Job]) -> None:
        try:
            kind, value = pipe.recv()
        except (EOFError, OSError):
            self._fail(pipe, jobs, None)
            return
        if kind == "warning":
            warnings.warn(value, stacklevel=1)
        elif kind == "at":
            self._busy[pipe].name = value
        elif kind == "broken":
            self._fail(pipe, jobs, value)
        else:
            if kind != "ready":
                self._busy.pop(pipe).outcome = kind, value
            self._idle.append(pipe)

    def _fail(self, pipe: Connection, jobs: deque[_Job], error: Exception | None) -> None:
        """The error falls to the worker's own job, or else to the next that it might have had."""
        status = self._stop(pipe)
        self._idle = [other for other in self._idle if other is not pipe]
        if job := self._busy.pop(pipe, None) or next((j for j in jobs if not j.threads), None):
            how = signal.strsignal(-status) if status < 0 else f"status {status}"
            cause = f"a worker process died ({how}); if memory ran out, use fewer threads"
            job.outcome = "error", error or RolecallError(f"{job.name}: {cause}")

    def _stop(self, pipe: Connection) -> int:
        process = self._processes.pop(pipe)
        process.terminate()
        pipe.close()
        process.join()
        return int(process.exitcode or 0)

    def close(self) -> None:
        for process in self._processes.values():
            process.terminate()
        for pipe in list(self._processes):
            self._stop(pipe)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Ctrl+C reaches every process. A worker that is still importing would print a traceback."""
    if not hasattr(signal, "pthread_sigmask"):  # Windows has none.
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # Starting it would undo the mask.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Connection, pickled_work: bytes) -> None:
    """A worker's life."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    messages: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    sending = threading.Lock()

    def listen() -> None:
        with suppress(EOFError, OSError):
            while True:
                messages.put(pipe.recv_bytes())
        os._exit(0)  # The parent has gone, perhaps killed, and nobody waits for this task.

    def send(kind: str, value: object) -> None:
        with sending, suppress(OSError):
            pipe.send((kind, value))

    threading.Thread(target=listen, daemon=True).start()
    try:
        with warnings.catch_warnings(action="ignore"):  # The parent has had those of loading.
            work = pickle.loads(pickled_work)
    except Exception as error:
        send("broken", _sendable(error))
        return
    warnings.showwarning = lambda message, *_, **__: send("warning", str(message))
    send("ready", None)
    while True:
        content, threads = pickle.loads(messages.get())
        try:
            send("result", work(content, threads, lambda name: send("at", name)))
        except RecursionError:
            send("unsent", None)
        except Exception as error:
            send("error", _sendable(error))


def _sendable(error: Exception) -> Exception:
    if isinstance(error, RolecallError) or type(error).__module__ == "builtins":
        error.add_note(traceback.format_exc())
        return error
    return RuntimeError(traceback.format_exc())  # A library's own error may not be rebuilt.
