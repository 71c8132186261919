import asyncio
import sqlite3
import threading
import time
from contextlib import closing, suppress
from typing import Annotated

import pytest

from bot.contract.command import Command, PluginError
from bot.contract.context import Export
from bot.contract.request import Request
from bot.core.app import open_app
from bot.core.caller import Caller
from bot.core.errors import (
    CommandFailedError,
    DeadlineError,
    RateLimitedError,
    UnknownCommandError,
)
from bot.plugin import Context, Field, File, InputError, PluginSettings, Reply, command
from engine.errors import CancelledError, TooLargeError
from engine.work import checkpoint, loading

ANN = Caller("ann")


@command()
def shout(text: str, times: Annotated[int, Field(ge=1, le=5)] = 1) -> Reply:
    """Say it louder."""
    return Reply(text.upper() + "!" * times)


def throw(error):
    raise error


def offer(app, *functions, config=None):
    app.registry.set("test", [Command(function, "test", config or {}) for function in functions])


async def ask(app, name, text="", caller=ANN, file=None, exchange=None, **options):
    request = Request(command=name, text=text, options=options, file=file)
    return await app.dispatcher.dispatch(request, caller, exchange=exchange)


async def test_options_are_validated_by_the_signature(app):
    offer(app, shout)
    assert (await ask(app, "shout", "hi", times="2")).as_json() == {"text": "HI!!"}
    with pytest.raises(InputError, match="`times` should be less than or equal to 5"):
        await ask(app, "shout", "hi", times=6)
    with pytest.raises(InputError, match="Did you mean `times`"):
        await ask(app, "shout", "hi", time=2)
    with pytest.raises(UnknownCommandError, match="without the slash"):
        app.registry["/shout"]
    with pytest.raises(UnknownCommandError, match="Did you mean /shout"):
        await ask(app, "shuot")


async def test_unfit_input_is_refused_with_its_cause(app):
    offer(app, shout)
    assert len((await ask(app, "shout", "😀" * 100_000)).text) == 100_001
    with pytest.raises(TooLargeError, match="100,001 characters, and the limit is 100,000"):
        await ask(app, "shout", "a" * 100_001)
    with pytest.raises(InputError, match="Unicode"):
        await ask(app, "shout", "a", times="\ud800")
    with pytest.raises(InputError, match="not both"):
        await ask(app, "shout", "a", file=File(name="a.txt", data=b"b"))
    with pytest.raises(InputError, match=r"cannot read a\.pdf"):
        await ask(app, "shout", file=File(name="a.pdf", data=b"%PDF"))
    with pytest.raises(InputError, match=r"a\.txt is not UTF-8"):
        await ask(app, "shout", file=File(name="a.txt", data=bytes(range(256))))


async def test_a_text_file_stands_for_the_text(app):
    offer(app, shout)
    assert (await ask(app, "shout", file=File(name="A.TXT", data="\ufeffé\r\nb".encode()))).text == "É\r\nB!"


async def test_history_keeps_only_the_start_of_a_file_and_its_answer(app):
    offer(app, shout)
    assert len((await ask(app, "shout", file=File(name="a.txt", data=b"a" * 90_000))).text) == 90_001
    (entry,) = await app.users.history("ann")
    assert (entry.text[:10], len(entry.text), len(entry.reply)) == ("(a.txt) aa", 20_001, 20_001)


async def test_one_exchange_is_one_history_row(app):
    offer(app, shout)
    await ask(app, "shout", "old", exchange="7")
    await ask(app, "shout", "new", exchange="7")
    await ask(app, "shout", "unkept", Caller("ann", history=False))
    await ask(app, "shout", "other", Caller("bob"), exchange="7")
    assert [(entry.text, entry.reply) for entry in await app.users.history("ann")] == [("new", "NEW!")]


async def test_an_async_command_gets_its_settings_and_its_own_storage(app):
    class Settings(PluginSettings):
        step: int = 1

    @command()
    async def count(ctx: Context, settings: Settings) -> Reply:
        await asyncio.sleep(0)
        ctx.storage.set("n", ctx.storage.get("n", 0) + settings.step)
        return Reply(str(ctx.storage.get("n")))

    offer(app, count, config={"step": 5})
    assert [(await ask(app, "count", caller=Caller(user))).text for user in "aab"] == ["5", "10", "5"]
    with pytest.raises(PluginError, match=r"In plugins\.test: There is no key `stop`"):
        offer(app, count, config={"stop": 5})


async def test_a_crash_is_logged_without_the_users_words(app, caplog):
    @command()
    def crash(text: str) -> Reply:
        raise KeyError(f"no entry for {text.split()[1]}")

    offer(app, crash)
    with pytest.raises(CommandFailedError, match="/crash failed"):
        await ask(app, "crash", "my diagnosis")
    assert "KeyError: 'no entry for …'" in caplog.text
    assert "diagnosis" not in caplog.text


