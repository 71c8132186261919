import pytest

from bot.contract.context import RepliedMessage
from bot.contract.request import Request
from bot.core.caller import Caller
from bot.core.context.storage import PluginStorage
from bot.core.conversation import Conversation
from engine import File, InputError

PHRASE = "/predict endings=false partial=false my parrot is called Zorbina"
QUERY = "/predict endings=false her parrot is called"


def words(reply):
    return [suggestion.word for suggestion in reply.words]


def ways_out(reply):
    return {button.kind: button.text for row in reply.buttons for button in row if button.kind != "request"}


def test_tap_type_and_undo(chat):
    first = chat.say("/predict Thank you so")
    assert first.text == "Thank you so"
    assert [button.label for button in chat.buttons] == [*words(first), *first.endings, "✓ Done"]
    assert chat.press("much").text == "Thank you so much"
    assert chat.say("Grandma").text == "Thank you so much Grandma"
    assert chat.press("↶ Undo").text == "Thank you so much"


@pytest.mark.parametrize("option", ["", "partial=true ", "method=kneser-ney "])
def test_a_tap_finishes_a_half_typed_word_and_goes_on(chat, option):
    chat.say(f"/predict {option}See you tomo")
    reply = chat.press("tomorrow")
    assert reply.text == "See you tomorrow"
    assert not any(word.startswith("tomorrow") for word in words(reply))


def test_a_long_text_stays_one_message_and_loses_nothing(chat):
    text = "The snow kept falling. " * 400 + "The snow kept"
    assert len(chat.say(f"/predict endings=false {text}").text) < 4096
    assert chat.buttons[0].text == f"{text} falling"


def test_outside_a_chat_the_text_is_the_suggestions(blocking_app):
    reply = blocking_app.ask(Request(command="predict", text="Once upon a"), Caller("program"))
    assert reply.text.split() == words(reply)
    assert set(reply.as_json()) == {"text", "words", "phrase", "endings", "replies", "learning"}


def test_a_word_taken_for_half_typed_can_be_kept(chat):
    chat.say("/predict endings=false See you tomo")
    assert chat.press("Keep “tomo”").text == "See you tomo"
    assert chat.buttons[0].text.startswith("See you tomo ")


def test_an_ending_is_ready_to_send_and_is_undone_whole(chat):
    ending = chat.say("/predict Can you send").endings[0]
    finished = chat.press(ending)
    assert finished.text == f"Can you send {ending}"
    assert ways_out(finished) == {"copy": finished.text, "send": finished.text}
    assert chat.press("↶ Undo").text == "Can you send"


def test_done_gives_the_text_to_copy_or_send(chat):
    chat.say("/predict endings=false See you at the station")
    done = chat.press("✓ Done")
    assert done.text == "See you at the station"
    assert ways_out(done) == {"copy": done.text, "send": done.text}
    assert done.follow_up is None
    assert chat.press("Keep writing").words


def test_a_bare_command_in_reply_to_someone_offers_replies(blocking_app):
    message = "Are you coming to the party?"
    caller = Caller("ann", chat=True, replied=RepliedMessage(message, "Bob"))
    request = Request(command="predict", text=message)
    reply = blocking_app.ask(request, caller)
    assert len({each.split()[0].strip(",.!") for each in reply.replies}) == 3
    assert blocking_app.ask(request.then(reply.buttons[0][0]), caller).text == reply.replies[0]
    own_words = Request(command="predict", text="Yes, I", options={"endings": False})
    assert blocking_app.ask(own_words, caller).words


def inline(app, text, user="tester"):
    reply = app.ask(
        Request(command="predict", text=text), Caller(user, private=False, inline=True, history=False)
    )
    return [button.text for row in reply.buttons for button in row]


def test_inline_results_are_finished_sentences(blocking_app):
    results = inline(blocking_app, "See you tomo")
    assert len(results) == 3
    assert results[0].startswith("See you tomorrow")
    assert all(result[-1] in ".?!" for result in results)
    assert inline(blocking_app, "See you soon!")[0] == "See you soon!"


def test_inline_results_use_learnt_phrases_and_teach_none(chat, blocking_app):
    chat.say("/learn on")
    for _ in range(2):
        chat.say(f"{PHRASE} the Third")
    assert any("called Zorbina the Third" in result for result in inline(blocking_app, "Our parrot is"))
    assert not any("Zorbina" in result for result in inline(blocking_app, "Our parrot is", "other"))
    assert all(b"Our parrot" not in file.data for file in chat.say("/export").files)


def test_inline_results_use_the_typists_private_style(chat, blocking_app):
    style = File(name="notes.txt", data=b"We sail for Quillmoor at dawn.\n" * 5)
    chat.say("/train voyage", style)
    chat.say("/style voyage")
    assert any("Quillmoor" in result for result in inline(blocking_app, "We sail for"))


def test_the_archive_is_read_once_and_written_once_a_text(chat, blocking_app, monkeypatch):
    chat.say("/learn on")
    for text in (PHRASE, PHRASE, QUERY):
        chat.say(text)
    blocking_app.app.engine.forget_session("tester")
    used = []
    for name in ("get", "set"):
        real = getattr(PluginStorage, name)
        monkeypatch.setattr(
            PluginStorage, name, lambda *args, real=real: (used.append(args[1]), real(*args))[1]
        )
    for word in ("Zorbina", "and", "she"):
        chat.say(word)
    assert used.count("writings") == 1


def test_phrases_that_version_1_stored_are_kept(chat, blocking_app):
    writings = ["my parrot is called Zorbina "] * 2
    stored = {"version": 1, "writings": writings, "last": writings[0], "live": False}
    blocking_app.wait(blocking_app.app.users.set_value("tester", "predict", "habits", stored))
    for _ in range(2):
        assert "Zorbina" in words(chat.say(QUERY))
        blocking_app.app.engine.forget_session("tester")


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
    with pytest.raises(InputError, match="`on` and `off`"):
        chat.say("/learn French")
