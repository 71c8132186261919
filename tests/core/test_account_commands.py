import json
import sqlite3
import time
from contextlib import closing

import pytest

from bot.core.app import open_app
from bot.core.blocking import open_blocking
from bot.core.config import Config
from bot.core.conversation import Conversation
from bot.core.housekeeping import expire_revoked_keys
from bot.plugin import Button, Reply, command
from bot.store.keys import Keys
from engine import Engine, File, InputError
from tests.core.test_dispatcher import offer

QUICK = "/predict method=kneser-ney"


def test_history_is_paged_and_is_ones_own(chat, blocking_app):
    for number in range(7):
        chat.say(f"{QUICK} note {number}")
    assert [entry.text for entry in chat.say("/history").entries] == [f"note {n}" for n in (6, 5, 4, 3, 2)]
    older = chat.press("Older ›")
    assert f"{QUICK} note 0" in older.text
    assert [button.label for button in chat.buttons] == ["‹ Newer"]
    assert Conversation(blocking_app, "stranger").say("/history").entries == []


@pytest.mark.parametrize("line", ["/history", "/export"])
def test_what_is_stored_is_never_shown_in_a_group(blocking_app, line):
    with pytest.raises(InputError, match="private chat"):
        Conversation(blocking_app, "tester", private=False).say(line)


def test_style_and_history_survive_a_restart_and_are_exported(config, engine):
    with open_blocking(config, engine=engine) as app:
        Conversation(app, "ann").say("/style news")
        Conversation(app, "ann").say(f"{QUICK} =SUM(A1) 🙂")
    with open_blocking(config, engine=engine) as app:
        exported = json.loads(Conversation(app, "ann").say("/export").files[0].data)
    assert exported["style"] == "news"
    assert [entry["text"] for entry in exported["history"]] == ["=SUM(A1) 🙂"]


def test_a_long_history_is_exported_whole_in_parts(chat, monkeypatch):
    monkeypatch.setattr("bot.plugins.account.PART_BYTES", 500)
    monkeypatch.setattr("bot.plugins.account.BATCH_SIZE", 2)
    notes = [f"note {number}" for number in range(10)]
    for note in notes:
        chat.say(f"{QUICK} {note}")
    replies = [chat.say("/export")]
    while (skip := replies[-1].next_skip) is not None:
        assert f"skip={skip}" in replies[-1].note
        replies.append(chat.press("Next part"))
    parts = {file.name: json.loads(file.data) for reply in replies for file in reply.files}
    assert len(parts) == len(replies) > 2
    assert [entry["text"] for part in parts.values() for entry in part["history"]] == notes[::-1]
    assert not chat.buttons


def test_forget_leaves_no_trace_on_disk_and_spares_others(chat, blocking_app, config):
    other = Conversation(blocking_app, "other")
    chat.say("/learn on")
    for number in range(40):
        chat.say(f"{QUICK} my quokka {number} " + "pads the row " * number)
        other.say(f"{QUICK} my wombat {number}")
    chat.say("/forget")
    chat.press("Yes, go ahead")
    on_disk = b"".join(path.read_bytes() for path in config.data_dir.glob("frostline.db*"))
    assert b"quokka" not in on_disk
    assert b"tester" not in on_disk
    assert other.say("/history").entries[0].text == "my wombat 39"


@pytest.mark.parametrize("line", ["/forget my last one", "/history 2"])
def test_words_that_a_command_cannot_heed_are_refused(chat, line):
    chat.say(f"{QUICK} kept")
    with pytest.raises(InputError, match="takes no text"):
        chat.say(line)
    assert chat.say("/history").entries
    assert chat.say("/start from-a-link").buttons


def test_an_option_after_the_text_is_pointed_out(chat):
    assert "top=5 was read as text" in chat.say(f"{QUICK} one of top=5").note
    assert not chat.say(f"{QUICK} top=5 so x=5").note


def test_a_command_with_no_text_asks_for_it(chat):
    assert chat.say("/segment").follow_up
    assert chat.say("coldmorning").text == "cold morning"


def test_cancel_ends_the_waiting(chat):
    chat.say("/segment")
    chat.say("/cancel")
    with pytest.raises(InputError, match="Start with a command"):
        chat.say("coldmorning")


