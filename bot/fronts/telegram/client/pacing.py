"""Spaces messages out, so that Telegram has no cause to answer 429."""

import asyncio
import math
import time

from cachetools import TTLCache
from telegram.constants import FloodLimit

Budget = tuple[int, float]
"""So many messages in so many seconds."""

OVERALL: Budget = (1, 1 / FloodLimit.MESSAGES_PER_SECOND)
CHAT: Budget = (3, 3 / FloodLimit.MESSAGES_PER_SECOND_PER_CHAT)
GROUP: Budget = (FloodLimit.MESSAGES_PER_MINUTE_PER_GROUP, 60)


class Pacer:
    def __init__(self) -> None:
        self._overall = asyncio.Lock()
        self._last: list[float] = []
        self._chats: TTLCache[int, list[float]] = TTLCache(math.inf, GROUP[1], time.monotonic)
        """When each chat's latest messages were sent. A chat is dropped after a quiet minute."""

    def has_room(self, chat: int) -> bool:
        """Whether something inessential can go now and still leave room for an answer."""
        return not self._overall.locked() and self._delay(chat, spare=1) <= 0

    async def turn(self, chat: int) -> None:
        """Return when a message may go to the chat. A chat that must wait holds up no other."""
        while True:
            await asyncio.sleep(self._delay(chat))
            async with self._overall:
                await asyncio.sleep(_delay(self._last, OVERALL))
                if self._delay(chat) <= 0:
                    self._note(chat)
                    return

    def _delay(self, chat: int, spare: int = 0) -> float:
        sent = self._chats.get(chat, [])
        budgets = [CHAT, GROUP] if chat < 0 else [CHAT]
        return max(_delay(sent, (messages - spare, seconds)) for messages, seconds in budgets)

    def _note(self, chat: int) -> None:
        self._last = [time.monotonic()]
        self._chats[chat] = (self._chats.get(chat, []) + self._last)[-GROUP[0] :]


def _delay(sent: list[float], budget: Budget) -> float:
    messages, seconds = budget
    return sent[-messages] + seconds - time.monotonic() if len(sent) >= messages else 0
