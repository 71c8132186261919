"""The writing window, by keyboard and on a phone."""

import base64
import re

import pytest
from playwright.sync_api import expect

from tests.web.steps import PHONE, open_tab, press, script, server_down


def write(page, text):
    """Put the text in the box, with the caret at its ‸ or its end."""
    head, _, tail = text.partition("‸")
    box = page.get_by_label("Your text")
    box.fill(head + tail)
    for _ in tail:
        page.keyboard.press("ArrowLeft")
    return box


def chip(page, word):
    return page.locator(".chips button:enabled").get_by_text(word, exact=True)


def take(page, text, word):
    box = write(page, text)
    chip(page, word).click()
    return box


def test_writing_by_keyboard_leaves_no_history(page, client):
    box, ghost = write(page, "🌲 Thank you very "), page.locator(".ghost")
    page.keyboard.type("mu")
    expect(ghost).to_have_text(re.compile("^ch"))
    page.keyboard.press("Tab")
    expect(box).to_have_value(re.compile("^🌲 Thank you very much "))
    page.keyboard.press("Control+z")
    page.keyboard.type("s")
    expect(box).to_have_value("🌲 Thank you very mus")
    expect(page.locator(".count")).to_have_text("4 words")

    box.fill("See you tomorr")
    page.keyboard.press("Tab")  # Sooner than its suggestions can come.
    expect(box).to_have_value(re.compile("^See you tomorrow "))

    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(box).not_to_be_focused()
    press(page, "Clear")
    expect(box).to_have_value("")
    page.reload()
    press(page, "Restore")
    expect(box).to_have_value(re.compile("^See you tomorrow "))
    page.get_by_role("tab", name="Write").press("ArrowLeft")
    expect(page.get_by_role("tab", name="More")).to_have_attribute("aria-selected", "true")
    assert client.get("/v1/history").json()["entries"] == []


def test_editing_in_mid_text(page):
    box = take(page, "See you tomo‸row at noon", "tomorrow")
    expect(box).to_have_value("See you tomorrow at noon")
    expect(page.locator(".chips button:enabled")).to_have_count(5)
    second = page.locator(".chips button").nth(1).inner_text()
    chip(page, second).click()
    expect(box).to_have_value(f"See you tomorrow {second} at noon")
    page.keyboard.type("ish")
    expect(box).to_have_value(f"See you tomorrow {second} ish at noon")
    expect(take(page, "Thank you very ‸for it.", "much")).to_have_value("Thank you very much for it.")
    expect(take(page, "Thank you very mu‸.", "much")).to_have_value("Thank you very much.")
    expect(take(page, "Thank you for your hwlp", "help")).to_have_value("Thank you for your help ")

    write(page, "Thank you very ‸for it.")
    page.keyboard.type("muc")
    chip(page, "much").click()
    expect(box).to_have_value("Thank you very much for it.")


def test_down_moves_the_caret_and_at_the_end_picks_a_word(page):
    box = write(page, "Thank you ‸\nvery ")
    expect(page.locator(".chips button:enabled")).to_have_count(5)
    page.keyboard.press("ArrowDown")
    assert box.evaluate("box => box.selectionStart") == len(box.input_value())
    expect(page.locator(".chips button:enabled")).to_have_count(5)
    page.keyboard.press("ArrowDown")
    chosen = page.locator(".write .unseen[role=status]")
    expect(chosen).not_to_be_empty()
    expected = f"Thank you \nvery {chosen.text_content()} "
    page.keyboard.press("Tab")
    expect(box).to_have_value(expected)


def test_what_follows_a_taken_word_decides_the_space(page):
    for typed, ending in [("'hello'", " 'hello'"), ("'s so", "'s so"), (":)", " :)"), ("\nAnn", "\nAnn")]:
        box = take(page, "Thank you very muc", "much")
        page.keyboard.type(typed)
        expect(box).to_have_value(f"Thank you very much{ending}")


def test_a_sentence_is_finished_after_its_last_word_and_before_its_stop(page):
    box = write(page, "I would like to‸. Bye.")
    with server_down(page):
        press(page, "Finish sentence")
        expect(page.locator(".write")).to_contain_text("cannot be reached")
        expect(page.get_by_role("group", name="Endings")).to_have_count(0)
    expect(page.locator(".write")).not_to_contain_text("cannot be reached")
    press(page, "Finish sentence")
    page.get_by_role("group", name="Endings").get_by_role("button").first.click()
    expect(box).to_have_value(re.compile(r"^I would like to [^.?!]+\. Bye\.$"))


def test_a_style_that_is_trained_again_gives_new_suggestions(page, client):
    for animal in ("walrus", "wombat"):
        data = base64.b64encode(f"Please feed the purple {animal} today.\n".encode() * 30).decode()
        client.post("/v1/commands/train", json={"text": "zoo", "file": {"name": "zoo.txt", "data": data}})
        if animal == "walrus":
            client.put("/v1/style", json={"style": "zoo"})
            write(page, "Please feed the purple w")
        page.evaluate("dispatchEvent(new Event('focus'))")
        expect(chip(page, animal)).to_be_visible()


