"""Putting the server together, and running it."""

import signal
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

import uvicorn
from fastapi import Depends, FastAPI, Request

from wordcue import Transcriber, UsageError, WordcueError
from wordcue.hosts.server import bazarr, openai_api
from wordcue.hosts.server.access import check_access, is_loopback
from wordcue.hosts.server.connections import TimedProtocol
from wordcue.hosts.server.job_queue import JobQueue
from wordcue.hosts.server.refusals import answer_failures
from wordcue.hosts.server.settings import Settings
from wordcue.hosts.server.uploads import removed_if_killed

GRACE_S = 2  # for the requests in hand, when the server is stopped


def create_app(transcriber: Transcriber, settings: Settings) -> FastAPI:
    queue = JobQueue(transcriber, settings)

    async def guard(request: Request) -> None:
        check_access(request.headers, settings)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with removed_if_killed():
            yield
            await queue.close()

    app = FastAPI(dependencies=[Depends(guard)], lifespan=lifespan, openapi_url=None, redirect_slashes=False)
    app.include_router(openai_api.routes(queue))
    app.include_router(bazarr.routes(queue))
    answer_failures(app)

    @app.get("/status")
    async def status() -> dict[str, object]:
        return {"version": f"wordcue {version('wordcue')}", "requests": queue.requests_in_hand}

    return app


def listen(host: str, port: int, settings: Settings) -> socket.socket:
    """Takes the port at once, so that a mistake shows before the model has loaded."""
    try:
        family, _, _, _, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))  # IPv4 if there is any
        if not (is_loopback(str(address[0])) or settings.api_key or settings.open_to_network):
            raise UsageError(
                f"Other machines could reach {host}. Set a key in WORDCUE_API_KEY, or pass --no-auth to let in anyone."
            )
        return socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        raise WordcueError(f"Can't listen on {host} port {port} ({error}). Choose another --host or --port.") from error


def run(app: FastAPI, listener: socket.socket) -> None:
    """Until SIGINT, SIGTERM or SIGHUP."""
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # uvicorn knows only the others
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
    config = uvicorn.Config(
        app, http=TimedProtocol, log_config=None, access_log=False, ws="none", timeout_graceful_shutdown=GRACE_S
    )
    uvicorn.Server(config).run([listener])
