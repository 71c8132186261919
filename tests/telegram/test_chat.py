"""Messages, files, prompts, buttons and edits in a private chat."""

import time

import pytest

from bot.contract.command import Command
from bot.fronts.telegram.inbound import intake, pastes
from bot.plugin import Button, Reply, command
from bot.store import telegram as store
from tests.telegram.conftest import until
from tests.telegram.fake_api.people import buttons
from tests.telegram.fake_api.rules import covered
from tests.telegram.plugins import toys

pytestmark = pytest.mark.usefixtures("bot")

LONG = "A paragraph about rivers, and where they go. " * 50 + "The end."


def labels(message):
    return [button["text"] for button in buttons(message)]


def styled(message):
    return [(entity["type"], covered(message["text"], entity)) for entity in message.get("entities", ())]


def test_commands_ignore_case_and_keep_paragraphs(ann):
    assert ann.ask("/ECHO@Frostline_Bot one\n\n  two")["text"] == "one\n\n  two"
    assert ann.ask("/echo\ntimes=2 ab")["text"] == "abab"


def test_errors_name_the_cause(ann):
    assert "Did you mean /echo?" in ann.ask("/ecoh a")["text"]
    assert "Did you mean times?" in ann.ask("/echo time=2 a")["text"]
    refusal = ann.ask("/echo times=many a")
    assert refusal["text"].startswith("times should be a valid integer")
    assert refusal["entities"] == [{"type": "code", "offset": 0, "length": 5}]


def test_formatting_after_an_emoji_comes_back_in_place(ann):
    link = {"type": "text_link", "offset": 14, "length": 4, "url": "https://example.org/"}
    answer = ann.ask("/echo 😀 bold link", entities=[{"type": "italic", "offset": 9, "length": 4}, link])
    assert styled(answer) == [("italic", "bold"), ("text_link", "link")]


def test_a_note_follows_in_italics_and_links_have_no_preview(api, ann):
    answer = ann.ask('/echo note="By the way." see example.org')
    assert (answer["text"], styled(answer)) == ("see example.org\n\nBy the way.", [("italic", "By the way.")])
    assert api.called("sendMessage")[0]["link_preview_options"] == {"is_disabled": True}


def test_with_no_rich_messages_an_answer_past_16000_characters_is_a_file(api, bot, ann):
    api.fail("sendRichMessage", 404, times=2)
    ann.say("/echo times=4000 snö.")
    bot.settle()
    assert "".join(message["text"] for message in api.drawn[1]) == "snö." * 4000
    ann.say("/echo times=4001 snö.")
    bot.settle()
    document = api.drawn[1][-1]["document"]
    assert (document["file_name"], api.files[document["file_id"]].decode()) == ("echo.txt", "snö." * 4001)


def test_a_long_answers_changes_come_marked_in_a_second_file(api, bot, ann):
    ann.say("/echo times=3000 <b>NEW</b>;")
    bot.settle()
    documents = [message["document"] for message in api.drawn[1] if "document" in message]
    files = {document["file_name"]: api.files[document["file_id"]].decode() for document in documents}
    assert files.pop("echo.txt") == "<b>NEW</b>;" * 3000
    assert "&lt;b&gt;<ins>NEW</ins>&lt;/b&gt;;" * 3000 in files.pop("echo-changes.html")
    assert not files


def test_a_fault_in_the_front_is_logged_without_the_message(ann, caplog, monkeypatch):
    def fail(_, interaction, *others):
        raise KeyError(interaction.parts[0].text.split()[-1])

    monkeypatch.setattr("bot.fronts.telegram.inbound.parse.Parser.read", fail)
    assert "could not be answered" in ann.ask("/echo мой\nдиагноз")["text"]
    assert "KeyError: '…'" in caplog.text
    caplog.clear()


def test_pictures_and_documents(ann):
    assert ann.ask("/draw sun")["text"] == "sun"
    assert "photo" in ann.read()
    assert ann.read()["document"]["file_name"] == "ré 'a'.json"


def test_a_picture_that_is_refused_goes_as_a_document(api, ann):
    api.fail("sendPhoto", 400)
    ann.ask("/draw sun")
    assert ann.read()["document"]["file_name"] == "a.png"


def test_a_short_command_does_not_wait_for_more(ann, monkeypatch):
    monkeypatch.setattr(pastes, "WAIT_SECONDS", 3600)
    assert ann.ask("/echo short")["text"] == "short"
    assert ann.ask(f"/grow {LONG}")["text"] == LONG


def test_a_paste_ends_at_the_next_command(bot, ann):
    for text in (f"/echo {LONG}", LONG, "/usr is a folder.", f"/echo {LONG}", "/echo next"):
        ann.say(text)
    assert bot.history(1) == ["next", LONG, f"{LONG}\n\n{LONG}\n\n/usr is a folder."]


