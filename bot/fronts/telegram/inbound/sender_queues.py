"""A FIFO for each sender: one's updates are taken in order, and nobody waits for another's.

A slow request may step aside. Later updates are then taken while it runs, and each waits for it only if it
must: see `Turn.wait_for`.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field

from bot.fronts.telegram.incoming import Incoming
from bot.fronts.telegram.tasks import Tasks


@dataclass(slots=True)
class SenderQueue:
    answer: Callable[["Turn"], Awaitable[None]]
    waiting: deque[Incoming] = field(default_factory=deque)
    turns: list["Turn"] = field(default_factory=list)
    """Those under way, oldest first. All but the last have stepped aside."""
    last_taken: int = 0
    """The id of the update that began the latest turn."""
    grown: asyncio.Event = field(default_factory=asyncio.Event)


@dataclass(slots=True, eq=False)
class Turn:
    """The answering of one update."""

    queue: SenderQueue
    taken: list[Incoming]
    """The update, then any later parts of the same paste."""
    follows: int
    """The id of the update that began the turn before."""
    origin: int = 0
    plugin: str = ""
    """These two name the interaction, and the plugin, of a request that may step aside."""
    is_aside: bool = False
    is_held: bool = False
    """It is waiting for an earlier turn."""
    ended: asyncio.Event = field(default_factory=asyncio.Event)

    async def wait_for(self, must_precede: Callable[["Turn"], bool] = lambda _: True) -> None:
        """Wait for those of the earlier turns that must end first; by default, for all."""
        self.is_held = True
        for earlier in filter(must_precede, self.queue.turns[: self.queue.turns.index(self)]):
            await earlier.ended.wait()
        self.is_held = False


class SenderQueues:
    def __init__(self) -> None:
        self._queues: dict[int, SenderQueue] = {}
        self._unanswered: set[int] = set()
        self._tasks = Tasks()
        self._closing = False

    def __len__(self) -> int:
        return len(self._unanswered)

    def holds(self, incoming: Incoming) -> bool:
        return incoming.id in self._unanswered

    def held_by(self, sender: int) -> int:
        queue = self._queues.get(sender)
        return len(queue.waiting) + sum(len(turn.taken) for turn in queue.turns) if queue else 0

    def newest_first(self, sender: int) -> Iterator[Incoming]:
        """The sender's unanswered updates."""
        if queue := self._queues.get(sender):
            yield from reversed(queue.waiting)
            for turn in reversed(queue.turns):
                yield from reversed(turn.taken)

    def is_waiting(self, incoming: Incoming) -> bool:
        if not (queue := self._queues.get(incoming.sender)):
            return False
        is_held = any(turn.is_held and turn.taken[0] is incoming for turn in queue.turns)
        return is_held or incoming in queue.waiting

    def add(self, incoming: Incoming, answer: Callable[[Turn], Awaitable[None]]) -> None:
        if incoming.id in self._unanswered or self._closing:
            return
        self._unanswered.add(incoming.id)
        queue = self._queues.setdefault(incoming.sender, SenderQueue(answer))
        queue.waiting.append(incoming)
        queue.grown.set()
        self._advance(incoming.sender)

    def step_aside(self, turn: Turn) -> None:
        turn.is_aside = True
        self._advance(turn.taken[0].sender)

    async def close(self, grace: float) -> None:
        """Start nothing more. What is not answered within `grace` seconds stays in the database."""
        self._closing = True
        await self._tasks.close(grace)

    def _advance(self, sender: int) -> None:
        queue = self._queues[sender]
        if queue.waiting and not self._closing and all(turn.is_aside for turn in queue.turns):
            queue.turns.append(turn := Turn(queue, [queue.waiting.popleft()], queue.last_taken))
            queue.last_taken = turn.taken[0].id
            self._tasks.start(self._serve(sender, turn))
        elif not queue.turns:
            del self._queues[sender]

    async def _serve(self, sender: int, turn: Turn) -> None:
        try:
            await turn.queue.answer(turn)
            self._unanswered.difference_update(incoming.id for incoming in turn.taken)
        finally:
            turn.queue.turns.remove(turn)
            turn.ended.set()
            self._advance(sender)
