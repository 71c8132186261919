"""Models use every core, so they run one at a time. This decides whose time it is."""

import heapq
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from engine import work


class Scheduler:
    """A lock that goes first to the request that has used least model time.

    A request queues as if it had arrived later by the model time it has used. Short requests so overtake
    long ones, which are delayed but never starved.
    """

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._waiting: list[tuple[float, int, threading.Event]] = []
        self._tickets = count()
        self._busy = False
        self._holder: int | None = None

    @contextmanager
    def take(self) -> Iterator[None]:
        """Wait for a turn. Nested calls share it, so that a short job can run several passes unbroken."""
        work.checkpoint()
        if self._holder == threading.get_ident():
            yield
            return
        request = work.current()
        self._wait(request.model_seconds)
        self._holder, start = threading.get_ident(), time.monotonic()
        try:
            work.checkpoint()
            yield
        finally:
            request.model_seconds += time.monotonic() - start
            self._pass_on()

    def _wait(self, used: float) -> None:
        with self._guard:
            if not self._busy:
                self._busy = True
                return
            called = threading.Event()
            heapq.heappush(self._waiting, (time.monotonic() + used, next(self._tickets), called))
        called.wait()

    def _pass_on(self) -> None:
        with self._guard:
            self._holder = None
            self._busy = bool(self._waiting)
            if self._busy:
                heapq.heappop(self._waiting)[-1].set()


turn = Scheduler().take
"""One queue for the process, since its cores are one."""
