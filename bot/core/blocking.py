"""The core for callers with no event loop of their own: the command line, the terminal and tests."""

import asyncio
import threading
import time
from collections.abc import Callable, Coroutine, Iterator
from contextlib import AsyncExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from bot.contract.reply import Reply
from bot.contract.request import Request
from bot.core.app import App, open_app
from bot.core.caller import Caller
from bot.core.config import Config
from engine import Engine, Progress

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class BlockingApp:
    app: App
    loop: asyncio.AbstractEventLoop

    def ask(
        self,
        request: Request,
        caller: Caller,
        *,
        exchange: str | None = None,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> Reply:
        """`Dispatcher.dispatch`, waited for. Ctrl-C cancels the request."""
        dispatch = self.app.dispatcher.dispatch
        return _wait(self.loop, dispatch(request, caller, exchange=exchange, on_progress=on_progress))

    def wait(self, step: Coroutine[Any, Any, T]) -> T:
        """Take any step on the event loop. Ctrl-C cancels it."""
        return _wait(self.loop, step)

    @contextmanager
    def running(self, step: Coroutine[Any, Any, None]) -> Iterator[None]:
        """Keep `step` going on the event loop. At the end it is cancelled, and waited for."""

        async def start() -> asyncio.Task[None]:
            return asyncio.create_task(step)

        async def stop() -> None:
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task

        task = self.wait(start())
        try:
            yield
        finally:
            self.wait(stop())


@contextmanager
def open_blocking(
    config: Config,
    *,
    long_running: bool = False,
    engine: Engine | None = None,
    clock: Callable[[], float] = time.time,
) -> Iterator[BlockingApp]:
    """`open_app`, with its event loop on a thread so that plugins reload while the caller waits for input."""
    loop = asyncio.new_event_loop()

    def run_loop() -> None:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:  # Cancels leftover tasks, then closes.
            runner.get_loop().run_forever()

    thread = threading.Thread(target=run_loop, name="core", daemon=True)
    thread.start()
    stack = AsyncExitStack()
    try:
        opening = open_app(config, long_running=long_running, engine=engine, clock=clock)
        yield BlockingApp(_wait(loop, stack.enter_async_context(opening)), loop)
    finally:
        _wait(loop, stack.aclose())
        loop.call_soon_threadsafe(loop.stop)
        thread.join()


def _wait(loop: asyncio.AbstractEventLoop, step: Coroutine[Any, Any, T]) -> T:
    future = asyncio.run_coroutine_threadsafe(step, loop)
    try:
        return future.result()
    finally:
        future.cancel()
