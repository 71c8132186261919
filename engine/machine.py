"""The cores and memory that this process may use: the machine's, less any limit set by its control groups.

Docker's `--cpus` and `--memory` and systemd's `CPUQuota=` and `MemoryMax=` are such limits.
"""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

MEMBERSHIPS = Path("/proc/self/cgroup")
HIERARCHY = Path("/sys/fs/cgroup")


def available_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for group in _control_groups("cpu"):
        match _limit(group / "cpu.max") or _limit(group / "cpu.cfs_quota_us", group / "cpu.cfs_period_us"):
            case [quota, period]:
                cores = min(cores, math.ceil(quota / period))
    return cores


def available_memory() -> int:
    """In bytes, whatever other programs hold at the moment."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for group in _control_groups("memory"):
        for file in ("memory.max", "memory.high", "memory.limit_in_bytes"):
            limits += _limit(group / file)
    return min(limits)


def _control_groups(controller: str) -> Iterator[Path]:
    """The folders of this process's group and of those above it, in cgroup v2 and v1."""
    with suppress(OSError):
        for line in MEMBERSHIPS.read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                group = Path(name.lstrip("/"))
                yield from (HIERARCHY / controllers / level for level in (group, *group.parents))


def _limit(*files: Path) -> list[int]:
    """The numbers in the files, or none if they are absent or say "max" or -1."""
    with suppress(OSError):
        words = [word for file in files for word in file.read_text().split()]
        if all(map(str.isdigit, words)):
            return list(map(int, words))
    return []
