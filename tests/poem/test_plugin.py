import io
import json

import pytest
from PIL import Image

from engine import InputError


def size(file):
    return Image.open(io.BytesIO(file.data)).size


def test_programs_get_fields_and_no_buttons(frostline):
    reply = json.loads(frostline("poem", "old snow", "--method", "markov", "--lines", 8, "--json").stdout)
    assert reply["text"].split("\n") == ["Old Snow", "", *reply["lines"]]
    assert [bool(line) for line in reply["lines"]] == [True] * 4 + [False] + [True] * 4
    assert reply["replay"] == {"seed": reply["seed"]}
    assert "buttons" not in reply


def test_another_poem_has_a_new_seed_and_both_can_be_made_again(chat):
    first = chat.say("/poem method=markov seed=1000000 snow")
    second = chat.press("Another")
    assert second.seed != first.seed
    history = chat.say("/history").text
    assert all(str(reply.seed) in history for reply in (first, second))
    assert chat.say(f"/poem method=markov seed={second.seed} snow").text == second.text


def test_another_form_keeps_a_picked_topic_and_drops_the_length(chat):
    first = chat.say("/poem method=markov lines=6")
    sonnet = chat.press("Sonnet")
    assert sonnet.title == first.title
    assert len(list(filter(None, sonnet.lines))) == 14


def test_the_card_shows_the_poem_in_hand(chat, engine):
    poem = chat.say("/poem method=markov snow")
    assert chat.press("Picture card").files == [engine.poem_card(poem.title, poem.lines)]


def test_the_card_grows_with_the_poem(engine):
    narrow, short = size(engine.poem_card("Thaw", ["Drip."]))
    wide, tall = size(engine.poem_card("Thaw", ["Drip, " * 16, "", "Drip."]))
    assert wide > 2 * narrow
    assert tall > short


def test_a_title_that_the_typeface_lacks_is_left_off(engine):
    assert engine.poem_card("雪", ["Drip."]) == engine.poem_card("", ["Drip."])
    assert engine.poem_card("Снег", ["Drip."]) != engine.poem_card("", ["Drip."])


@pytest.mark.parametrize(
    ("text", "cause"), [("a\n" * 99, "64 lines"), ("a" * 101, "100 char"), ("雪", "typeface")]
)
def test_cards_that_cannot_be_set(chat, text, cause):
    with pytest.raises(InputError, match=cause):
        chat.say(f"/card {text}")
