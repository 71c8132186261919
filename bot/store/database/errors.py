"""SQLite's failures, told with their remedies."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from engine import UnavailableError


class StoreError(UnavailableError):
    """The database cannot be read or written now."""


class DamagedError(StoreError):
    """Only a restore mends this."""


LOCKED = "The database is locked by another program. Close that program, then try again."
_DAMAGED = "The database is damaged, and has been left as it is. Restore it with `frostline restore`."
_CLOSED = "The database cannot be written. Check the owner and permissions of the data folder."
_EXPLANATIONS = {
    sqlite3.SQLITE_BUSY: LOCKED,
    sqlite3.SQLITE_LOCKED: LOCKED,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_CANTOPEN: _CLOSED,
    sqlite3.SQLITE_READONLY: _CLOSED,
    sqlite3.SQLITE_FULL: "The database's disk is full. Free some space, then try again.",
    sqlite3.SQLITE_IOERR: "The database's disk is full or failing. Check it, then try again.",
}


@contextmanager
def explained() -> Iterator[None]:
    """Turn the failures that an operator can mend into `StoreError`. Faults in our SQL pass through."""
    try:
        yield
    except sqlite3.Error as error:
        if explanation := _EXPLANATIONS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
            raise (DamagedError if explanation is _DAMAGED else StoreError)(explanation) from error
        raise
