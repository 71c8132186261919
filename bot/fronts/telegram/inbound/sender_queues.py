"""A FIFO for each sender: one's updates are answered in order, and nobody waits for another's."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field

from bot.fronts.telegram.incoming import Incoming
from bot.fronts.telegram.tasks import Tasks


@dataclass(slots=True)
class SenderQueue:
    waiting: deque[Incoming] = field(default_factory=deque)
    taken: list[Incoming] = field(default_factory=list)
    """The update in hand, then any later parts of the same paste."""
    grown: asyncio.Event = field(default_factory=asyncio.Event)


class SenderQueues:
    def __init__(self) -> None:
        self._queues: dict[int, SenderQueue] = {}
        self._unanswered: set[int] = set()
        self._tasks = Tasks()
        self._closing = False

    def __len__(self) -> int:
        return len(self._unanswered)

    def held_by(self, sender: int) -> int:
        queue = self._queues.get(sender)
        return len(queue.waiting) + len(queue.taken) if queue else 0

    def newest_first(self, sender: int) -> Iterator[Incoming]:
        if queue := self._queues.get(sender):
            yield from reversed(queue.waiting)
            yield from reversed(queue.taken)

    def is_waiting(self, incoming: Incoming) -> bool:
        queue = self._queues.get(incoming.sender)
        return bool(queue and incoming in queue.waiting)

    def add(self, incoming: Incoming, answer: Callable[[SenderQueue], Awaitable[None]]) -> None:
        if incoming.id in self._unanswered or self._closing:
            return
        self._unanswered.add(incoming.id)
        if not (queue := self._queues.get(incoming.sender)):
            queue = self._queues[incoming.sender] = SenderQueue()
            self._tasks.start(self._serve(incoming.sender, queue, answer))
        queue.waiting.append(incoming)
        queue.grown.set()

    def discard(self, sender: int) -> None:
        """Have what the sender has waiting dropped unanswered."""
        for incoming in self._queues.get(sender, SenderQueue()).waiting:
            incoming.discarded = True

    async def close(self, grace: float) -> None:
        """Start nothing more. What is not answered within `grace` seconds stays in the database."""
        self._closing = True
        await self._tasks.close(grace)

    async def _serve(
        self, sender: int, queue: SenderQueue, answer: Callable[[SenderQueue], Awaitable[None]]
    ) -> None:
        try:
            while queue.waiting and not self._closing:
                queue.taken = [queue.waiting.popleft()]
                await answer(queue)
                self._unanswered.difference_update(incoming.id for incoming in queue.taken)
        finally:
            del self._queues[sender]
