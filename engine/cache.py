"""The cache's folders. Each holds a seal: the size and checksum of its files, as they were built."""

import json
import zlib
from contextlib import suppress
from pathlib import Path

SEAL = ".seal"


def folders(cache_dir: Path) -> list[Path]:
    """Every folder that was built there, by any release, and nothing else."""
    return sorted(seal.parent for seal in cache_dir.glob(f"*/[!.]*/{SEAL}"))


def seal(folder: Path) -> None:
    files = {
        path.relative_to(folder).as_posix(): [path.stat().st_size, _checksum(path)]
        for path in folder.rglob("*")
        if path.is_file()
    }
    (folder / SEAL).write_text(json.dumps(files))


def is_sound(folder: Path, *, thorough: bool = False) -> bool:
    """Whether the folder is as it was built. Unless `thorough`, only files newer than the seal are read."""
    try:
        checked_at, read_any = (folder / SEAL).stat().st_mtime_ns, False
        for name, (size, checksum) in json.loads((folder / SEAL).read_bytes()).items():
            status = (folder / name).stat()
            suspect = thorough or status.st_mtime_ns >= checked_at
            if status.st_size != size or (suspect and _checksum(folder / name) != checksum):
                return False
            read_any |= suspect
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return False
    if read_any:  # As after a copy, which need not slow the next start too.
        with suppress(OSError):
            (folder / SEAL).touch()
    return True


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
