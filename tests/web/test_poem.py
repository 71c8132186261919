"""Poem and Segment."""

import pytest
from playwright.sync_api import expect

from bot.plugins.poem import PoemReply
from tests.web.steps import (
    PHONE,
    answered,
    copied,
    held,
    open_tab,
    press,
    script,
    server_down,
    submit,
)

COVERED = """(place) => [...place.querySelectorAll("button, input")].filter((control) => {
    control.scrollIntoView({ block: "center" });
    const { left, right, top, bottom } = control.getBoundingClientRect();
    const shown = [top + 1, bottom - 1].map((y) => document.elementFromPoint((left + right) / 2, y));
    return !shown.every((each) => control.contains(each));
}).map((control) => control.outerHTML)"""


def test_a_poem_arrives_and_its_lines_can_be_changed(page):
    panel = open_tab(page, "Poem")
    press(panel, "Couplet")
    result = submit(panel, "first snow")
    expect(lines := result.locator(".answer .line")).to_have_count(2)
    first, second = lines.all_inner_texts()

    lines.last.click()
    press(result, "Suggest others")
    other = result.get_by_role("group", name="Other lines").get_by_role("button").first
    expected = other.inner_text()
    other.click()
    expect(lines).to_have_text([first, expected])
    assert expected != second
    lines.first.click()
    press(result, "Edit")
    page.get_by_label("Your own wording").fill("A line of my own")
    page.keyboard.press("Enter")
    expect(lines.first).to_be_focused()
    assert copied(page, result) == f"{result.locator('h2').inner_text()}\n\nA line of my own\n{expected}"

    with held(page, "poem"):
        press(result, "Another")
        press(result, "Picture")
        assert result.locator("img").evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
        press(result, "Stop")
    expect(answered(panel).locator(".line")).to_have_text(["A line of my own", expected])
    lines.first.click()
    press(result, first)
    expect(result.locator("img")).to_have_count(0)  # It showed other words.


@pytest.mark.parametrize("device", [PHONE])
def test_an_error_is_in_view_on_a_phone_and_covers_no_button(page):
    lines = [f"This is line {number} of a long poem" for number in range(14)]
    script(page, "poem", lambda body: {"text": "", "title": "Thaw", "lines": lines, "form": "sonnet"})
    result = submit(open_tab(page, "Poem"), "thaw")
    page.unroute_all()
    with server_down(page):
        result.locator(".line").first.tap()
        press(result, "Suggest others")
        expect(error := result.get_by_role("alert")).to_contain_text("cannot be reached")
        expect(error).to_be_in_viewport(ratio=1)
        assert result.evaluate(COVERED) == []
        press(result.locator(".status"), "Close")
        expect(error).to_have_count(0)


def scripted(page, **fields):
    """Stand in for the poem's wording, in a reply of the command's own type."""
    poem = {"title": "Thaw", "lines": ["Eaves drip", "", "all night"], "form": "couplet"}
    others = [{"title": "Thaw", "lines": [line], "form": "free"} for line in ("Ice goes", "Mud comes")]
    reply = PoemReply("", **poem, seed=1, alternatives=others, **fields).as_json()
    return script(page, "poem", lambda body: reply)


def test_alternatives_choices_and_requests_in_words(page):
    sent = scripted(page, choices=["till dawn", "again"], choices_for=2)
    result = submit(open_tab(page, "Poem"), "thaw")
    result.locator(".line").last.click()
    press(result, "Suggest others")
    press(result, "again")
    for count, change in enumerate(["funnier", "name Ann", "x" * 490], 2):
        result.get_by_label("Say what to change").fill(change)
        press(result, "Change it")
        expect(result.locator(".pager")).to_contain_text(f"{count} of {count}")
    assert (sent[0]["alternatives"], sent[1]["choices"], sent[1]["redo"]) == (True, True, 2)
    assert (sent[2]["instruction"], sent[2]["draft"]) == ("funnier", "Thaw\n\nEaves drip\n\nagain")
    assert [body["instruction"] for body in sent[3:]] == ["funnier\nname Ann", "name Ann\n" + "x" * 490]
    press(result, "Ice goes")
    assert copied(page, result) == "Thaw\n\nIce goes"


def test_the_lead_poem_comes_first_and_a_chats_options_are_not_fields(page):
    sent = scripted(page, lead=2, note="A remark.")
    result = submit(panel := open_tab(page, "Poem"), "for my late father")
    assert {field.get_attribute("name") for field in panel.locator("form.card [name]").all()} == {
        *("first", "lines", "form", "method", "seed")
    }
    expect(result.locator(".line")).to_have_text(["Mud comes"])
    expect(result).to_contain_text("A remark.")
    others = result.get_by_role("group", name="Other poems").get_by_role("button")
    expect(others).to_have_text(["Eaves drip all night", "Ice goes"])
    result.locator(".line").click()
    press(result, "Suggest others")
    expect(result.get_by_role("group", name="Other lines")).to_be_visible()
    assert (sent[1]["form"], sent[1]["draft"]) == ("free", "Thaw\n\nMud comes")
    others.first.click()
    expect(result.locator(".line")).to_have_text(["Eaves drip", "all night"])
    expect(others).to_have_text(["Mud comes", "Ice goes"])


def test_a_chosen_reading_stays_when_stops_are_added(page):
    panel = open_tab(page, "Segment")
    result = submit(panel, "choosespain")
    prose = result.locator(".prose")
    first, second = prose.inner_text(), result.get_by_role("group").get_by_role("button").first.inner_text()
    assert {first, second} == {"choose spain", "chooses pain"}
    with held(page, "segment"):
        press(result, second)
        expect(result.get_by_role("button", name="Copy")).to_be_disabled()
    expect(prose).to_have_text(second)
    press(result, "Add stops and capitals")
    expect(result.get_by_role("button", name="Spaces only")).to_be_visible()
    expect(prose).to_contain_text(second, ignore_case=True)
    press(result, "Spaces only")
    press(result, first)
    expect(prose).to_have_text(first)
    assert submit(panel, "").get_by_role("alert").locator("code").inner_text() == "thisisatest"
    expect(prose).to_have_text(first)


def test_text_from_a_pdf_gets_a_button_to_mend_it(page):
    result = submit(
        open_tab(page, "Segment"), "The new govern-\nment was slow to act on the ﬁrst re-\nport of the year."
    )
    expect(result).not_to_contain_text("option")
    press(result, "Mend lines and words")
    expect(result.locator(".prose")).to_contain_text("government was slow")
