"""Order, fairness, and what happens when Telegram or the database fails."""

import json
import sqlite3
import time
from contextlib import closing

import pytest

from bot.fronts.telegram import check_token, front, run_telegram
from bot.fronts.telegram.client import api as api_module
from bot.store.database import connections
from engine import FrostlineError
from tests.telegram.conftest import until
from tests.telegram.fake_api import TOKEN
from tests.telegram.plugins import toys

SECRET = "a-webhook_secret"
LONG = "Rain on the tin roof, all afternoon. " * 60 + "It stopped."


def texts(api, chat):
    return [message["text"] for message in api.drawn[chat]]


def test_one_user_stays_in_order_and_holds_up_nobody(api, bot, ann, bob):
    ann.say("/hold a")
    ann.say("/echo after")
    assert bob.ask("/echo meanwhile")["text"] == "meanwhile"
    toys.gates["a"].set()
    bot.settle()
    assert texts(api, 1) == ["released a", "after"]


def test_a_crowd_on_a_slow_command_waits_and_leaves_room(api, stopped_bot, ann, monkeypatch):
    monkeypatch.setenv("FROSTLINE_LIMITS__MAX_REQUESTS", "16")
    bot = stopped_bot.start()
    for user in range(10, 40):
        api.person(user).say("/hold a")
    assert ann.ask("/echo quick")["text"] == "quick"
    toys.gates["a"].set()
    bot.settle()
    assert all(texts(api, user) == ["released a"] for user in range(10, 40))


def test_a_thousand_updates_can_wait(api, bot, ann):
    ann.say("/hold a")
    for _ in range(1000):
        ann.say("/echo later")
    api.wait(lambda: not api.unconfirmed)
    assert (bot.front.backlog, texts(api, 1)) == (1001, [])


def test_a_full_backlog_answers_busy(api, bot, ann, bob):
    bot.start(max_backlog=2)
    ann.say("/hold a")
    ann.say("/echo waits")
    assert "busy" in bob.ask("/echo one too many")["text"]
    toys.gates["a"].set()
    bot.settle()
    assert bob.ask("/echo now")["text"] == "now"


def test_one_user_cannot_fill_the_backlog(bot, ann, bob):
    bot.start(max_backlog=60)
    for _ in range(70):
        ann.say("/hold a")
    assert "busy" in ann.read()["text"]
    assert bob.ask("/echo mine")["text"] == "mine"


def test_a_redelivery_is_ignored_but_a_lower_id_is_not(api, bot, ann):
    update = api.push(message=ann.message("/echo once"))
    bot.settle()
    bot.start()
    api.push(**update)
    bot.settle()
    api.push(update_id=5, message=ann.message("/echo renumbered"))
    assert bot.history(1) == ["renumbered", "once"]
    assert texts(api, 1) == ["once", "renumbered"]
    api.wait(lambda: "offset" not in api.called("getUpdates")[-1])
    assert all(poll["allowed_updates"] for poll in api.called("getUpdates"))


def test_a_paste_cut_off_by_a_restart_is_finished_whole(api, bot, ann, monkeypatch):
    monkeypatch.setattr(front, "GRACE_SECONDS", 0)
    parts = [ann.message(text) for text in (f"/echo {LONG}", LONG, "The end.")]
    api.push(message=parts[0])
    api.push(message=parts[1])
    api.wait(lambda: not api.unconfirmed)
    bot.start()
    api.push(message=parts[2])
    assert bot.history(1) == [f"{LONG}\n\n{LONG}\n\nThe end."]


def test_forget_erases_what_came_before_it_and_keeps_what_came_after(api, bot, config, ann, monkeypatch):
    monkeypatch.setattr(front, "GRACE_SECONDS", 0)
    before = api.push(message=ann.message("/grow xylophone"))
    answer = ann.read()
    ann.tap(ann.ask("/forget"), "Yes, go ahead")
    for text in ("/hold a", "/echo afterwards"):
        ann.say(text)
    assert toys.running["a"].wait(60)
    assert not any(b"xylophone" in file.read_bytes() for file in config.data_dir.glob("frostline.db*"))
    bot.start()
    toys.gates["a"].set()
    bot.settle()
    api.push(**before)
    assert "expired" in ann.press(answer, "on")
    assert bot.history(1) == ["afterwards", "released a"]


def test_forget_leaves_no_trace_of_the_user(api, bot, config):
    someone = api.person(987654321)
    someone.ask("/grow words")
    someone.press(someone.ask("/forget"), "Yes, go ahead")
    bot.settle()
    assert not any(b"987654321" in file.read_bytes() for file in config.data_dir.glob("frostline.db*"))


@pytest.mark.filterwarnings("ignore:.*attribute `retry_after`")
def test_a_429_is_waited_out_by_that_chat_alone(api, bot, ann, bob):
    api.fail("sendMessage", 429, chat=1, retry_after=3600)
    api.fail("sendMessage", 429, chat=2, retry_after=1)
    ann.say("/echo first")
    api.wait(lambda: api.called("sendMessage"))
    assert bob.ask("/echo second")["text"] == "second"
    assert [call["chat_id"] for call in api.called("sendMessage")] == [1, 2, 2]


@pytest.mark.parametrize("method", ["getMe", "getUpdates", "getFile", "documents/file0", "sendMessage"])
def test_a_5xx_is_tried_again_and_its_page_is_not_logged(api, stopped_bot, ann, caplog, method):
    api.fail(method, 502, times=3)
    stopped_bot.start()
    assert ann.ask("/echo", document=("a.txt", b"through"))["text"] == "through"
    assert "Bad Gateway" in caplog.text
    assert TOKEN not in caplog.text


