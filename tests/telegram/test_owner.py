"""Who may use the bot, and what its owner can see and decide."""

import pytest
from click.testing import CliRunner

from bot.fronts.cli import main
from tests.telegram.fake_api.people import buttons
from tests.telegram.plugins import toys


@pytest.fixture
def owner(api, stopped_bot):
    stopped_bot.start(owners=9)
    return api.person(9)


@pytest.fixture
def users(config, monkeypatch):
    """`frostline users`, on its own connection beside the running bot."""
    monkeypatch.setattr("bot.core.logs.configure_logging", lambda *_, **__: None)
    return lambda *arguments, typed="": CliRunner().invoke(main, ["users", *arguments], typed).output


def test_the_owner_alone_sees_who_and_how_much_but_no_text(api, stopped_bot, owner, ann, bob, users):
    for person in (bob, bob, ann):
        person.ask("/echo xylophone")
    stopped_bot.settle()
    for listing in (owner.ask("/users")["text"], users()):
        assert "2 users, 3 requests" in listing
        assert listing.index("2 User 2: 2 requests") < listing.index("1 User 1: 1 request,")
        assert "xylophone" not in listing
    assert "There is no command" in ann.ask("/users")["text"]
    assert "private chat" in api.person(9, chat=-5).ask("/users")["text"]
    assert "/ban" in owner.ask("/help")["text"]
    assert "ban" in api.wait(lambda: api.menus.get(9))
    assert "ban" not in api.menu


def test_a_ban_stops_all_at_once_and_survives_a_restart(api, stopped_bot, owner, ann):
    ann.say("/hold a")
    ann.say("/echo waiting")
    assert toys.running["a"].wait(60)
    assert owner.ask("/ban 1")["text"] == "1 is banned."
    assert (stopped_bot.history(1), api.drawn[1]) == ([], [])
    stopped_bot.start(owners=9)
    assert "has not let you" in ann.ask("/forget")["text"]
    assert ann.inline("go") == []
    assert "is an owner" in owner.ask("/ban 9")["text"]
    assert "numeric id" in owner.ask("/ban @ann")["text"]
    owner.ask("/unban 1")
    assert ann.ask("/echo back")["text"] == "back"


def test_a_strangers_request_reaches_the_owner_once_as_two_buttons(api, stopped_bot, owner, ann, bob):
    owner.press(owner.ask("/access"), "Approval")
    assert "Access is approval" in owner.read()["text"]
    for text in ("/start", "a secret"):
        assert "I have asked its owner" in ann.ask(text)["text"]
    request = owner.read()
    assert request["text"] == "Someone asks to use the bot: User 1, id 1."
    assert [key["text"] for key in buttons(request)] == ["Allow", "Decline"]
    stopped_bot.start(owners=9)
    owner.press(request, "Allow")
    assert "has let you in" in ann.read()["text"]
    assert owner.read()["text"] == "1 may use the bot."
    assert ann.ask("/echo in")["text"] == "in"
    bob.ask("hi")
    owner.press(owner.read(), "Decline")
    assert owner.read()["text"] == "2 is banned."
    assert "has not let you" in bob.ask("/echo hi")["text"]


def test_a_whole_group_is_allowed_there_alone_and_after_an_upgrade(api, stopped_bot, owner, ann):
    owner.ask("/access listed")
    member, troll = api.person(1, chat=-5), api.person(2, chat=-5)
    member.say("/weather")
    assert "private" in member.ask("/echo hi")["text"]
    there = api.person(9, chat=-5)
    assert "Everyone may" in there.ask("/allow")["text"]
    assert there.ask("/ban", reply_to=troll.message("spam"))["text"] == "2 is banned."
    api.person(1, chat=-1005).say(migrate_from_chat_id=-5)
    stopped_bot.settle()
    assert api.person(1, chat=-1005).ask("/echo hi")["text"] == "hi"
    assert "has not let you" in api.person(2, chat=-1005).ask("/echo hi")["text"]
    assert "private" in ann.ask("/echo hi")["text"]


