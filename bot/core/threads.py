"""A thread pool in which quick jobs share one thread, and only slow ones spread out.

Threads that all want the interpreter's lock spend most of their time passing it around, so quick jobs
finish much sooner in a row than side by side.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

T = TypeVar("T")

TICK = 0.005
BRISK = 3
"""If fewer jobs than this begin in a tick, each waiting job gets a thread."""


class Threads:
    def __init__(self, most: int) -> None:
        self._loop = asyncio.get_running_loop()
        self._pool = ThreadPoolExecutor(most, "worker")
        self._waiting: deque[tuple[Callable[[], Any], asyncio.Future[Any]]] = deque()
        self._finished: deque[tuple[asyncio.Future[Any], Callable[[], None]]] = deque()
        self._coming: deque[None] = deque()
        """An item for each thread that was called and has not arrived: a count that needs no lock."""
        self._given = 0
        self._watching = False

    def run(self, job: Callable[[], T]) -> asyncio.Future[T]:
        """The job's result. Cancelling it skips a job that has not begun."""
        answer: asyncio.Future[T] = self._loop.create_future()
        if not self._watching:
            self._watching = True
            self._loop.call_later(TICK, self._watch, self._given - len(self._waiting))
        self._given += 1
        self._waiting.append((job, answer))
        if len(self._waiting) == 1:
            # By then, the jobs that arrived with this one are waiting too.
            self._loop.call_soon(self._call, 1)
        return answer

    async def close(self) -> None:
        """Wait for the threads, which may still need the event loop in order to finish."""
        for _, answer in self._waiting.copy():
            answer.cancel()
        self._waiting.clear()
        await asyncio.to_thread(self._pool.shutdown, cancel_futures=True)

    def _call(self, threads: int) -> None:
        for _ in range(min(threads, len(self._waiting)) - len(self._coming)):
            self._coming.append(None)
            self._pool.submit(self._drain)

    def _drain(self) -> None:
        self._coming.pop()
        while True:
            try:
                job, answer = self._waiting.popleft()
            except IndexError:
                job = None
            if self._finished and not self._waiting:  # While jobs wait, `_watch` delivers.
                self._loop.call_soon_threadsafe(self._deliver)
            if job is None:
                return
            if not answer.cancelled():
                try:
                    self._finished.append((answer, partial(answer.set_result, job())))
                except BaseException as error:
                    self._finished.append((answer, partial(answer.set_exception, error)))

    def _deliver(self) -> None:
        while self._finished:
            answer, settle = self._finished.popleft()
            if not answer.cancelled():
                settle()

    def _watch(self, begun_before: int) -> None:
        self._deliver()
        waiting = len(self._waiting)
        self._watching = waiting > 0
        if self._watching:
            if (begun := self._given - waiting) - begun_before < BRISK:
                self._call(waiting)
            self._loop.call_later(TICK, self._watch, begun)
