"""Scratch folders that hold users' text for a while, and the erasing of those whose process was killed."""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, get_args

Prefix = Literal[".backup-", ".restore-"]

_RANDOM_PART = "?" * 8
"""As `tempfile` names them, so that no folder of the operator's own is taken for one."""


@contextmanager
def scratch_folder(parent: Path, prefix: Prefix) -> Iterator[Path]:
    """A private folder, locked for as long as this process uses it."""
    erase_abandoned(parent)
    with ExitStack() as stack:
        with _locked(parent):  # No sweep may come between making the folder and locking it.
            folder = Path(stack.enter_context(TemporaryDirectory(dir=parent, prefix=prefix)))
            stack.enter_context(_locked(folder))
        yield folder


def erase_abandoned(parent: Path) -> None:
    """The kernel releases a dead process's locks, so a folder that can be locked is nobody's."""
    for folder in [found for prefix in get_args(Prefix) for found in parent.glob(prefix + _RANDOM_PART)]:
        with suppress(OSError), _locked(parent), _locked(folder, wait=False):
            shutil.rmtree(folder)


@contextmanager
def _locked(folder: Path, *, wait: bool = True) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)
