"""The sizes and stamps of files, and how much more the data folder may hold."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

MIN_FREE_BYTES = 100_000_000
"""Left free on the disk whatever the quota, since erasing and receiving messages need room too."""


def room_left(data_dir: Path, quota_bytes: float) -> float:
    """Bytes until what users can store meets the quota or nearly fills the disk. Negative once it has."""
    return min(quota_bytes - used_bytes(data_dir), shutil.disk_usage(data_dir).free - MIN_FREE_BYTES)


def used_bytes(data_dir: Path) -> int:
    """The database and the styles. Whatever else the operator keeps there is no user's doing."""
    styles = files_under(data_dir / "styles")
    return sum(map(size_of, (*data_dir.glob("*.db"), *data_dir.glob("*.db-wal"), *styles)))


def files_under(root: Path) -> list[Path]:
    """A folder goes with its last style, at any moment. `os.walk` survives that, and `glob` does not."""
    return [Path(at, name) for at, _, names in os.walk(root) for name in names]


def size_of(path: Path) -> int:
    """0 for a file that has just been deleted."""
    with suppress(FileNotFoundError):
        return path.stat().st_size
    return 0


def stamp_of(path: Path) -> str:
    """Changes when the file is written or replaced. Empty if there is none."""
    with suppress(OSError):
        status = path.stat()
        return f"{status.st_ino}-{status.st_mtime_ns}-{status.st_size}"
    return ""
