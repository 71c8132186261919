"""Marks, splitting and the joining of pastes, without a server."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from telegram import MessageEntity

from bot.contract.reply import Mark, Reply
from bot.fronts.telegram.entities import drawable, to_entities, to_marks
from bot.fronts.telegram.inbound.pastes import join
from bot.fronts.telegram.incoming import Content
from bot.fronts.telegram.interaction import read_button_id
from bot.fronts.telegram.outbound.layout import lay_out, split
from tests.telegram.fake_api import rules

KINDS = ["bold", "italic", "underline", "strikethrough", "spoiler", "code", "pre", "quote", "link"]
VALUES = {"link": "https://example.org/a", "pre": "python"}


def as_sent(text, marks):
    return [entity.to_dict() for entity in to_entities(text, marks)]


@st.composite
def marked(draw):
    text = draw(st.text("aé語😀𝄞 \n", min_size=1, max_size=30))
    start = draw(st.integers(0, len(text) - 1))
    kind = draw(st.sampled_from(KINDS))
    end = draw(st.integers(start + 1, len(text)))
    return text, Mark(start=start, end=end, kind=kind, value=VALUES.get(kind, ""))


@given(marked())
def test_marks_survive_the_trip_through_utf16(case):
    text, mark = case
    (entity,) = as_sent(text, [mark])
    assert rules.covered(text, entity) == text[mark.start : mark.end]
    assert to_marks(text, [MessageEntity(**entity)]) == [mark]


@given(
    st.lists(st.tuples(st.text("ab😀 .\n", min_size=1, max_size=8), st.integers(1, 1500)), max_size=4),
    st.integers(5, 3000),
)
def test_splitting_loses_no_character_and_no_mark(runs, step):
    text = "".join(run * times for run, times in runs)
    marks = [Mark(start=at, end=at + 3, kind="bold") for at in range(0, len(text) + 5, step)]
    shown = [rules.content(piece.text, as_sent(piece.text, piece.marks)) for piece in split(text, marks)]
    bold = [rules.covered(one["text"], entity) for one in shown for entity in one.get("entities", ())]
    assert squeeze(one["text"] for one in shown) == squeeze([text])
    assert squeeze(bold) == squeeze(text[mark.start : mark.end] for mark in marks)


def squeeze(texts):
    return "".join("".join(texts).split())


def test_a_message_holds_4096_code_points():
    assert [len(piece.text) for piece in split("😀" * 4097, [])] == [4096, 1]


def test_splits_fall_at_paragraph_ends():
    paragraph = "One line.\nAnother, which is rather longer. " * 30 + "The end."
    pieces = split("\n\n".join([paragraph] * 7), [])
    assert [piece.text.split("\n\n") for piece in pieces] == [[paragraph] * 3, [paragraph] * 3, [paragraph]]


def test_long_links_are_spread_over_messages():
    marks = [
        Mark(start=2 * n, end=2 * n + 1, kind="link", value="https://a.org/" + "x" * 900) for n in range(20)
    ]
    for piece in (pieces := split("a " * 20, marks)):
        rules.content(piece.text, as_sent(piece.text, piece.marks))
    assert sum(len(piece.marks) for piece in pieces) == 20


def test_only_web_links_are_drawn():
    links = ["tg://user?id=5", "javascript:go()", "notes.md", "https://example.org"]
    marks = drawable([Mark(start=0, end=1, kind="link", value=link) for link in links])
    assert [mark.value for mark in marks] == ["https://example.org"]


def test_changes_stand_out_from_bold_text():
    changed, bold = Mark(start=0, end=1, kind="changed", value="old"), Mark(start=2, end=3, kind="bold")
    assert [mark.kind for mark in drawable([changed])] == ["bold"]
    assert [mark.kind for mark in drawable([changed, bold])] == ["underline", "bold"]


def test_a_blank_reply_is_still_a_message():
    assert lay_out(Reply(" \n"), "echo", group=False)[0][0].text == "The answer is empty."


PROSE = "The ferry left at dawn and nobody waved. "


@pytest.mark.parametrize(
    ("before", "after", "gap"),
    [
        (f"Title\n\n{PROSE * 60}So it went.", "Next morning", "\n\n"),
        (f"{PROSE * 60}So it went.", "Next morning", "\n\n"),
        (f"{PROSE * 99}So it went.", "Next morning", " "),
        (f"Title\n\n{PROSE * 99}and so", "it went", " "),
        ("a line of verse\n" * 250 + "one more", "and another", "\n"),
        ("x" * 4096, "yz", ""),
    ],
)
def test_parts_are_joined_by_the_space_that_was_cut(before, after, gap):
    whole = join([Content(1, before, []), Content(2, after, [Mark(start=0, end=2, kind="bold")])])
    assert whole.text == before + gap + after
    assert whole.text[whole.marks[0].start : whole.marks[0].end] == after[:2]


@given(st.text("0123456789:-x٣\n", max_size=64))
def test_any_button_data_is_read_or_refused(data):
    found = read_button_id(data)
    assert found is None or found == tuple(int(number) for number in data.split(":"))
