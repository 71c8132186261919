"""What a newcomer meets, in private and in a group."""

import pytest

from bot.contract.command import Command
from bot.fronts.telegram.inbound import pastes
from bot.plugin import File, Reply, command
from tests.telegram.fake_api.people import buttons

pytestmark = pytest.mark.usefixtures("bot")


def plug_in(bot, function):
    bot.loop.call_soon_threadsafe(
        bot.app.registry.set, function.__name__, [Command(function, function.__name__, {})]
    )


def test_a_greeting_gets_the_jobs_with_examples_to_tap(ann):
    start = ann.ask("Hi, what can you do?")
    assert "/fix — Correct" in start["text"]
    ann.press(start, "Suggest the next word")
    assert ann.read()["text"] == "Thank you so"
    assert "I keep" in ann.ask("do you store my messages?")["text"]


def test_an_offer_runs_with_its_options_and_the_result_can_be_copied(bot, ann):
    offer = ann.ask("method=search we got to the station late and the train had gone so we walked home")
    assert buttons(offer)[0]["text"] == "Restore the stops and capitals"
    ann.press(offer, "Restore the stops and capitals")
    answer = ann.read()
    assert answer["text"].startswith("We got to the station")
    assert buttons(answer)[-1]["copy_text"]["text"].startswith("We got")
    assert bot.history(1, "options")[0]["sentences"] is True


def test_an_everyday_name_gives_way_to_a_plugin(api, bot, ann):
    @command()
    def rephrase(text: str) -> Reply:
        return Reply("the plugin's")

    ann.ask("/Rephrase")
    assert "force_reply" in api.called("sendMessage")[0]["reply_markup"]
    plug_in(bot, rephrase)
    assert ann.ask("/rephrase a")["text"] == "the plugin's"


def test_what_is_not_text_gets_one_line_on_what_to_send(api, bot, ann):
    @command(files=(".jpg",))
    def look(file: File) -> Reply:
        return Reply(file.data.decode())

    for _ in range(3):
        ann.say(photo=b"cat", media_group_id="album")
    assert "cannot read pictures" in ann.read()["text"]
    assert "microphone" in ann.ask(voice={"file_id": "v", "file_unique_id": "v", "duration": 2})["text"]
    assert "do not open links" in ann.ask("https://example.org/story")["text"]
    post = ann.message("a caption", photo=b"cat")
    assert ann.ask("/echo", reply_to=post)["text"] == "a caption"
    plug_in(bot, look)
    assert ann.ask("/look", reply_to=post)["text"] == "cat"


def test_the_bot_describes_itself_but_keeps_the_operators_words(api, bot, monkeypatch):
    api.wait(lambda: api.called("getChatMenuButton"))
    assert "I help you write" in api.profile["description"]
    assert list(api.menu)[:8] == ["fix", "reword", "translate", "poem", "predict", "segment", "help", "die"]
    api.profile["description"] = "Ours."
    monkeypatch.setenv("FROSTLINE_SERVER__PUBLIC_URL", "https://example.org/")
    bot.start()
    assert api.wait(lambda: api.profile["menu_button"].get("web_app"))["url"] == "https://example.org/"
    assert api.profile["description"] == "Ours."


def test_in_a_group_it_introduces_itself_once_and_says_what_privacy_mode_hides(api, bot):
    ann = api.person(1, chat=-5)
    ann.set_bot_status("left", "member")
    introduction = ann.read()["text"]
    assert "/poem@frostline_bot" in introduction
    assert "make me an admin" in introduction
    api.another_bot_posted.add(-5)
    ann.say("/echo unseen")
    ann.say("@frostline_bot hi")
    assert "make me an admin" in ann.ask("/help@frostline_bot")["text"]
    ann.set_bot_status("member", "left")
    ann.set_bot_status("left", "administrator")
    assert "make me an admin" not in ann.ask("hi @frostline_bot")["text"]
    bot.settle()
    assert len(api.drawn[-5]) == 3


def test_a_mention_is_read_as_a_private_message_would_be(api, monkeypatch):
    monkeypatch.setattr(pastes, "WAIT_SECONDS", 0)
    api.privacy_mode = False
    ann = api.person(1, chat=-5)
    bold = {"type": "bold", "offset": 23, "length": 1}
    assert ann.ask("@frostline_bot /echo a b", entities=[bold])["entities"] == [bold | {"offset": 2}]
    offer = ann.ask("@frostline_bot", reply_to=ann.message("Their own words."))
    ann.press(offer, "More…")
    offer = ann.read()
    ann.press(offer, next(key["text"] for key in buttons(offer) if key["text"].startswith("/echo")))
    assert ann.read()["text"] == "Their own words."


def test_anyone_may_press_a_shared_button_and_it_runs_as_them(api, bot):
    ann, bob = api.person(1, chat=-5), api.person(2, chat=-5)
    answer = ann.ask("/keep quiet")
    bot.settle()
    bob.press(answer, "Louder")
    assert (bot.history(1), bot.history(2)) == (["quiet"], ["QUIET"])
    assert api.chats[-5][answer["message_id"]] == answer
