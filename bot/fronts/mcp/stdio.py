"""MCP for a client that starts `frostline mcp`. It acts as the person at this machine."""

from mcp import types
from mcp.server.lowlevel import NotificationOptions
from mcp.server.stdio import stdio_server

from bot.core.app import open_app
from bot.core.config import Config
from bot.fronts.local import LOCAL_USER
from bot.fronts.mcp.server import Call, ToolServer


async def run_stdio(config: Config) -> None:
    # The streams are claimed first, so that whatever a plugin prints goes to standard error.
    async with stdio_server() as (incoming, outgoing), open_app(config, long_running=True) as app:
        tools = ToolServer(app, lambda _: LOCAL_USER)

        async def greeted(call: Call, params: types.NotificationParams) -> None:
            tools.session = call.session

        tools.server.add_notification_handler("notifications/initialized", types.NotificationParams, greeted)
        options = tools.server.create_initialization_options(NotificationOptions(tools_changed=True))
        await tools.server.run(incoming, outgoing, options)
