"""Groups, topics, anonymous senders, inline mode, and who may use the bot."""

import pytest

from bot.fronts.telegram.inbound import pastes
from tests.telegram.fake_api.rules import covered
from tests.telegram.plugins import toys

pytestmark = pytest.mark.usefixtures("bot")

LONG = "Geese went over in the night, calling. " * 60 + "Then quiet."


def test_the_bot_keeps_out_of_other_talk(api, bot):
    ann = api.person(1, chat=-5)
    for text in ("hello all", "/echo@other_bot hi", "/weather", "/forget@other_bot"):
        ann.say(text)
    ann.say(new_chat_title="Renamed")
    api.push(my_chat_member={"unknown": "shape"})
    assert "There is no command" in ann.ask("/weather@frostline_bot")["text"]
    bot.settle()
    assert len(api.drawn[-5]) == 1


def test_an_answer_quotes_the_command_and_pings_nobody(api):
    ann = api.person(1, chat=-5)
    message = ann.say("/echo 😀 ask @someone or me@example.org", reply_to=ann.message("earlier"))
    answer = ann.read()
    assert [(one["type"], covered(answer["text"], one)) for one in answer["entities"]] == [
        ("code", "@someone")
    ]
    assert api.called("sendMessage")[0]["reply_parameters"]["message_id"] == message["message_id"]


def test_only_the_askers_reply_answers_a_prompt(api, bot):
    ann, bob = api.person(1, chat=-5), api.person(2, chat=-5)
    prompt = ann.ask("/echo")
    assert api.called("sendMessage")[0]["reply_markup"]["selective"]
    ann.say("talk to the others")
    bob.say("butting in", reply_to=prompt)
    bot.settle()
    assert ann.ask("for the bot", reply_to=prompt)["text"] == "for the bot"


def test_nobody_presses_anothers_buttons_or_sees_a_history(api, bot):
    ann, bob = api.person(1, chat=-5), api.person(2, chat=-5)
    answer = ann.ask("/grow go")
    bot.settle()
    assert "someone else's" in bob.press(answer, "on")
    assert (bot.history(1), bot.history(2)) == (["go"], [])
    assert "private chat" in ann.ask("/history")["text"]
    assert "private chat" in ann.ask("/export")["text"]


def test_pastes_are_kept_apart_by_topic_and_sender(api, bot):
    api.privacy_mode = False
    ann, elsewhere, bob = (
        api.person(user, chat=-1005, topic=topic) for user, topic in [(1, 7), (1, 8), (2, 7)]
    )
    ann.say(f"/echo {LONG}")
    elsewhere.say("In another topic.")
    bob.say("From another person.")
    ann.say("The true ending.")
    assert bot.history(1) == [f"{LONG}\n\nThe true ending."]


def test_a_paste_that_privacy_mode_may_have_cut_gets_advice(api, monkeypatch):
    monkeypatch.setattr(pastes, "WAIT_SECONDS", 0.1)
    assert api.person(1, chat=-5).ask(f"/echo {LONG}")["text"].endswith("write to me in private.")


def test_anonymous_senders_do_not_share_a_history(api, bot):
    admin = api.person(1, chat=-1005, sender_chat=-1005)
    answer = admin.ask("/grow admins")
    api.person(2, chat=-1005, sender_chat=-1009).say("/echo a channel")
    assert (bot.history(-1005), bot.history(-1009), bot.history(1087968824)) == (
        ["admins"],
        ["a channel"],
        [],
    )
    api.anonymous_admins.add((-1005, 1))
    assert "only if I am an admin too" in admin.press(answer, "on")
    api.admin_in.add(-1005)
    assert "someone else's" in api.person(2, chat=-1005).press(answer, "on")
    admin.press(answer, "on")
    assert bot.history(-1005) == ["admins on"]


def test_an_answer_follows_a_group_that_has_moved(api):
    moved = api.person(1, chat=-1005)
    moved.message(migrate_from_chat_id=-5)
    api.migrated[-5] = -1005
    api.person(1, chat=-5).say("/grow go")
    moved.press(moved.read(), "on")
    assert moved.read()["text"] == "go on"
    assert "upgraded" in api.refused.pop()[1]


def test_personal_words_show_only_in_the_chat_with_the_bot(api, bot, ann):
    assert ann.inline("go", "sender") == [
        "go on",
        "go secret-telegram:1",
        *ann.inline("/predict go", "sender"),
    ]
    for chat_type in ("private", "group", "supergroup", "channel", None):
        assert ann.inline("/grow go", chat_type) == ["go on"]
    assert {(one["is_personal"], one["cache_time"]) for one in api.called("answerInlineQuery")} == {(True, 0)}
    assert bot.history(1) == []


def test_a_superseded_inline_query_is_dropped(api, bot, ann):
    first = ann.type("/grow slow")
    assert toys.running["slow"].wait(60)
    assert ann.inline("/grow quick") == ["quick on"]
    toys.gates["slow"].set()
    bot.stop()
    assert api.queries[first] is None


def test_the_allow_list_covers_messages_buttons_and_inline_queries(api, bot, ann, bob):
    answer = bob.ask("/grow go")
    bot.start(allowed_users=1)
    assert "allow the id 2" in bob.ask("/echo hi")["text"]
    assert "private" in bob.press(answer, "on")
    assert bob.inline("go") == []
    assert ann.ask("/echo hi")["text"] == "hi"
    assert bot.history(2) == ["go"]


def test_a_flood_is_refused_without_a_flood_of_refusals(api, bot, ann, bob):
    bot.start(requests_per_minute=3)
    for number in range(30):
        ann.say(f"/echo {number}")
    bot.settle()
    assert [message["text"][:8] for message in api.drawn[1]] == ["0", "1", "2", "Too many", "Too many"]
    assert bob.ask("/echo mine")["text"] == "mine"
