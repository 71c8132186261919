import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError
from tests.corpus.test_reading import read
from tests.documents.support import file, zipped

EXPORT = {
    "name": "Garden club",
    "messages": [
        {"type": "service", "actor": "A", "text": "joined"},
        {"type": "message", "from": "A", "text": ["See ", {"type": "bold", "text": "these"}, " beans"]},
        {"type": "message", "from": "B", "text": "Lovely"},
        {"type": "message", "from": "A", "forwarded_from": None, "text": "Not my words"},
        {"type": "message", "from": "A", "photo": "beans.jpg", "text": ""},
    ],
}


@pytest.mark.parametrize(
    "export",
    [
        EXPORT,
        {"about": "…", "chats": {"list": [EXPORT]}},
        {"chats": {"list": []}, "left_chats": {"list": [EXPORT]}},
    ],
)
def test_telegram_json(export):
    source = file("result.json", json.dumps(export))
    assert read(source) == ["See these beans", "Lovely"]
    assert read(source, label="a") == ["See these beans"]


def test_telegrams_own_escapes_and_rich_messages():
    item = {"label": "1.", "blocks": [{"type": "paragraph", "text": "Sow"}]}
    heading = {"type": "heading", "text": ["The ", {"type": "bold", "text": "plan"}]}
    rich = {"blocks": [heading, {"type": "list", "items": [item]}, {"type": "pre", "text": "code"}]}
    messages = [{"type": "message", "text": "", "rich_message": rich}, {"type": "message", "text": "@ \\x41"}]
    source = json.dumps({"messages": messages}).replace("@", "up\\x0C")
    assert read(file("result.json", source)) == ["The plan", "Sow", "up\f \\x41"]


def test_telegram_html():
    page = """<html><head><title>Exported Data</title></head><body><div class="history">
    <div class="message service"><div class="body details">1 March</div></div>
    <div class="message default clearfix"><div class="body"><div class="from_name">
    A <span class="details">via @gif</span></div>
    <div class="reply_to details">In reply to <a href="#x">this message</a></div>
    <div class="text">See <strong>these</strong><br>peas &amp; beans</div></div></div>
    <div class="message default clearfix joined"><div class="body"><div class="forwarded body">
    <div class="from_name">C</div><div class="text">Not my words</div></div></div></div>
    <div class="message default clearfix joined"><div class="body"><div class="text">Again</div></div></div>
    <div class="message default clearfix"><div class="body"><div class="from_name">B</div>
    <div class="text">Lovely</div></div></div></div></body></html>"""
    source = file("export.zip", zipped({"messages.html": page, "css/style.css": "a {}"}))
    assert read(source, label="A") == ["See these", "peas & beans", "Again"]
    assert read(source, label="B") == ["Lovely"]


@pytest.mark.parametrize(
    "stamp",
    [
        "3/1/24, 9:10\u202fAM - ",
        "01/03/2024, 21:10 - ",
        "01.03.24, 21:10 - ",
        "1/3/24 9:10 p. m. - ",
        "2024-03-01, 9:10 a.m. - ",
        "01/03/2024, 9:10 in the evening - ",
        "01.03.24, 9:10 nachm. - ",
        "2024-03-01 21 h 10 - ",
        "2024-03-01\u00a021\u00a0h\u00a010\u00a0-\u00a0",
        "[2024-03-01, 21 h 10 min 11 s] ",
        "2024/3/1 晚上9:10 - ",
        "1.3.2024 klo 21.10 - ",
        "[21:10, 01/03/2024] ",
        "[01/03/2024, 21:10:11] ",
        "[3/1/24, 9:10:11\u202fPM] ",
    ],
)
def test_whatsapp(stamp):
    lines = [
        "Messages and calls are end-to-end encrypted.",
        "Club: \u200eAnn created this group",
        "Ann: Lunch: at one?\nOr two",
        "Bob: <Media omitted>",
        "Bob\u00a0:\u00a0image\u00a0omitted",
        "Bob: \u200eimage omitted",
        "Bob: IMG-1.jpg (file attached)",
        "Bob: This message was deleted",
        "Bob: POLL:\nWhere?\nOPTION: Here (1 vote)",
        "Bob: Yes (maybe) <This message was edited>",
        "~\u202fAnn: Good \u200e<attached: 1.jpg>",
    ]
    export = "".join(f"{stamp}{line}\r\n" for line in lines)
    assert read(file("chat.txt", export)) == ["Lunch: at one?", "Or two", "Yes (maybe)", "Good"]
    packed = file("a.zip", zipped({"_chat.txt": export, "notes.txt": "An attachment"}))
    assert read(packed, label="bob") == ["Yes (maybe)"]
    assert "An attachment" not in read(packed)


def test_whatsapp_under_a_title_but_not_a_chat_that_a_letter_quotes():
    export = ["3/1/24, 9:10 - Ann: Lunch", "3/1/24, 9:11 - Bob: <Media omitted>", "3/1/24, 9:12 - Bob: Yes"]
    assert read(file("a.txt", "\n".join(["Our chat", "", *export]))) == ["Lunch", "Yes"]
    letter = ["Dear Cy,", "She wrote:", export[0], "So I went."]
    assert read(file("a.txt", "\n".join(letter))) == letter


def test_a_dated_diary_is_no_chat():
    diary = ["3/1/24, 9:10 - Walked to work", "3/2/24, 9:15 - Rain", "3/3/24, 9:20 - Note: buy boots"]
    assert read(file("diary.txt", "\n".join(diary))) == diary


KEYS = st.sampled_from(["messages", "chats", "list", "type", "from", "text", "rich_message", "blocks"])
VALUES = st.none() | st.integers() | st.sampled_from(["message", "service", "pre", "\ud83d"])


@given(st.recursive(VALUES, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner), max_leaves=12))
def test_any_json_gives_text_or_a_clear_refusal(export):
    with suppress(InputError):
        assert all(isinstance(line, str) for line in read(file("a.json", json.dumps(export))))


def test_a_chat_asks_whose_messages_to_learn(chat):
    export = "3/1/24, 9:10 - Ann: Lunch at one\n3/1/24, 9:11 - Bob: Yes please\n"
    question = chat.say("/train pals", file=file("chat.txt", export))
    assert [row[0].label for row in question.buttons] == ["Ann (3 words)", "Bob (2 words)", "Everyone"]
    assert "from 2 words" in chat.press("Bob (2 words)").text
