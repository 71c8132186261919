"""What every request shares."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar

from bot.core.config import Config
from bot.core.registry import Registry
from bot.core.scheduling.scheduler import RequestScheduler
from bot.store import Users
from bot.store.jobs import JobStore
from engine import Engine, work

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Services:
    config: Config
    engine: Engine
    registry: Registry
    users: Users
    scheduler: RequestScheduler
    loop: asyncio.AbstractEventLoop
    jobs: JobStore
    clock: Callable[[], float]
    """Unix time, for stored jobs and `ctx.now`. A plugin's test moves it."""

    def wait(self, step: Callable[..., Awaitable[T]], *args: object) -> T:
        """Take the step on the event loop, unless by then this thread's request is cancelled."""
        mine = work.current()

        async def on_loop() -> T:
            mine.checkpoint()
            return await step(*args)

        return asyncio.run_coroutine_threadsafe(on_loop(), self.loop).result()

    async def erase_user(self, user: str, sparing: work.Work | None = None) -> None:
        """Erase all that is kept about the user, and cancel their requests, which would write it back."""
        self.scheduler.cancel_others(user, sparing)
        try:
            await self.users.forget(user)
        finally:  # A full disk stops the database's rewrite, and must not save the styles.
            await asyncio.to_thread(self._erase_from_engine, user)

    def _erase_from_engine(self, user: str) -> None:
        with work.Work():  # It goes on even if the request that asked for it is cancelled.
            self.engine.delete_styles(user)
            self.engine.forget_session(user)