def test_history_shows_a_predictions_words_and_no_plumbing(chat):
    chat.say(f"{QUICK} one of")
    words = [suggestion.word for suggestion in chat.press("the").words]
    assert chat.say("/history").text.splitlines()[1:] == [f"{QUICK} one of the", f"→ {', '.join(words)}"]


def test_help_lists_every_command_and_explains_one(chat, blocking_app):
    listing = chat.say("/help")
    assert all(f"/{name} — " in listing.text for name in blocking_app.app.registry.names())
    assert all(listing.text[mark.start] == "/" for mark in listing.marks)
    assert "• form" in chat.say("/help /poem").text
    with pytest.raises(InputError, match="no command /nope"):
        chat.say("/help nope")


def test_start_offers_examples_that_work(chat):
    chat.say("/start")
    assert chat.press("Suggest the next word").words


@pytest.mark.parametrize("line", ["/forget", "/history clear=true"])
def test_nothing_is_erased_without_a_yes(chat, line):
    chat.say(f"{QUICK} kept")
    assert "cannot be undone" in chat.say(line).text
    assert chat.press("No").text == "Nothing was changed."
    assert chat.say("/history").entries
    chat.say(line)
    chat.press("Yes, go ahead")
    assert not chat.say("/history").entries


def test_a_yes_serves_one_request_of_a_destructive_plugin(chat, blocking_app):
    wiped = []

    @command(destructive=True)
    def wipe() -> Reply:
        """Wipe it."""
        wiped.append(True)
        return Reply("Wiped.", buttons=[[Button("Again")]])

    offer(blocking_app.app, wipe)
    chat.say("/wipe")
    assert chat.press("Yes, go ahead").text == "Wiped."
    assert "cannot be undone" in chat.press("Again").text
    assert wiped == [True]


def test_export_holds_private_styles_text_and_every_tables_rows(config, monkeypatch):
    with open_blocking(config) as app:
        chat = Conversation(app, "ann")
        chat.say("/train short", File(name="a.txt", data=b"my otter juggles"))
        chat.say("/train wordy", File(name="a.txt", data=b"my heron waits alone\n" * 200))
        with closing(sqlite3.connect(config.database)) as database:
            database.executescript(
                "CREATE TABLE later (user, note); INSERT INTO later VALUES ('ann', 'mine'), ('bob', 'his')"
            )
        monkeypatch.setattr("bot.plugins.account.PART_BYTES", 2000)
        exported = json.loads(chat.say("/export").files[0].data)
        assert exported["records"] == {"later": [{"note": "mine"}]}
        assert exported["style_texts"] == {"short": "my otter juggles\n"}
        assert chat.press("Text of wordy").files[0].data.count(b"my heron waits alone") == 200
        with pytest.raises(InputError, match="no private style"):
            Conversation(app, "bob").say("/export style=short")


def test_a_full_quota_costs_the_history_row_but_not_the_answer(config, engine):
    with open_blocking(Config(storage={"user_mb": 1}), engine=engine) as app:
        chat = Conversation(app, "ann")
        notes = [chat.say(f"{QUICK} {'🙂' * 99_000}").note for _ in range(3)]
        assert ["not in your history" in note for note in notes] == [False, False, True]
        assert "/history clear=true" in notes[-1]


def test_privacy_says_where_text_goes(chat, config):
    assert "goes to no model service" in chat.say("/privacy").text
    remote = Config(models={"remote": {"url": "http://user:secret@127.0.0.1:9/v1", "model": "any"}})
    with open_blocking(remote, engine=Engine(remote)) as app:
        text = Conversation(app, "ann").say("/privacy").text
    assert ("model server at 127.0.0.1." in text, "no model service" in text) == (True, False)


async def test_a_revoked_keys_styles_go_when_its_history_does(config):
    async with open_app(config) as app:
        keys = Keys(app.database)
        user = keys.find(await keys.create("gone")).user
        app.engine.train("mine", [File(name="a.txt", data=b"we like tea")], user)
        for days, kept in [(364, True), (366, False)]:
            await app.database.write(("UPDATE api_keys SET revoked = ?", (time.time() - days * 86_400,)))
            await expire_revoked_keys(app.services, app.database)
            assert any(style.private for style in app.engine.styles(user)) == kept
