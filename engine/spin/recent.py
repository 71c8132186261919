"""A short-lived cache of what `rewrite` has written and judged."""

import threading
import time
from collections import OrderedDict
from typing import TYPE_CHECKING

from engine.resources import Resources

if TYPE_CHECKING:
    from engine.spin.rewrite.alignment import Option

MAX_BATCHES, KEPT_SECONDS = 2000, 1800

Pools = list[list["Option"]]


class RecentBatches:
    """The options of recent batches, so that a button which puts one sentence back rewrites none.

    A key is a digest of the text, so only whoever has the text can reach its entry.
    """

    def __init__(self, _: Resources) -> None:
        self._entries: OrderedDict[bytes, tuple[float, Pools]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: bytes) -> Pools | None:
        with self._lock:
            while self._entries and next(iter(self._entries.values()))[0] < time.monotonic():
                self._entries.popitem(last=False)
            return self._entries[key][1] if key in self._entries else None

    def put(self, key: bytes, pools: Pools) -> None:
        with self._lock:
            self._entries[key] = time.monotonic() + KEPT_SECONDS, pools
            self._entries.move_to_end(key)
            if len(self._entries) > MAX_BATCHES:
                self._entries.popitem(last=False)

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
