"""Admission control, and the threads and deadlines of the requests that are admitted."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Container, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager
from weakref import WeakSet, WeakValueDictionary

from bot.contract.reply import Reply
from bot.contract.spec import DEFAULT_DEADLINE, CommandSpec
from bot.core.caller import Caller
from bot.core.errors import DeadlineError
from bot.core.scheduling.budget import Budget
from bot.core.scheduling.lanes import Lanes
from engine import Work

SPARE_THREADS = 64
"""For requests that were given up on, and have not yet reached a checkpoint."""
MAX_PROCESSES = 8
"""Requests that a third-party plugin serves at once. The rest wait, with no thread and no deadline."""
MAX_FILE_BYTES = 256 << 20
"""Of all the files that admitted requests hold in memory. One share gets a quarter."""
MAX_UNCOUNTED_BYTES = 1 << 19
"""Smaller files never wait for larger ones."""


class RequestScheduler:
    """A request that is admitted gets a thread at once. If it proves costly, it then waits in `lanes`."""

    def __init__(self, max_requests: int, isolated: Container[str] = ()) -> None:
        """`isolated` names the plugins that run in processes of their own."""
        self.lanes = Lanes(max_requests)
        self._max_requests = max_requests
        self._isolated = isolated
        self._threads = ThreadPoolExecutor(max_requests + SPARE_THREADS, "request")
        self._budgets: WeakValueDictionary[tuple[str, str], Budget] = WeakValueDictionary()
        self._users: dict[Work, str] = {}
        """Whose each request is, while it runs or waits to."""
        self._alive: WeakSet[Work] = WeakSet()
        """Those, and the ones that were given up on but still hold a thread."""

    @property
    def in_flight(self) -> int:
        return len(self._users)

    def cancel_others(self, user: str, mine: Work | None) -> None:
        """Cancel the user's other requests. None of them will be answered."""
        for work, owner in self._users.items():
            if owner == user and work is not mine:
                work.cancelled = True

    @asynccontextmanager
    async def admitted(
        self, spec: CommandSpec, caller: Caller, work: Work, file_bytes: int = 0
    ) -> AsyncIterator[None]:
        """Hold room for the request, or raise `BusyError`. Leaving the block cancels `work`."""
        work.share, work.background = caller.share or caller.user, caller.scheduled
        work.queue, work.finishes_builds = self.lanes.reserve, True
        self._users[work] = caller.user
        self._alive.add(work)
        try:
            async with AsyncExitStack() as held:
                for name, capacity, amount in self._needs(spec, caller, work.share, file_bytes):
                    budget = self._budgets.setdefault(name, Budget(capacity))
                    await held.enter_async_context(budget.hold(amount, wait=caller.can_wait))
                if spec.plugin in self._isolated:
                    processes = self._budgets.setdefault(("processes", spec.plugin), Budget(MAX_PROCESSES))
                    await held.enter_async_context(processes.hold(wait=True))
                work.checkpoint()
                yield
        finally:
            del self._users[work]
            work.cancelled = True

    def _needs(
        self, spec: CommandSpec, caller: Caller, share: str, file_bytes: int
    ) -> Iterator[tuple[tuple[str, str], int, int]]:
        """Each budget's name and capacity, and the amount wanted. No one kind of request fills the last."""
        limit = self._max_requests
        yield ("share", share), limit - limit // 4, 1
        if spec.plugin in self._isolated or spec.deadline > DEFAULT_DEADLINE:
            yield ("plugin", spec.plugin), limit - limit // 2, 1
        if file_bytes > MAX_UNCOUNTED_BYTES:
            yield ("share's files", share), MAX_FILE_BYTES // 4, file_bytes
            yield ("files", ""), MAX_FILE_BYTES, file_bytes
        if caller.can_wait:
            yield ("backlog", ""), limit - limit // 4, 1
        yield ("requests", ""), limit, 1

    async def run(self, spec: CommandSpec, work: Work, job: Callable[[], Reply]) -> Reply:
        """Run an admitted request's `job` on a thread, until the command's deadline at most."""
        started: float | None = None

        def on_thread() -> Reply:
            nonlocal started
            started = time.monotonic()
            with work:
                return job()

        def seconds_left() -> float:
            return spec.deadline - (time.monotonic() - started - work.loading_seconds if started else 0)

        answer = asyncio.get_running_loop().run_in_executor(self._threads, on_thread)
        try:
            while not answer.done():
                if (left := seconds_left()) <= 0:
                    raise DeadlineError(f"/{spec.name} took over {spec.deadline:g} s and was stopped.")
                await asyncio.wait([answer], timeout=max(left, 0.05))
        finally:
            answer.cancel()
        reply = answer.result()
        work.checkpoint()
        return reply

    async def close(self) -> None:
        """Wait for the threads, which may still need the event loop in order to finish."""
        for work in self._alive:
            work.cancelled, work.finishes_builds = True, False
        await asyncio.to_thread(self._threads.shutdown, cancel_futures=True)
