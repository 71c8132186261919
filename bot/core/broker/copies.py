"""Trained styles on workers. The bot's store holds the originals, and a worker copies from it as it must."""

import secrets
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from engine import Engine, Settings, work
from engine.disk import stamp_of
from engine.rpc.calls import reader
from engine.styles.store import StyleStore

CHUNK_BYTES = 2 << 20

Listing = dict[str, str]
"""One owner's styles, or the shared ones: each name, with a stamp that changes when its file does."""
Ask = Callable[[str, list[Any]], Any]
"""Calls a method of the bot's `Originals`."""


class Originals:
    def __init__(self, settings: Settings) -> None:
        self._store = StyleStore(settings)

    def listing(self, owner: str | None) -> Listing:
        stamps = {name: stamp_of(self._store.path(name, owner)) for name in self._store.names(owner)}
        return {name: stamp for name, stamp in stamps.items() if stamp}

    def chunk(self, owner: str | None, name: str, stamp: str, offset: int) -> bytes | None:
        """Part of a style's file, or None if the style has since been replaced or deleted."""
        path = self._store.path(name, owner)
        with suppress(FileNotFoundError), path.open("rb") as file:
            file.seek(offset)
            if stamp_of(path) == stamp:
                return file.read(CHUNK_BYTES)
        return None


class _ChangedError(Exception):
    """The original changed while it was being copied."""


class Copies:
    """The store in a worker's own data folder."""

    def __init__(self) -> None:
        self._held: dict[str | None, Listing] = {}
        self._locks = [threading.Lock() for _ in range(64)]

    def update(self, engine: Engine, owner: str | None, listing: Listing, ask: Ask) -> None:
        """Make an owner's copies match the originals, of which the job brought a `listing`."""
        if listing == self._held.get(owner, {}):
            return
        with work.loading(), self._lock(owner):
            # The job may have waited, and its listing must not undo what a later job has done.
            while (listing := ask("listing", [owner])) != (held := self._held.get(owner, {})):
                with suppress(_ChangedError):
                    for name in held.keys() - listing.keys():
                        self._delete(engine, owner, name)
                    for name, stamp in listing.items() - held.items():
                        _copy(StyleStore(engine.settings), owner, name, stamp, ask)
                        self._held[owner] = self._held.get(owner, {}) | {name: stamp}

    def delete(self, engine: Engine, owner: str | None, name: str | None = None) -> None:
        """`Engine.delete_styles`. It waits for a copy in progress, which would bring the style back."""
        with self._lock(owner):
            self._delete(engine, owner, name)

    def _delete(self, engine: Engine, owner: str | None, name: str | None) -> None:
        engine.delete_styles(owner, name)
        on_disk = StyleStore(engine.settings).names(owner)
        if left := {kept: stamp for kept, stamp in self._held.get(owner, {}).items() if kept in on_disk}:
            self._held[owner] = left
        else:
            self._held.pop(owner, None)

    def _lock(self, owner: str | None) -> threading.Lock:
        return self._locks[hash(owner) % len(self._locks)]


@contextmanager
def folder_for_copies(settings: Settings) -> Iterator[Path]:
    """An empty folder in the cache, erased afterwards. Those that killed workers left are erased first."""
    root = settings.cache_dir / "workers"
    root.mkdir(0o700, parents=True, exist_ok=True)
    erase_abandoned(root)
    folder = root / secrets.token_hex(8)
    try:
        with FileLock(folder.with_suffix(".lock")):
            folder.mkdir()
            yield folder
    finally:
        erase_abandoned(root)


def erase_abandoned(root: Path) -> None:
    for folder in filter(Path.is_dir, root.iterdir()):
        lock = folder.with_suffix(".lock")
        with suppress(Timeout), FileLock(lock, timeout=0):
            shutil.rmtree(folder, ignore_errors=True)
            lock.unlink(missing_ok=True)


def _copy(store: StyleStore, owner: str | None, name: str, stamp: str, ask: Ask) -> None:
    with store.writing(name, owner) as file:
        while (chunk := ask("chunk", [owner, name, stamp, file.tell()])) != "":
            if chunk is None:
                raise _ChangedError
            file.write(reader(bytes)(chunk))
