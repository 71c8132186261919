"""What a plugin can do from its own process, and what its failures cost."""

import asyncio
import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from bot.contract.request import Request
from bot.core.app import open_app
from bot.core.blocking import open_blocking
from bot.core.caller import Caller
from bot.core.config import Config
from bot.core.conversation import Conversation
from bot.core.errors import BusyError, CommandFailedError, DeadlineError
from bot.core.isolation import pool
from engine import File, InputError, Progress
from tests.isolation.support import drop_in, eventually, is_running

PROBE = """
    import engine.work

    class Settings(PluginSettings):
        greeting: str = "hello"

    class Counted(Reply):
        count: int

    @command()
    async def count(ctx: Context, settings: Settings) -> Counted:
        count = await asyncio.to_thread(ctx.storage.get, "count", 0) + 1
        ctx.storage.set("count", count)
        ctx.progress("Counting", count, 10)
        return Counted(settings.greeting, count=count, buttons=[[Button("Again")]])

    @command(files=[".bin"])
    def flip(file: File) -> Reply:
        return Reply("Done.", files=[File(name=file.name, data=file.data[::-1])])

    @command()
    def guess(text: str, ctx: Context) -> Reply:
        best = ctx.engine.predict(text, style=ctx.style(), method="kneser-ney").words[0]
        return Reply(best.word, heavy="numpy" in sys.modules)

    @command()
    def pid() -> Reply:
        return Reply(str(os.getpid()))

    @command()
    def peek(ctx: Context) -> Reply:
        print('["result", {"text": "forged"}]')
        os.write(1, b"raw bytes")
        return Reply(f"{os.environ} {ctx.engine.settings!r} {sys.argv} {sys.stdin.read()}")

    @command()
    def misbehave(text: str) -> Reply:
        if text == "swordfish":
            raise ValueError(f"cannot read {text}")
        {"quits": sys.exit, "exits": lambda: os._exit(3), "faults": os.abort}[text]()

    @command(deadline=1)
    def load() -> Reply:
        with engine.work.loading():
            time.sleep(1.5)
        return Reply("loaded")

    @command(deadline=1)
    def spin_up(text: str) -> Reply:
        stick(text)

    @command()
    def stick(text: str) -> Reply:
        helper = subprocess.Popen(["sleep", "600"])
        Path(text).write_text(f"{os.getpid()} {helper.pid}")
        re.match("(a+)+$", "a" * 99 + "b")  # It never lets go of the GIL.

    @command()
    def wait_for(text: str) -> Reply:
        Path(f"{text}.{os.getpid()}").touch()
        while not Path(text).exists():
            time.sleep(0.02)
        return Reply("came")

    kept = []

    @command()
    def keep(ctx: Context) -> Reply:
        kept.append(ctx)
        return Reply(str(kept[0].storage.get("count")))
"""


@pytest.fixture(autouse=True)
def probe(config):
    return drop_in(config, "probe.py", PROBE)


def pids_in(path):
    return eventually(lambda: path.exists() and path.read_text().split())


def test_storage_is_per_user_and_covered_by_export_and_forget(chat, blocking_app):
    seen = []
    assert chat.say("/count", on_progress=seen.append).count == 1
    assert chat.press("Again").count == 2
    assert seen == [Progress("Counting", 1, 10)]
    assert Conversation(blocking_app, "other").say("/count").count == 1
    assert json.loads(chat.say("/export").files[0].data)["storage"] == {"probe": {"count": 2}}
    chat.say("/forget")
    chat.press("Yes, go ahead")
    assert chat.say("/count").as_json()["count"] == 1
    assert blocking_app.app.registry["count"].reply_schema()["properties"]["count"]["type"] == "integer"


def test_a_large_file_makes_the_trip_both_ways(chat):
    data = bytes(range(256)) * 20_000
    assert chat.say("/flip", File(name="a.bin", data=data)).files == [File(name="a.bin", data=data[::-1])]


def test_it_uses_the_bots_engine_and_the_users_private_style(chat, engine):
    engine.train("moth", [File(name="a.txt", data=b"The lantern hums.\n" * 200)], "tester")
    chat.say("/style moth")
    reply = chat.say("/guess The lantern")
    chat.say("/forget")
    chat.press("Yes, go ahead")
    assert (reply.text, reply.heavy) == ("hums", False)


def test_a_refusal_keeps_its_class_and_the_process(chat, blocking_app):
    before = chat.say("/pid").text
    with pytest.raises(InputError, match="There is no option `loud`"):
        blocking_app.ask(Request(command="pid", options={"loud": 1}), Caller("tester"))
    assert chat.say("/pid").text == before


def test_a_crash_costs_one_request(chat, caplog):
    crashes = {
        "swordfish": "ValueError: cannot read …",
        "quits": "SystemExit",
        "exits": "exited with status 3",
        "faults": "in misbehave",
    }
    for how, logged in crashes.items():
        caplog.clear()
        pid = chat.say("/pid").text
        with pytest.raises(CommandFailedError, match=r"^/misbehave failed\. The operator's log"):
            chat.say(f"/misbehave {how}")
        assert logged in caplog.text
        assert "swordfish" not in caplog.text
        assert not is_running(pid)
    assert chat.say("/count").count == 1


