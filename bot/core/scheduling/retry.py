"""Retries with exponential backoff."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from typing import TypeVar

from bot.store import StoreError

log = logging.getLogger(__name__)

T = TypeVar("T")

MIN_BACKOFF_SECONDS = 0.25
MAX_BACKOFF_SECONDS = 8.0


def backoff() -> Iterator[float]:
    """Seconds to wait after each failure in a row, without end."""
    pause = MIN_BACKOFF_SECONDS
    while True:
        yield pause
        pause = min(2 * pause, MAX_BACKOFF_SECONDS)


async def retry_write(write: Callable[[], Awaitable[T]]) -> T:
    """Repeat the write until the database takes it, where to give up would lose or repeat work."""
    waits = backoff()
    while True:
        try:
            return await write()
        except StoreError as error:
            log.error("A write is waiting for the database. %s", error)
            await asyncio.sleep(next(waits))
