"""A weighted semaphore: first come, first served, and with a refusal for those who cannot wait."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.core.errors import BusyError


class Budget:
    def __init__(self, capacity: int) -> None:
        self._capacity = self._free = max(capacity, 1)
        self._waiting: OrderedDict[asyncio.Future[None], int] = OrderedDict()

    @asynccontextmanager
    async def hold(self, amount: int = 1, *, wait: bool) -> AsyncIterator[None]:
        """Take `amount` for the block. More than the capacity counts as all of it."""
        amount = min(amount, self._capacity)
        if amount <= self._free and not self._waiting:
            self._free -= amount
        elif wait:
            await self._wait_for(amount)
        else:
            raise BusyError
        try:
            yield
        finally:
            self._release(amount)

    async def _wait_for(self, amount: int) -> None:
        granted = asyncio.get_running_loop().create_future()
        self._waiting[granted] = amount
        try:
            await granted
        except asyncio.CancelledError:
            self._waiting.pop(granted, None)
            self._release(0 if granted.cancelled() else amount)
            raise

    def _release(self, amount: int) -> None:
        self._free += amount
        while self._waiting and next(iter(self._waiting.values())) <= self._free:
            granted, wanted = self._waiting.popitem(last=False)
            if not granted.cancelled():
                self._free -= wanted
                granted.set_result(None)