def test_a_traceback_starts_in_the_plugin(frostline, probe):
    logged = frostline("misbehave", "swordfish", status=1).stderr
    assert re.findall(r'File "(.*)"', logged) == [str(probe)]


def test_a_hang_is_killed_with_all_that_it_started(chat, caplog, tmp_path):
    def hang():
        """On a busy machine, the deadline may come before the hang does."""
        with pytest.raises(DeadlineError):
            chat.say(f"/spin_up {tmp_path / 'pids'}")
        return "in stick" in caplog.text and (tmp_path / "pids").exists()

    eventually(hang)
    pids = pids_in(tmp_path / "pids")
    eventually(lambda: not any(map(is_running, pids)))


def test_loading_is_off_the_clock(chat):
    def load():
        """It loads for longer than its deadline, so one success is proof. A failure may be a busy machine."""
        with suppress(DeadlineError):
            return chat.say("/load").text

    assert eventually(load) == "loaded"


def test_a_hang_does_not_hold_up_the_same_plugins_other_requests(chat, blocking_app, tmp_path):
    with ThreadPoolExecutor() as threads:
        slow = threads.submit(Conversation(blocking_app, "slow").say, f"/wait_for {tmp_path / 'go'}")
        eventually(lambda: list(tmp_path.glob("go.*")))
        assert chat.say("/count").count == 1
        (tmp_path / "go").touch()
        assert slow.result().text == "came"


async def test_a_flood_takes_few_processes_and_leaves_room_for_other_commands(monkeypatch, engine, tmp_path):
    monkeypatch.setattr("bot.core.scheduling.scheduler.MAX_PROCESSES", 2)
    monkeypatch.setenv("FROSTLINE_LIMITS__MAX_REQUESTS", "200")
    async with open_app(Config(), engine=engine) as app:
        await asyncio.to_thread(app.registry.third_party)
        request = Request(command="wait_for", text=str(tmp_path / "go"))
        flood = [asyncio.create_task(app.dispatcher.dispatch(request, Caller("a"))) for _ in range(100)]
        await asyncio.to_thread(eventually, lambda: len(list(tmp_path.glob("go.*"))) == 2)
        with pytest.raises(BusyError):
            await app.dispatcher.dispatch(request, Caller("b"))
        assert (await app.dispatcher.dispatch(Request(command="privacy"), Caller("b"))).text
        (tmp_path / "go").touch()
        assert {reply.text for reply in await asyncio.gather(*flood)} == {"came"}
    assert len(list(tmp_path.glob("go.*"))) == 2


def test_a_context_dies_with_its_request(chat, blocking_app, caplog):
    chat.say("/keep")
    with pytest.raises(CommandFailedError):
        Conversation(blocking_app, "other").say("/keep")
    assert "only until its command returns" in caplog.text


def test_idle_processes_are_ended_and_replaced_on_demand(config, engine, monkeypatch):
    with open_blocking(config, long_running=True, engine=engine) as app:
        chat = Conversation(app, "tester")
        first = chat.say("/pid").text
        with monkeypatch.context() as patch:
            patch.setattr(pool, "IDLE_SECONDS", 0)
            eventually(lambda: not is_running(first))
        second = chat.say("/pid").text
    assert not is_running(second)


def test_it_gets_its_settings_but_no_secret_and_cannot_print_into_the_replies(frostline, monkeypatch):
    secrets = {
        "TELEGRAM_BOT_TOKEN": "12345:first-secret",
        "TOKEN_AGAIN": "bot12345:first-secret",
        "FROSTLINE_TELEGRAM__WEBHOOK_SECRET": "second-secret",
        "FROSTLINE_BROKER__URL": "redis://:third-secret@127.0.0.1:9/0",
        "FROSTLINE_PLUGINS__OTHER__KEY": "fourth-secret",
    }
    for name, value in (secrets | {"FROSTLINE_PLUGINS__PROBE__GREETING": "hi", "ITS_OWN": "x"}).items():
        monkeypatch.setenv(name, value)
    done = frostline("batch", stdin='{"command": "peek"}\n{"command": "count"}\n')
    peeked, counted = map(json.loads, done.stdout.splitlines())
    assert "ITS_OWN" in peeked["text"]
    assert "-secret" not in peeked["text"]
    assert counted["text"] == "hi"
    assert "forged" in done.stderr
    assert "plugins.other, but there is no such plugin" in done.stderr


def test_children_die_when_the_bot_is_killed(tmp_path):
    with subprocess.Popen([sys.executable, "-m", "bot", "stick", tmp_path / "pids"], cwd=tmp_path) as bot:
        try:
            pids = pids_in(tmp_path / "pids")
            assert all(map(is_running, pids))
        finally:
            bot.kill()
    eventually(lambda: not any(map(is_running, pids)))
