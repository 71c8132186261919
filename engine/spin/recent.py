"""A short-lived cache of what `rewrite` has written and judged."""

import threading
from typing import TYPE_CHECKING

from cachetools import TTLCache

from engine.resources import Resources

if TYPE_CHECKING:
    from engine.spin.rewrite.attempts import Outcome

MAX_BATCHES, KEPT_SECONDS = 2000, 1800


class RecentBatches:
    """The outcomes of recent batches, so that a button which puts one sentence back rewrites none.

    A key is a digest of the text, so only whoever has the text can reach its entry.
    """

    def __init__(self, _: Resources) -> None:
        self._entries: TTLCache[bytes, list[Outcome]] = TTLCache(MAX_BATCHES, KEPT_SECONDS)
        self._lock = threading.Lock()

    def get(self, key: bytes) -> "list[Outcome] | None":
        with self._lock:
            self._entries.expire()
            return self._entries.get(key)

    def put(self, key: bytes, outcomes: "list[Outcome]") -> None:
        with self._lock:
            self._entries[key] = outcomes

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
