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

    def mode(self) -> tuple[str, str | None] | None:
        """The mode that an owner chose, and the config's lists at that time."""
        return next(iter(self._database.lookup("SELECT mode, lists FROM telegram_access_mode")), None)

    async def set_mode(self, mode: str, lists: str) -> None:
        sql = "INSERT OR REPLACE INTO telegram_access_mode VALUES (1, ?, ?)"
        await self._database.write((sql, (mode, lists)), durable=True)

    async def drop_mode(self) -> None:
        await self._database.write(("DELETE FROM telegram_access_mode", ()), durable=True)

    def ids(self, who: int) -> tuple[int, ...]:
        """The present id of a person or group, and then the one that it had before it was a supergroup."""
        sql = "SELECT new, old FROM telegram_moves WHERE old = ?1 OR new = ?1"
        return next(iter(self._database.lookup(sql, who) if who < 0 else ()), (who,))

    def flags(self, who: int) -> Flags:
        rows = self._database.lookup(f"SELECT {_FLAGS} FROM telegram_access WHERE id = ?", self.ids(who)[0])
        return Flags(*map(bool, rows[0])) if rows else Flags()

    async def all_flags(self) -> dict[int, Flags]:
        rows = await self._database.read(f"SELECT id, {_FLAGS} FROM telegram_access")
        return {who: Flags(*map(bool, flags)) for who, *flags in rows}

    async def set_flags(self, who: int, changes: dict[Flag, bool]) -> None:
        who = self.ids(who)[0]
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
        await self._database.write(
            ("INSERT OR REPLACE INTO telegram_moves VALUES (?, ?)", (old, new)),
            ("UPDATE OR REPLACE telegram_access SET id = ? WHERE id = ?", (new, old)),
            durable=True,
        )

    async def count(self, user: str, name: str, requests: int, seconds: float) -> None:
        await self._database.write((_COUNT, (user, today(), name, requests, seconds)))

    async def count_if_known(self, user: str, seconds: float) -> None:
        """Count a request without bringing back the name of a user who has been erased."""
        await self._database.write((_COUNT_IF_KNOWN, (seconds, user, today())))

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
_COUNT_IF_KNOWN = """
    UPDATE telegram_usage SET requests = requests + 1, seconds = seconds + ? WHERE user = ? AND day = ?
"""
_USAGE = """
    SELECT user, name, max(day), sum(requests), sum(seconds) FROM telegram_usage WHERE day > ?
    GROUP BY user ORDER BY sum(requests) DESC, user
"""
