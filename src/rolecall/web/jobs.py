"""Requests as jobs for the worker threads, with the limits that keep the server up under load."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from typing import Any

import msgspec
from fastapi import HTTPException, Request
from starlette.datastructures import QueryParams
from starlette.requests import ClientDisconnect

from rolecall.errors import InputError, RolecallError


@dataclass
class Job:
    body: bytes
    query: QueryParams = field(default_factory=QueryParams)
    abandoned: threading.Event = field(default_factory=threading.Event)

    def check_wanted(self) -> None:
        """Called between steps, so that a client that has gone frees its worker."""
        if self.abandoned.is_set():
            raise ClientDisconnect

    def json(self) -> Any:
        try:
            return msgspec.json.decode(self.body.decode("utf-8-sig"))
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise HTTPException(400, f"the body is not JSON in UTF-8: {error}") from None


class Queue:
    """Bounds the size of a request, and the number that are unanswered."""

    def __init__(self, workers: Executor, max_queue: int) -> None:
        self._workers, self._max_queue = workers, max_queue
        self.pending = 0  # Only the event loop's thread touches it.

    async def run(self, request: Request, max_bytes: int, work: Callable[[Job], bytes]) -> bytes:
        return await self.wait(request, max_bytes, lambda job: self._workers.submit(work, job))

    async def wait(
        self, request: Request, max_bytes: int, submit: Callable[[Job], Future[bytes]]
    ) -> bytes:
        self._check_room()
        job = Job(await _read(request, max_bytes), request.query_params)
        self._check_room()  # Places are taken only now, so that a slow upload holds none.
        self.pending += 1
        answer = asyncio.wrap_future(submit(job))
        # Once the body is read, the only message left to come is that the client has gone.
        departure = asyncio.ensure_future(request.receive())
        either: list[asyncio.Future[Any]] = [answer, departure]
        try:
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if not answer.done():
                raise HTTPException(400, "the client has gone")
            return answer.result()
        except (InputError, msgspec.ValidationError) as error:
            raise HTTPException(422, str(error)) from None
        except RolecallError as error:  # Such as a missing extra.
            raise HTTPException(500, str(error)) from None
        finally:
            self.pending -= 1
            job.abandoned.set()
            answer.cancel()
            departure.cancel()

    def _check_room(self) -> None:
        if self.pending >= self._max_queue:
            raise HTTPException(503, "the server is busy; try again soon", {"Retry-After": "1"})


async def _read(request: Request, max_bytes: int) -> bytes:
    def check_size(size: int) -> None:
        if size > max_bytes:
            raise HTTPException(413, f"the body is over the limit of {max_bytes:,} bytes")

    check_size(int(request.headers.get("Content-Length", 0)))
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            check_size(len(body))
    except ClientDisconnect:
        raise HTTPException(400, "the body was cut short") from None
    return bytes(body)
