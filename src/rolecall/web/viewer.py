"""The viewer's page, and the routes that its script calls. They keep no state."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from rolecall.document import AUXILIARY_ROLESETS
from rolecall.lexicon.descriptions import GENERAL
from rolecall.runtime.engine import Engine
from rolecall.views.bundling import bundle
from rolecall.views.pages import template
from rolecall.web import downloads
from rolecall.web.corrections import Corrector
from rolecall.web.database import Database
from rolecall.web.jobs import Job, Queue
from rolecall.web.opening import Opener

_RECORD_BYTES_A_TEXT_BYTE = 100  # A labelled record is some fifty times as long as its text.
_TEXTS_A_FOLDER = 5  # What a browser holds with ease, at the default limit.
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; "
        "img-src data:; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
}


def viewer_routes(
    engine: Engine, queue: Queue, max_bytes: int, database: Database | None
) -> APIRouter:
    router = APIRouter()
    opener, corrector = Opener(engine, max_bytes), Corrector(engine)
    most_bytes = max_bytes * _RECORD_BYTES_A_TEXT_BYTE
    page = template("viewer.html").render(
        roles=list(GENERAL.items()),
        downloads=downloads.MENU,
        server={
            "auxiliaries": sorted(AUXILIARY_ROLESETS),
            "most_characters": max_bytes * _TEXTS_A_FOLDER,
            "most_bytes": most_bytes,
            "database": database and {"name": database.name, "digest": database.digest},
        },
    )
    script = bundle(Path(__file__).with_name("scripts") / "viewer.js")

    @router.get("/")
    async def viewer() -> Response:
        return HTMLResponse(page, headers=_HEADERS)

    @router.get("/viewer.js")
    async def viewer_script() -> Response:
        return Response(script, media_type="text/javascript")

    def post(path: str, work: Callable[[Job], bytes], media_type: str = "application/json") -> None:
        @router.post(f"/viewer/{path}")
        async def route(request: Request) -> Response:
            answer = await queue.run(request, most_bytes, work)
            return Response(answer, 200, _HEADERS, media_type)

    post("label", opener.label)
    post("open", opener.open)
    post("senses", corrector.senses)
    post("find-senses", corrector.find_senses)
    post("propose", corrector.propose)
    post("complete", corrector.complete)
    post("download", partial(downloads.write, database), "application/octet-stream")
    if database:  # As posts, whose origin a browser always states.
        post("index", database.index)
        post("document", database.outline)
    return router
