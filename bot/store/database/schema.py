"""Numbered migrations. SQLite's `user_version` counts those that a file has had."""

import sqlite3
from collections.abc import Iterator
from importlib.resources import files

from bot.store.database.errors import StoreError
from bot.store.database.quota import recount


def migrations() -> list[str]:
    """Each migration's SQL, oldest first. A released one is never edited."""
    found = sorted(files("bot.store").joinpath("migrations").iterdir(), key=lambda file: file.name)
    return [file.read_text(encoding="utf-8") for file in found if file.name.endswith(".sql")]


def pending(connection: sqlite3.Connection) -> list[str]:
    """The migrations that this file lacks. A file from a newer release is refused."""
    known = migrations()
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > len(known):
        raise StoreError(
            f"The database is from a newer Frostline (schema {version}; this one knows {len(known)}). "
            "It has been left as it is. Upgrade Frostline, or restore an older backup."
        )
    return known[version:]


def migrate(connection: sqlite3.Connection) -> None:
    """Bring the file up to date in one transaction, even when several processes start at once."""
    if not pending(connection):
        return
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        for script in pending(connection):
            for statement in _statements(script):
                connection.execute(statement)
        recount(connection)
        connection.execute(f"PRAGMA user_version = {len(migrations())}")


def _statements(script: str) -> Iterator[str]:
    # `executescript` would commit first, and so let go of the lock.
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
