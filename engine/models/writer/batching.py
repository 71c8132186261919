"""Continuous batching (Yu et al., "Orca", 2022): requests share a model's passes as they come and go.

A pass costs little more for sixteen tokens than for one, since reading the weights dominates. Each request
decides its own steps, and the model keeps their numbers apart, so sharing changes nothing but the time.
"""

import threading
import time
from collections.abc import Generator, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from engine import work
from engine.models.language import LanguageModel, Segment, State

MAX_TOKENS = 128
"""In one pass."""
PEER_SECONDS = 1.0
"""A step joins a pass only if it is due this soon after the first, or long requests would slow short ones."""
POLL_SECONDS = 0.05

T = TypeVar("T")


class Step(NamedTuple):
    """One request's part in a pass. It is answered with the log-probabilities after the `wanted` states."""

    segment: Segment
    wanted: Sequence[State] = ()


Steps = Generator[Step, NDArray[np.float32], T]


@dataclass(eq=False)
class _Job:
    steps: Steps[Any]
    step: Step
    request: work.Work
    ready: float = field(default_factory=time.monotonic)
    result: Future[Any] = field(default_factory=Future)

    @property
    def due(self) -> float:
        """As in `turns`: it queues as if it had come later by the model time that it has used."""
        return self.ready + self.request.model_seconds


class Batcher:
    """A thread runs the passes for as long as there is any step to take."""

    def __init__(self, model: LanguageModel) -> None:
        self._model = model
        self._jobs: set[_Job] = set()
        self._lock = threading.Lock()
        self._is_running = False

    def run(self, steps: Steps[T]) -> T:
        """Take all the steps, of which there is at least one, and return their result."""
        work.checkpoint()
        job = _Job(steps, next(steps), work.current())
        with self._lock:
            self._jobs.add(job)
            if not self._is_running:
                threading.Thread(target=self._serve, name="passes").start()
                self._is_running = True
        try:
            while not wait([job.result], POLL_SECONDS).done:
                work.checkpoint()
        finally:
            with self._lock:
                self._jobs.discard(job)
        result: T = job.result.result()
        return result

    def _serve(self) -> None:
        while jobs := self._choose():
            try:
                self._pass(jobs)
            except Exception as error:  # Those who wait for it raise it.
                for job in jobs:
                    if not job.result.done():
                        job.result.set_exception(error)

    def _choose(self) -> list[_Job]:
        with self._lock:
            waiting = sorted((job for job in self._jobs if not job.result.done()), key=lambda job: job.due)
            self._is_running = bool(waiting)
        chosen, room = waiting[:1], MAX_TOKENS - sum(len(job.step.segment) for job in waiting[:1])
        for job in waiting[1:] if self._model.shares_passes else ():
            if job.due <= chosen[0].due + PEER_SECONDS and len(job.step.segment) <= room:
                chosen.append(job)
                room -= len(job.step.segment)
        return chosen

    def _pass(self, jobs: Sequence[_Job]) -> None:
        start = time.monotonic()
        if segments := [job.step.segment for job in jobs if job.step.segment]:
            self._model.run(segments)
        rows = self._model.log_probs([state for job in jobs for state in job.step.wanted])
        now, tokens = time.monotonic(), max(sum(map(len, segments)), 1)
        for job in jobs:
            job.request.model_seconds += (now - start) * len(job.step.segment) / tokens
            own, rows = np.split(rows, [len(job.step.wanted)])
            try:
                job.step, job.ready = job.steps.send(own), now
            except StopIteration as end:
                job.result.set_result(end.value)
