"""The threads that commands run on: bounded, with deadlines, and with room always left for quick work."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Container
from contextlib import AsyncExitStack, asynccontextmanager
from weakref import WeakSet, WeakValueDictionary

from bot.contract.reply import Reply
from bot.contract.spec import DEFAULT_DEADLINE, CommandSpec
from bot.core.errors import BusyError, DeadlineError
from bot.core.threads import Threads
from engine import Work

THREADS = 64
LONG_JOBS = 6
"""Commands that declare a longer deadline than the default may hold only this many threads,"""
LONG_JOBS_PER_USER = 2
"""and one user only this many of those."""
PROCESSES = 8
"""Requests that a third-party plugin serves at once. The rest wait, with no thread and no deadline."""


class Workers:
    def __init__(self, max_requests: int, isolated: Container[str] = ()) -> None:
        """`isolated` names the plugins that run in processes of their own."""
        self._users: dict[Work, str] = {}
        """Whose each request is, while it runs or waits to."""
        self._alive: WeakSet[Work] = WeakSet()
        """Those, and the ones that were given up on but still hold a thread."""
        self._max_requests = max_requests
        self._threads = Threads(THREADS)
        self._long_jobs = asyncio.Semaphore(LONG_JOBS)
        self._users_long_jobs: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._isolated = isolated
        self._processes: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._plugins_requests: Counter[str] = Counter()

    @property
    def in_flight(self) -> int:
        return len(self._users)

    def cancel_others(self, user: str, mine: Work) -> None:
        """Cancel the user's other requests. None of them will be answered."""
        for work, owner in self._users.items():
            if owner == user and work is not mine:
                work.cancelled = True

    async def run(self, spec: CommandSpec, user: str, work: Work, job: Callable[[], Reply]) -> Reply:
        """Run `job` under `work`, which is cancelled if the deadline passes or this task is cancelled."""
        if self.in_flight >= self._max_requests:
            raise BusyError
        self._users[work], work.finishes_builds = user, True
        self._alive.add(work)
        try:
            async with AsyncExitStack() as turns:
                if spec.plugin in self._isolated:
                    await turns.enter_async_context(self._process_of(spec.plugin))
                if spec.deadline > DEFAULT_DEADLINE:
                    users_share = self._users_long_jobs.setdefault(
                        user, asyncio.Semaphore(LONG_JOBS_PER_USER)
                    )
                    await turns.enter_async_context(users_share)
                    await turns.enter_async_context(self._long_jobs)
                reply = await self._run(spec, work, job)
            work.checkpoint()
            return reply
        finally:
            del self._users[work]
            work.cancelled = True

    @asynccontextmanager
    async def _process_of(self, plugin: str) -> AsyncIterator[None]:
        """A plugin that hangs may fill only half of the queue."""
        if 2 * self._plugins_requests[plugin] >= self._max_requests:
            raise BusyError
        self._plugins_requests[plugin] += 1
        try:
            async with self._processes.setdefault(plugin, asyncio.Semaphore(PROCESSES)):
                yield
        finally:
            self._plugins_requests[plugin] -= 1

    async def _run(self, spec: CommandSpec, work: Work, job: Callable[[], Reply]) -> Reply:
        loop = asyncio.get_running_loop()
        started: float | None = None
        timer: asyncio.TimerHandle
        late = False

        def on_thread() -> Reply:
            nonlocal started
            started = time.monotonic()
            with work:
                return job()

        def watch() -> None:
            nonlocal timer, late
            spent = 0 if started is None else time.monotonic() - started - work.loading_seconds
            if late := spent >= spec.deadline:
                answer.cancel()
            else:
                timer = loop.call_later(max(spec.deadline - spent, 0.05), watch)

        answer = self._threads.run(on_thread)
        timer = loop.call_later(spec.deadline, watch)
        try:
            return await answer
        except asyncio.CancelledError:
            if late:
                raise DeadlineError(f"/{spec.name} took over {spec.deadline:g} s and was stopped.") from None
            raise
        finally:
            timer.cancel()

    async def close(self) -> None:
        for work in self._alive:
            work.finishes_builds = False
        await self._threads.close()
