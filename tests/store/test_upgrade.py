"""What the release with schema 3 stored opens whole. `schema_3/make.py` says what is in it."""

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

RELEASED = Path(__file__).with_name("schema_3")
FACTS = json.loads((RELEASED / "facts.json").read_text())


@pytest.fixture(params=["data folder", "backup"])
def upgraded(request, config, monkeypatch):
    monkeypatch.setenv("FROSTLINE_HISTORY__RETENTION_DAYS", "0")  # The rows age, and the test must not.
    monkeypatch.setenv("FROSTLINE_PREDICT__METHOD", "kneser-ney")
    if request.param == "backup":
        with (RELEASED / "backup.zip").open("rb") as archive:
            restore(archive, config.database)
    else:
        shutil.unpack_archive(RELEASED / "data.zip", config.data_dir)
    return Config()


def first_word(chat, line):
    return chat.say(f"/predict {line}").words[0].word


def test_history_keys_styles_phrases_and_storage_are_whole(upgraded):
    with open_blocking(upgraded) as app:
        keys, ann = Keys(app.app.database), Conversation(app, "telegram:1")
        assert keys.find(FACTS["keys"]["revoked"]) is None
        script = Conversation(app, keys.find(FACTS["keys"]["script"]).user)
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


def test_waiting_updates_are_answered_and_old_buttons_work(upgraded, tmp_path):
    with closing(sqlite3.connect(upgraded.database)) as database, database:
        database.execute("UPDATE telegram_exchanges SET at = ?", (time.time(),))
        database.execute("DELETE FROM telegram_seen")  # A new fake numbers its updates afresh.
    with FakeTelegram() as api:
        ann = api.person(1)
        old_answer = ann.message() | {"message_id": FACTS["message_id"]}
        with bot_process(api, tmp_path):
            assert [ann.read(120)["text"] for _ in range(2)] == ["Stalled.", "Count 3."]
            ann.tap(old_answer, data=FACTS["button"]["callback_data"])
            assert ann.read()["text"] == "my otter juggles"
