"""Forms and results for any command, the history, and the styles."""

import json

import pytest
from playwright.sync_api import expect

from engine import File
from tests.corpus.test_chats import EXPORT
from tests.server import plugin
from tests.web.steps import (
    agree,
    answered,
    copied,
    download,
    held,
    open_command,
    open_tab,
    press,
    server_down,
    submit,
    upload,
)

MARKUP = '<img src=x onerror="document.title=1"> 🌲é'


def test_any_plugin_gets_a_form(page, server):
    panel = open_command(page, "shout")
    expect(panel.get_by_text("How many marks.")).to_be_visible()
    panel.get_by_label("Times").fill("2")
    panel.locator("[name=mark]").select_option("?")
    panel.get_by_label("Twice").check()
    panel.get_by_label("Names").fill("Ann, Bo")
    result = submit(panel, "hi")
    expect(result.locator(".prose")).to_have_text("HI HI Ann Bo??")
    press(result, "Louder")
    expect(result.locator(".prose")).to_have_text("HI HI Ann Bo???")
    press(result, "‹ Earlier")
    expect(result.locator(".prose")).to_have_text("HI HI Ann Bo??")
    expect(submit(open_command(page, "crash"), "model").get_by_role("alert")).to_have_text("No model.")
    server.offer("shout")
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator("option", has_text="crash")).to_have_count(0)


@pytest.mark.parametrize("settings", [{"SERVER__MAX_BODY_MB": "4"}])
def test_text_stays_text_and_files_come_back(page):
    panel = open_command(page, "mirror")
    upload(panel, "big.bin", bytes(3 << 20))
    expect(panel.get_by_role("alert")).to_have_text(
        "big.bin is 3 MB, and this server takes files up to 2.9 MB."
    )
    upload(panel, "a.bin", b"\xfb\xff\xfe")
    expect(panel.locator(".file")).to_contain_text("a.bin")
    result = submit(panel, MARKUP)
    expect(result.locator(".prose")).to_have_text(MARKUP)
    expect(result.locator(".prose b")).to_have_text("é")
    expect(result.locator(".prose :is(a, img)")).to_have_count(0)
    page.reload()
    assert download(page, result) == b"\xfe\xff\xfb"
    press(panel, "Remove")
    expect(submit(panel).get_by_role("button", name="Save")).to_have_count(0)
    expect(open_tab(page, "History").locator("summary span").last).to_have_text(f"(a.bin) {MARKUP}")


def test_a_result_stays_until_a_new_one_has_arrived(page):
    panel = open_command(page, "hold")
    plugin.release.set()
    expect(answer := submit(panel).locator(".answer")).to_contain_text("Released.")
    panel.get_by_label("Fail").check()
    expect(submit(panel).get_by_role("alert")).to_have_text("It went wrong late.")
    expect(answer).to_contain_text("Released.")

    plugin.release.clear()
    plugin.stopped.clear()
    press(panel, "Run")
    expect(panel.locator(".preview")).to_have_text("so far")
    expect(answer).to_contain_text("Released.")
    press(panel, "Stop")
    assert plugin.stopped.wait(30)
    expect(answered(panel)).to_contain_text("Released.")


def test_a_request_runs_on_beside_another_and_a_reload_is_told_of(page):
    panel = open_command(page, "shout")
    result = submit(panel, "one")
    with held(page, "shout"):
        panel.locator("textarea").fill("two")
        press(panel, "Run")
        press(result, "Louder")
        expect(result.get_by_role("button", name="Stop")).to_have_count(2)
    expect(result.locator(".pager")).to_contain_text("3 of 3")

    press(panel := open_command(page, "hold"), "Run")
    expect(panel.locator(".preview")).to_have_text("so far")
    page.reload()
    expect(panel.get_by_role("alert")).to_contain_text("reloaded before")


def test_a_copied_result_is_not_pushed_out(page):
    panel = open_command(page, "shout")
    copied(page, result := submit(panel, "liked"))
    for number in range(12):
        expect(submit(panel, str(number)).locator(".prose")).to_have_text(f"{number}!")
    expect(result.locator(".pager")).to_contain_text("11 of 11")
    for _ in range(10):
        press(result, "‹ Earlier")
    expect(result.locator(".prose")).to_have_text("LIKED!")
    expect(result.get_by_label("Keep")).to_be_checked()


