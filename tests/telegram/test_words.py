"""Requests and amendments in a user's own words, read by the default quick model."""

import pytest

from tests.intent import mirrors
from tests.telegram.fake_api.people import buttons

FORWARDED = {"forward_origin": {"type": "hidden_user", "date": 1, "sender_user_name": "Cy"}}
ASKS = "What shall I do with this text?"


@pytest.fixture
def engine(reading_engine):
    return reading_engine


def start(bot):
    async def install():
        mirrors.install(bot.app.registry)

    bot.start().run(install())
    return bot


@pytest.fixture(autouse=True)
def bot(stopped_bot):
    return start(stopped_bot)


def labels(message):
    return [button["text"] for button in buttons(message)]


def test_an_amendment_survives_a_restart_and_leaves_the_earlier_version(api, bot, ann):
    first = ann.ask("a poem for Ann")
    ann.ask("funnier")
    bot.settle()
    start(bot)
    assert ann.ask("mention her cat")["text"] == "poem(a poem for Ann) instruction=funnier\nmention her cat"
    assert api.chats[1][first["message_id"]] == first
    assert ann.ask("Paris", reply_to=first)["text"] == "poem(a poem for Ann) instruction=Paris"
    assert ann.ask("go back")["text"].startswith("poem(a poem for Ann)\n\nThe earlier")
    assert ann.ask("shorter")["text"] == "poem(a poem for Ann) instruction=shorter"


def test_an_edited_amendment_takes_the_place_of_its_first_version(bot, ann):
    ann.ask("/poem snow")
    said = ann.say("funnier")
    ann.read()
    ann.edit(said, "sadder")
    assert ann.read()["text"] == "poem(snow) instruction=sadder"
    assert len(bot.history(1)) == 2


def test_in_a_group_any_member_gets_their_own_version_and_banter_gets_none(api, bot):
    ann, bob = api.person(1, chat=-5), api.person(2, chat=-5)
    poem = ann.ask("/poem Gran")
    bot.settle()
    bob.say("hahaha that's terrible", reply_to=poem)
    bob.say("Who is picking her up on Sunday?", reply_to=poem)
    assert bob.read() == poem
    assert bob.ask("mention her bike", reply_to=poem)["text"] == "poem(Gran) instruction=mention her bike"
    assert (len(bot.history(1)), len(bot.history(2)), len(api.drawn[-5])) == (1, 1, 2)


def test_a_request_in_reply_to_a_person_is_about_their_words(api):
    api.privacy_mode = False
    ann = api.person(1, chat=-5)
    answer = ann.ask("@frostline_bot in Polish please", reply_to=ann.message("Dinner is at six."))
    assert answer["text"] == "translate(Dinner is at six.) to=Polish"


def test_a_request_may_follow_its_file(ann):
    ann.ask(document=("notes.txt", b"He go home."))
    assert ann.ask("please proofread it")["text"] == "spin(He go home.) mode=correct"


def test_a_forwarded_message_is_no_order_and_is_offered_a_reply(ann):
    ann.ask("/poem snow")
    assert ann.ask("make it shorter", **FORWARDED)["text"] == ASKS
    offer = ann.ask("Are you free on Friday?", **FORWARDED)
    assert labels(offer)[0] == "Suggest a reply"
    ann.press(offer, "Suggest a reply")
    replies = ann.read()
    assert labels(replies) == replies["text"].splitlines()


def test_a_follow_up_comes_first_until_it_is_cancelled_or_a_text_is_pasted(ann):
    ann.ask("/predict I wish it were")
    assert ann.ask("shorter")["text"] == "I wish it were shorter"
    ann.ask("/cancel")
    assert ann.ask("I have a question about my bill")["text"] == ASKS
    ann.ask("/predict See you")
    assert ann.ask("Dear Sir,\nI have a question about my bill.")["text"] == ASKS


def test_a_daily_poem_is_asked_for_with_its_time(ann):
    assert ann.ask("send me a poem every day at 8")["text"].startswith("A poem every day at 08:00")


def test_a_time_zone_is_set_in_words_and_its_prompt_gives_way_to_a_request(ann):
    assert "is Europe/Berlin" in ann.ask("set my time zone to Munich")["text"]
    ann.ask("/timezone")
    assert ann.ask("a poem about the morning")["text"] == "poem(a poem about the morning)"
    ann.ask("/timezone")
    assert "is America/New_York" in ann.ask("New York City")["text"]


def test_more_shows_the_other_buttons(ann):
    poem = ann.ask("/poem snow")
    assert labels(poem) == ["Another", "Copy", "More…"]
    ann.press(poem, "More…")
    whole = ann.read()
    assert labels(whole) == ["Another", "Haiku", "Copy"]
    assert buttons(whole)[-1]["copy_text"]["text"] == "poem(snow)"
    ann.press(whole, "Haiku")
    assert ann.read()["text"] == "poem(snow) form=haiku"


def test_a_link_or_a_picture_is_refused_whatever_is_asked_of_it(ann):
    assert "do not open links" in ann.ask("/spin https://example.org/story")["text"]
    assert "cannot read pictures" in ann.ask("/spin", photo=b"cat")["text"]
    ann.ask("/poem snow")
    assert "cannot read pictures" in ann.ask("fix this", photo=b"cat")["text"]


def test_in_a_group_an_answer_to_a_spoiler_is_hidden_and_stays_so(api):
    def is_hidden(message):
        spans = [(one["offset"], one["length"]) for one in message["entities"] if one["type"] == "spoiler"]
        return spans[0][0] == 0 and spans[0][1] >= len(message["text"].partition("\n")[0])

    ann = api.person(1, chat=-5)
    spaced = ann.ask("/segment thebutlerdidit", entities=[{"type": "spoiler", "offset": 9, "length": 14}])
    assert is_hidden(spaced)
    assert not [label for label in labels(spaced) if "butler" in label]
    for command in ("/predict", "/synonyms"):
        spoiler = {"type": "spoiler", "offset": len(command) + 1, "length": 6}
        assert is_hidden(ann.ask(f"{command} killer", entities=[spoiler]))
    ann.ask("/chain The butler dies", entities=[{"type": "spoiler", "offset": 11, "length": 11}])
    poem = api.person(2, chat=-5).ask("/chain")
    assert is_hidden(poem)
    assert poem["text"].count("dies") == 1
    ann.read()
    grown = ann.ask("/grow it was @butler", entities=[{"type": "spoiler", "offset": 13, "length": 7}])
    assert is_hidden(grown)
    ann.press(grown, "on")
    assert is_hidden(ann.read())
