"""A queue for each sender: one's updates are answered in order, and nobody waits for another's."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from bot.fronts.telegram.incoming import Incoming
from bot.fronts.telegram.patience import Tasks


@dataclass(slots=True)
class Lane:
    waiting: deque[Incoming] = field(default_factory=deque)
    taken: list[Incoming] = field(default_factory=list)
    """The update in hand, then any later parts of the same paste."""
    grown: asyncio.Event = field(default_factory=asyncio.Event)


class Lanes:
    def __init__(self, answer: Callable[[Lane], Awaitable[None]]) -> None:
        self._answer = answer
        self._lanes: dict[int, Lane] = {}
        self._unanswered: set[int] = set()
        self._tasks = Tasks()
        self._closing = False

    def __len__(self) -> int:
        return len(self._unanswered)

    def held_by(self, sender: int) -> int:
        lane = self._lanes.get(sender)
        return len(lane.waiting) + len(lane.taken) if lane else 0

    def add(self, incoming: Incoming) -> None:
        if incoming.id in self._unanswered or self._closing:
            return
        self._unanswered.add(incoming.id)
        if not (lane := self._lanes.get(incoming.sender)):
            lane = self._lanes[incoming.sender] = Lane()
            self._tasks.start(self._serve(incoming.sender, lane))
        lane.waiting.append(incoming)
        lane.grown.set()

    async def close(self, grace: float) -> None:
        """Start nothing more. What is not answered within `grace` seconds stays in the database."""
        self._closing = True
        await self._tasks.close(grace)

    async def _serve(self, sender: int, lane: Lane) -> None:
        try:
            while lane.waiting and not self._closing:
                lane.taken = [lane.waiting.popleft()]
                await self._answer(lane)
                self._unanswered.difference_update(incoming.id for incoming in lane.taken)
        finally:
            del self._lanes[sender]
