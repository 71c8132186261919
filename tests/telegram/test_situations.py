"""Situations that have broken other bots, with the real commands."""

import pytest

from bot.core.config import Config
from engine import Engine
from tests.telegram.fake_api.people import buttons
from tests.telegram.fake_api.rules import covered
from tests.telegram.plugins import toys

pytestmark = pytest.mark.usefixtures("bot")

SPIN = "/spin method=trigram rate=0"


def numbered(first, last):
    return " ".join(f"Lock {number} on the canal was mended in the spring." for number in range(first, last))


def test_a_paste_in_two_messages_is_one_article(api, bot, ann):
    api.fail("sendRichMessage", 400)
    head, tail = f"Locks\n\n{numbered(100, 154)}", numbered(154, 226)
    ann.say(f"{SPIN} {head}")
    api.wait(lambda: not api.unconfirmed)
    ann.say(tail)
    ann.say("/cancel")  # It ends the wait for a third part.
    assert bot.history(1) == [f"{head}\n\n{tail}"]
    assert "\n\n".join(message["text"] for message in api.drawn[1]).startswith(f"{head}\n\n{tail}")


def test_an_edited_command_updates_its_answer(api, bot, ann):
    message = ann.say("/predict the old")
    old = ann.read()
    ann.edit(message, "/predict the new")
    new = ann.read()
    assert (new["message_id"], new["text"]) == (old["message_id"], "the new")
    assert bot.history(1, "text") == ["the new"]


def test_markup_characters_arrive_intact(ann):
    text = "Rename my_file and work out 2 * 3 if a <b & c."
    assert ann.ask(f"{SPIN} {text}")["text"].startswith(text)


def test_each_of_110_changes_is_marked(api, bot, ann):
    api.fail("sendRichMessage", 400)
    ann.say("/echo " + "😀 the NEW word, " * 110)
    bot.settle()
    marked = [covered(message["text"], entity) for message in api.drawn[1] for entity in message["entities"]]
    assert marked == ["NEW"] * 110


def test_the_real_spin_marks_each_change_and_offers_a_clean_copy(api, bot, ann):
    bot.engine = Engine(Config(models={"masked": None}))  # It makes every sure swap, and at once.
    bot.start()
    api.fail("sendRichMessage", 400, times=2)
    article = "😀 Perhaps we should buy a big house, and begin a difficult search.\n\n" * 170
    ann.say("/spin method=neural rate=1 seed=1", reply_to=ann.message(article.strip()))
    [spun] = bot.history(1)
    answer = [message for message in api.drawn[1] if message["text"].startswith("😀")]
    marked = [covered(message["text"], entity) for message in answer for entity in message["entities"]]
    changes = bot.app.engine.spin(article.strip(), method="neural", rate=1, seed=1).changes
    assert len(changes) >= 110
    assert marked == [change.new for change in changes]
    drawn = len(api.drawn[1])
    ann.press(answer[-1], "Clean copy")
    bot.settle()
    copies = [message for message in api.drawn[1][drawn:] if message["text"].startswith("😀")]
    assert "\n\n".join(message["text"] for message in copies) == spun
    assert not any(message.get("entities") for message in copies)


def test_a_style_of_one_repeated_word_still_ends(api):
    someone = api.person(31)
    use = someone.ask("/train nays", document=("no.txt", b"no no no no"))
    someone.press(use, buttons(use)[0]["text"])
    someone.read()
    assert buttons(someone.ask("/predict no"))[0]["text"] == "no"
    assert someone.ask("/poem method=markov")["text"].lower().count("no") > 1
    someone.press(someone.ask("/forget"), "Yes, go ahead")
    someone.read()


def test_a_style_survives_a_groups_migration(api, bot):
    for sender_chat in (None, -5):
        api.person(1, chat=-5, sender_chat=sender_chat).ask("/style news")
    api.person(1, chat=-5).say(migrate_to_chat_id=-1005)
    api.person(1, chat=-1005).say(migrate_from_chat_id=-5)
    for sender_chat in (None, -1005):
        assert (
            "Your style is news" in api.person(1, chat=-1005, sender_chat=sender_chat).ask("/style")["text"]
        )


def test_both_messages_of_an_answer_land_in_the_topic(api, bot):
    api.fail("sendRichMessage", 400)
    ann = api.person(1, chat=-1005, topic=7)
    ann.say(SPIN, reply_to=ann.message(numbered(0, 110)))
    bot.settle()
    assert [message["message_thread_id"] for message in api.chats[-1005].values()] == [7, 7]


def test_a_blocked_chat_is_not_retried_and_delays_nobody(api, bot, ann, bob):
    api.blocked.add(1)
    ann.say("/echo times=2000 word  ")
    ann.say("/hold a")
    assert buttons(bob.ask("/poem method=markov"))
    toys.gates["a"].set()
    bot.settle()
    assert [call["chat_id"] for call in api.called("sendMessage")].count(1) == 2
    api.refused.clear()


def test_two_users_inline_queries_share_no_personal_words(api, bot, ann, bob):
    ann.ask("/learn on")
    for _ in range(2):
        ann.ask("/predict I left it at Zennorwick")
    personal = "I left it at Zennorwick."
    assert personal in ann.inline("I left it at", "sender")
    assert personal not in bob.inline("I left it at", "sender")
    assert personal in ann.inline("I left it at", "group")


def test_predict_takes_a_tap_an_undo_and_a_typed_word(bot, ann):
    first = ann.ask("/predict Thanks for")
    word = buttons(first)[0]["text"]
    ann.press(first, word)
    longer = ann.read()
    assert (longer["message_id"], longer["text"]) == (first["message_id"], f"Thanks for {word}")
    ann.press(longer, "↶ Undo")
    assert ann.read()["text"] == "Thanks for"
    assert ann.ask("lunch")["text"] == "Thanks for lunch"
    assert bot.history(1, "text") == ["Thanks for lunch"]


def test_a_reply_to_someone_is_one_tap_from_being_copied(ann):
    forwarded = ann.message("Are you coming tonight?")
    offered = ann.ask("/predict", reply_to=forwarded)
    reply = buttons(offered)[0]["text"]
    assert offered["text"].splitlines()[0] == reply
    ann.press(offered, reply)
    assert [key["copy_text"] for key in buttons(ann.read()) if "copy_text" in key] == [{"text": reply}]


@pytest.mark.parametrize("name", ["predict", "spin", "segment"])
def test_a_bare_command_asks_for_its_text(api, ann, name):
    ann.ask(f"/{name}")
    assert api.called("sendMessage")[0]["reply_markup"]["force_reply"]
