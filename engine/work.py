"""The request that this thread is serving: its progress, its cancellation and its time spent loading.

Engine code calls `report`, `checkpoint`, `loading` and `reserve` without knowing who listens. A caller that
wants to listen runs the engine inside `with Work(listener):`.
"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Self

from engine.errors import CancelledError

MIN_PACE_SECONDS = 2
"""How long a step must have run before its pace is trusted."""


@dataclass(frozen=True, slots=True)
class Progress:
    """How far a step has come. `preview` is the answer so far, for fronts that can stream it."""

    label: str
    done: float = 0
    total: float | None = None
    preview: str = ""
    seconds_left: float | None = None
    """At the step's pace so far, once that is known."""

    def __str__(self) -> str:
        if not self.total:
            return f"{self.label}…"
        share = f"{self.label}: {self.done / self.total:.0%}"
        if self.seconds_left is None:
            return share
        if self.seconds_left > 90:
            return f"{share}, about {self.seconds_left / 60:.0f} min left"
        return f"{share}, about {5 * math.ceil(self.seconds_left / 5 or 1)} s left"


class Work:
    """One request's link to whoever waits for it."""

    def __init__(self, listener: Callable[[Progress], None] | None = None) -> None:
        self.listener = listener
        self.cancelled = False
        self.finishes_builds = False
        """Whether cancelling waits for a download or build, which the next request would begin afresh."""
        self.builds = 0
        """How many of those it is in the middle of."""
        self.model_seconds = 0.0
        """Model time used so far. The request that has used least gets the next turn."""
        self.queue: Callable[[Work, float, bool], AbstractContextManager[None]] | None = None
        """Where `reserve` waits. Only a server has one."""
        self.share = ""
        """Whose share of that queue the request uses."""
        self.background = False
        """Whether nobody is waiting for it, so that it gives way in the queue."""
        self._step: tuple[Progress, float] | None = None
        """The first report of the step in hand, and its time."""
        self._loads = 0
        self._loading_since = 0.0
        self._loaded_seconds = 0.0

    def __enter__(self) -> Self:
        self._token = _current.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _current.reset(self._token)

    def checkpoint(self) -> None:
        if self.cancelled and not (self.builds and self.finishes_builds):
            raise CancelledError("The request was cancelled.")

    def paced(self, progress: Progress) -> Progress:
        """The report, with an estimate of the time that its step has left."""
        now = time.monotonic()
        first, since = self._step or (progress, now)
        if (first.label, first.total) != (progress.label, progress.total) or progress.done < first.done:
            first, since = progress, now
        self._step = first, since
        if not progress.total or progress.done == first.done or now - since < MIN_PACE_SECONDS:
            return progress
        pace = (now - since) / (progress.done - first.done)
        return replace(progress, seconds_left=max(progress.total - progress.done, 0) * pace)

    def begin_loading(self) -> None:
        if not self._loads:
            self._loading_since = time.monotonic()
        self._loads += 1

    def end_loading(self) -> None:
        if self._loads == 1:
            self._loaded_seconds += time.monotonic() - self._loading_since
        self._loads -= 1

    @property
    def loading_seconds(self) -> float:
        """Time spent downloading, building or loading, which no deadline counts."""
        return self._loaded_seconds + (time.monotonic() - self._loading_since if self._loads else 0)


_current: ContextVar[Work] = ContextVar("work")


def current() -> Work:
    """The work in hand, or one that nobody watches."""
    return _current.get(None) or Work()


def checkpoint() -> None:
    """Stop here if the request was cancelled. Long loops call this."""
    current().checkpoint()


def report(label: str, done: float = 0, total: float | None = None, preview: str = "") -> None:
    """Tell the listener how far the work has come. This is a checkpoint too."""
    work = current()
    work.checkpoint()
    if work.listener:
        work.listener(work.paced(Progress(label, done, total, preview)))


@contextmanager
def loading() -> Iterator[None]:
    """Mark what counts against no deadline: one-off set-up such as a download, or a wait in the queue."""
    work = current()
    work.begin_loading()
    try:
        yield
    finally:
        work.end_loading()


def reserve(seconds: float, batched: bool = False) -> AbstractContextManager[None]:
    """Wait in the server's queue for room to do about `seconds` of work on two cores, and hold that room.

    Wrap whatever grows with the input, once its size and method are known, and with no lock or model turn
    held. A small cost never waits, and nor does a nested call. The wait counts against no deadline.
    `batched` work is the writer's, whose short requests run side by side and share its passes.
    """
    work = current()
    return work.queue(work, seconds, batched) if work.queue else nullcontext()
