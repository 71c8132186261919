"""One user's view of the store, for a command that runs on a worker thread."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar

from pydantic import JsonValue

from bot.contract.context import Export, HistoryEntry
from bot.contract.spec import CommandSpec
from bot.core.config import Config
from bot.core.registry import Registry
from bot.core.workers import Workers
from bot.store import Users
from bot.store.jobs import JobStore
from engine import Engine, Work, work

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Services:
    """What every request shares."""

    config: Config
    engine: Engine
    registry: Registry
    users: Users
    workers: Workers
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


class UserStorage:
    """Implements `Storage`."""

    def __init__(self, services: Services, user: str, plugin: str) -> None:
        self._users, self._wait = services.users, services.wait
        self._owner = (user, plugin)

    def get(self, key: str, default: JsonValue = None) -> JsonValue:
        return self._users.value(*self._owner, key, default)

    def set(self, key: str, value: JsonValue) -> None:
        self._wait(self._users.set_value, *self._owner, key, value)

    def delete(self, key: str) -> None:
        self._wait(self._users.erase_value, *self._owner, key)


class UserAccount:
    """Implements `Account`."""

    def __init__(self, services: Services, user: str) -> None:
        self._services, self._users, self._wait = services, services.users, services.wait
        self._user = user

    def commands(self) -> list[CommandSpec]:
        return self._services.registry.specs()

    def choose_style(self, name: str) -> None:
        self._wait(self._users.choose_style, self._user, name)

    def history(self, skip: int, limit: int) -> list[HistoryEntry]:
        return self._wait(self._users.history, self._user, skip, limit)

    def retention_days(self) -> int:
        return self._services.config.history.retention_days

    def export(self) -> Export:
        return self._wait(self._users.export, self._user)

    def forget(self) -> None:
        try:
            self._wait(self._erase_rows, work.current())
        finally:  # A full disk stops the database's rewrite, and must not save the styles.
            self._services.engine.delete_styles(self._user)
            self._services.engine.forget_session(self._user)

    async def _erase_rows(self, mine: Work) -> None:
        """A request still in flight would write the user's text back."""
        self._services.workers.cancel_others(self._user, mine)
        await self._users.forget(self._user)
