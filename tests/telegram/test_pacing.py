"""The pacer, on a clock that moves only when it sleeps."""

import asyncio
from types import SimpleNamespace

import pytest

from bot.fronts.telegram.client import pacing


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)

    async def sleep(seconds):
        clock.now += max(seconds, 0) + 1e-9

    monkeypatch.setattr(pacing, "time", clock)
    monkeypatch.setattr(pacing, "asyncio", SimpleNamespace(sleep=sleep, Lock=asyncio.Lock))
    return clock


@pytest.mark.parametrize(
    ("chats", "messages", "seconds"), [([1] * 90, 3, 3), ([-5] * 90, 20, 60), (range(1, 91), 30, 1)]
)
async def test_the_budget_is_kept_and_used(clock, chats, messages, seconds):
    pacer, sent = pacing.Pacer(), []
    for chat in chats:
        await pacer.turn(chat)
        sent.append(clock.now)
    assert [later - at for at, later in zip(sent, sent[messages:], strict=False)] == pytest.approx(
        [seconds] * (90 - messages)
    )


async def test_progress_leaves_room_for_the_answer(clock):
    pacer = pacing.Pacer()
    await pacer.turn(1)
    assert pacer.has_room(1)
    await pacer.turn(1)
    assert (pacer.has_room(1), pacer.has_room(2)) == (False, True)
