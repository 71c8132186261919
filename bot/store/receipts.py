"""What the run of a stored update or job has done so far. Triggers drop the rows with the update or job."""

import json
from collections.abc import Sequence
from typing import Any

from pydantic_core import to_json

from bot.store.database import Database, Statement

Call = tuple[str, Any]
"""Its name and result."""

_INSERT = "INSERT INTO receipts (request, command, user, erases, calls) SELECT ?, ?, ?, ?, ?"
_DROP_ORPHANS = """
    DELETE FROM receipts WHERE request NOT IN (
        SELECT 'job:' || id FROM jobs
        UNION ALL SELECT 'update:' || bot || ':' || update_id FROM telegram_inbox
    )
"""


def of_update(bot: int, update_id: int) -> str:
    return f"update:{bot}:{update_id}"


def of_job(job: int) -> str:
    return f"job:{job}"


async def drop_orphans(database: Database) -> None:
    """A job that is cancelled as it runs leaves some."""
    await database.write((_DROP_ORPHANS, ()))


class ReceiptStore:
    """The rows of one command's run for one request. Several listeners may run for one."""

    def __init__(self, database: Database, request: str, command: str, user: str) -> None:
        self._database = database
        self._request, self._command, self._user = request, command, user

    def calls(self) -> list[Call]:
        sql = "SELECT calls FROM receipts WHERE request = ? AND command = ? ORDER BY id"
        rows = self._database.lookup(sql, self._request, self._command)
        return [(name, result) for (calls,) in rows for name, result in json.loads(calls)]

    def statement(self, calls: Sequence[Call], erases: bool) -> Statement:
        """To follow a write in its transaction. It keeps the calls if that write changed a row."""
        return f"{_INSERT} WHERE changes()", self._row(calls, erases)

    async def add(self, calls: Sequence[Call]) -> None:
        await self._database.write((_INSERT, self._row(calls, False)))

    def _row(self, calls: Sequence[Call], erases: bool) -> tuple[object, ...]:
        return self._request, self._command, self._user, erases, to_json(calls).decode()
