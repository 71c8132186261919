"""The real program, with two more operations that let a test hold a job and look into a worker."""

import os
import time
from contextlib import nullcontext
from pathlib import Path

from bot.fronts.cli import main
from engine import work
from engine.api import OPERATIONS, Operation
from engine.predict.neural.kv_cache import KvCache
from engine.resources import Resources


def hold(resources: Resources, gate: Path, loading: bool = False) -> int:
    """Report this process's id until `gate` exists, and leave a mark on stopping."""
    try:
        with work.loading() if loading else nullcontext():
            while not gate.exists():
                work.report(str(os.getpid()))
                time.sleep(0.02)
    finally:
        gate.with_suffix(".left").touch()
    return os.getpid()


def remembers(resources: Resources, text: str) -> tuple[int, bool]:
    """This process's id, and whether its memory of what users typed has anything filed under `text`."""
    memory = resources.peek(KvCache)
    return os.getpid(), bool(memory) and text in repr(vars(memory))


HOLD, REMEMBERS = Operation(hold), Operation(remembers)
HOLD.name, REMEMBERS.name = "hold", "remembers"

if __name__ == "__main__":
    OPERATIONS.update(hold=HOLD, remembers=REMEMBERS)
    main()
