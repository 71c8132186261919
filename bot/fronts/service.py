"""What `frostline serve` runs: HTTP, MCP and Telegram around one core, until a signal says stop."""

import asyncio
import logging
import signal
import socket
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, ExitStack, aclosing, asynccontextmanager
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from bot.core.app import App, open_app
from bot.core.config import Config, telegram_token
from bot.fronts.http.api import create_api
from bot.fronts.http.listener import bind, listening
from bot.fronts.http.metrics import Metrics
from bot.fronts.http.mini_app import MiniApp
from bot.fronts.mcp.http import McpEndpoint
from bot.fronts.web import page_address, sign_in_link
from bot.store import StoreError
from bot.store.keys import LINK_MINUTES, Keys
from engine.models.writer.loading import fetching_writer

log = logging.getLogger(__name__)

BROWSER_KEY = "browser"


async def run_service(config: Config) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    with bind(config.server) as bound, ExitStack() as stack:
        async with (
            open_app(config, long_running=True) as app,
            serving(app, bound, telegram_token()) as failed,
        ):
            await _announce(app, bound.getsockname()[1])
            if not config.broker.url:
                stack.enter_context(fetching_writer(app.engine.resources))
            ends = [asyncio.create_task(stop.wait()), asyncio.ensure_future(failed())]
            ended, waiting = await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
            for task in waiting:
                task.cancel()
            for task in ended:
                task.result()
            log.info("Stopping")


@asynccontextmanager
async def serving(
    app: App, bound: socket.socket, token: str | None = None
) -> AsyncIterator[Callable[[], Awaitable[Any]]]:
    """Run the fronts. Yields a function that waits for one of them to fail, and raises its error."""
    metrics, mcp = Metrics(app), McpEndpoint(app)
    routes: list[BaseRoute] = [Route("/mcp", mcp)]
    failed: Callable[[], Awaitable[Any]] = asyncio.Future
    mini_app = None
    async with AsyncExitStack() as chat:
        if token:
            from bot.fronts.telegram import run_telegram

            telegram = await chat.enter_async_context(run_telegram(app, token))

            async def webhook(request: Request) -> Response:
                secret = request.headers.get("X-Telegram-Bot-Api-Secret-Token")
                return Response(status_code=await telegram.receive(secret, await request.body()))

            routes.append(Route("/telegram", webhook, methods=["POST"]))
            metrics.watch("telegram_backlog", "Stored updates not yet answered.", lambda: telegram.backlog)
            failed = telegram.failed
            if app.config.server.public_url:
                mini_app = MiniApp(app, token, telegram.deliver)
        async with aclosing(mcp), listening(create_api(app, metrics, routes, mini_app), bound) as http:
            try:
                yield failed
            finally:
                # Both fronts wind down at once, so that their periods of grace do not add up.
                http.should_exit = True
                mcp.end_subscriptions()
                await chat.aclose()


async def _announce(app: App, port: int) -> None:
    """Say where the page is. The link lets its holder in, so it goes to standard output, not to the log."""
    host, keys = app.config.server.host, Keys(app.database)
    log.info("Serving at %s", page_address(host, port))
    print(f"Frostline is at {page_address(host, port)}", flush=True)
    made = [key for key in await keys.all() if key.name == BROWSER_KEY]
    in_use = any(not key.revoked for key in made)
    hint = f"To sign a browser in: frostline keys {f'link {BROWSER_KEY}' if in_use else 'create NAME --link'}"
    if not made:
        try:
            await keys.create(BROWSER_KEY)
            link = sign_in_link(app.config.server, port, await keys.create_link(BROWSER_KEY))
            hint = f"This link signs your browser in, once, within {LINK_MINUTES} minutes:\n  {link}"
        except StoreError as error:
            log.error("No sign-in link was made. %s", error)
    print(hint, flush=True)
