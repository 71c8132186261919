"""Queues for costly work, which is what `engine.work.reserve` waits in.

A job goes to a lane by its estimated cost (size-interval task assignment), so a sentence never waits for a
document. Each lane runs one job at a time: that bounds memory, and loses no throughput, since a model run
uses every core anyway. The exception is the lane of the writer's short requests, which share its passes.
"""

import math
import threading
import time
from bisect import insort
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from operator import attrgetter

from bot.core.errors import BusyError
from engine import Work, work

MAX_UNQUEUED_SECONDS = 0.1
MAX_BRIEF_SECONDS = 0.5
"""Such jobs queue only so that a crowd of them cannot take the interpreter's lock from unqueued requests."""
MAX_LANE_SECONDS = (30.0, 600.0, math.inf)
"""The highest estimated cost that each of the other lanes takes."""
MAX_BATCHED_SECONDS, BATCHED_JOBS = 10.0, 16
"""The highest cost that the writer's lane takes, which is about four sentences, and how many run at once."""
BACKGROUND_PENALTY = 10
"""Work that nobody waits for queues as if it cost this many times as much."""
POLL_SECONDS = 0.25
"""How soon a waiting job notices that it was cancelled."""
REPEAT_SECONDS = 20.0
"""How often an unchanged place is reported again, so that no proxy takes the stream for dead."""


class Lanes:
    """Safe to share between threads."""

    def __init__(self, max_requests: int) -> None:
        """A slow lane holds a fifth of `max_requests`, so that all three leave room for quick requests."""
        slow = max(max_requests // 5, 2)
        self._lanes = {MAX_BRIEF_SECONDS: Lane(max_requests, max_requests)}
        self._lanes |= {seconds: Lane(slow, max(slow // 3, 2)) for seconds in MAX_LANE_SECONDS}
        half = max(max_requests // 2, 2)
        self._batched = Lane(half, max(half // 3, 2), BATCHED_JOBS)
        self._holders: set[Work] = set()

    @property
    def waiting(self) -> int:
        return sum(lane.waiting for lane in (*self._lanes.values(), self._batched))

    @contextmanager
    def reserve(self, request: Work, seconds: float, batched: bool = False) -> Iterator[None]:
        if seconds <= MAX_UNQUEUED_SECONDS or request in self._holders:
            yield
            return
        lane = next(lane for limit, lane in self._lanes.items() if seconds <= limit)
        if batched and seconds <= MAX_BATCHED_SECONDS:
            lane = self._batched
        with lane.turn(request.share, seconds * BACKGROUND_PENALTY if request.background else seconds):
            self._holders.add(request)
            try:
                yield
            finally:
                self._holders.remove(request)


@dataclass(frozen=True, slots=True, eq=False)
class _QueuedJob:
    share: str
    finish: float
    """Its virtual finish time, in seconds of estimated work."""


class Lane:
    """Self-clocked fair queueing (Golestani, 1994) among shares, with `width` jobs in service.

    Equal jobs go in order of arrival. A cheaper one may overtake, but none is starved, and whoever queues
    many jobs gets no more time than someone with one.
    """

    def __init__(self, capacity: int, capacity_per_share: int, width: int = 1) -> None:
        self._width = width
        self._capacity, self._capacity_per_share = capacity, capacity_per_share
        self._jobs: list[_QueuedJob] = []
        """In order of service. The first `width` are running."""
        self._changed = threading.Condition()

    @property
    def waiting(self) -> int:
        return max(len(self._jobs) - self._width, 0)

    @contextmanager
    def turn(self, share: str, cost: float) -> Iterator[None]:
        job = self._join(share, cost)
        try:
            self._wait(job)
            yield
        finally:
            with self._changed:
                self._jobs.remove(job)
                self._changed.notify_all()

    def _join(self, share: str, cost: float) -> _QueuedJob:
        with self._changed:
            own = [job.finish for job in self._jobs if job.share == share]
            if len(self._jobs) >= self._capacity or len(own) >= self._capacity_per_share:
                raise BusyError
            virtual_time = max((job.finish for job in self._jobs[: self._width]), default=0.0)
            job = _QueuedJob(share, max(own, default=virtual_time) + cost)
            insort(self._jobs, job, min(self._width, len(self._jobs)), key=attrgetter("finish"))
            return job

    def _wait(self, job: _QueuedJob) -> None:
        if not self._place(job):
            return
        shown, due = 0, 0.0
        with work.loading():
            while place := self._place(job, shown):
                work.checkpoint()
                if place != shown or time.monotonic() > due:
                    shown, due = place, time.monotonic() + REPEAT_SECONDS
                    work.report(f"Waiting in the queue, at number {place}")
        work.report("Starting")

    def _place(self, job: _QueuedJob, known: int = 0) -> int:
        """Its number among those that wait, or 0. Waits a little for a `known` place to change."""
        with self._changed:
            if self._jobs.index(job) - self._width + 1 == known > 0:
                self._changed.wait(POLL_SECONDS)
            return max(self._jobs.index(job) - self._width + 1, 0)
