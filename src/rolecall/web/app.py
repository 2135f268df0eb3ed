"""The server's routes."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import msgspec
from fastapi import FastAPI, Request, Response

from rolecall.runtime.engine import Engine
from rolecall.version import __version__
from rolecall.web import labelling, schema
from rolecall.web.database import Database
from rolecall.web.jobs import Queue
from rolecall.web.pooling import Pooling
from rolecall.web.viewer import viewer_routes


def create_app(
    engine: Engine, max_bytes: int, max_queue: int, database: Database | None = None
) -> FastAPI:
    # The interactive documentation pages are off because they load scripts from elsewhere.
    app = FastAPI(title="rolecall", version=__version__, docs_url=None, redoc_url=None)
    workers = ThreadPoolExecutor(engine.threads, "rolecall-request")
    queue, pooling = Queue(workers, max_queue), Pooling(workers, partial(labelling.answer, engine))

    @app.post("/label", openapi_extra=schema.LABEL_OPERATION)
    async def label(request: Request) -> Response:
        """Find the predicates, senses and arguments of one record or a list."""
        answer = await queue.wait(request, max_bytes, pooling.submit)
        return Response(answer, media_type="application/json")

    @app.get("/health")
    async def health() -> dict[str, Any]:
        """Answers even while the queue is full. `pending` counts requests waiting or running."""
        model = msgspec.to_builtins(engine.model)
        return {"status": "ok", "model": model, "pending": queue.pending}

    app.include_router(viewer_routes(engine, queue, max_bytes, database), include_in_schema=False)
    description = app.openapi()  # FastAPI keeps this very object, and serves it.
    description.setdefault("components", {}).setdefault("schemas", {}).update(schema.COMPONENTS)
    return app