def test_a_paste_over_the_limit_is_refused_once(api, bot, ann):
    for text in ["/echo " + LONG, *[LONG] * 45, "Done."]:
        ann.say(text)
    bot.settle()
    (refusal,) = api.drawn[1]
    assert "the limit is 100,000" in refusal["text"]


def test_editing_one_part_of_a_paste_keeps_the_others(bot, ann):
    ann.say(f"/echo {LONG}")
    last = ann.say("Old ending.")
    ann.read()
    ann.edit(last, "New ending.")
    assert bot.history(1) == [f"{LONG}\n\nNew ending."]


def test_a_command_takes_the_text_or_file_that_it_replies_to(ann):
    article = ann.message("an article", entities=[{"type": "bold", "offset": 3, "length": 7}])
    assert styled(ann.ask("/echo", reply_to=article)) == [("bold", "article")]
    assert ann.ask("/echo own text", reply_to=article)["text"] == "own text"
    quote = {"text": "art", "position": 3, "is_manual": True}
    assert ann.ask("/echo", reply_to=article, quote=quote)["text"] == "art"
    file = ann.message("its caption", document=("a.txt", "\ufeffcafé".encode()))
    assert ann.ask("/echo times=2", reply_to=file)["text"] == "cafécafé"
    assert "/help poem" in ann.ask("/help", reply_to=article)["text"]


def test_a_file_with_the_command_in_its_caption(ann):
    assert ann.ask("/echo", document=("Notes.TXT", b"from a file"))["text"] == "from a file"
    assert "not UTF-8" in ann.ask("/echo", document=("old.txt", bytes(range(256))))["text"]


def test_files_that_cannot_be_read_are_not_fetched(api, ann):
    assert "cannot read a.pdf" in ann.ask("/echo", document=("a.pdf", b"%PDF"))["text"]
    assert "over 20 MB" in ann.ask("/echo", document=("big.txt", bytes(21 * 2**20)))["text"]
    assert "No command can read a.exe" in ann.ask(document=("a.exe", b"MZ"))["text"]
    assert not api.called("getFile")


def test_a_command_with_no_text_asks_for_it(api, bot, ann):
    assert ann.ask("/echo times=2")["text"] == "Send the text for /echo."
    assert api.called("sendMessage")[0]["reply_markup"]["force_reply"]
    assert "cannot read" in ann.ask(document=("a.pdf", b"%PDF"))["text"]
    assert ann.ask(document=("a.txt", b"ab"))["text"] == "abab"
    assert ann.ask("It rained.")["text"] == "What shall I do with this text?"
    assert bot.history(1) == ["abab"]


def test_bare_text_and_files_are_offered_to_the_commands_that_take_them(ann):
    offer = ann.ask("cold rain", entities=[{"type": "bold", "offset": 0, "length": 4}])
    ann.press(offer, "More…")
    offer = ann.read()
    offered = {label.partition(":")[0]: label for label in labels(offer)}
    assert {"/echo", "Suggest the next word"} <= offered.keys()
    assert not {"/help", "/style", "/weigh", "/forget"} & offered.keys()
    ann.press(offer, offered["/echo"])
    assert styled(ann.read()) == [("bold", "cold")]
    offer = ann.ask(document=("t.csv", b"a,b"))
    assert offered["/echo"] not in labels(offer)
    ann.press(offer, "/weigh: Measure a file")
    assert ann.read()["text"] == "t.csv: 3"


def test_a_sticker_gets_a_hint_and_a_forwarded_command_is_not_obeyed(ann):
    assert "/help" in ann.ask(dice={"emoji": "🎲", "value": 3})["text"]
    origin = {"type": "hidden_user", "date": 1, "sender_user_name": "Someone"}
    assert ann.ask("/forget", forward_origin=origin)["text"] == "What shall I do with this text?"


def test_tapping_and_typing_go_on_in_one_history_row(bot, ann):
    first = ann.ask("/grow go")
    ann.press(first, "on")
    second = ann.read()
    assert (second["message_id"], second["text"]) == (first["message_id"], "go on")
    assert ann.ask("north")["text"] == "go on north"
    assert bot.history(1) == ["go on north"]


def test_text_can_be_copied_or_sent_on_as_far_as_telegram_allows(ann):
    answer = ann.ask("/keep tea & 😀?")
    copy, send, _ = buttons(answer)
    assert copy["copy_text"] == {"text": "tea & 😀?"}
    assert send["url"] == "https://t.me/share/url?url=tea%20%26%20%F0%9F%98%80%3F"
    ann.press(answer, "Louder")
    assert ann.read()["text"] == "TEA & 😀?"
    assert labels(ann.ask("/keep " + "a" * 257)) == ["Send", "Louder"]
    assert labels(ann.ask("/keep " + "é" * 400)) == ["Louder"]