def test_a_list_added_to_the_config_closes_an_open_bot(api, stopped_bot, owner, ann):
    owner.ask("/access open")
    stopped_bot.start(allowed_users=-5, allowed_groups=-6)
    assert "private" in api.person(1, chat=-5).ask("/echo hi")["text"]
    assert api.person(1, chat=-5, sender_chat=-5).ask("/echo admin")["text"] == "admin"
    assert api.person(1, chat=-6).ask("/echo hi")["text"] == "hi"


def test_an_order_to_open_lapses_for_good_when_the_lists_change(stopped_bot, api, ann, bob, caplog):
    stopped_bot.start(owners=9, allowed_groups=-6)
    api.person(9).ask("/access open")
    stopped_bot.start()
    assert ann.ask("/echo in")["text"] == "in"
    assert "despite the config's lists" in caplog.text
    stopped_bot.start(allowed_users=7)
    assert "private" in ann.ask("/echo in")["text"]
    assert "they hold again" in caplog.text
    stopped_bot.start(allowed_users="[]")
    assert "private" in bob.ask("/echo in")["text"]


def test_an_order_in_reply_takes_one_sure_target_or_asks(api, stopped_bot, owner):
    owner.ask("/access listed")
    stranger, other, there = (api.person(user, chat=-1005) for user in (55, 56, 9))
    refusal = stranger.ask("/echo hi")
    there.read()
    assert there.ask("/allow", reply_to=refusal)["text"] == "55 may use the bot."
    doubtful = [
        api.person(1, chat=-1005, sender_chat=-1005).message("from an anonymous admin"),
        api.person(1, chat=-1005, sender_chat=-1007).message("a post", is_automatic_forward=True),
        other.message("another bot's") | {"from": other.user | {"is_bot": True}},
        there.ask("/echo the bot's own"),
    ]
    for replied in doubtful:
        for order in ("/allow", "/ban"):
            question = there.ask(order, reply_to=replied)
            assert question["text"].startswith("Whom do you mean?")
    stopped_bot.settle()
    assert stopped_bot.app.database.lookup("SELECT id FROM telegram_access") == [(55,)]
    there.press(question, "Ban this whole group")
    assert there.read()["text"] == "-1005 is banned."


@pytest.mark.parametrize("allowed_by", ["the config", "an owner"])
def test_a_group_that_became_a_supergroup_during_downtime_is_served(api, stopped_bot, users, allowed_by):
    users("allow", "-5" if allowed_by == "an owner" else "7")
    before, after = api.person(1, chat=-5), api.person(2, chat=-1005)
    before.say("/chain The snow came down")
    after.say("/echo first")
    before.say(migrate_to_chat_id=-1005)
    stopped_bot.start(allowed_groups=-5 if allowed_by == "the config" else -6)
    assert after.read()["text"] == "first"
    stopped_bot.settle()
    stopped_bot.start()
    assert after.ask("/chain")["text"].startswith("The snow came down")


def test_erasing_asks_first_and_leaves_no_trace(stopped_bot, config, owner, ann):
    ann.ask("/grow xylophone")
    owner.press(owner.ask("/erase 1"), "Keep")
    assert (owner.read()["text"], stopped_bot.history(1)) == ("Nothing was erased.", ["xylophone"])
    owner.press(owner.ask("/erase 1"), "Erase")
    stopped_bot.settle()
    stored = b"".join(file.read_bytes() for file in config.data_dir.glob("frostline.db*"))
    assert b"xylophone" not in stored
    assert b"User 1" not in stored


def test_the_command_line_changes_a_running_bot(api, stopped_bot, owner, ann, users):
    ann.ask("/echo hi")
    assert "now listed" in users("access", "listed")
    assert "private" in ann.ask("/echo hi")["text"]
    assert "group -5" in users("allow", "-5")
    assert api.person(1, chat=-5).ask("/echo there")["text"] == "there"
    users("ban", "1")
    assert "1 User 1 [banned]" in users()
    assert "has not been allowed in" in users("unban", "1")
    assert "Aborted" in users("erase", "1", typed="n\n")
    assert stopped_bot.history(1) == ["there", "hi"]
    users("erase", "1", "--yes")
    assert stopped_bot.history(1) == []
