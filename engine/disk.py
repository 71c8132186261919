"""How much more the data folder may hold."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

MIN_FREE_BYTES = 100_000_000
"""Left free on the disk whatever the quota, since erasing and receiving messages need room too."""


def room_left(data_dir: Path, quota_bytes: float) -> float:
    """Bytes until the folder meets its quota or nearly fills its disk. Negative once it has."""
    used = 0
    for folder, _, names in os.walk(data_dir):
        for name in names:
            with suppress(FileNotFoundError):
                used += Path(folder, name).lstat().st_size
    return min(quota_bytes - used, shutil.disk_usage(data_dir).free - MIN_FREE_BYTES)
