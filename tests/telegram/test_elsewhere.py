"""Slow inline results and guest mode."""

import pytest

from bot.fronts.telegram.elsewhere import inline
from bot.fronts.telegram.outbound import progress
from tests.telegram.plugins import toys

pytestmark = pytest.mark.usefixtures("bot")


def shows(api, message, text):
    return api.wait(
        lambda: text in api.inline_messages[message][-1]["text"] and api.inline_messages[message][-1]
    )


def test_a_quick_command_is_offered_whole_and_a_slow_one_as_a_placeholder(api, bot, ann, monkeypatch):
    monkeypatch.setattr(inline, "DEBOUNCE_SECONDS", 0)
    query = "/segment method=search sentences=false theoldpond"
    assert ann.inline(query) == ["the old pond"]
    monkeypatch.setattr(inline, "QUICK_SECONDS", 0)
    message = ann.choose(query)
    assert api.inline_messages[message][0]["text"] == "Writing…"
    assert shows(api, message, "the old pond") == {"text": "the old pond"}
    assert bot.history(1) == []


def test_without_inline_feedback_the_senders_tap_fills_it(api, ann, bob):
    message = ann.choose('/echo note="Aside." NEW words', feedback=False)
    assert "someone else's" in bob.press_inline(message)
    ann.press_inline(message)
    assert shows(api, message, "NEW") == {"text": "NEW words"}


def test_a_placeholder_fills_in_can_be_cancelled_and_tells_of_a_restart(api, bot, ann, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    first, second = ann.choose("/hold a"), ann.choose("/hold b")
    shows(api, first, "so far: a")
    ann.press_inline(first)
    shows(api, first, "Stopped.")
    assert toys.running["b"].wait(60)
    bot.stop()
    shows(api, second, "restarted")


def test_a_query_that_cannot_run_gets_a_hint(ann):
    hints = {"": "/fix", "/sp": "/poem", "/spin ": "type the text", "/forget now": "in the chat with me"}
    for query, hint in hints.items():
        answer = ann.offered(query)
        assert not answer["results"]
        assert hint in answer["button"]["text"]


def test_a_guest_is_answered_in_place_and_never_by_the_chats_id(api, bot, ann):
    shows(api, ann.summon("@frostline_bot /echo times=2 ab"), "abab")
    shows(api, ann.summon("@Frostline_bot /echo", reply_to=ann.message("their words")), "their words")
    shows(api, ann.summon("@frostline_bot /echo times=999 word "), "does not fit here")
    for text in ("@frostline_bot hello", "@frostline_bot /forget", "@frostline_bot /history"):
        shows(api, ann.summon(text), "Put a command after my name")
    assert not api.called("sendMessage")
    bot.start(allowed_users=2, allowed_groups=-1099)
    shows(api, ann.summon("@frostline_bot /echo hi"), "This bot is private")