def test_a_reply_picks_which_answer_goes_on(ann):
    first = ann.ask("/grow first")
    ann.ask("/grow second")
    assert ann.ask("thing", reply_to=first)["text"] == "first thing"
    assert ann.ask(document=("a.txt", b"an article"))["text"] == "What shall I do with this file?"


def test_a_double_tap_counts_once(api, bot, ann):
    answer = ann.ask("/grow go")
    taps = [ann.tap(answer, "on"), ann.tap(answer, "on")]
    assert bot.history(1) == ["go on"]
    assert [api.queries[tap] for tap in taps] == [{"text": ""}] * 2


def test_a_button_fetches_its_file_again_and_a_failure_leaves_the_answer(api, ann):
    answer = ann.ask("/weigh", document=("t.csv", b"x" * 30))
    ann.press(answer, "Break")
    assert "unit should be" in ann.read()["text"]
    ann.press(answer, "In tens")
    assert ann.read()["text"] == api.chats[1][answer["message_id"]]["text"] == "t.csv: 3"


def test_an_edit_with_the_same_answer_is_no_error(api, bot, ann):
    answer = ann.ask("/echo same")
    ann.edit(ann.message() | {"message_id": answer["message_id"] - 1}, "/ECHO same")
    bot.settle()
    assert api.refused.pop() == ("editMessageText", "Bad Request: message is not modified")
    assert list(api.chats[1].values()) == [answer]


def test_buttons_survive_a_restart_and_expire_after_a_week(bot, ann, monkeypatch):
    answer = ann.ask("/grow go")
    bot.start()
    ann.press(answer, "on")
    answer = ann.read()
    assert answer["text"] == "go on"
    bot.settle()
    later = time.time() + 8 * 86_400
    monkeypatch.setattr(store, "time", type("Clock", (), {"time": lambda: later}))
    assert "expired" in ann.press(answer, "on")
    bot.start()
    assert "expired" in ann.press(answer, "on")
    until(lambda: not bot.app.database.lookup("SELECT * FROM telegram_exchanges"))


def test_made_up_button_data_does_nothing(bot, ann):
    answer = ann.ask("/grow go")
    for data in ("x", "9:9:9", "9" * 60 + ":1:1", buttons(answer)[0]["callback_data"] + "99"):
        ann.press(answer, data=data)
    assert bot.history(1) == ["go"]


def test_a_press_behind_a_slow_request_stops_spinning(bot, ann, monkeypatch):
    monkeypatch.setattr(intake, "SPINNER_SECONDS", 0)
    answer = ann.ask("/grow go")
    ann.say("/hold a")
    assert "after your earlier request" in ann.press(answer, "on")
    toys.gates["a"].set()
    assert "go on" in bot.history(1)


def test_an_edit_redraws_an_answer_of_any_length(api, bot, ann):
    def shown():
        bot.settle()
        return [message.get("text", "other")[:5] for message in api.chats[1].values()]

    message = ann.say("/ecoh one")
    assert shown() == ["There"]
    ann.edit(message, "/echo times=1000 word ")
    assert shown() == ["other"]
    ann.edit(message, "/echo times=1000 word  ")
    assert shown() == ["word "] * 2
    ann.edit(message, "/draw sun")
    assert shown() == ["sun", "other", "other"]
    ann.edit(message, "/echo last")
    assert shown() == bot.history(1) == ["last"]


def test_an_edit_of_a_deleted_answer_sends_it_again(api, bot, ann):
    message = ann.say("/echo old")
    del api.chats[1][ann.read()["message_id"]]
    ann.edit(message, "/echo new")
    assert ann.read()["text"] == "new"
    bot.settle()
    assert [api.refused.pop()[0] for _ in range(2)] == ["deleteMessage", "editMessageText"]


def test_edits_that_change_no_text_run_nothing(api, bot, ann):
    forget = ann.say("/forget")
    ann.press(ann.read(), "Yes, go ahead")
    echo = ann.say("/echo kept")
    ann.edit(echo, "/echo kept")
    ann.edit(forget, "/forget")
    assert bot.history(1) == ["kept"]
    assert len(api.drawn[1]) == 3


def test_the_menu_follows_the_registry_and_keyboards_fit(api, bot, ann):
    @command()
    def crowd() -> Reply:
        return Reply("many", buttons=[[], [Button(" ", selected=True), *[Button("é" * 99)] * 120]])

    crowd.__doc__ = "Long. " * 99
    assert "crowd" not in api.wait(lambda: api.menu)
    bot.loop.call_soon_threadsafe(bot.app.registry.set, "crowd", [Command(crowd, "crowd", {})])
    api.wait(lambda: {"crowd", "help"} <= api.menu.keys())
    keys = buttons(ann.ask("/crowd"))
    assert (len(keys), keys[0]["style"]) == (100, "primary")
