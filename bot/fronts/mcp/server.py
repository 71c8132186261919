"""The MCP server that both transports run. Its tools follow the registry."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.session import ServerSession
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ToolsListChanged

from bot.core.app import App
from bot.core.caller import Caller
from bot.core.errors import UnknownCommandError
from bot.fronts.mcp.tools import CONFIRM, as_failure, as_result, as_tool
from bot.fronts.programs import dispatch_with_progress, typed_request
from engine import FrostlineError, Progress

Call = ServerRequestContext[Any, Any]


class ToolServer:
    def __init__(self, app: App, user_of: Callable[[Call], str]) -> None:
        self._app = app
        self._user_of = user_of
        self._bus = InMemorySubscriptionBus()
        self.listening = ListenHandler(self._bus)
        self.session: ServerSession | None = None
        """A client that is told of changes without subscribing, as protocol versions before 2026 expect."""
        self.server = Server(
            "frostline",
            version=version("frostline"),
            instructions="Writing tools that run on the user's own machine. Offsets count code points.",
            lifespan=self._follow_registry,
            on_list_tools=self._list,
            on_call_tool=self._call,
            on_subscriptions_listen=self.listening,
        )

    async def _list(self, call: Call, params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        registry = self._app.registry
        return types.ListToolsResult(tools=[as_tool(registry[name]) for name in registry.names()])

    async def _call(self, call: Call, params: types.CallToolRequestParams) -> types.CallToolResult:
        reached = -1.0

        async def tell(progress: Progress) -> None:
            # MCP's count may only rise, and ours starts again with each step.
            nonlocal reached
            if progress.done > reached:
                reached, total = progress.done, progress.total
            else:
                reached, total = reached + 1e-3, None
            await call.session.report_progress(reached, total, progress.label)

        try:
            await self._app.registry.expect(params.name)
            spec = self._app.registry[params.name].spec
            arguments = dict(params.arguments or {})
            if spec.destructive and arguments.pop(CONFIRM, None) is not True:
                return as_failure(f"This erases data for good. If the user asked for that, set `{CONFIRM}`.")
            request, caller = typed_request(spec, arguments), Caller(self._user_of(call))
            return as_result(await dispatch_with_progress(self._app.dispatcher, request, caller, tell))
        except UnknownCommandError as error:
            raise MCPError(types.INVALID_PARAMS, str(error)) from None
        except FrostlineError as error:
            return as_failure(str(error))

    @asynccontextmanager
    async def _follow_registry(self, server: Server[Any]) -> AsyncIterator[None]:
        changed = asyncio.Event()

        async def announce() -> None:
            while await changed.wait():
                changed.clear()
                await self._bus.publish(ToolsListChanged())
                if self.session:
                    await self.session.send_tool_list_changed()

        announcer = asyncio.create_task(announce())
        self._app.registry.observers.append(changed.set)
        try:
            yield
        finally:
            self._app.registry.observers.remove(changed.set)
            announcer.cancel()
