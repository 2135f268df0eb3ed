"""The server's routes, and the limits that keep it up under load."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import msgspec
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import HTMLResponse
from starlette.requests import ClientDisconnect

import rolecall
from rolecall.document import Document, record_fields
from rolecall.errors import InputError
from rolecall.formats import html
from rolecall.labeler import Labeler
from rolecall.pages import template
from rolecall.web import schema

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


class _Workers:
    """Runs requests on as many threads as there are cores, with a bounded queue before them."""

    def __init__(self, threads: int, max_bytes: int, max_queue: int) -> None:
        self._pool = ThreadPoolExecutor(threads, "rolecall-request")
        self._max_bytes, self._max_queue = max_bytes, max_queue
        self.pending = 0  # Only the event loop's thread touches it.

    async def run(self, request: Request, work: Callable[[Any], bytes]) -> bytes:
        self._check_room()
        body = await self._read(request)
        self._check_room()  # Places are taken only now, so that a slow upload holds none.
        self.pending += 1
        try:
            return await asyncio.wrap_future(self._pool.submit(lambda: work(_parse(body))))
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


def _parse(body: bytearray) -> Any:
    try:
        return msgspec.json.decode(body.decode("utf-8-sig"))
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise HTTPException(400, f"the body is not JSON in UTF-8: {error}") from None


def create_app(labeler: Labeler, threads: int, max_bytes: int, max_queue: int) -> FastAPI:
    # The interactive documentation pages are off because they load scripts from elsewhere.
    app = FastAPI(title="rolecall", version=rolecall.__version__, docs_url=None, redoc_url=None)
    workers = _Workers(threads, max_bytes, max_queue)
    page = template("viewer.html").render(model=labeler.model, max_bytes=max_bytes)
    script = Path(__file__).with_name("viewer.js").read_bytes()

    def label_records(content: Any) -> bytes:
        if not isinstance(content, list):
            return msgspec.json.encode(record_fields(labeler(Document.from_dict(content))))
        documents = []
        for position, record in enumerate(content):
            try:
                documents.append(Document.from_dict(record))
            except InputError as error:
                raise InputError(f"item {position}: {error}") from None
        return msgspec.json.encode(list(map(record_fields, labeler.pipe(documents))))

    def draw(content: Any) -> bytes:
        wanted = msgspec.convert(content, _View)
        return html.fragment(labeler(wanted.text, kinds=wanted.kinds)).encode()

    @app.post("/label", openapi_extra=schema.LABEL_OPERATION)
    async def label(request: Request) -> Response:
        """Find the predicates, senses and arguments of one record or a list."""
        return Response(await workers.run(request, label_records), media_type="application/json")

    @app.get("/health")
    async def health() -> dict[str, Any]:
        """Answers even while the queue is full. `pending` counts requests waiting or running."""
        model = msgspec.to_builtins(labeler.model)
        return {"status": "ok", "model": model, "pending": workers.pending}

    @app.get("/", include_in_schema=False)
    async def viewer() -> Response:
        return HTMLResponse(page, headers=_PAGE_HEADERS)

    @app.get("/viewer.js", include_in_schema=False)
    async def viewer_script() -> Response:
        return Response(script, media_type="text/javascript")

    @app.post("/view", include_in_schema=False)
    async def view(request: Request) -> Response:
        return HTMLResponse(await workers.run(request, draw), headers=_PAGE_HEADERS)

    description = app.openapi()  # FastAPI keeps this very object, and serves it.
    description.setdefault("components", {}).setdefault("schemas", {}).update(schema.COMPONENTS)
    return app
