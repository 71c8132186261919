"""The KV caches of prompts and of users' texts, kept between requests within a fixed number of bytes."""

import threading
from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cachetools import LRUCache

from engine.resources import Resources

if TYPE_CHECKING:
    from engine.models.language import State
    from engine.predict.neural.position import Position

MAX_PRIMER_BYTES = 64 << 20
MAX_SESSION_BYTES = 96 << 20


@dataclass(frozen=True, slots=True, eq=False)
class Primer:
    """A prefix cache: a style's prompt, prefilled. It holds nothing typed, so the style's users share it."""

    root: "State"
    """The model after reading the style's prompt."""
    gap: str
    """The space, if any, between the prompt and the text."""
    owner: str | None
    """Whose private style this is. Forgetting the session of that name drops it."""

    @property
    def nbytes(self) -> int:
        return self.root.nbytes


class KvCache:
    """Primers by style and positions by session. The least recently used go first."""

    def __init__(self, _: Resources) -> None:
        self._lock = threading.Lock()
        self._primers: OrderedDict[str, Primer] = OrderedDict()
        self._sessions: LRUCache[str, Position] = LRUCache(MAX_SESSION_BYTES, lambda at: at.nbytes)

    def primer(self, style: str) -> Primer | None:
        with self._lock:
            if style in self._primers:
                self._primers.move_to_end(style)
            return self._primers.get(style)

    def keep_primer(self, style: str, primer: Primer) -> None:
        with self._lock:
            self._primers[style] = primer
            while len(self._primers) > 1 and sum(p.nbytes for p in self._primers.values()) > MAX_PRIMER_BYTES:
                self._drop_primer(next(iter(self._primers)))

    def take(self, session: str) -> "Position | None":
        """Where the session left off. It is removed, so that two of its requests never share it."""
        with self._lock:
            return self._sessions.pop(session, None)

    def keep(self, session: str, position: "Position") -> None:
        with self._lock, suppress(ValueError):  # It alone is past the limit.
            if any(primer.root.shares_root(position.state) for primer in self._primers.values()):
                self._sessions[session] = position

    def recount(self, session: str) -> None:
        """The session's KV cache may have grown since it was kept."""
        if position := self.take(session):
            self.keep(session, position)

    def forget(self, session: str) -> None:
        with self._lock:
            self._sessions.pop(session, None)
            for style in [style for style, primer in self._primers.items() if primer.owner == session]:
                self._drop_primer(style)

    def _drop_primer(self, style: str) -> None:
        """Its sessions go with it, or they would keep it in memory uncounted."""
        root = self._primers.pop(style).root
        for session in [name for name, at in self._sessions.items() if at.state.shares_root(root)]:
            del self._sessions[session]
