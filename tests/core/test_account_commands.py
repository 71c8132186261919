import json

import pytest

from bot.core.blocking import open_blocking
from bot.core.conversation import Conversation
from engine import InputError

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
    assert chat.press("Try /predict").words
