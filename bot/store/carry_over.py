"""What a restore keeps from the database that it replaces: all that was forbidden, erased or done since."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from bot.store import erasure
from bot.store.database.errors import explained
from bot.store.database.quota import recount, users_tables
from bot.store.database.schema import migrate

HELD = "Bans, revoked keys and erasures since the backup still hold, and no finished job will run again."
UNDONE = (
    "The data that was here does not tell of all that has happened since the backup. Users and keys that "
    "were shut out since may be let in again, what was erased may be back, and jobs may run a second time. "
    "Check `frostline users` and `frostline keys list` before you start the bot."
)

_RESTRICTIONS = (
    """
    INSERT INTO main.telegram_access (id, banned) SELECT id, 1 FROM old.telegram_access WHERE banned
    ON CONFLICT DO UPDATE SET banned = 1, asked = 0
    """,
    """
    INSERT OR REPLACE INTO main.telegram_access_mode (id, mode)
    SELECT id, mode FROM old.telegram_access_mode WHERE mode != 'open'
    """,
    """
    UPDATE main.api_keys AS key SET revoked = (SELECT revoked FROM old.api_keys WHERE hash = key.hash)
    WHERE revoked IS NULL
    """,
    """
    DELETE FROM main.browser_sessions
    WHERE key IN (SELECT hash FROM old.api_keys) AND hash NOT IN (SELECT hash FROM old.browser_sessions)
    """,
    "DELETE FROM main.sign_in_links",
    "INSERT OR IGNORE INTO main.telegram_moves SELECT * FROM old.telegram_moves",
    "UPDATE OR REPLACE main.telegram_access AS it SET id = new FROM main.telegram_moves WHERE it.id = old",
)
_FINISHED = (
    """
    DELETE FROM main.jobs WHERE id NOT IN (SELECT id FROM old.jobs)
        AND id <= (SELECT seq FROM old.sqlite_sequence WHERE name = 'jobs')
    """,
    """
    UPDATE main.jobs AS job SET (due, wake, zone, reply) = (later.due, later.wake, later.zone, later.reply)
    FROM old.jobs AS later WHERE later.id = job.id AND later.due > job.due
    """,
    """
    DELETE FROM main.telegram_inbox
    WHERE (bot, update_id) NOT IN (SELECT bot, update_id FROM old.telegram_inbox)
        AND at <= (SELECT coalesce(max(at), 9e999) FROM old.telegram_seen)
    """,
)
"""These go by ids, which mean the same only in databases of one lineage."""
_ERASED_SINCE = """
    SELECT digest, at FROM old.erasures AS later
    WHERE NOT EXISTS (SELECT 1 FROM main.erasures WHERE digest = later.digest AND at >= later.at)
"""


def carry_over(replaced: Path, restored: Path) -> str:
    """Bring `restored`, and the styles beside it, up to date with `replaced`. Returns `HELD` or `UNDONE`.

    `replaced` is only read. It may be missing, damaged or of any schema, so each step takes what it can.
    """
    with explained(), closing(sqlite3.connect(restored.absolute().as_uri(), uri=True)) as connection:
        migrate(connection)
        connection.isolation_level = None
        connection.execute("PRAGMA secure_delete = ON")
        if _attempt(connection, "ATTACH ? AS old", f"{replaced.absolute().as_uri()}?mode=ro") is None:
            return UNDONE
        lineage = _attempt(connection, "SELECT id FROM old.lineage") or [("",)]
        is_related = connection.execute("SELECT id FROM main.lineage").fetchall() == lineage
        done = [_attempt(connection, sql) for sql in (*_RESTRICTIONS, *(_FINISHED if is_related else ()))]
        erased = _attempt(connection, _ERASED_SINCE)
        connection.execute("DETACH old")
        if erased:
            _erase_again(connection, dict(erased), restored.parent)
        with connection:
            connection.execute("BEGIN")
            recount(connection)
        if erased:
            connection.execute("VACUUM")
    return HELD if is_related and None not in (*done, erased) else UNDONE


def _attempt(connection: sqlite3.Connection, sql: str, *values: object) -> list[Any] | None:
    with suppress(sqlite3.DatabaseError):
        return connection.execute(sql, values).fetchall()
    return None


def _erase_again(connection: sqlite3.Connection, erased: dict[bytes, float], folder: Path) -> None:
    connection.create_function("was_erased", -1, lambda *what: erasure.digest(*what) in erased)
    tables = users_tables(connection)
    owners = [f'SELECT user FROM "{table}"' for table in tables] + ["SELECT member FROM plugin_storage"]
    users = f"SELECT user FROM ({' UNION '.join(owners)}) WHERE was_erased(coalesce(user, ''))"
    with connection:
        connection.execute("BEGIN")
        for (user,) in connection.execute(users).fetchall():
            for statement in erasure.erasing(user, tables):
                connection.execute(*statement)
        connection.execute("DELETE FROM history WHERE was_erased(user, ?)", (erasure.HISTORY,))
        connection.execute("DELETE FROM plugin_storage WHERE was_erased(user, plugin, key)")
        connection.executemany("INSERT OR REPLACE INTO erasures VALUES (?, ?)", erased.items())
    erasure.erase_styles(folder, erased)
