"""MCP over streamable HTTP, with no sessions: each request stands on its own key."""

import asyncio
import importlib
import re
from typing import TYPE_CHECKING, Any

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from bot.core.app import App

if TYPE_CHECKING:
    from bot.fronts.mcp.server import Call, ToolServer

_LOOPBACK = re.compile(r"https?://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?")


class McpEndpoint:
    """An ASGI endpoint behind the `Gate`. The SDK is slow to import, so it starts with the first request."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._tools: ToolServer | None = None
        self._running: asyncio.Task[None] | None = None
        self._handler: asyncio.Future[ASGIApp] = asyncio.get_running_loop().create_future()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not _is_trusted(Headers(scope=scope).get("origin")):
            message = "A web page at another origin may not call this server."
            await JSONResponse({"error": message}, 403)(scope, receive, send)
            return
        self._running = self._running or asyncio.create_task(self._run())
        ready_or_failed: list[asyncio.Future[Any]] = [self._handler, self._running]
        await asyncio.wait(ready_or_failed, return_when=asyncio.FIRST_COMPLETED)
        if self._running.done():
            self._running.result()
        await self._handler.result()(scope, receive, send)

    def end_subscriptions(self) -> None:
        """They never end by themselves, and would hold up a shutdown."""
        if self._tools:
            self._tools.listening.close()

    async def aclose(self) -> None:
        if self._running:
            self._running.cancel()
            await asyncio.wait([self._running])

    async def _run(self) -> None:
        await asyncio.to_thread(importlib.import_module, "bot.fronts.mcp.server")
        from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

        from bot.fronts.mcp.server import ToolServer

        self._tools = ToolServer(self._app, _user_of)
        limit = self._app.config.server.max_body_mb << 20
        manager = StreamableHTTPSessionManager(
            self._tools.server, stateless=True, max_request_body_size=limit
        )
        async with manager.run():
            self._handler.set_result(manager.handle_request)
            await asyncio.Future()


def _is_trusted(origin: str | None) -> bool:
    """Only browsers send an origin. Agreeing with `Host` proves nothing, as DNS rebinding forges both."""
    return origin is None or bool(_LOOPBACK.fullmatch(origin))


def _user_of(call: "Call") -> str:
    assert call.request
    return str(call.request.user)
