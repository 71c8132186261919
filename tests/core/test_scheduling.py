import asyncio
import threading
from collections import defaultdict

import pytest

from bot.contract.request import Request
from bot.core.app import open_app
from bot.core.caller import Caller
from bot.core.config import Config
from bot.core.dispatcher import Download
from bot.core.errors import BusyError
from bot.core.scheduling import scheduler
from bot.plugin import File, Reply, command
from engine import work
from tests.core.test_dispatcher import ask, offer, shout

SENTENCE, ARTICLE, BOOK = 10, 200, 5000


class Jobs:
    """A bot whose jobs declare a cost, and run until they are let go."""

    def __init__(self, app):
        self.app, self.began, self.places = app, [], defaultdict(list)
        self.gate = threading.Semaphore(0)

        @command(deadline=60)
        def job(text: str, seconds: float) -> Reply:
            with work.reserve(seconds), work.reserve(seconds):
                self.began.append(text)
                while not self.gate.acquire(timeout=0.01):
                    work.checkpoint()
            return Reply(text)

        offer(app, job, shout)

    async def send(self, name, seconds, caller=None):
        """The request's task, once it runs, waits or is refused."""
        task = asyncio.create_task(
            self.app.dispatcher.dispatch(
                Request(command="job", text=name, options={"seconds": seconds}),
                caller or Caller(name),
                on_progress=lambda progress: self.places[name].append(progress.label),
            )
        )
        await until(lambda: task.done() or name in self.began or self.places[name])
        return task

    async def finish(self, tasks):
        self.gate.release(len(tasks))
        await asyncio.gather(*tasks)
        return self.began


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.002)


@pytest.fixture
async def jobs(config, engine):
    async with open_app(Config(limits={"max_requests": 50}), engine=engine) as app:
        yield Jobs(app)


async def test_a_short_request_waits_for_no_longer_one(jobs):
    costs = {"book": BOOK, "book 2": BOOK, "article": ARTICLE, "article 2": ARTICLE, "sentence": SENTENCE}
    tasks = [
        await jobs.send(name, seconds)
        for name, seconds in (costs | {"line": 0.3, "line 2": 0.3, "word": 0.01}).items()
    ]
    assert jobs.began == ["book", "article", "sentence", "line", "word"]
    assert (await ask(jobs.app, "shout", "quick")).text == "QUICK!"
    assert len(await jobs.finish(tasks)) == 8


async def test_equal_jobs_go_in_order_and_see_their_place(jobs):
    tasks = [await jobs.send(name, ARTICLE) for name in "abcd"]
    tasks.pop(1).cancel()
    await until(lambda: len(jobs.places["d"]) == 2)
    assert jobs.places["d"] == [f"Waiting in the queue, at number {place}" for place in (3, 2)]
    assert await jobs.finish(tasks) == list("acd")


async def test_many_names_for_one_share_get_no_more_than_one_user(jobs):
    tasks = [await jobs.send(f"group {n}", ARTICLE, Caller(f"group {n}", share="admin")) for n in range(4)]
    with pytest.raises(BusyError):
        await tasks.pop()
    tasks.append(await jobs.send("other", ARTICLE * 0.9))
    assert await jobs.finish(tasks) == ["group 0", "other", "group 1", "group 2"]


async def test_a_stored_job_gives_way_to_people(jobs):
    tasks = [await jobs.send(name, ARTICLE, Caller(name, scheduled=name == "b")) for name in "abc"]
    assert await jobs.finish(tasks) == list("acb")


async def test_everyone_in_a_crowd_is_answered_or_told_that_the_bot_is_busy(jobs):
    tasks = [await jobs.send(str(n), ARTICLE) for n in range(15)]
    assert [type(task.exception()) for task in tasks[10:]] == [BusyError] * 5
    tasks[10:] = [await jobs.send("sentence", SENTENCE)]
    assert (await jobs.finish(tasks))[:2] == ["0", "sentence"]


async def test_waiting_counts_against_no_deadline(jobs):
    @command(deadline=1)
    def brief() -> Reply:
        with work.reserve(ARTICLE):
            return Reply("done")

    first = await jobs.send("first", ARTICLE)
    offer(jobs.app, brief)
    waiting = asyncio.create_task(ask(jobs.app, "brief"))
    await asyncio.sleep(1.2)
    await jobs.finish([first])
    assert (await waiting).text == "done"


async def test_a_backlog_waits_for_admission_and_leaves_room_for_other_fronts(config, engine):
    release = threading.Event()

    @command()
    def hold() -> Reply:
        release.wait(30)
        return Reply("done")

    async with open_app(Config(limits={"max_requests": 4}), engine=engine) as app:
        offer(app, hold, shout)
        tasks = [
            asyncio.create_task(ask(app, "hold", caller=Caller(str(n), can_wait=True))) for n in range(9)
        ]
        await asyncio.sleep(0)
        tasks.pop(5).cancel()
        assert (await ask(app, "shout", "quick")).text == "QUICK!"
        tasks.append(asyncio.create_task(ask(app, "hold")))
        await asyncio.sleep(0)
        with pytest.raises(BusyError):
            await ask(app, "shout", "quick")
        release.set()
        assert {reply.text for reply in await asyncio.gather(*tasks)} == {"done"}


async def test_a_file_is_fetched_only_once_there_is_room_for_it(app):
    fetched, arrive = [], asyncio.Event()

    def send(user, size):
        async def fetch():
            fetched.append(user)
            await arrive.wait()
            return File(name="a.txt", data=b"hi")

        request = Request(command="shout", file=File(name="a.txt", data=b""))
        answer = app.dispatcher.dispatch(request, Caller(user, can_wait=True), download=Download(size, fetch))
        return asyncio.create_task(answer)

    offer(app, shout)
    tasks = [send(user, scheduler.MAX_FILE_BYTES // 4) for user in "aabcde"] + [send("small", 1000)]
    await asyncio.sleep(0)
    assert fetched == [*"abcd", "small"]
    arrive.set()
    assert {reply.text for reply in await asyncio.gather(*tasks)} == {"HI!"}
