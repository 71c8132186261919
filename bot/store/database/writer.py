"""The connection that writes, and what it does on its own thread."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import aiosqlite
from filelock import FileLock, Timeout

from bot.store.database.errors import LOCKED, StoreError
from bot.store.database.quota import Meter, recount
from engine.settings import StorageQuotas

T = TypeVar("T")
Statement = tuple[str, Sequence[Any]]

READER_WAIT_MILLISECONDS = 50
"""How long one try at emptying the log holds up every write."""


class WriteLock:
    """Lets one process at a time commit or checkpoint.

    SQLite's own locks should do, but before 3.51.3 a checkpoint that races another connection's write can
    corrupt the file (the "WAL-reset bug"), and most systems ship such a version.
    """

    def __init__(self, database: Path, wait_seconds: float) -> None:
        self._lock = FileLock(database.with_suffix(".lock"), wait_seconds)

    @contextmanager
    def held(self) -> Iterator[None]:
        try:
            self._lock.acquire(poll_interval=0.002)
        except Timeout:
            raise StoreError(LOCKED) from None
        except OSError as error:
            raise StoreError(f"Cannot lock {self._lock.lock_file}: {error.strerror}.") from None
        try:
            yield
        finally:
            self._lock.release()


class WriteConnection(aiosqlite.Connection):
    """Each method makes one trip to the connection's thread, and holds the `WriteLock` there."""

    def __init__(self, path: Path, lock: WriteLock, wait_seconds: float, quotas: StorageQuotas) -> None:
        super().__init__(self._open, iter_chunk_size=64)
        self._path, self._lock, self._wait_seconds, self._quotas = path, lock, wait_seconds, quotas

    async def commit_all(self, writes: Sequence[Sequence[Statement]], durable: bool) -> list[list[int]]:
        """One transaction. Returns how many rows each statement changed."""

        def commit(connection: sqlite3.Connection) -> list[list[int]]:
            self._meter.measure()
            connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            try:
                with connection:
                    return [[connection.execute(*each).rowcount for each in write] for write in writes]
            except sqlite3.IntegrityError as error:
                raise self._meter.explain(error) from None

        return await self._locked(commit)

    async def rewrite(self) -> None:
        await self._locked(lambda connection: connection.execute("VACUUM").close())

    async def recount(self) -> None:
        def in_transaction(connection: sqlite3.Connection) -> None:
            with connection:
                recount(connection)

        await self._locked(in_transaction)

    async def empty_log(self) -> bool:
        """Checkpoint and truncate the log. False if another connection still reads an older snapshot."""

        def checkpoint(connection: sqlite3.Connection) -> bool:
            connection.execute(f"PRAGMA busy_timeout = {READER_WAIT_MILLISECONDS}")
            try:
                [(busy, _, _)] = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                connection.execute(f"PRAGMA busy_timeout = {self._wait_seconds * 1000:.0f}")
            self._meter.forget_measurement()
            return not busy

        return await self._locked(checkpoint)

    async def _locked(self, step: Callable[[sqlite3.Connection], T]) -> T:
        def run() -> T:
            with self._lock.held():
                return step(self._conn)

        result: T = await self._execute(run)  # type: ignore[no-untyped-call]
        return result

    def _open(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self._path, timeout=self._wait_seconds)
        connection.execute("PRAGMA secure_delete = ON")
        self._meter = Meter(connection, self._path.parent, self._quotas)
        return connection
