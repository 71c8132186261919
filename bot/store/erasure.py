"""What erasing a user takes: in the live data, in a backup being restored, and in what one set aside."""

import hashlib
import shutil
import sqlite3
import time
from collections.abc import Collection, Iterable
from contextlib import closing, suppress
from pathlib import Path

from bot.store.database.quota import users_tables
from bot.store.database.writer import Statement

ASIDE = "before-restore-"
"""Begins the name of the folder that holds what a restore replaced."""
HISTORY = "history"

_QUOTING = "exchange IN (SELECT exchange FROM quotes WHERE user = ?)"


def digest(user: str, *part: str) -> bytes:
    """Stands for a user; or, with a `part`, for their `HISTORY` or for a plugin's key."""
    return hashlib.sha256("\0".join([user, *part]).encode()).digest()


def remembering(user: str, *part: str) -> Statement:
    return "INSERT OR REPLACE INTO erasures VALUES (?, ?)", (digest(user, *part), time.time())


def erasing(user: str, tables: Iterable[str]) -> list[Statement]:
    """`tables` are those that have a `user` column."""
    steps = [
        f"DELETE FROM history WHERE {_QUOTING}",
        f"DELETE FROM telegram_exchanges WHERE {_QUOTING}",
        "DELETE FROM plugin_storage WHERE member = ?",
        *(f'DELETE FROM "{table}" WHERE user = ?' for table in tables),
        "DELETE FROM usage WHERE owner = ?",
    ]
    return [(sql, (user,)) for sql in steps]


def erase_styles(folder: Path, users: Collection[bytes]) -> None:
    """From a data folder that is not in use. An owner's folder is named by the start of their `digest`."""
    for owner in users:
        shutil.rmtree(folder / "styles" / "private" / owner.hex()[:32], ignore_errors=True)


def erase_set_aside(database: Path, user: str) -> None:
    """As far as it can be done: such a database may be damaged, and may have any schema."""
    for folder in database.parent.glob(f"{ASIDE}*"):
        erase_styles(folder, [digest(user)])
        address = f"{(folder / database.name).absolute().as_uri()}?mode=rw"
        with (
            suppress(sqlite3.Error),
            closing(sqlite3.connect(address, uri=True, isolation_level=None)) as old,
        ):
            old.execute("PRAGMA secure_delete = ON")
            for statement in erasing(user, users_tables(old)):
                with suppress(sqlite3.OperationalError):
                    old.execute(*statement)
            if old.total_changes:
                old.execute("VACUUM")
