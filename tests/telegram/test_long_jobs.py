"""What shows while a request runs, and how it is stopped."""

import pytest

from bot.fronts.telegram.inbound import answers, intake
from bot.fronts.telegram.outbound import progress
from tests.telegram.fake_api.people import buttons
from tests.telegram.plugins import toys

pytestmark = pytest.mark.usefixtures("bot")


@pytest.fixture(autouse=True)
def hasty(stopped_bot, monkeypatch):
    for name in ("QUIET_SECONDS", "EDIT_SECONDS", "PRIVATE_EDIT_SECONDS"):
        monkeypatch.setattr(progress, name, 0)
    monkeypatch.setattr(progress, "TICK_SECONDS", 0.05)


def standing(api, bot, chat):
    bot.settle()
    return [message["text"] for message in api.chats[chat].values()]


def preview(api, chat):
    return api.wait(lambda: [message for message in api.drawn[chat] if "Holding" in message["text"]])[0]


def test_in_private_a_draft_gives_way_to_a_message_that_can_cancel(api, bot, ann, monkeypatch):
    ann.say("/hold a")
    api.wait(lambda: api.called("sendMessageDraft") and api.called("sendChatAction"))
    assert api.called("sendMessageDraft")[0]["text"] == "so far: a\n\nHolding: 25%"
    monkeypatch.setattr(progress, "DRAFT_SECONDS", 0)
    ann.press(ann.read(), "Cancel")
    assert (standing(api, bot, 1), bot.history(1)) == (["Stopped."], [])


def test_in_a_group_the_text_fills_in_and_only_its_asker_cancels(api, bot):
    ann, bob = (api.person(user, chat=-1005, topic=7) for user in (1, 2))
    ann.say("/hold a")
    status = preview(api, -1005)
    assert (status["text"], status["message_thread_id"]) == ("so far: a\n\nHolding: 25%", 7)
    assert "someone else's" in bob.press(status, "Cancel")
    toys.gates["a"].set()
    assert standing(api, bot, -1005) == ["released a"]
    assert "no longer running" in ann.press(status, "Cancel")


def test_cancel_overtakes_the_queue_and_spares_what_waits(api, bot, ann, monkeypatch):
    monkeypatch.setattr(intake, "QUEUED_SECONDS", 0)
    ann.say("/hold a")
    assert toys.running["a"].wait(60)
    assert "after your earlier request" in ann.ask("/echo next")["text"]
    ann.say("/cancel")
    assert standing(api, bot, 1)[1:] == ["Stopped.", "next"]


def test_a_shortcut_runs_the_request_again_with_its_options(api, bot, ann):
    status = ann.ask("/toil a")
    assert [key["text"] for key in buttons(status)] == ["Quick", "Cancel"]
    ann.press(status, "Quick")
    assert standing(api, bot, 1) == bot.history(1) == ["quick a"]


def test_a_preview_does_not_give_away_a_spoiler(api):
    api.person(1, chat=-5).say("/hold dies", entities=[{"type": "spoiler", "offset": 6, "length": 4}])
    assert preview(api, -5)["text"] == "Holding: 25%"


@pytest.mark.filterwarnings("ignore:.*attribute `retry_after`")
def test_drafts_wait_out_a_429(api, bot, ann, bob):
    api.fail("sendMessageDraft", 429, chat=1, retry_after=3600)
    ann.say("/hold a")
    api.wait(lambda: api.called("sendMessageDraft"))
    bob.ask("/nap 0.5")
    assert [call["chat_id"] for call in api.called("sendMessageDraft")].count(1) == 1


def test_a_quick_request_overtakes_its_senders_slow_ones_and_the_rest_keep_their_order(
    api, bot, ann, monkeypatch
):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 50)
    monkeypatch.setattr(answers, "STEP_ASIDE_SECONDS", 0)
    ann.say("/hold a")
    ann.say("/hold b")
    suggested = ann.ask("/predict one of")
    ann.press(suggested, buttons(suggested)[0]["text"])
    assert ann.read()["text"].startswith("one of ")
    assert not toys.running["b"].is_set()

    ann.say("/learn")
    ann.say("/predict the last")
    for name in "ba":
        toys.gates[name].set()
    starts = [text[:10] for text in standing(api, bot, 1)[1:]]
    assert starts[:3] == ["released a", "released b", "Learning i"]
    assert starts[3].startswith("the last")


def test_an_edit_waits_for_the_slow_request_that_it_changes(api, bot, ann, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 50)
    monkeypatch.setattr(answers, "STEP_ASIDE_SECONDS", 0)
    message = ann.say("/hold a")
    ann.ask("/predict one of")
    ann.edit(message, "/echo changed")
    api.wait(lambda: not api.unconfirmed)
    toys.gates["a"].set()
    assert standing(api, bot, 1)[1:] == ["changed"]
