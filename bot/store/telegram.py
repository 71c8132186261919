"""What Telegram's front keeps: updates until they are answered, and interactions for a few days after."""

import time
from collections.abc import Collection, Sequence
from typing import NamedTuple

from bot.store import delta, receipts
from bot.store.database import Database, Statement

SEEN_SECONDS = 2 * 86_400
"""Telegram redelivers for one day, and may reuse an id after a quiet week."""


class Waiting(NamedTuple):
    update_id: int
    body: str
    crash_count: int = 0


class InteractionRow(NamedTuple):
    chat: int
    origin: int
    user: str
    topic: int | None
    failed: bool
    answer: int | None
    state: str
    exchange: str | None = None


class TelegramStore:
    """One bot's rows. Ids of updates and messages mean nothing to another bot."""

    def __init__(self, database: Database, bot: int, keep_seconds: float) -> None:
        self._database = database
        self._bot = bot
        self._keep_seconds = keep_seconds

    def has_seen(self, update_id: int) -> bool:
        sql = "SELECT 1 FROM telegram_seen WHERE bot = ? AND update_id = ? AND at > ?"
        return bool(self._database.lookup(sql, self._bot, update_id, time.time() - SEEN_SECONDS))

    async def accept(self, seen: Collection[int], waiting: Sequence[Waiting]) -> None:
        """One commit, which survives a power cut."""
        now = time.time()
        see = "INSERT OR REPLACE INTO telegram_seen VALUES (?, ?, ?)"
        keep = "INSERT OR IGNORE INTO telegram_inbox (bot, update_id, at, body) VALUES (?, ?, ?, ?)"
        await self._database.write(
            *((see, (self._bot, update_id, now)) for update_id in seen),
            *((keep, (self._bot, update.update_id, now, update.body)) for update in waiting),
            durable=True,
        )

    async def backlog(self) -> list[Waiting]:
        sql = "SELECT update_id, body, deaths FROM telegram_inbox WHERE bot = ? AND user IS NULL ORDER BY id"
        return [Waiting(*row) for row in await self._database.read(sql, self._bot)]

    async def count_crashes(self, update_id: int, crash_count: int) -> None:
        sql = "UPDATE telegram_inbox SET deaths = ? WHERE bot = ? AND update_id = ?"
        await self._database.write((sql, (crash_count, self._bot, update_id)))

    def stored_as(self, update_id: int) -> str:
        return receipts.of_update(self._bot, update_id)

    def has_erased(self, update_id: int) -> bool:
        """Whether the update's command erased a value, which its receipts may hold."""
        sql = "SELECT 1 FROM receipts WHERE request = ? AND erases"
        return bool(self._database.lookup(sql, self.stored_as(update_id)))

    async def keep_route(self, update_id: int, state: str) -> None:
        """Keep the update's interaction with it, out of reach of the erasure that it is about to ask for."""
        sql = "UPDATE telegram_inbox SET routed = ? WHERE bot = ? AND update_id = ?"
        await self._database.write((sql, (state, self._bot, update_id)))

    def route(self, update_id: int) -> str | None:
        sql = "SELECT routed FROM telegram_inbox WHERE bot = ? AND update_id = ?"
        return next((state for (state,) in self._database.lookup(sql, self._bot, update_id)), None)

    async def set_aside(self, update_ids: Collection[int], user: str) -> None:
        sql = "UPDATE telegram_inbox SET user = ? WHERE bot = ? AND update_id = ?"
        await self._database.write(*((sql, (user, self._bot, update_id)) for update_id in update_ids))

    async def finish(self, update_ids: Collection[int], interaction: InteractionRow | None) -> None:
        """Drop answered updates and keep what came of them: both, or after a crash neither."""
        drop = "DELETE FROM telegram_inbox WHERE bot = ? AND update_id = ?"
        statements: list[Statement] = [(drop, (self._bot, update_id)) for update_id in update_ids]
        if interaction:
            interaction = interaction._replace(state=delta.encode(interaction.state))
            statements.append((_KEEP_INTERACTION, (self._bot, time.time(), *interaction)))
        await self._database.write(*statements)

    async def drop_interaction(self, chat: int, origin: int) -> None:
        sql = "DELETE FROM telegram_exchanges WHERE bot = ? AND chat = ? AND origin = ?"
        await self._database.write((sql, (self._bot, chat, origin)))

    async def drop_chat(self, chat: int) -> None:
        await self._database.write(
            ("DELETE FROM telegram_exchanges WHERE bot = ? AND chat = ?", (self._bot, chat))
        )

    def interaction(self, chat: int, origin: int) -> str | None:
        return self._state("chat = ? AND origin = ?", chat, origin)

    def interaction_answered_by(self, chat: int, message: int) -> str | None:
        return self._state("chat = ? AND answer = ? ORDER BY id DESC", chat, message)

    def interaction_up_to(self, user: str, chat: int, message: int) -> str | None:
        """The interaction that the user's message began, or may be a later part of."""
        return self._state("chat = ? AND origin <= ? AND user = ? ORDER BY origin DESC", chat, message, user)

    def latest_interaction(self, user: str, chat: int, topic: int | None, seconds: float) -> str | None:
        """The last one that did not fail, if it is that recent."""
        condition = "user = ? AND chat = ? AND topic IS ? AND NOT failed AND at > ? ORDER BY id DESC"
        return self._state(condition, user, chat, topic, time.time() - seconds)

    async def expire(self) -> None:
        now = time.time()
        await self._database.write(
            ("DELETE FROM telegram_seen WHERE at < ?", (now - SEEN_SECONDS,)),
            ("DELETE FROM telegram_exchanges WHERE at < ?", (now - self._keep_seconds,)),
            (
                "DELETE FROM telegram_inbox WHERE at < ? AND (user IS NOT NULL OR bot != ?)",
                (now - self._keep_seconds, self._bot),
            ),
        )

    def _state(self, condition: str, *values: object) -> str | None:
        sql = f"SELECT state FROM telegram_exchanges WHERE bot = ? AND at > ? AND {condition} LIMIT 1"
        rows = self._database.lookup(sql, self._bot, time.time() - self._keep_seconds, *values)
        return delta.decode(rows[0][0]) if rows else None


_KEEP_INTERACTION = """
    INSERT OR REPLACE INTO telegram_exchanges
        (bot, at, chat, origin, user, topic, failed, answer, state, exchange)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
"""