def test_an_outage_is_told_of_until_it_ends(page):
    panel = open_command(page, "shout")
    with server_down(page):
        expect(submit(panel, "hi").get_by_role("alert")).to_contain_text("cannot be reached")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_back_goes_to_the_tab_before(page):
    open_tab(page, "Poem")
    open_tab(page, "History")
    for name in ("Poem", "Write"):
        page.go_back()
        expect(page.get_by_role("tab", name=name)).to_have_attribute("aria-selected", "true")


def test_history_can_be_searched_copied_and_used_again(page, client):
    for text in ("Émile came", "so did Zoë [sic]"):
        client.post("/v1/commands/shout", json={"text": text, "times": 3})
    open_command(page, "shout").locator("textarea").fill("never sent")
    panel = open_tab(page, "History")
    for search, found in (("[SIC] zoë", "so did Zoë [sic]"), ("émile", "Émile came")):
        panel.get_by_role("searchbox").fill(search)
        expect(panel.locator("summary span")).to_have_text([found])
    panel.locator("summary").click()
    expect(panel.get_by_text("Times: 3")).to_be_visible()

    press(panel, "Copy")
    expect(panel.get_by_role("button", name="Copied")).to_be_visible()
    press(panel, "Use again")
    expect(page.get_by_role("dialog")).to_contain_text("never sent")
    agree(page)
    expect(box := page.get_by_label("Text for shout")).to_have_value("Émile came")
    expect(page.get_by_label("Times")).to_have_value("3")
    box.press("Control+a")
    box.press("Control+v")
    expect(box).to_have_value("ÉMILE CAME!!!")


def test_styles_are_trained_shown_and_deleted(page, client):
    picker, panel = page.get_by_label("Style", exact=True), open_tab(page, "More", "Styles")
    upload(panel, "a.txt", "你好 世界 你好 朋友。\nHello there, old friend.\n".encode() * 20)
    expect(panel.locator("form .file")).to_contain_text("a.txt")
    panel.locator("textarea").fill("mine")
    press(panel, "Train")
    open_tab(page, "Write")
    picker.select_option("mine")
    open_tab(page, "More")
    expect(panel.get_by_role("heading", name="Figures for mine")).to_be_visible()
    expect(panel.locator("dt").first).to_have_text("Bytes")
    expect(panel.locator(".bars").first).to_contain_text("你")

    expect(panel.locator("form .file")).to_have_count(0)
    upload(panel, "b.txt", b"Something else.")
    expect(panel.locator("form .file")).to_contain_text("b.txt")
    press(panel, "Train")
    expect(page.get_by_role("dialog")).to_contain_text("mine")
    press(page.get_by_role("dialog"), "Cancel")
    press(panel, "Delete mine")
    agree(page)
    expect(picker.locator("[value=mine]")).to_have_count(0)
    expect(picker).to_have_value("")

    panel = open_tab(page, "Your data")
    press(panel, "Turn on")
    expect(panel.get_by_role("button", name="Turn off")).to_be_visible()
    assert client.post("/v1/commands/learn", json={}).json()["on"]
    expect(open_tab(page, "Write")).to_contain_text("the server keeps what you type")


def test_the_page_asks_whose_messages_to_learn_from(page):
    panel = open_tab(page, "More", "Styles")
    upload(panel, "result.json", json.dumps(EXPORT).encode())
    expect(chosen := panel.locator("form .file")).to_contain_text("result.json")
    result = submit(panel, "club")
    expect(result.get_by_role("button")).to_have_text(["A (3 words)", "B (1 word)", "Everyone"])
    expect(chosen).to_be_visible()
    press(result, "A (3 words)")
    expect(result).to_contain_text("3 words")
    expect(chosen).to_have_count(0)
    press(panel, "Delete club")
    agree(page)
    expect(result).to_contain_text("Erased club")


def test_the_picker_shows_the_style_in_force(page, server, client):
    picker = page.get_by_label("Style", exact=True)
    server.app.engine.train("passing", [File(name="a.txt", data=b"Soon gone.")])
    client.put("/v1/style", json={"style": "passing"})
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(picker).to_have_value("passing")
    server.app.engine.delete_styles(None, "passing")
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(picker).to_have_value("")

    picker.select_option("news")
    expect(picker).to_have_attribute("aria-busy", "false")
    server.stop()
    picker.select_option("twitter")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(picker).to_have_value("news")
