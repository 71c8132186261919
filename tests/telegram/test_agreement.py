"""Where Telegram's specification and its server are stricter than they first seem."""

import asyncio
import socket

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.contract.reply import Mark
from bot.core.config import Config
from bot.fronts.telegram import check_token, rich_text
from bot.fronts.telegram.inbound.pastes import join
from bot.fronts.telegram.incoming import Content
from engine import FrostlineError
from tests.telegram.fake_api import TOKEN, FakeTelegram, rules


def paragraph(*text):
    return {"type": "paragraph", "text": list(text)}


def test_a_rich_message_is_read_in_order_with_its_formatting():
    items = [
        {"label": f"{number}.", "blocks": [paragraph(word)]} for number, word in [(1, "one"), (2, "two")]
    ]
    blocks = [
        {"type": "heading", "text": "Title", "size": 1},
        {"type": "divider"},
        paragraph("See ", {"type": "url", "text": "this", "url": "https://example.org"}, "."),
        {"type": "list", "items": items},
        {"type": "table", "cells": [[{"text": "a"}, {"text": "b"}], [{"text": "c"}, {"text": "d"}]]},
        {"type": "blockquote", "blocks": [paragraph({"type": "invented_later", "text": "Said."})]},
        {"type": "photo", "photo": [], "caption": {"text": "A caption"}},
    ]
    text, marks = rich_text.read_rich({"blocks": blocks})
    assert text == "Title\n\nSee this.\n\n1. one\n2. two\n\na | b\nc | d\n\nSaid.\n\nA caption"
    assert [(mark.kind, text[mark.start : mark.end]) for mark in marks] == [
        ("bold", "Title"),
        ("link", "this"),
        ("quote", "Said."),
    ]


def test_an_expandable_quotation_is_a_quotation_and_buttons_give_their_words():
    blocks = [
        {"type": "expandable_blockquote", "text": "Said."},
        paragraph("Now ", {"type": "button", "button": {"text": "sign up", "callback_data": "1"}}, "."),
        {"type": "buttons", "buttons": [{"text": "Yes"}, {"text": "No"}]},
    ]
    text, marks = rich_text.read_rich({"blocks": blocks})
    assert text == "Said.\n\nNow sign up.\n\nYes | No"
    assert [(mark.kind, text[mark.start : mark.end]) for mark in marks] == [("quote", "Said.")]


@settings(max_examples=50)
@given(
    st.text("a<&😀 \n", min_size=1, max_size=30).map(str.strip).filter(bool),
    st.lists(
        st.tuples(st.integers(0, 30), st.integers(0, 30), st.sampled_from(["bold", "spoiler"])), max_size=3
    ),
)
def test_what_is_written_as_a_rich_message_reads_back_the_same(text, spans):
    def marked(marks):
        return {
            (mark.kind, at)
            for mark in marks
            for at in range(mark.start, mark.end)
            if text[at : at + 1].strip()
        }

    marks = [Mark(start=start, end=end, kind=kind) for start, end, kind in spans]
    if html := rich_text.write_rich(text, marks):
        read, kept = rich_text.read_rich(rules.rich_content({"html": html})["rich_message"])
        assert (read, marked(kept)) == (text, marked(marks))


def test_a_rich_message_is_answered_and_a_long_answer_is_one(api, bot, ann):
    rich = {"blocks": [paragraph("/echo times=900 "), paragraph("A NEW <word>.")]}
    answer = ann.ask(rich_message=rich)
    text, marks = rich_text.read_rich(answer["rich_message"])
    assert (text, len(marks)) == ("A NEW <word>." * 900, 900)
    assert ann.ask(rich_message={"blocks": [paragraph("It rained.")]})["text"].startswith("What shall I do")
    assert "rich_message" in api.person(1, chat=-5).ask("/echo", reply_to=answer)
    assert [call["rich_message"]["skip_entity_detection"] for call in api.called("sendRichMessage")] == [
        False,
        True,
    ]


def test_a_name_in_a_spoiler_stays_hidden(api, bot):
    answer = api.person(1, chat=-5).ask(
        "/echo it was @butler", entities=[{"type": "spoiler", "offset": 6, "length": 14}]
    )
    assert [(one["type"], rules.covered(answer["text"], one)) for one in answer["entities"]] == [
        ("spoiler", "it was @butler"),
        ("text_link", "@butler"),
    ]


def test_a_download_that_cannot_work_fails_at_once_and_local_mode_works(api, bot, ann, tmp_path):
    for number, status in enumerate((404, 413)):
        api.fail(f"documents/file{number}", status, times=99)
        assert "did not hand over a.txt" in ann.ask("/echo", document=("a.txt", b"lost"))["text"]
    assert len(api.called("getFile")) == 2
    api.local_folder = tmp_path
    assert ann.ask("/echo", document=("a.txt", b"from the disk"))["text"] == "from the disk"


def test_a_channels_direct_message_is_answered_in_its_topic(api, bot):
    api.direct_chats.add(-2005)
    assert api.person(7, chat=-2005).ask("/echo hi")["direct_messages_topic"] == {"topic_id": 7}


def test_a_premium_users_paste_keeps_its_paragraph_end():
    first, second = "One more sentence. " * 300 + "The end.", "A new paragraph."
    assert join([Content(1, first, []), Content(2, second, [])]).text == f"{first}\n\n{second}"


async def test_proxy_variables_mean_what_they_do_to_httpx(api, monkeypatch):
    """One fake stands for the proxy, and another for Telegram."""

    async def with_proxy(name, value, root):
        with monkeypatch.context() as patch:
            for other in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
                patch.delenv(other, raising=False)
                patch.delenv(other.upper(), raising=False)
            patch.setenv(name, value)
            patch.setenv("FROSTLINE_TELEGRAM__API_URL", root)
            return await check_token(Config(), TOKEN)

    with FakeTelegram() as direct:
        for name, value in [("ALL_PROXY", api.url), ("HTTP_PROXY", api.url.removeprefix("http://"))]:
            assert await with_proxy(name, value, direct.url) == "@frostline_bot"
        assert (len(api.calls), direct.calls) == (2, [])
        with pytest.raises(FrostlineError, match="names no http"):
            await with_proxy("ALL_PROXY", "gopher://user:password@127.0.0.1", direct.url)
        with socket.create_server(("127.0.0.1", 0)) as socks:
            asked = asyncio.create_task(
                with_proxy("ALL_PROXY", f"socks5://127.0.0.1:{socks.getsockname()[1]}", direct.url)
            )
            connection, _ = await asyncio.to_thread(socks.accept)
            with connection:
                assert await asyncio.to_thread(connection.recv, 1) == b"\x05"
            with pytest.raises(FrostlineError, match="cannot be reached"):
                await asked
