"""Keeps one slow plugin from taking all the threads, or starting children without end."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Callable, Collection

from bot.contract.reply import Reply
from bot.contract.spec import CommandSpec
from bot.core.errors import BusyError
from bot.core.workers import Workers
from engine import Work

CHILDREN = 8
"""Requests that one plugin serves at once, each in its own process."""


class Turnstile(Workers):
    """Workers at which a plugin's further requests wait, holding no thread and spending no deadline."""

    def __init__(self, max_requests: int, built_in: Collection[str]) -> None:
        super().__init__(max_requests)
        self._built_in = built_in
        self._admitted: Counter[str] = Counter()
        self._children: dict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(CHILDREN))

    async def run(self, spec: CommandSpec, user: str, work: Work, job: Callable[[], Reply]) -> Reply:
        if spec.plugin in self._built_in:
            return await super().run(spec, user, work, job)
        if self._admitted[spec.plugin] >= self._max_requests:
            raise BusyError
        self._admitted[spec.plugin] += 1
        try:
            async with self._children[spec.plugin]:
                return await super().run(spec, user, work, job)
        finally:
            self._admitted[spec.plugin] -= 1
