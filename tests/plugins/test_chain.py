from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.plugin import InputError
from bot.plugins import chain


def test_a_group_writes_one_poem(bot):
    ann, bob = bot.as_user("ann", group="club"), bot.as_user("bob", group="club")
    opening = ann.say("/chain The snow came down all night.")
    assert "rhyme with “night”" in opening.note
    assert bob.reply_to(opening, "And left the garden white").lines == [
        opening.text,
        "And left the garden white",
    ]
    assert bot.as_user("bob").say("/chain").lines == []

    with pytest.raises(InputError, match="Only Bob or an admin"):
        ann.press("Undo")
    with pytest.raises(InputError, match="One line at a time"):
        ann.say("/chain Two\nlines")
    bob.say("/chain A slip")
    bob.press("Undo")

    assert (
        ann.press("Finish").text
        == "The snow came down all night.\nAnd left the garden white\n\nBy Ann and Bob"
    )
    assert bob.press("New poem").lines == []
    with pytest.raises(InputError, match="No poem is under way"):
        bob.say("/chain end")


def test_a_stale_button_changes_nothing(bot):
    ann, bob = bot.as_user("ann", group="club"), bot.as_user("bob", group="club")
    ann.say("/chain The snow came down all night")
    moves = {
        button.label: f"/chain {button.text}" for button in ann.say("/chain And all was white").buttons[0]
    }
    assert len(ann.say(moves["Undo"]).lines) == 1
    with pytest.raises(InputError, match="moved on"):
        ann.say(moves["Undo"])
    assert bob.say(moves["Finish"]).finished
    bob.say("/chain A new day comes")
    for move in moves.values():
        with pytest.raises(InputError, match="moved on"):
            bob.say(move)
    assert bob.say("/chain").lines == ["A new day comes"]


def test_a_namesake_cannot_take_a_line_back(bot):
    bot.as_user("one", group="club", name="Sam").say("/chain The snow came down all night")
    for name in ("Sam", chain.BOT):
        with pytest.raises(InputError, match="Only Sam or an admin"):
            bot.as_user("two", group="club", name=name).say("/chain undo")


@pytest.mark.parametrize(
    ("reply", "is_line"),
    [
        ("haha that's terrible", False),
        ("Nice one!", False),
        ("😂😂", False),
        ("who wrote that one", False),
        ("The children ran to fetch a sled", True),
        ("and stars came out above the hill", True),
    ],
)
def test_a_remark_is_added_only_if_its_sender_says_so(bot, reply, is_line):
    ann, bob = bot.as_user("ann", group="club"), bot.as_user("bob", group="club")
    ann.say("/chain The snow came down all night")
    answer = bob.reply_to(ann.say("/chain And left the garden white"), reply)
    assert (reply in answer.lines) == is_line
    assert is_line or bob.press("Add it as a line").lines[-1] == reply


def test_a_short_reply_that_rhymes_is_a_line(bot):
    ann = bot.as_user("ann", group="club")
    assert ann.reply_to(ann.say("/chain The snow came down all night"), "So white!").lines[-1] == "So white!"


def test_lines_sent_at_once_are_all_kept_and_a_full_poem_ends(bot):
    members = [bot.as_user(f"member-{number}", group="club") for number in range(chain.MAX_LINES - 1)]
    lines = [f"Line {number}" for number in range(len(members))]
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda member, line: member.say(f"/chain {line}"), members, lines))
    last = members[0].say("/chain The last")
    assert last.finished
    assert sorted(last.lines) == sorted([*lines, "The last"])


def test_the_bot_supplies_a_line_that_rhymes(chat, engine):
    chat.say("/chain I walked along the river all the day")
    _, mine = chat.press("Write one for me").lines
    assert mine.split()[-1].strip(".,;:!?").lower() in engine.rhymes("day", 1000)
    assert chat.say("end").text.endswith("By you and Frostline")
