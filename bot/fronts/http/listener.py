"""uvicorn as one task among others: it takes a ready socket, and leaves signals and logging alone."""

import asyncio
import errno
import logging
import socket
from collections.abc import AsyncIterator
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext

import uvicorn
from starlette.types import ASGIApp

from bot.core.config import Server
from engine import UnavailableError

GRACE_SECONDS = 8
"""How long running requests may go on after a stop. Docker kills a container after 10."""


def bind(settings: Server) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port), family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UnavailableError(
                f"Port {settings.port} is already in use. Stop the program that has it, "
                "or choose another with `server.port` or FROSTLINE_SERVER__PORT."
            ) from None
        raise UnavailableError(
            f"Cannot listen on {settings.host}:{settings.port}: {error.strerror}. "
            "Check `server.host` and `server.port`."
        ) from None


class _Uvicorn(uvicorn.Server):
    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        return nullcontext()


@asynccontextmanager
async def listening(api: ASGIApp, bound: socket.socket) -> AsyncIterator[uvicorn.Server]:
    """Answer on `bound` until the block ends, then let running requests finish."""
    logging.getLogger("uvicorn").setLevel(logging.WARNING)
    server = _Uvicorn(
        uvicorn.Config(
            api,
            interface="asgi3",
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=130,  # Outlasts a proxy's, which then never reuses a closing connection.
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
    )
    serving = asyncio.create_task(server.serve([bound]))
    try:
        yield server
    finally:
        server.should_exit = True
        await serving
