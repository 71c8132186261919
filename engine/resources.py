"""The things that are slow to get: built once on disk, loaded once in memory, shared by every request."""

import os
import shutil
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast

from engine import cache
from engine.errors import UnavailableError
from engine.settings import Settings
from engine.work import checkpoint, current, loading

if TYPE_CHECKING:
    from numpy.typing import NDArray

T = TypeVar("T")
Arrays = Mapping[str, "NDArray[Any]"]


class Memo:
    """Keeps what is made from it, for as long as it lives itself."""

    def __init__(self) -> None:
        self._loaded: dict[Callable[..., Any], Any] = {}
        self._locks: dict[Callable[..., Any], threading.Lock] = {}

    def get(self, load: Callable[[Self], T]) -> T:
        """What `load` (a function or a class) makes, called on first use only. A failure is not kept."""
        if load not in self._loaded:
            with loading(), _holding(self._locks.setdefault(load, threading.Lock())):
                if load not in self._loaded:
                    self._loaded[load] = load(self)
        return cast(T, self._loaded[load])

    def peek(self, load: Callable[[Self], T]) -> T | None:
        """What `load` made, if anything has asked for it yet."""
        return self._loaded.get(load)


class Resources(Memo):
    """The first argument of every engine operation."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        self.used: set[Path] = set()
        """The cache folders that have been asked for."""

    def built(self, name: str, build: Callable[[Path], None]) -> Path:
        """The cache folder `name`, as in `job/thing`, which `build` fills if it is absent or damaged.

        The folder appears whole or not at all, and one process builds it while others wait. Put the
        format's version and the inputs' identity in `name`, so that a change to either builds afresh.
        """
        folder = self.settings.cache_dir / name
        try:
            if not cache.is_sound(folder):
                with loading():
                    _build(folder, build)
        except OSError as error:
            raise UnavailableError(
                f"Could not build {name} in the cache: {error.strerror or error}. "
                "Check that `cache_dir` is writable and has free space."
            ) from error
        self.used.add(folder)
        return folder

    def arrays(self, name: str, build: Callable[[], Arrays]) -> Arrays:
        """The named arrays that `build` makes, memory-mapped from the `built` folder `name`."""
        import numpy as np

        def save(folder: Path) -> None:
            for key, array in build().items():
                np.save(folder / f"{key}.npy", array)

        files = self.built(name, save).glob("[!.]*.npy")
        return {path.stem: np.asarray(np.load(path, "r")) for path in files}


def house_library_caches(cache_dir: Path) -> None:
    """With no home to write in, Numba would fail and Matplotlib would list its fonts at every start."""
    if not os.access(os.environ.get("HOME", ""), os.W_OK):
        os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_dir / "numba"))
        os.environ.setdefault("MPLCONFIGDIR", str(cache_dir / "matplotlib"))


def publish(draft: Path, place: Path) -> None:
    """Rename a finished file or folder into place, once it would survive a power cut."""
    for path in (draft, *draft.rglob("*")):
        if path.is_file():
            with path.open("rb+") as file:
                os.fsync(file.fileno())
    draft.replace(place)


@contextmanager
def _holding(lock: threading.Lock) -> Iterator[None]:
    """A cancelled request stops waiting, or those that gave up on a download would hold every thread."""
    while not lock.acquire(timeout=0.1):
        checkpoint()
    try:
        yield
    finally:
        lock.release()


def _build(folder: Path, build: Callable[[Path], None]) -> None:
    from filelock import FileLock

    work = current()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name(f".{folder.name}.lock")):
        if cache.is_sound(folder):
            return
        draft = folder.with_name(f".{folder.name}.draft")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        work.builds += 1
        try:
            build(draft)
            cache.seal(draft)
            shutil.rmtree(folder, ignore_errors=True)
            publish(draft, folder)
        finally:
            work.builds -= 1
            shutil.rmtree(draft, ignore_errors=True)
