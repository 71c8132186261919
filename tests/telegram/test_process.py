"""`frostline serve` as a process: signals, crashes, the webhook's port and the log."""

import signal
import sqlite3
from contextlib import closing

from benchmarks.soak import is_sound, soak
from bot.fronts.telegram.inbound.quarantine import MAX_CRASHES
from tests.races import free_port
from tests.telegram.fake_api import TOKEN
from tests.telegram.process import bot_process

TOYS = ("-m", "tests.telegram.serve_toys")


def texts(api, chat):
    return [message["text"] for message in api.drawn[chat]]


def test_sigkills_under_load_lose_nothing(tmp_path):
    outcome = soak(3, tmp_path)
    assert is_sound(outcome), outcome


def test_an_update_that_keeps_killing_the_process_is_set_aside_alone(api, ann, bob, tmp_path):
    bob.say("/nap 1")
    ann.say("/die")
    ann.say("/echo next")
    api.person(3).say("/nap 1.1")
    for _ in range(MAX_CRASHES + 1):
        with bot_process(api, tmp_path, TOYS) as process:
            assert process.wait(120) == -signal.SIGKILL
    with bot_process(api, tmp_path, TOYS):
        api.wait(lambda: len(api.drawn[1]) == 2 and api.drawn[2] and api.drawn[3])
        assert "set aside" in texts(api, 1)[0]
        assert (texts(api, 1)[1], {*texts(api, 2)}, {*texts(api, 3)}) == ("next", {"slept 1"}, {"slept 1.1"})
        with closing(sqlite3.connect(tmp_path / "data" / "frostline.db")) as database:
            kept = "SELECT user FROM telegram_inbox WHERE body LIKE '%/die%'"
            assert database.execute(kept).fetchall() == [("telegram:1",)]
            ann.say("/forget")
            api.wait(lambda: len(api.drawn[1]) == 3)
            ann.tap(api.drawn[1][-1], "Yes, go ahead")
            api.wait(lambda: len(api.drawn[1]) == 4)
            assert database.execute(kept).fetchall() == []


def test_sigterm_finishes_a_short_request_and_keeps_the_rest(api, ann, tmp_path):
    with bot_process(api, tmp_path, TOYS) as process:
        ann.say("/outlast")
        ann.say("/echo queued")
        api.wait(lambda: api.called("sendChatAction"))
        process.terminate()
        assert process.wait(60) == 0
    assert texts(api, 1) == ["outlasted"]
    with bot_process(api, tmp_path, TOYS):
        api.wait(lambda: len(api.drawn[1]) == 2)
    assert texts(api, 1) == ["outlasted", "queued"]
    assert "Traceback" not in (tmp_path / "log").read_text()


def test_a_webhook_update_survives_a_kill_and_the_log_keeps_no_secret(api, ann, tmp_path):
    port = free_port()
    settings = {
        "server__port": port,
        "telegram__webhook_url": f"http://127.0.0.1:{port}/telegram",
        "telegram__webhook_secret": "hush-hush",
        "logging__level": "debug",
    }
    fault = api.fail("sendMessage", 502, times=10**6)
    with bot_process(api, tmp_path, TOYS, **settings):
        ann.say("/echo first")
        ann.say("/echo marmalade", document=("a.txt", b"marmalade"))
        api.wait(lambda: not api.unconfirmed and len(api.called("sendMessage")) > 1)
    fault.times = 0
    with bot_process(api, tmp_path, TOYS, **settings):
        api.wait(lambda: texts(api, 1)[-1:] == ["marmalade"])
    log = (tmp_path / "log").read_text()
    assert "Bad Gateway" in log
    assert not [secret for secret in (TOKEN.partition(":")[2], "hush-hush", "marmalade") if secret in log]


def test_a_wrong_token_ends_the_program_with_the_remedy(api, tmp_path):
    with bot_process(api, tmp_path, token="123456:this-one-is-wrong") as process:
        assert process.wait(120) == 1
    log = (tmp_path / "log").read_text()
    assert "Telegram rejected the token. Set TELEGRAM_BOT_TOKEN" in log
    assert "this-one-is-wrong" not in log
    assert "Traceback" not in log


def test_the_menu_follows_a_plugin_file(api, ann, tmp_path):
    plugin = tmp_path / "data" / "plugins" / "greeting.py"
    source = 'from bot.plugin import Reply, command\n@command()\ndef {0}(): return Reply("{0} there")'
    with bot_process(api, tmp_path):
        assert "hello" not in api.wait(lambda: api.menu)
        plugin.parent.mkdir(exist_ok=True)
        plugin.write_text(source.format("hello"))
        api.wait(lambda: "hello" in api.menu)
        assert ann.ask("/hello")["text"] == "hello there"
        plugin.write_text(source.format("howdy"))
        api.wait(lambda: "howdy" in api.menu and "hello" not in api.menu)
        plugin.unlink()
        api.wait(lambda: "howdy" not in api.menu)
