import pytest

from bot.contract.request import Request
from bot.core.conversation import Conversation
from bot.core.dispatcher import Caller
from engine import InputError

PHRASE = "/predict my parrot is called Zorbina"
QUERY = "/predict her parrot is called"


def words(reply):
    return [suggestion.word for suggestion in reply.words]


def test_tap_type_and_undo(chat):
    first = chat.say("/predict Thank you so")
    assert first.text == "Thank you so"
    assert [button.label for button in chat.buttons] == words(first)
    assert chat.press("much").text == "Thank you so much"
    assert chat.say("Grandma").text == "Thank you so much Grandma"
    assert chat.press("↶ Undo").text == "Thank you so much"


def test_a_tap_finishes_a_half_typed_word_and_goes_on(chat):
    chat.say("/predict partial=true See you tomo")
    reply = chat.press("tomorrow")
    assert reply.text == "See you tomorrow"
    assert not any(word.startswith("tomorrow") for word in words(reply))


def test_a_long_text_stays_one_message_and_loses_nothing(chat):
    text = "The snow kept falling. " * 400 + "The snow kept"
    assert len(chat.say(f"/predict {text}").text) < 4096
    assert chat.buttons[0].text == f"{text} falling"


def test_outside_a_chat_the_text_is_the_suggestions(blocking_app):
    reply = blocking_app.ask(Request(command="predict", text="Once upon a"), Caller("program"))
    assert reply.text.split() == words(reply)
    assert set(reply.as_json()) == {"text", "words"}


def test_inline_results_are_all_continuations(blocking_app):
    request = Request(command="predict", text="Once upon a", options={"resume": True})
    reply = blocking_app.ask(request, Caller("ann", chat=True, inline=True))
    assert [button.text for row in reply.buttons for button in row] == [
        f"Once upon a {w}" for w in words(reply)
    ]


def test_nothing_is_learnt_unasked(chat, blocking_app):
    for _ in range(2):
        chat.say(PHRASE)
    chat.say("/learn on")
    assert "Zorbina" not in words(chat.say(QUERY))


@pytest.mark.parametrize("method", ["neural", "kneser-ney"])
def test_a_phrase_written_twice_is_suggested_to_its_writer_alone(chat, blocking_app, method):
    query = QUERY.replace(" ", f" method={method} ", 1)
    chat.say("/learn on")
    chat.say(PHRASE)
    chat.press(chat.buttons[0])
    chat.press("↶ Undo")
    assert "Zorbina" not in words(chat.say(query))
    chat.say(PHRASE)
    assert "Zorbina" in words(chat.say(query))

    other = Conversation(blocking_app, "other")
    other.say("/learn on")
    assert "Zorbina" not in words(other.say(query))
    assert "Zorbina" not in words(Conversation(blocking_app, "tester", private=False).say(query))


def test_off_erases(chat):
    chat.say("/learn on")
    for _ in range(2):
        chat.say(PHRASE)
    assert "is on" in chat.say("/learn").text
    assert "is off" in chat.press("Turn off and erase").text
    chat.press("Turn on")
    assert "Zorbina" not in words(chat.say(QUERY))


def test_learn_takes_on_or_off(chat):
    with pytest.raises(InputError, match="/learn on"):
        chat.say("/learn French")
