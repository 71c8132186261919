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
