"""The server's routes, and the limits that keep it up under load."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import msgspec
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import HTMLResponse
from starlette.requests import ClientDisconnect

import rolecall
from rolecall.document import Document, record_fields
from rolecall.errors import InputError
from rolecall.labeler import Labeler, unlabelled
from rolecall.views import html
from rolecall.views.pages import template
from rolecall.web import schema
from rolecall.web.pooling import Body, Pooling

_PAGE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; "
        "img-src data:; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
}


class _View(msgspec.Struct):
    text: str
    kinds: list[str] | None = None


class _Queue:
    """Bounds the size of a request, and the number that are unanswered."""

    def __init__(self, max_bytes: int, max_queue: int) -> None:
        self._max_bytes, self._max_queue = max_bytes, max_queue
        self.pending = 0  # Only the event loop's thread touches it.

    async def run(self, request: Request, submit: Callable[[Body], Future[bytes]]) -> bytes:
        self._check_room()
        body = await self._read(request)
        self._check_room()  # Places are taken only now, so that a slow upload holds none.
        self.pending += 1
        try:
            return await asyncio.wrap_future(submit(body))
        except (InputError, msgspec.ValidationError) as error:
            raise HTTPException(422, str(error)) from None
        finally:
            self.pending -= 1

    def _check_room(self) -> None:
        if self.pending >= self._max_queue:
            raise HTTPException(503, "the server is busy; try again soon", {"Retry-After": "1"})

    async def _read(self, request: Request) -> bytearray:
        self._check_size(int(request.headers.get("Content-Length", 0)))
        body = bytearray()
        try:
            async for chunk in request.stream():
                body += chunk
                self._check_size(len(body))
        except ClientDisconnect:
            raise HTTPException(400, "the body was cut short") from None
        return body

    def _check_size(self, size: int) -> None:
        if size > self._max_bytes:
            raise HTTPException(413, f"the body is over the limit of {self._max_bytes:,} bytes")


def _parse(body: Body) -> Any:
    try:
        return msgspec.json.decode(body.decode("utf-8-sig"))
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise HTTPException(400, f"the body is not JSON in UTF-8: {error}") from None


def _documents(content: Any) -> list[Document]:
    if not isinstance(content, list):
        return [unlabelled(Document.from_dict(content))]
    documents = []
    for position, record in enumerate(content):
        try:
            documents.append(unlabelled(Document.from_dict(record)))
        except InputError as error:
            raise InputError(f"item {position}: {error}") from None
    return documents


def _label_bodies(labeler: Labeler, bodies: Sequence[Body]) -> list[bytes]:
    contents = list(map(_parse, bodies))
    groups = list(map(_documents, contents))
    records = map(record_fields, labeler._stream(chain(*groups)))
    return [
        msgspec.json.encode(
            list(islice(records, len(group))) if isinstance(content, list) else next(records)
        )
        for content, group in zip(contents, groups, strict=True)
    ]


def create_app(labeler: Labeler, threads: int, max_bytes: int, max_queue: int) -> FastAPI:
    # The interactive documentation pages are off because they load scripts from elsewhere.
    app = FastAPI(title="rolecall", version=rolecall.__version__, docs_url=None, redoc_url=None)
    queue, workers = _Queue(max_bytes, max_queue), ThreadPoolExecutor(threads, "rolecall-request")
    pooling = Pooling(workers, partial(_label_bodies, labeler))
    page = template("viewer.html").render(model=labeler.model, max_bytes=max_bytes)
    script = Path(__file__).with_name("viewer.js").read_bytes()

    def draw(body: Body) -> bytes:
        wanted = msgspec.convert(_parse(body), _View)
        return html.fragment(labeler(wanted.text, kinds=wanted.kinds)).encode()

    @app.post("/label", openapi_extra=schema.LABEL_OPERATION)
    async def label(request: Request) -> Response:
        """Find the predicates, senses and arguments of one record or a list."""
        return Response(await queue.run(request, pooling.submit), media_type="application/json")

    @app.get("/health")
    async def health() -> dict[str, Any]:
        """Answers even while the queue is full. `pending` counts requests waiting or running."""
        model = msgspec.to_builtins(labeler.model)
        return {"status": "ok", "model": model, "pending": queue.pending}

    @app.get("/", include_in_schema=False)
    async def viewer() -> Response:
        return HTMLResponse(page, headers=_PAGE_HEADERS)

    @app.get("/viewer.js", include_in_schema=False)
    async def viewer_script() -> Response:
        return Response(script, media_type="text/javascript")

    @app.post("/view", include_in_schema=False)
    async def view(request: Request) -> Response:
        drawn = await queue.run(request, lambda body: workers.submit(draw, body))
        return HTMLResponse(drawn, headers=_PAGE_HEADERS)

    description = app.openapi()  # FastAPI keeps this very object, and serves it.
    description.setdefault("components", {}).setdefault("schemas", {}).update(schema.COMPONENTS)
    return app
