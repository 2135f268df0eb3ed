"""Running the app until a signal stops it."""

import signal
import socket
from collections.abc import Callable
from types import FrameType

import uvicorn
from starlette.types import ASGIApp

from rolecall.web.remarks import divert_warnings


def run(app: ASGIApp, listener: socket.socket, say: Callable[[str], None]) -> None:
    class Server(uvicorn.Server):
        def handle_exit(self, sig: int, frame: FrameType | None) -> None:
            # Uvicorn meets a second signal by cancelling each request, with a traceback for each.
            # The server keeps nothing, so the signal may as well end the process.
            for name in (signal.SIGINT, signal.SIGTERM):
                signal.signal(name, signal.SIG_DFL)
            super().handle_exit(sig, frame)

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            if self.server_state.tasks:
                say("Finishing the requests in hand. Press Ctrl-C to stop at once.")
            await super().shutdown(sockets)

    divert_warnings()
    config = uvicorn.Config(app, log_level="warning", access_log=False, lifespan="off")
    Server(config).run([listener])
