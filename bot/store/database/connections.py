"""The connections to `frostline.db`. Writes that arrive together share one commit."""

import asyncio
import errno
import math
import os
import sqlite3
import threading
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bot.store.database.errors import DamagedError, StoreError, explained
from bot.store.database.quota import users_tables
from bot.store.database.schema import migrate, pending
from bot.store.database.writer import Statement, WriteConnection, WriteLock
from bot.store.scratch import erase_abandoned
from engine.settings import StorageQuotas

MIN_SQLITE = (3, 37)
"""The first with STRICT tables."""
LOCK_WAIT_SECONDS = 5.0
REWRITE_AT_ONCE_BYTES = 64 * 2**20
REST_PER_REWRITE = 2
"""After a rewrite, writes have the file to themselves for this many times as long as it took."""
MAX_REST_SECONDS = 2.0
READER_WAIT_SECONDS = 10.0
"""How long `scrub` waits for another connection to stop reading erased rows."""
RETRY_SECONDS = 0.5
UNHEALTHY_SECONDS = 60.0
"""How long a failure counts against the database's health, if no write succeeds sooner."""


@dataclass(frozen=True, slots=True)
class _Write:
    statements: Sequence[Statement]
    durable: bool
    done: asyncio.Future[list[int]]


class Database:
    """Every method raises `StoreError` when the file is locked, damaged or out of room."""

    def __init__(self, path: Path, writer: WriteConnection, reader: sqlite3.Connection) -> None:
        self.path = path
        self._writer = writer
        self._reader = reader
        self._reading = threading.Lock()
        self._waiting: list[_Write] = []
        self._flusher: asyncio.Task[None] | None = None
        self._damage = ""
        self._ailment, self._ailing_until = "", -math.inf
        self._scrubbing = asyncio.Lock()
        self._rewrite_due = False
        self._retrying: asyncio.Task[None] | None = None
        self._scrubbed_from = self._rested_at = -math.inf

    @classmethod
    @asynccontextmanager
    async def open(cls, path: Path, quotas: StorageQuotas | None = None) -> AsyncIterator["Database"]:
        """Open the file, creating or migrating it as needed."""
        if sqlite3.sqlite_version_info < MIN_SQLITE:
            raise StoreError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and Frostline needs 3.37 or later. "
                "Use a newer system, or a Python that brings its own, such as conda's or uv's."
            )
        _create(path)
        with explained():
            reader = sqlite3.connect(path, timeout=LOCK_WAIT_SECONDS, check_same_thread=False)
        async with AsyncExitStack() as stack:
            stack.enter_context(closing(reader))
            lock = WriteLock(path, LOCK_WAIT_SECONDS)
            with explained():
                _prepare(reader, lock, path.parent)
                writer = WriteConnection(path, lock, LOCK_WAIT_SECONDS, quotas or StorageQuotas())
                await stack.enter_async_context(writer)
            database = cls(path, writer, reader)
            stack.push_async_callback(database._finish)
            yield database

    def users_tables(self) -> dict[str, list[str]]:
        """Each table that has a `user` column, with its other columns."""
        with self._reading, self._watched():
            return users_tables(self._reader)

    def lookup(self, sql: str, *values: Any) -> list[Any]:
        """Rows of a small, indexed query, at once and from any thread. In WAL mode no write delays it."""
        with self._reading, self._watched():
            return self._reader.execute(sql, values).fetchall()

    async def read(self, sql: str, *values: Any) -> list[Any]:
        """Rows of a query that may be large."""
        with self._watched():
            return list(await self._writer.execute_fetchall(sql, values))

    async def write(self, *statements: Statement, durable: bool = False) -> list[int]:
        """Commit the statements, all or none, and return how many rows each one changed.

        The commit survives a crash of this process. With `durable` it survives a power cut too.
        A write that would pass a quota raises `QuotaError`.
        """
        write = _Write(statements, durable, asyncio.get_running_loop().create_future())
        self._waiting.append(write)
        if not self._flusher:
            self._flusher = asyncio.create_task(self._flush())
        return await asyncio.shield(write.done)

    async def scrub(self, *, however_large: bool = False) -> bool:
        """Leave no trace of deleted rows in the data folder.

        `secure_delete` zeroes a row, but a page split may have left a copy, which only rewriting the
        file removes. That holds up every write, so a large file waits for the daily housekeeping, and
        callers that wait together share one rewrite.

        Returns False if another connection is still reading the old rows. They then go once it is done.
        """
        asked = time.monotonic()
        async with self._scrubbing:
            if however_large or asked >= self._scrubbed_from:
                await asyncio.sleep(self._rested_at - time.monotonic())
                started = time.monotonic()
                self._rewrite_due |= however_large or self.path.stat().st_size <= REWRITE_AT_ONCE_BYTES
                await self.erase_leftovers()
                ended = time.monotonic()
                self._scrubbed_from = started
                self._rested_at = ended + min(REST_PER_REWRITE * (ended - started), MAX_REST_SECONDS)
        if self._retrying:
            await asyncio.wait([self._retrying], timeout=READER_WAIT_SECONDS)
        return not self._retrying

    async def erase_leftovers(self) -> None:
        """Erase killed backups' scratch folders and the log's old pages. It goes on trying if it must."""
        await asyncio.to_thread(erase_abandoned, self.path.parent)
        if not await self._try_erasing() and not self._retrying:
            self._retrying = asyncio.create_task(self._retry_erasing())

    async def recount(self) -> None:
        """Correct the quotas for whatever other programs have written."""
        with self._watched():
            await self._writer.recount()

    def check_health(self) -> None:
        """Raise what has lately gone wrong. A trial read alone may be answered from the page cache."""
        self.lookup("PRAGMA user_version")
        if self._damage or time.monotonic() < self._ailing_until:
            raise StoreError(self._damage or self._ailment)

    @contextmanager
    def _watched(self) -> Iterator[None]:
        try:
            with explained():
                yield
        except DamagedError as error:
            self._damage = str(error)
            raise
        except StoreError as error:
            self._ailment, self._ailing_until = str(error), time.monotonic() + UNHEALTHY_SECONDS
            raise

    async def _try_erasing(self) -> bool:
        """The log goes first: while a reader pins it, each rewrite would add a copy of the file to it."""
        with self._watched():
            if not await self._writer.empty_log():
                return False
            if not self._rewrite_due:
                return True
            self._rewrite_due = False
            await self._writer.rewrite()
            return await self._writer.empty_log()

    async def _retry_erasing(self) -> None:
        try:
            while True:
                await asyncio.sleep(RETRY_SECONDS)
                with suppress(StoreError):
                    if await self._try_erasing():
                        return
        finally:
            self._retrying = None

    async def _finish(self) -> None:
        if self._retrying:
            self._retrying.cancel()
        if self._flusher:
            await self._flusher

    async def _flush(self) -> None:
        try:
            while self._waiting:
                batch, self._waiting = self._waiting, []
                await self._settle(batch)
        finally:
            self._flusher = None

    async def _settle(self, batch: list[_Write]) -> None:
        try:
            with self._watched():
                counts = await self._writer.commit_all(
                    [write.statements for write in batch], durable=any(write.durable for write in batch)
                )
        except Exception as error:
            if len(batch) > 1 and not isinstance(error, StoreError):
                for write in batch:  # One write is at fault, and the others must not fail with it.
                    await self._settle([write])
            else:
                for write in batch:
                    write.done.set_exception(error)
        else:
            self._ailing_until = -math.inf
            for write, changed in zip(batch, counts, strict=True):
                write.done.set_result(changed)


def _create(path: Path) -> None:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not os.access(path.parent, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        if not path.exists():
            path.touch(mode=0o600)  # SQLite gives its log the same mode.
    except OSError as error:
        raise StoreError(
            f"Cannot write {path}: {error.strerror}. Set `data_dir` to a writable folder."
        ) from None


def _prepare(connection: sqlite3.Connection, lock: WriteLock, folder: Path) -> None:
    # VACUUM copies the whole file, by default to /var/tmp. This setting holds for the whole process.
    quoted = str(folder.absolute()).replace("'", "''")
    connection.execute(f"PRAGMA temp_store_directory = '{quoted}'")
    # `pending` refuses a newer file before anything is written to it.
    if pending(connection) or connection.execute("PRAGMA journal_mode").fetchone() != ("wal",):
        with lock.held():
            connection.execute("PRAGMA journal_mode = WAL")
            migrate(connection)
