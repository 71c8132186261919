"""Poison-message detection: finds the update that keeps killing the process, and no other.

A backlog update's crash count is raised before it runs, and cleared when its command returns. One whose count
is still raised at the next start runs with no other backlog update beside it. New updates are not held up,
and cost no write.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from bot.core.scheduling.retry import retry_write
from bot.fronts.telegram.incoming import Incoming
from bot.store import StoreError
from bot.store.telegram import TelegramStore

MAX_CRASHES = 4
"""One beside others and three alone, so that a few kills from outside quarantine no harmless update."""
SET_ASIDE = "This request stopped the bot each time it was tried, so it has been set aside."


def is_poison(incoming: Incoming) -> bool:
    return (incoming.crash_count or 0) >= MAX_CRASHES


class Quarantine:
    def __init__(self, store: TelegramStore) -> None:
        self._store = store
        self._running = 0
        self._suspects = 0
        """Running or waiting to."""
        self._changed = asyncio.Condition()

    @asynccontextmanager
    async def watching(self, update_id: int, crash_count: int) -> AsyncIterator[None]:
        async with self._turn(suspect=crash_count > 0):
            try:
                await retry_write(lambda: self._store.count_crashes(update_id, crash_count + 1))
                yield
            finally:
                with suppress(StoreError):
                    await self._store.count_crashes(update_id, 0)

    @asynccontextmanager
    async def _turn(self, *, suspect: bool) -> AsyncIterator[None]:
        self._suspects += suspect
        async with self._changed:
            await self._changed.wait_for(lambda: not (self._running if suspect else self._suspects))
            self._running += 1
        try:
            yield
        finally:
            async with self._changed:
                self._running -= 1
                self._suspects -= suspect
                self._changed.notify_all()
