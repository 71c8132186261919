"""A token bucket for each user, kept only while it is not full."""

import math
import time
from collections import OrderedDict
from collections.abc import Callable

from bot.core.errors import RateLimitedError


class RateLimiter:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._full_at: OrderedDict[str, float] = OrderedDict()

    def spend(self, user: str, per_minute: int) -> None:
        """Count one request, or refuse it. A minute's allowance may be spent at once."""
        now = self._clock()
        while self._full_at and next(iter(self._full_at.values())) <= now:
            self._full_at.popitem(last=False)
        full_at = max(self._full_at.get(user, now), now) + 60 / per_minute
        if (wait := round(full_at - now - 60, 6)) > 0:
            raise RateLimitedError(math.ceil(wait))
        self._full_at[user] = full_at
        self._full_at.move_to_end(user)
