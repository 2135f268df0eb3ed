"""`rolecall serve`."""

import socket
from pathlib import Path
from typing import Annotated

import typer

from rolecall.cli import options
from rolecall.cli.console import say
from rolecall.document import MAX_CHARACTERS
from rolecall.errors import RolecallError, missing_extra
from rolecall.labeler import load
from rolecall.runtime.folder import DEFAULT_MODEL


def serve(
    collection: Annotated[
        Path | None,
        typer.Argument(metavar="[FACTS.DB]", help="A database of `label -o facts.db`, to show."),
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[
        str,
        typer.Option(help="Where to listen. There is no login, so by default this machine only."),
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Another name to answer to, such as a proxy's."),
    ] = None,
    max_bytes: Annotated[
        int, typer.Option(min=1, max=MAX_CHARACTERS, help="Refuse a larger request with 413.")
    ] = 1_000_000,
    max_queue: Annotated[
        int, typer.Option(min=1, help="With this many requests unanswered, refuse more with 503.")
    ] = 128,
    model: options.Model = DEFAULT_MODEL,
    argument_threshold: options.ArgumentThreshold = None,
    newlines: options.NewlinesOption = options.NewlinesName.auto,
    threads: options.Threads = None,
    device: options.DeviceOption = options.DeviceName.cpu,
) -> None:
    """Serve the viewer at / and the API at POST /label."""
    try:
        from rolecall.web.app import create_app
        from rolecall.web.database import Database
        from rolecall.web.guard import Guard
        from rolecall.web.server import run
    except ModuleNotFoundError as error:
        raise missing_extra("serve", error) from None
    database = Database(collection) if collection else None
    labeler = load(
        model,
        argument_threshold=argument_threshold,
        newlines=newlines.value,
        threads=threads,
        device=device.value,
    )
    app = Guard(create_app(labeler.engine, max_bytes, max_queue, database), host, allow_host or ())
    family, shown = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise RolecallError(f"cannot listen on {shown}:{port}: {error.strerror}") from None
    with listener:
        # Connections inherit this. Without it, each answer's body waits on a delayed ACK.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        say(f"Serving on http://{shown}:{listener.getsockname()[1]}/ until Ctrl-C.")
        run(app, listener, say)
