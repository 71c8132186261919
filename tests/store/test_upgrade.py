"""What each release stored opens whole. The `make.py` in its folder says what that is."""

import json
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from bot.core.blocking import open_blocking
from bot.core.config import Config
from bot.core.conversation import Conversation
from bot.store.backup import restore
from bot.store.keys import Keys
from tests.telegram.fake_api import FakeTelegram
from tests.telegram.process import bot_process


@pytest.fixture(params=["schema_3", "schema_7"])
def released(request):
    return Path(__file__).with_name(request.param)


@pytest.fixture
def facts(released):
    return json.loads((released / "facts.json").read_text())


@pytest.fixture(params=["data folder", "backup"])
def upgraded(request, released, config, monkeypatch):
    monkeypatch.setenv("FROSTLINE_HISTORY__RETENTION_DAYS", "0")  # The rows age, and the test must not.
    monkeypatch.setenv("FROSTLINE_PREDICT__METHOD", "kneser-ney")
    if request.param == "backup":
        with (released / "backup.zip").open("rb") as archive:
            restore(archive, config.database)
    else:
        shutil.unpack_archive(released / "data.zip", config.data_dir)
    return Config()


def freshen(config):
    """Make the rows as young as when they were stored, with only the reminder due."""
    with closing(sqlite3.connect(config.database)) as database, database:
        database.execute("UPDATE telegram_exchanges SET at = ?", (time.time(),))
        database.execute("DELETE FROM telegram_seen")  # A new fake numbers its updates afresh.
        if database.execute("SELECT 1 FROM sqlite_schema WHERE name = 'jobs'").fetchone():
            database.execute("UPDATE jobs SET due = iif(daily, 9e9, 0), wake = iif(daily, 9e9, 0)")


def first_word(chat, line):
    return chat.say(f"/predict {line}").words[0].word


def test_history_keys_styles_phrases_and_storage_are_whole(upgraded, facts):
    with open_blocking(upgraded) as app:
        keys, ann = Keys(app.app.database), Conversation(app, "telegram:1")
        assert keys.find(facts["keys"]["revoked"]) is None
        script = Conversation(app, keys.find(facts["keys"]["script"]).user)
        assert app.app.users.stored_bytes("telegram:1") > 0

        assert [entry.text for entry in script.say("/history").entries] == ["café ☕"]
        assert [entry.text or entry.reply for entry in ann.say("/history").entries] == [
            *("my otter", "they grow purple quinces too", "we grow purple quinces here"),
            *("Count 2.", "Count 1."),
        ]
        assert first_word(ann, "my otter") == "juggles"
        assert first_word(ann, "style=kitchen the kettle") == "sings"
        assert first_word(ann, "you grow purple") == "quinces"
        assert first_word(script, "style=birds the heron") == "waits"
        assert json.loads(ann.say("/export").files[0].data)["storage"]["tally"] == {"count": 2}


def test_waiting_updates_are_answered_and_old_buttons_work(upgraded, facts, tmp_path):
    freshen(upgraded)
    with FakeTelegram() as api:
        ann = api.person(1)
        old_answer = ann.message() | {"message_id": facts["message_id"]}
        with bot_process(api, tmp_path):
            assert [ann.read(120)["text"] for _ in range(2)] == ["Stalled.", "Count 3."]
            ann.tap(old_answer, data=facts["button"]["callback_data"])
            assert ann.read()["text"] == "my otter juggles"


@pytest.mark.parametrize("released", [Path(__file__).with_name("schema_7")], ids=["schema_7"])
def test_jobs_orders_and_a_groups_poem_are_whole_and_a_line_goes_with_its_writer(upgraded, tmp_path):
    freshen(upgraded)
    with FakeTelegram() as api:
        cy, member = api.person(3), api.person(4, chat=-5)
        cy.message()
        api.admin_in.add(-5)
        with bot_process(api, tmp_path, telegram__owners=9):
            assert cy.read(120)["text"] == "Reminder: tea"
            assert "/daily the sea" in cy.ask("/jobs")["text"]
            assert "Europe/Berlin" in cy.ask("/timezone")["text"]
            assert "has not let you" in api.person(6).ask("/help")["text"]
            assert "private" in api.person(7).ask("/help")["text"]
            assert member.ask("coffee")["text"] == "Cup 2."
            assert member.ask("/chain")["text"].startswith("The quokka slept all night\nAnd woke up")

            cy.tap(cy.ask("/forget"), "Yes, go ahead")
            assert cy.read()["text"].startswith("Done.")
            assert member.ask("/chain")["text"].startswith("And woke up in the light\n\n")
            assert not [
                file for file in upgraded.data_dir.glob("frostline.db*") if b"quokka" in file.read_bytes()
            ]