def test_a_send_that_times_out_is_repeated_but_not_for_ever(api, stopped_bot, ann, monkeypatch):
    monkeypatch.setattr(api_module, "TIMEOUT", 0.5)
    api.fail("sendMessage", stall=60, times=1000)
    bot = stopped_bot.start()
    api.wait(lambda: api.called("getUpdates"))
    monkeypatch.setattr(api_module, "MAX_TIMEOUTS", 1)
    ann.say("/echo slow")
    assert bot.history(1) == ["slow"]
    assert set(api.wait(lambda: texts(api, 1))) == {"slow"}


def test_a_hopeless_send_is_not_repeated(api, bot, ann):
    api.fail("sendMessage", 400)
    ann.say("/echo lost")
    assert ann.ask("/echo next")["text"] == "next"
    assert len(api.called("sendMessage")) == 2


def test_an_outage_at_start_and_another_mid_request(api, stopped_bot, ann, monkeypatch):
    monkeypatch.setattr(api_module, "MAX_FAILURES", 2)
    ann.say("/hold a")
    with api.outage():
        stopped_bot.start()
        api.wait(lambda: len(api.called("getMe")) > 3)
    assert toys.running["a"].wait(60)
    with api.outage():
        toys.gates["a"].set()
        api.wait(lambda: len(api.called("sendMessage")) > 5)
    assert ann.read()["text"] == "released a"


def test_a_second_poller_is_reported_and_outlasted(api, bot, ann, caplog):
    def interrupted():
        api.respond(f"/bot{TOKEN}/getUpdates", {"timeout": 1})  # It may fall between two of the bot's.
        return "Another program is taking this bot's updates" in caplog.text

    until(interrupted)
    assert ann.ask("/echo still here")["text"] == "still here"


def test_a_second_front_on_one_data_folder_is_refused(bot):
    with pytest.raises(FrostlineError, match="Another Frostline is serving"):
        bot.run(run_telegram(bot.app, TOKEN).__aenter__())


def test_a_revoked_token_is_fatal(api, bot, ann):
    assert bot.run(check_token(bot.app.config, TOKEN)) == "@frostline_bot"
    ann.ask("/echo hi")
    bot.settle()
    api.token = "1:another"
    for failing in (
        bot.front.failed(),
        check_token(bot.app.config, TOKEN),
        check_token(bot.app.config, "oops"),
    ):
        with pytest.raises(FrostlineError, match="Telegram rejected the token"):
            bot.run(failing)
    api.refused.clear()


def test_nothing_is_confirmed_while_the_database_is_locked(
    api, stopped_bot, config, ann, caplog, monkeypatch
):
    monkeypatch.setattr(connections, "LOCK_WAIT_SECONDS", 0.05)
    bot = stopped_bot.start()
    with closing(sqlite3.connect(config.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        ann.say("/echo patient")
        until(lambda: caplog.text.count("database is locked") > 3)
        assert api.unconfirmed
    assert bot.history(1) == texts(api, 1) == ["patient"]


def limit_pages(bot, pages):
    """SQLite fails at this limit exactly as it does on a full disk."""
    bot.run(bot.app.database.read(f"PRAGMA max_page_count = {pages}"))


def test_nothing_is_confirmed_while_the_disk_is_full(api, bot, ann, caplog):
    limit_pages(bot, 1)
    ann.say("/grow " + "é" * 4000)
    until(lambda: caplog.text.count("disk is full") > 2)
    assert api.unconfirmed
    limit_pages(bot, 10**6)
    assert bot.history(1) == texts(api, 1) == ["é" * 4000]


def test_a_webhook_call_succeeds_only_once_its_update_is_stored(api, stopped_bot, ann):
    def post(secret, body):
        return bot.run(bot.front.receive(secret, body))

    bot = stopped_bot.start(webhook_url="http://127.0.0.1:9/telegram", webhook_secret=SECRET)
    assert api.wait(lambda: api.webhook)[1] == SECRET
    body = json.dumps({"update_id": 1, "message": ann.message("/grow " + "é" * 4000)}).encode()
    assert [post(secret, body) for secret in (None, "", "wrong", "sécret")] == [403] * 4
    assert [post(SECRET, bad) for bad in (b"", b"[]", b"{}", b'{"update_id": "1"}', b"\xff")] == [400] * 5
    assert post(SECRET, b'{"update_id": 2, "message": {"chat": 1}}') == 200
    limit_pages(bot, 1)
    assert post(SECRET, body) == 503
    limit_pages(bot, 10**6)
    assert [post(SECRET, body), post(SECRET, body)] == [200, 200]
    assert bot.history(1) == texts(api, 1) == ["é" * 4000]
    assert not api.called("getUpdates")


def test_a_webhook_that_telegram_refuses_is_fatal(api, stopped_bot):
    bot = stopped_bot.start(webhook_url="https://bot.invalid/telegram", webhook_secret=SECRET)
    with pytest.raises(FrostlineError, match=r"telegram\.webhook_url.*resolve host"):
        bot.run(bot.front.failed())
    api.refused.clear()


def test_polling_removes_an_old_webhook_and_admits_no_calls(api, stopped_bot, ann):
    api.webhook = ("http://127.0.0.1:9/old", "")
    bot = stopped_bot.start(webhook_secret=SECRET)
    assert ann.ask("/echo polled")["text"] == "polled"
    assert bot.run(bot.front.receive(SECRET, b"{}")) == 403


def test_paced_sends_meet_no_429(api, stopped_bot, ann):
    bot = stopped_bot.start(pacing=True)
    api.flood_control_from = time.monotonic()
    ann.say("/echo times=2600 word  ")
    for user in range(10, 55):
        api.person(user).say("/echo hi")
    bot.settle()
    assert (sum(map(len, api.drawn.values())), api.refused) == (49, [])
