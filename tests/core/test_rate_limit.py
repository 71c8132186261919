from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.errors import RateLimitedError
from bot.core.policy.rate_limit import RateLimiter


@given(st.integers(1, 30), st.lists(st.floats(0, 5), max_size=120))
def test_no_more_passes_than_the_burst_plus_the_rate(per_minute, gaps):
    now, passed = 0.0, 0
    limiter = RateLimiter(lambda: now)
    for gap in gaps:
        now += gap
        with suppress(RateLimitedError):
            limiter.spend("ann", per_minute)
            passed += 1
    assert min(len(gaps), per_minute) <= passed <= per_minute + now * per_minute / 60 + 1e-3


def test_waiting_as_long_as_told_is_enough():
    now = 0.0
    limiter = RateLimiter(lambda: now)
    for _ in range(7):
        limiter.spend("ann", 7)
    with pytest.raises(RateLimitedError) as caught:
        limiter.spend("ann", 7)
    assert caught.value.retry_after == 9
    now += 9
    limiter.spend("ann", 7)