def corrected(body):
    text = body["text"].replace("teh", "the").replace("very very", "very").replace("sory", "sorry")
    return {"text": text, "sentences": [{}]}


def test_check_underlines_and_mends_one_mistake_or_all(page):
    sent = script(page, "spin", corrected)
    box = write(page, draft := "🌲 I am sory for teh delay. It was very very far.\n\nSee teh map")
    press(page, "Check")
    expect(marks := page.locator(".mistake")).to_have_text(["sory", "teh", "very", "teh"])
    press(page, "Accept")
    expect(box).to_have_value(draft := draft.replace("sory", "sorry"))
    press(page, "Next mistake")
    press(page, "Dismiss")
    expect(marks).to_have_text(["teh", "teh"])

    box.press("Control+End")
    page.keyboard.type(", sory.")
    expect(marks).to_have_text(["teh", "teh", "sory"])
    assert sent[-1] == {"text": "See teh map, sory.", "mode": "correct"}
    assert not any("delay" in body["text"] for body in sent[1:])
    page.get_by_role("button", name="Accept all").press("Enter")
    expect(box).to_have_value(f"{draft.replace('teh', 'the')}, sorry.")
    expect(page.get_by_role("button", name="Accept all")).to_be_focused()
    expect(page.locator(".check")).to_contain_text("Nothing to mend.")
    box.press("Control+z")
    expect(box).to_have_value(f"{draft}, sory.")


def test_check_gives_the_servers_correction(page, client):
    box = write(page, "I recieved you're letter yesterday.")
    with page.expect_request("**/commands/spin*"):
        press(page, "Check")
    expect(page.locator(".check")).to_contain_text(re.compile(r"1 of \d|Nothing to mend"))
    page.get_by_role("button", name="Accept all").click(force=True)
    expect(page.locator(".check")).to_contain_text("Nothing to mend")
    expect(box).to_have_value(re.compile("letter"))
    assert client.get("/v1/history").json()["entries"] == []


@pytest.mark.parametrize("device", [PHONE])
def test_a_phrase_is_grey_text_and_a_sentence_can_be_finished(page, client):
    data = base64.b64encode(b"Please feed the purple walrus before noon.\n" * 30).decode()
    client.post("/v1/commands/train", json={"text": "zoo", "file": {"name": "zoo.txt", "data": data}})
    client.put("/v1/style", json={"style": "zoo"})
    box = write(page, "Please feed the purple walrus before noon. Please feed the pur")
    expect(ghost := page.locator(".ghost")).to_have_text(re.compile("^ple walrus"))
    expected = f"{box.input_value()}{ghost.text_content()} "
    ghost.tap()
    expect(box).to_have_value(expected)

    write(page, "Please feed the ")
    press(page, "Finish sentence")
    ending = page.get_by_role("group", name="Endings").get_by_role("button").first
    expected = f"Please feed the {ending.inner_text().removeprefix('…')} "
    ending.tap()
    expect(box).to_have_value(expected)


@pytest.mark.parametrize("device", [PHONE])
def test_a_phones_keyboard_composes_its_words(page, context):
    keyboard = context.new_cdp_session(page)

    def compose(word):
        for end in range(1, len(word) + 1):
            keyboard.send(
                "Input.imeSetComposition", {"text": word[:end], "selectionStart": end, "selectionEnd": end}
            )

    box = write(page, "Thank you very ")
    compose("mu")
    chip(page, "much").tap()
    expect(box).to_have_value("Thank you very much ")
    expect(box).to_be_focused()
    keyboard.send("Input.insertText", {"text": ","})
    expect(box).to_have_value("Thank you very much,")

    take(page, "See you tomo‸ at noon", "tomorrow")
    compose("then")
    keyboard.send("Input.insertText", {"text": "then"})
    expect(box).to_have_value("See you tomorrow then at noon")

    take(page, "See you tomo‸ at noon", "tomorrow")
    compose("morni")
    chip(page, "morning").tap()
    expect(box).to_have_value("See you tomorrow morning at noon")


@pytest.mark.parametrize("device", [PHONE | {"color_scheme": "dark"}])
def test_a_small_phone_in_dark_mode(page):
    page.set_viewport_size({"width": 320, "height": 300})  # What the keyboard leaves.
    write(page, "A line.\n" * 30)
    page.keyboard.type("The end")
    for part in (".caret", ".chips"):
        place = page.locator(part).bounding_box()
        assert 0 <= place["y"] <= place["y"] + place["height"] <= 301, part
    caret, window = (page.locator(part).bounding_box() for part in (".caret", ".scroller"))
    assert caret["y"] + caret["height"] <= window["y"] + window["height"]

    colour = page.evaluate("getComputedStyle(document.documentElement).backgroundColor")
    assert max(map(int, re.findall(r"\d+", colour))) < 50
    for name in ("Reword", "Poem", "Segment", "History", "More", "Your data", "Commands"):
        open_tab(page, name)
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, name
