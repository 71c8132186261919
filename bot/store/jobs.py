"""Stored jobs. Each waits in its command's lane to be run, and then in the outbox to be delivered."""

import json
from collections.abc import Collection, Sequence
from typing import NamedTuple

from bot.store.database import Database, Statement

OUTBOX = ""
"""The lane of jobs that have run, and hold their reply."""


class JobRow(NamedTuple):
    """`migrations/*_jobs.sql` explains the columns."""

    user: str
    name: str
    front: str
    chat: str
    thread: int | None
    private: bool
    plugin: str
    key: str | None
    command: str
    request: str
    due: float
    daily: str | None
    zone: str
    ahead: float
    crashes: int = 0
    reply: str | None = None
    held: float | None = None
    id: int = 0


_SELECT = f"SELECT {', '.join(JobRow._fields)} FROM jobs"
_GIVEN = [name for name in JobRow._fields if name not in JobRow._field_defaults]
_INSERT = f"""
    INSERT OR REPLACE INTO jobs ({", ".join(_GIVEN)}, wake) SELECT {", ".join("?" * (len(_GIVEN) + 1))}
    WHERE (SELECT count(*) FROM jobs WHERE user = ? AND id IS NOT ? AND NOT (
        chat = ? AND plugin = ? AND key IS ?
    )) < ?
"""
_LANES = """
    WITH RECURSIVE lanes (lane) AS (
        SELECT min(lane) FROM jobs WHERE front = ?1
        UNION ALL
        SELECT (SELECT min(lane) FROM jobs WHERE front = ?1 AND lane > lanes.lane) FROM lanes
        WHERE lane IS NOT NULL
    )
    SELECT lane, (SELECT min(wake) FROM jobs WHERE front = ?1 AND lane = lanes.lane) FROM lanes
    WHERE lane IS NOT NULL
"""
"""A loose index scan: its cost grows with the lanes and not with the jobs."""


class JobStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(
        self, job: JobRow, limit: int, parent: int | None = None, receipt: Sequence[Statement] = ()
    ) -> bool:
        """Store it in place of any with its key. False if the user has `limit` others.

        `parent` is the running job that adds it, which gives up the key but lives to deliver its reply.
        """
        same_key = (job.chat, job.plugin, job.key)
        retire = (
            "UPDATE jobs SET key = NULL, daily = NULL WHERE id = ? AND chat = ? AND plugin = ? AND key = ?"
        )
        values = (*job[: len(_GIVEN)], job.due - job.ahead, job.user, parent, *same_key, limit)
        statements = (retire, (parent, *same_key)), (_INSERT, values), *receipt
        return bool((await self._database.write(*statements, durable=True))[1])

    def id_of(self, job: JobRow) -> int:
        """The id of the stored job that has this one's key; 0 if there is none."""
        sql = "SELECT id FROM jobs WHERE user = ? AND chat = ? AND plugin = ? AND key = ?"
        rows = self._database.lookup(sql, job.user, job.chat, job.plugin, job.key)
        return int(rows[0][0]) if rows else 0

    def get(self, job: int) -> JobRow | None:
        return next(iter(self._select("id = ?", job)), None)

    def of_user(self, user: str) -> list[JobRow]:
        return self._select("user = ? ORDER BY due, id", user)

    def of_chat(self, chat: str) -> list[JobRow]:
        return self._select("chat = ? ORDER BY due, id", chat)

    def lanes(self, front: str) -> dict[str, float]:
        """The lanes that hold a job, each with its earliest time to wake."""
        return dict(self._database.lookup(_LANES, front))

    def next_in(self, front: str, lane: str, now: float, busy_chats: Collection[str]) -> JobRow | None:
        """The job that has been awake longest, leaving out those for `busy_chats`."""
        condition = "front = ? AND lane = ? AND wake <= ? AND chat NOT IN (SELECT value FROM json_each(?))"
        busy = json.dumps(list(busy_chats))
        return next(
            iter(self._select(f"{condition} ORDER BY wake, id LIMIT 1", front, lane, now, busy)), None
        )

    def chats_awaiting_delivery(self, front: str, now: float, limit: int) -> int:
        """How many chats have a reply due, counted up to `limit`."""
        sql = "SELECT DISTINCT chat FROM jobs WHERE front = ? AND lane = ? AND wake <= ?"
        return len(self._database.lookup(f"{sql} LIMIT ?", front, OUTBOX, now, limit))

    async def count_crashes(self, job: int, crashes: int) -> bool:
        """False if the job is gone."""
        return await self._change(job, "crashes = ?", crashes)

    async def hold(self, job: int, reply: str) -> None:
        """Keep the reply in the outbox until the job is due."""
        await self._change(job, "reply = ?, wake = due, crashes = 0, held = NULL", reply)

    async def postpone(self, job: JobRow, wake: float) -> None:
        await self._change(job.id, "wake = ?, crashes = ?, held = ?", wake, job.crashes, job.held)

    async def repeat(self, job: int, due: float) -> None:
        """Drop the reply, and run the job again for `due`."""
        await self._change(job, "reply = NULL, due = ?, wake = ? - ahead, crashes = 0, held = NULL", due, due)

    async def stop_repeating(self, job: int, receipt: Sequence[Statement] = ()) -> bool:
        return any(
            await self._database.write(("UPDATE jobs SET daily = NULL WHERE id = ?", (job,)), *receipt)
        )

    async def move(self, zone: str, dues: dict[int, float]) -> None:
        """Give these daily jobs another time zone, and the time due in it."""
        sql = "UPDATE jobs SET zone = ?, due = ?, wake = ? - iif(reply IS NULL, ahead, 0) WHERE id = ?"
        statements: list[Statement] = [(sql, (zone, due, due, job)) for job, due in dues.items()]
        await self._database.write(*statements)

    async def delete(self, job: int, receipt: Sequence[Statement] = ()) -> bool:
        return any(await self._database.write(("DELETE FROM jobs WHERE id = ?", (job,)), *receipt))

    def _select(self, condition: str, *values: object) -> list[JobRow]:
        return [JobRow(*row) for row in self._database.lookup(f"{_SELECT} WHERE {condition}", *values)]

    async def _change(self, job: int, assignments: str, *values: object) -> bool:
        (changed,) = await self._database.write(
            (f"UPDATE jobs SET {assignments} WHERE id = ?", (*values, job))
        )
        return bool(changed)
