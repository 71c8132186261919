import asyncio
import threading

import pytest

from bot.core.threads import Threads


@pytest.fixture
async def threads():
    threads = Threads(8)
    yield threads
    await threads.close()


async def test_every_job_gets_its_own_result_or_error(threads):
    answers = [threads.run(lambda n=n: 60 // (n % 7)) for n in range(2000)]
    for n, result in enumerate(await asyncio.gather(*answers, return_exceptions=True)):
        assert result == 60 // (n % 7) if n % 7 else isinstance(result, ZeroDivisionError)


async def test_slow_jobs_hold_up_neither_one_another_nor_quick_ones(threads):
    meeting = threading.Barrier(5, timeout=30)
    before = threads.run(lambda: "before")
    slow = [threads.run(meeting.wait) for _ in range(4)]
    assert await asyncio.gather(before, threads.run(lambda: "after")) == ["before", "after"]
    assert sorted(await asyncio.gather(*slow, threads.run(meeting.wait))) == [0, 1, 2, 3, 4]


async def test_a_cancelled_job_never_begins(threads):
    ran = []
    threads.run(lambda: ran.append("cancelled")).cancel()
    await threads.run(lambda: ran.append("kept"))
    assert ran == ["kept"]
