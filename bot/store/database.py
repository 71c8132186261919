"""The connections to `frostline.db`. Writes that arrive together share one commit."""

import asyncio
import math
import sqlite3
import threading
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import aiosqlite

from bot.store.errors import DamagedError, StoreError, explained
from bot.store.schema import migrate, pending

Statement = tuple[str, Sequence[Any]]

OLDEST_SQLITE = (3, 37)
"""The first with STRICT tables."""
LOCK_WAIT_SECONDS = 5.0
REWRITE_AT_ONCE_BYTES = 64 * 2**20
REST_PER_REWRITE = 2
"""After a rewrite, writes have the file to themselves for this many times as long as it took."""
LONGEST_REST_SECONDS = 2.0
AILING_SECONDS = 60.0
"""How long a failure counts against the database's health, if no write succeeds sooner."""


@dataclass(frozen=True, slots=True)
class _Write:
    statements: Sequence[Statement]
    durable: bool
    done: asyncio.Future[list[int]]


class _Writer(aiosqlite.Connection):
    async def commit_batch(self, batch: list[_Write]) -> list[list[int]]:
        """One trip to the connection's thread, since a trip costs more than a statement does."""
        return await self._execute(_commit, self._conn, batch)  # type: ignore[no-untyped-call, no-any-return]


class Database:
    """Every method raises `StoreError` when the file is locked, damaged or out of room."""

    def __init__(self, path: Path, writer: _Writer, reader: sqlite3.Connection) -> None:
        self.path = path
        self._writer = writer
        self._reader = reader
        self._reading = threading.Lock()
        self._waiting: list[_Write] = []
        self._flusher: asyncio.Task[None] | None = None
        self._damage = ""
        self._ailment, self._ailing_until = "", -math.inf
        self._scrubbing = asyncio.Lock()
        self._scrubbed_from = self._rested_at = -math.inf

    @classmethod
    @asynccontextmanager
    async def open(cls, path: Path) -> AsyncIterator["Database"]:
        """Open the file, creating or migrating it as needed."""
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise StoreError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and Frostline needs 3.37 or later. "
                "Use a newer system, or a Python that brings its own, such as conda's or uv's."
            )
        _create(path)
        with explained():
            reader = sqlite3.connect(path, timeout=LOCK_WAIT_SECONDS, check_same_thread=False)
        with closing(reader):
            with explained():
                pending(reader)  # Refuses a newer file before anything is written to it.
                _use_wal(reader, path)
                migrate(reader)
            writer = _Writer(partial(sqlite3.connect, path, timeout=LOCK_WAIT_SECONDS), iter_chunk_size=64)
            async with writer:
                await writer.execute_fetchall("PRAGMA secure_delete = ON")
                database = cls(path, writer, reader)
                try:
                    yield database
                finally:
                    if database._flusher:
                        await database._flusher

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
        """
        write = _Write(statements, durable, asyncio.get_running_loop().create_future())
        self._waiting.append(write)
        if not self._flusher:
            self._flusher = asyncio.create_task(self._flush())
        return await asyncio.shield(write.done)

    async def scrub(self, *, however_large: bool = False) -> None:
        """Leave no trace of deleted rows in the file or its log.

        `secure_delete` zeroes a row, but a page split may have left a copy, which only rewriting the
        file removes. That holds up every write, so a large file waits for the daily housekeeping, and
        callers that wait together share one rewrite.
        """
        asked = time.monotonic()
        async with self._scrubbing:
            if asked < self._scrubbed_from and not however_large:
                return
            await asyncio.sleep(self._rested_at - time.monotonic())
            started = time.monotonic()
            if however_large or self.path.stat().st_size <= REWRITE_AT_ONCE_BYTES:
                await self.read("VACUUM")
            await self.read("PRAGMA wal_checkpoint(TRUNCATE)")
            ended = time.monotonic()
            self._scrubbed_from = started
            self._rested_at = ended + min(REST_PER_REWRITE * (ended - started), LONGEST_REST_SECONDS)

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
            self._ailment, self._ailing_until = str(error), time.monotonic() + AILING_SECONDS
            raise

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
                counts = await self._writer.commit_batch(batch)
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


def _commit(connection: sqlite3.Connection, batch: list[_Write]) -> list[list[int]]:
    connection.execute(
        f"PRAGMA synchronous = {'FULL' if any(write.durable for write in batch) else 'NORMAL'}"
    )
    with connection:
        return [
            [connection.execute(*statement).rowcount for statement in write.statements] for write in batch
        ]


def _create(path: Path) -> None:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)  # SQLite gives its log the same mode.
    except OSError as error:
        raise StoreError(
            f"Cannot create {path}: {error.strerror}. Set `data_dir` to a writable folder."
        ) from None


def _use_wal(connection: sqlite3.Connection, path: Path) -> None:
    if connection.execute("PRAGMA journal_mode").fetchone() != ("wal",):
        from filelock import FileLock

        # SQLite does not wait its turn for this change, so two first starts would collide.
        with FileLock(path.with_suffix(".lock")):
            connection.execute("PRAGMA journal_mode = WAL")
