"""Who may use the bot in Telegram, and how much each has. It holds nobody's text."""

import time
from typing import Literal, NamedTuple

from bot.store.database import Database

USAGE_DAYS = 30
DAY_SECONDS = 86_400

Flag = Literal["allowed", "banned", "asked", "greeted"]


class Flags(NamedTuple):
    allowed: bool = False
    banned: bool = False
    asked: bool = False
    greeted: bool = False


class Usage(NamedTuple):
    """One user's totals over `USAGE_DAYS`."""

    user: str
    name: str
    last_day: int
    requests: int
    seconds: float


class AccessStore:
    """Nothing is cached, so a change made by another process holds at once."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def mode(self) -> str | None:
        rows = self._database.lookup("SELECT mode FROM telegram_access_mode")
        return str(rows[0][0]) if rows else None

    async def set_mode(self, mode: str | None) -> None:
        await self._database.write(
            ("DELETE FROM telegram_access_mode", ()),
            ("INSERT INTO telegram_access_mode SELECT 1, ? WHERE ? IS NOT NULL", (mode, mode)),
            durable=True,
        )

    def flags(self, who: int) -> Flags:
        rows = self._database.lookup(f"SELECT {_FLAGS} FROM telegram_access WHERE id = ?", who)
        return Flags(*map(bool, rows[0])) if rows else Flags()

    async def all_flags(self) -> dict[int, Flags]:
        rows = await self._database.read(f"SELECT id, {_FLAGS} FROM telegram_access")
        return {who: Flags(*map(bool, flags)) for who, *flags in rows}

    async def set_flags(self, who: int, changes: dict[Flag, bool]) -> None:
        await self._database.write(
            ("INSERT OR IGNORE INTO telegram_access (id) VALUES (?)", (who,)),
            *(
                (f"UPDATE telegram_access SET {flag} = ? WHERE id = ?", (on, who))
                for flag, on in changes.items()
            ),
            (
                "DELETE FROM telegram_access WHERE id = ? AND NOT (allowed OR banned OR asked OR greeted)",
                (who,),
            ),
            durable=True,
        )

    async def move(self, old: int, new: int) -> None:
        await self._database.write(("UPDATE OR REPLACE telegram_access SET id = ? WHERE id = ?", (new, old)))

    async def count(self, user: str, name: str, requests: int, seconds: float) -> None:
        await self._database.write((_COUNT, (user, today(), name, requests, seconds)))

    async def usage(self) -> list[Usage]:
        """The heaviest user first, each under their latest name."""
        return [Usage(*row) for row in await self._database.read(_USAGE, today() - USAGE_DAYS)]

    async def expire(self, days: int) -> None:
        await self._database.write(("DELETE FROM telegram_usage WHERE day <= ?", (today() - days,)))


def today() -> int:
    return int(time.time() // DAY_SECONDS)


_FLAGS = ", ".join(Flags._fields)
_COUNT = """
    INSERT INTO telegram_usage VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
        name = excluded.name, requests = requests + excluded.requests, seconds = seconds + excluded.seconds
"""
_USAGE = """
    SELECT user, name, max(day), sum(requests), sum(seconds) FROM telegram_usage WHERE day > ?
    GROUP BY user ORDER BY sum(requests) DESC, user
"""
