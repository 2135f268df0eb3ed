"""The viewer's page, and the routes that its script calls. They keep no state."""

from collections.abc import Callable
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from rolecall.lexicon.descriptions import GENERAL
from rolecall.runtime.engine import Engine
from rolecall.views.bundling import bundle
from rolecall.views.pages import template
from rolecall.web import downloads
from rolecall.web.corrections import Corrector
from rolecall.web.jobs import Job, Queue
from rolecall.web.opening import Opener

_RECORD_BYTES_A_TEXT_BYTE = 100  # A labelled record is some fifty times as long as its text.
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; "
        "img-src data:; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
}


def viewer_routes(engine: Engine, queue: Queue, max_bytes: int) -> APIRouter:
    router = APIRouter()
    opener, corrector = Opener(engine, max_bytes), Corrector(engine)
    page = template("viewer.html").render(
        model=engine.model, roles=list(GENERAL.items()), downloads=downloads.MENU
    )
    script = bundle(Path(__file__).with_name("scripts") / "viewer.js")

    @router.get("/")
    async def viewer() -> Response:
        return HTMLResponse(page, headers=_HEADERS)

    @router.get("/viewer.js")
    async def viewer_script() -> Response:
        return Response(script, media_type="text/javascript")

    def post(
        path: str,
        work: Callable[[Job], bytes],
        limit: int = max_bytes * _RECORD_BYTES_A_TEXT_BYTE,
        media_type: str = "application/json",
    ) -> None:
        @router.post(path)
        async def route(request: Request) -> Response:
            return Response(await queue.run(request, limit, work), 200, _HEADERS, media_type)

    post("/view", opener.draw, max_bytes, "text/html")
    post("/viewer/label", opener.label)
    post("/viewer/open", opener.open)
    post("/viewer/senses", corrector.senses)
    post("/viewer/propose", corrector.propose)
    post("/viewer/complete", corrector.complete)
    post("/viewer/download", downloads.write, media_type="application/octet-stream")
    return router