@pytest.mark.parametrize(
    "fail",
    [
        lambda text: Reply(text, marks=text),
        lambda text: int(f"{text[:3]}\n{text[3:]}"),
        lambda text: throw(ValueError(f"cannot read:\n    {text}")),
        lambda text: throw(ExceptionGroup("several", [KeyError(text)])),
        lambda text: throw(KeyError(text[:9])),
    ],
    ids=["validation", "escaped", "indented", "group", "cut short"],
)
async def test_no_shape_of_error_carries_the_users_words_into_the_log(app, caplog, fail):
    @command(files=[".csv"])
    def crash(text: str = "", file: File | None = None) -> Reply:
        return fail(file.text() if file else text)

    offer(app, crash)
    secret = "my diagnosis"
    for given in ({"text": secret}, {"file": File(name="a.csv", data=secret.encode())}):
        with pytest.raises(CommandFailedError):
            await ask(app, "crash", **given)
    assert "return fail(file.text() if file else text)" in caplog.text
    assert "diagno" not in caplog.text


async def test_a_request_in_flight_brings_nothing_back_after_forget(app):
    begun, forgotten = threading.Semaphore(0), threading.Event()

    @command()
    def slow(ctx: Context, text: str, store: bool) -> Reply:
        begun.release()
        forgotten.wait(30)
        if store:
            ctx.storage.set("last", text)
        return Reply(text)

    offer(app, slow)
    anns = [asyncio.create_task(ask(app, "slow", "private", store=store)) for store in (True, False)]
    bobs = asyncio.create_task(ask(app, "slow", "kept", Caller("bob"), store=True))
    for _ in range(3):
        await asyncio.to_thread(begun.acquire)
    await ask(app, "forget")
    forgotten.set()
    outcomes = await asyncio.gather(*anns, return_exceptions=True)
    assert await app.users.export("ann") == Export("", {})
    assert not await app.users.history("ann")
    assert [type(outcome) for outcome in outcomes] == [CancelledError] * 2
    assert (await bobs).text == "kept"


async def test_the_deadline_stops_the_work_but_spares_loading(app):
    stopped = threading.Event()

    @command(deadline=0.1)
    def endless() -> Reply:
        try:
            while True:
                checkpoint()
                time.sleep(0.01)
        finally:
            stopped.set()

    @command(deadline=0.5)
    def slow_start() -> Reply:
        with loading():
            time.sleep(0.8)
        return Reply("ready")

    offer(app, endless, slow_start)
    with pytest.raises(DeadlineError, match=r"over 0\.1 s"):
        await ask(app, "endless")
    assert await asyncio.to_thread(stopped.wait, 10)
    for _ in range(20):  # One success is proof, whereas a failure may be a busy machine.
        with suppress(DeadlineError):
            assert (await ask(app, "slow_start")).text == "ready"
            return
    pytest.fail("Loading counted against the deadline.")


async def test_a_build_outlives_its_request_and_holds_no_thread_for_others_that_left(config, tmp_path):
    begun, left, arrived = threading.Semaphore(0), threading.Semaphore(0), threading.Event()
    downloads = []

    def download(folder):
        downloads.append(folder)
        while not arrived.wait(0.01):
            checkpoint()
        checkpoint()

    def model(resources):
        return resources.built("model", download)

    @command()
    def use(ctx: Context) -> Reply:
        begun.release()
        try:
            return Reply(ctx.engine.resources.get(model).name)
        finally:
            left.release()

    async def give_up():
        request = asyncio.create_task(ask(app, "use"))
        await asyncio.to_thread(begun.acquire)
        while not downloads:
            await asyncio.sleep(0.01)
        request.cancel()

    async with open_app(config.model_copy(update={"cache_dir": tmp_path / "a"})) as app:
        offer(app, use)
        await give_up()
        await give_up()
        assert await asyncio.to_thread(left.acquire, timeout=10)
        arrived.set()
        assert (await ask(app, "use")).text == "model"
        assert len(downloads) == 1

    arrived.clear()
    downloads.clear()
    begun.acquire()
    async with open_app(config.model_copy(update={"cache_dir": tmp_path / "b"})) as app:
        offer(app, use)
        await give_up()
    assert not (tmp_path / "b" / "model").exists()  # Closing does stop it.


async def test_each_user_has_their_own_rate_limit(app):
    offer(app, shout)
    await ask(app, "shout", "a", Caller("ann", per_minute=1))
    with pytest.raises(RateLimitedError):
        await ask(app, "shout", "a", Caller("ann", per_minute=1))
    assert (await ask(app, "shout", "a", Caller("bob", per_minute=1))).text == "A!"


async def test_a_locked_database_costs_the_history_row_but_not_the_answer(config, engine, monkeypatch):
    monkeypatch.setattr("bot.store.database.connections.LOCK_WAIT_SECONDS", 0.05)
    async with open_app(config, engine=engine) as app:
        offer(app, shout)
        with closing(sqlite3.connect(config.database)) as other:
            other.execute("BEGIN IMMEDIATE")
            reply = await ask(app, "shout", "hi")
        assert reply.text == "HI!"
        assert "locked" in reply.note
        assert (await ask(app, "shout", "hi")).note == ""


def test_names_that_no_front_could_offer_are_refused(blocking_app):
    with pytest.raises(PluginError, match="a-z, 0-9 and _"):
        offer(blocking_app.app, command("Shout-It")(lambda: None))
    with pytest.raises(PluginError, match="cannot take `json"):
        offer(blocking_app.app, command("dump")(lambda json: None))
    with pytest.raises(PluginError, match="/help is already a command of the plugin `help`"):
        offer(blocking_app.app, command("help")(lambda: None))
