"""Waiting out failures, and work that nobody waits for."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from typing import Any, TypeVar

from bot.store import StoreError

log = logging.getLogger(__name__)

T = TypeVar("T")

FIRST_PAUSE = 0.25
LONGEST_PAUSE = 8.0


def pauses() -> Iterator[float]:
    """Seconds to wait after each failure in a row, without end."""
    pause = FIRST_PAUSE
    while True:
        yield pause
        pause = min(2 * pause, LONGEST_PAUSE)


async def once_stored(write: Callable[[], Awaitable[T]]) -> T:
    """Repeat the write until the database takes it."""
    waits = pauses()
    while True:
        try:
            return await write()
        except StoreError as error:
            log.error("Telegram's updates are waiting for the database. %s", error)
            await asyncio.sleep(next(waits))


class Tasks:
    """Tasks that end with the front. Unlike in a task group, one's failure leaves the others running."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()

    def __len__(self) -> int:
        return len(self._running)

    def start(self, step: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(step)
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        return task

    async def close(self, grace: float = 0) -> None:
        """Cancel whatever has not ended within `grace` seconds."""
        if self._running and grace:
            await asyncio.wait(self._running, timeout=grace)
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)
