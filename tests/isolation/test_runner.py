"""Stored jobs when something goes wrong: with the chat, the plugin or the bot itself."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from bot.contract.request import Request
from bot.core.app import open_app
from bot.core.caller import Address, Caller
from bot.core.jobs import runner
from bot.core.jobs.runner import ChatGoneError, JobRunner
from engine import UnavailableError
from tests.isolation.support import drop_in, saying

SOON = """
    @command()
    def soon(text: str, ctx: Context):
        if ctx.scheduled:
            return Reply(f"{text}, run {ctx.storage.update('runs', lambda runs: runs + 1, 0)}")
        ctx.later(Action(), after=5)
        return Reply("Soon.")
"""
FAIL_WHEN_SCHEDULED = """if ctx.scheduled:
            from engine import UnavailableError
            ctx.storage.set("tries", ctx.storage.get("tries", 0) + 1)
            raise UnavailableError("The server is down.")"""


class Front:
    """A courier and a clock."""

    def __init__(self, config, engine):
        self._config, self._engine = config, engine
        self.now, self.sent, self.trouble, self.banned = 2e9, [], {}, set()

    @asynccontextmanager
    async def running(self):
        async with open_app(
            self._config, long_running=True, engine=self._engine, clock=lambda: self.now
        ) as self.app:
            self.runner = JobRunner(self.app.services, self.app.dispatcher, "test", self)
            yield

    async def ask(self, user, command, text="", cause=""):
        caller = Caller(user, chat=True, address=Address("test", user), cause=cause)
        return await self.app.dispatcher.dispatch(Request(command=command, text=text), caller)

    async def after(self, seconds):
        self.now, self.sent = self.now + seconds, []
        await self.runner.drain()
        return self.sent

    def admit(self, caller):
        return None if caller.user in self.banned else caller

    async def deliver(self, caller, request, reply):
        if error := self.trouble.get(caller.user):
            raise error
        self.sent.append(reply.text)


@pytest.fixture
def front(config, engine):
    return Front(config, engine)


async def test_a_reply_outlives_an_outage_and_a_restart_without_a_second_run(config, front):
    drop_in(config, "soon.py", SOON)
    async with front.running():
        await front.ask("ann", "soon", "typo", cause="message 1")
        for user in ("ann", "blocker", "blocker"):
            await front.ask(user, "soon", user, cause="message 1" * (user == "ann"))
        await front.ask("blocker", "daily", "20:00")
        front.trouble = {"ann": UnavailableError("Down."), "blocker": ChatGoneError()}
        assert await front.after(5) == []
    front.trouble = {}
    async with front.running():
        assert await front.after(runner.RETRY_SECONDS) == ["ann, run 1"]
        assert front.app.services.jobs.lanes("test") == {}


@pytest.mark.parametrize("comes_back", [True, False])
@pytest.mark.parametrize("absent", ["a broken plugin", "a removed plugin", "a banned user"])
async def test_a_job_waits_out_a_refusal_or_its_user_is_told(config, front, absent, comes_back):
    path = drop_in(config, "soon.py", SOON)
    async with front.running():
        await front.ask("ann", "soon", "tea")
    if absent == "a broken plugin":
        drop_in(config, "soon.py", "import no_such_module")
    elif absent == "a removed plugin":
        path.unlink()
    else:
        front.banned = {"ann"}
    async with front.running():
        assert await front.after(2 * runner.PATIENCE_SECONDS) == [], "The bot's own downtime does not count."
        assert await front.after(86_400) == []
        if not comes_back:
            [notice] = await front.after(runner.PATIENCE_SECONDS)
            assert notice.startswith("I have given up")
            assert notice.endswith("/soon tea")
            assert front.app.services.jobs.of_user("ann") == []
            return
    drop_in(config, "soon.py", SOON)
    front.banned = set()
    async with front.running():
        assert await front.after(runner.MAX_RETRY_SECONDS) == ["tea, run 1"]


async def test_a_job_waits_a_while_for_what_its_command_needs(config, front):
    drop_in(config, "soon.py", SOON.replace("if ctx.scheduled:", FAIL_WHEN_SCHEDULED))
    async with front.running():
        await front.ask("ann", "soon", "tea")
        assert await front.after(5) == []
        assert await front.after(runner.ERROR_PATIENCE_SECONDS) == ["The server is down."]
        assert front.app.users.value("ann", "soon", "tries", 0) == 1, "The second run wrote nothing again."


async def test_a_job_that_keeps_killing_the_bot_is_skipped(config, front):
    drop_in(config, "soon.py", SOON)
    async with front.running():
        await front.ask("ann", "soon", "tea")
        [job] = front.app.services.jobs.of_user("ann")
        await front.app.services.jobs.count_crashes(job.id, runner.MAX_CRASHES)
        assert await front.after(5) == ["/soon was skipped: the bot stopped each time that it ran."]


async def test_two_runners_on_one_folder_deliver_each_job_once(config, front):
    drop_in(config, "soon.py", SOON)
    async with front.running():
        for number in range(5):
            await front.ask("ann", "soon", str(number))
        front.now += 5
        second = JobRunner(front.app.services, front.app.dispatcher, "test", front)
        tasks = [asyncio.create_task(each.run()) for each in (front.runner, second)]
        async with asyncio.timeout(60):
            while front.app.services.jobs.of_user("ann"):
                await asyncio.sleep(0.02)
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
    assert front.sent == [f"{number}, run {number + 1}" for number in range(5)]


async def test_a_plugin_keeps_a_name_that_a_later_built_in_has(config, front):
    async with front.running():
        await front.ask("ann", "daily", "08:00")
    drop_in(config, "daily.py", saying("daily", "Mine."))
    drop_in(config, "games.py", saying("chain", "Mine too."))
    async with front.running():
        assert [(await front.ask("ann", name)).text for name in ("daily", "chain")] == ["Mine.", "Mine too."]
        assert {"daily", "frostline_daily"} <= set(front.app.registry.names())
        assert "/frostline_daily" in (await front.ask("ann", "jobs")).text
        assert (await front.ask("ann", "frostline_daily", "off")).text == "The daily poem is stopped."
