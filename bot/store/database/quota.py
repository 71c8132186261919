"""Storage quotas, for each user and for the whole data folder.

Every table with a `user` column is metered by triggers, so a row is counted, and refused, in the very
transaction that writes it, whichever code or process does so. They are temporary triggers, made on each
connection that writes: a new table needs no code, and a migration never meets them.
"""

import math
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path

from engine.disk import room_left
from engine.errors import TooLargeError
from engine.settings import StorageQuotas

ROLLING_TABLES = ("telegram_exchanges",)
"""Caches. A user's oldest rows make way for new ones, so that buttons work even when all else is full."""
BOUNDED_TABLES = ("styles", "telegram_inbox", "telegram_usage", "receipts", "quotes")
"""Limited by other means, and needed to answer at all, so never refused."""
CORE = "frostline.core"
"""Stands for a plugin where the bot stores a small setting of its own, which is never refused either."""
ROLLING_SHARE = 0.1
"""Of the user's quota, how much more each rolling table may hold."""
ROLLING_BYTES_WHEN_FULL = 50_000
ROW_OVERHEAD_BYTES = 100
MEASURE_EVERY_SECONDS = 2.0

_COLUMNS = """
    SELECT t.name, c.name FROM sqlite_schema AS t, pragma_table_info(t.name) AS c WHERE t.type = 'table'
"""
_FREE_PAGES = "SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size"
_USER_FULL, _FOLDER_FULL = "user quota", "folder quota"


class QuotaError(TooLargeError):
    """The write would pass a storage quota, and was not made."""


def users_tables(connection: sqlite3.Connection) -> dict[str, list[str]]:
    """Each table that has a `user` column, with its other columns."""
    columns = connection.execute(_COLUMNS).fetchall()
    return {
        table: [name for other, name in columns if other == table and name != "user"]
        for table, column in columns
        if column == "user"
    }


def recount(connection: sqlite3.Connection) -> None:
    """Rebuild `usage`, which misses what migrations and other programs write. Call it in a transaction."""
    connection.execute("DELETE FROM usage")
    for table, columns in users_tables(connection).items():
        connection.execute(
            f"INSERT INTO usage SELECT user, '{table}', sum({_size(table, columns)}) FROM {table}"
            " WHERE user IS NOT NULL GROUP BY user"
        )


class Meter:
    """Enforces the quotas on one connection. Use it on that connection's thread."""

    def __init__(self, connection: sqlite3.Connection, data_dir: Path, quotas: StorageQuotas) -> None:
        self._connection, self._data_dir, self._quotas = connection, data_dir, quotas
        self._room, self._measured_at = 0.0, -math.inf
        connection.create_function("rolling_allowance", 0, self._rolling_allowance)
        connection.create_function("take_room", 1, self._take_room)
        connection.execute("PRAGMA recursive_triggers = ON")  # Or a row that is replaced is not subtracted.
        for table, columns in users_tables(connection).items():
            for trigger in self._triggers(table, columns):
                connection.execute(trigger)

    def forget_measurement(self) -> None:
        self._measured_at = -math.inf

    def measure(self) -> None:
        """Look at the folder, if it has been a while. Between looks, this connection's writes are counted."""
        if time.monotonic() > self._measured_at + MEASURE_EVERY_SECONDS:
            [(reusable,)] = self._connection.execute(_FREE_PAGES)
            self._room = room_left(self._data_dir, self._quotas.total_mb * 1e6) + reusable
            self._measured_at = time.monotonic()

    def explain(self, error: sqlite3.IntegrityError) -> Exception:
        """A trigger's refusal as a `QuotaError`; any other error as it is."""
        if str(error) == _USER_FULL:
            return QuotaError(
                f"You have used your {self._quotas.user_mb} MB of storage. "
                "Save it with /export, and make room with `/history clear=true`."
            )
        if str(error) == _FOLDER_FULL:
            return QuotaError(
                "The bot's storage is full. Its operator can free the disk, or raise `storage.total_mb`."
            )
        return error

    def _take_room(self, size: int) -> bool:
        fits = size <= self._room
        if fits:
            self._room -= size
        return fits

    def _rolling_allowance(self) -> float:
        return self._quotas.user_mb * 1e6 * ROLLING_SHARE if self._room > 0 else ROLLING_BYTES_WHEN_FULL

    def _triggers(self, table: str, columns: list[str]) -> Iterator[str]:
        new, old = _size("NEW", columns), _size("OLD", columns)
        add, subtract = _count(table, "NEW.user", new), _count(table, "OLD.user", f"-{old}")
        bodies = {
            "INSERT": add + self._limit(table, columns, new),
            "UPDATE": subtract + add + self._limit(table, columns, f"{new} - {old}"),
            "DELETE": subtract,
        }
        for event, body in bodies.items():
            yield f"CREATE TEMP TRIGGER meter_{table}_{event} AFTER {event} ON main.{table} BEGIN {body} END"

    def _limit(self, table: str, columns: list[str], growth: str) -> str:
        """SQL that holds the table to its limit, after a row has grown by `growth` bytes."""
        if table in BOUNDED_TABLES:
            return ""
        used = "SELECT sum(bytes) FROM usage WHERE owner = NEW.user"
        if table in ROLLING_TABLES:
            # Evicting down to three quarters spares the next writes this scan.
            return f"""
                DELETE FROM {table} WHERE rowid != NEW.rowid AND rowid IN (
                    SELECT id FROM (
                        SELECT rowid AS id, sum({_size(table, columns)}) OVER (ORDER BY rowid DESC) AS kept
                        FROM {table}
                        WHERE user = NEW.user AND ({used} AND table_name = '{table}') > rolling_allowance()
                    ) WHERE kept > 0.75 * rolling_allowance()
                );"""
        exempt = ", ".join(f"'{name}'" for name in (*ROLLING_TABLES, *BOUNDED_TABLES))
        is_setting = f"NEW.plugin = '{CORE}'" if table == "plugin_storage" else "FALSE"
        return f"""
            SELECT CASE
                WHEN {growth} <= 0 OR {is_setting} THEN NULL
                WHEN ({used} AND table_name NOT IN ({exempt})) > {self._quotas.user_mb * 10**6}
                    THEN RAISE(ABORT, '{_USER_FULL}')
                WHEN NOT take_room({growth}) THEN RAISE(ABORT, '{_FOLDER_FULL}')
            END;"""


def _size(row: str, columns: list[str]) -> str:
    """SQL for a row's size in bytes.

    Its owner's name and its numbers are left out, so that neither a renaming nor bookkeeping is refused.
    """
    values = (f'{row}."{column}"' for column in columns)
    lengths = (
        f"iif(typeof({value}) IN ('text', 'blob'), length(CAST({value} AS BLOB)), 0)" for value in values
    )
    return f"({' + '.join([str(ROW_OVERHEAD_BYTES), *lengths])})"


def _count(table: str, owner: str, change: str) -> str:
    """SQL that adds to a user's count. It causes no conflict, as the outer statement's policy would apply."""
    row = f"owner = {owner} AND table_name = '{table}'"
    return f"""
        INSERT INTO usage SELECT {owner}, '{table}', 0
            WHERE {owner} IS NOT NULL AND NOT EXISTS (SELECT 1 FROM usage WHERE {row});
        UPDATE usage SET bytes = bytes + {change} WHERE {row};
        DELETE FROM usage WHERE {row} AND bytes <= 0;"""
