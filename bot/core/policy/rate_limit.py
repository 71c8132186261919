"""A token bucket for each user, kept only while it is not full."""

import math
import time
from collections.abc import Callable

from cachetools import TLRUCache

from bot.core.errors import RateLimitedError


class RateLimiter:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._full_at: TLRUCache[str, float] = TLRUCache(math.inf, lambda _, full_at, now: full_at, clock)

    def spend(self, user: str, per_minute: int) -> None:
        """Count one request, or refuse it. A minute's allowance may be spent at once."""
        now = self._clock()
        full_at = max(self._full_at.get(user, now), now) + 60 / per_minute
        if (wait := round(full_at - now - 60, 6)) > 0:
            raise RateLimitedError(math.ceil(wait))
        self._full_at[user] = full_at

    def allows(self, user: str, per_minute: int) -> bool:
        """`spend`, for where nobody is told of a refusal."""
        try:
            self.spend(user, per_minute)
        except RateLimitedError:
            return False
        return True
