"""The web page in Chromium, against the real server and engine."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from engine import File
from tests.server import plugin

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE_MS = 300_000  # A first run downloads and converts the models.
MARKUP = '<img src=x onerror="document.title=1"> 🌲é'


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("There is no chromium on PATH.")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def device():
    return {}


@pytest.fixture
def page(browser, server, device):
    """Signed in by a link. No script may fail, break the security policy or ask another host."""
    faults = []
    with browser.new_context(**device) as context:
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: re.search("Policy|Trusted", line.text) and faults.append(line.text))
        page.on("request", lambda request: server.url in request.url or faults.append(request.url))
        page.goto(f"{server.url}/#key={server.key}")
        expect(page.get_by_role("tablist")).to_be_visible()
        yield page
    assert faults == []


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    return page.get_by_role("tabpanel")


def open_command(page, name):
    panel = open_tab(page, "More")
    panel.get_by_label("Command").select_option(name)
    return panel


def submit(panel, text=None):
    """The result's card, once the answer is in it."""
    if text is not None:
        panel.locator("textarea").fill(text)
    panel.locator("button.primary").click()
    expect(result := panel.locator(".result")).to_have_attribute("aria-busy", "false")
    return result


def test_signing_in_and_out(page, server):
    assert server.key not in page.url
    page.reload()
    expect(page.get_by_label("Your text")).to_be_focused()
    expect(page.locator(".chips button").first).to_be_visible()  # Or their request is the first refused.
    server.revoke("test")
    open_tab(page, "History")
    expect(page.get_by_role("alert")).to_contain_text("revoked")
    expect(page.get_by_role("alert").locator("code")).to_have_text("frostline keys create NAME")
    page.get_by_label("Or paste a key").fill(server.new_key("second"))
    with page.expect_event("load"):
        page.keyboard.press("Enter")
    page.once("dialog", lambda dialog: dialog.accept())
    with page.expect_event("load"):
        page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    assert page.evaluate("localStorage.length") == 0


def test_writing_by_keyboard_leaves_no_history(page, client):
    box, ghost = page.get_by_label("Your text"), page.locator(".ghost")
    box.fill("🌲 Thank you very ")
    page.keyboard.type("mu")
    expect(ghost).to_have_text("ch")
    page.keyboard.press("Tab")
    expect(box).to_have_value("🌲 Thank you very much ")
    page.keyboard.press("Control+z")
    expect(box).to_have_value("🌲 Thank you very mu")

    box.fill("See you tomorr")
    page.keyboard.press("Tab")  # Sooner than its suggestions can come.
    expect(box).to_have_value("See you tomorrow ")
    page.keyboard.type(". ")
    expect(box).to_have_value("See you tomorrow. ")
    expect(ghost).not_to_be_empty()
    second = page.locator(".chips button:enabled span").nth(1).inner_text()
    page.keyboard.press("ArrowDown")
    expect(ghost).to_have_text(second)

    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(box).not_to_be_focused()
    page.get_by_role("tab", name="Write").press("ArrowLeft")
    expect(page.get_by_role("tab", name="More")).to_have_attribute("aria-selected", "true")
    assert client.get("/v1/history").json()["entries"] == []


@pytest.mark.parametrize(
    "device",
    [
        {
            "viewport": {"width": 320, "height": 568},
            "is_mobile": True,
            "has_touch": True,
            "color_scheme": "dark",
        }
    ],
)
def test_a_small_phone_in_dark_mode(page):
    page.get_by_label("Your text").fill("Thank you very mu")
    page.get_by_role("button", name=re.compile("^much$")).tap()
    expect(page.get_by_label("Your text")).to_have_value("Thank you very much ")
    expect(page.get_by_label("Your text")).to_be_focused()
    colour = page.evaluate("getComputedStyle(document.documentElement).backgroundColor")
    assert max(map(int, re.findall(r"\d+", colour))) < 50
    for name in ("Write", "Spin", "Poem", "Segment", "History", "More"):
        open_tab(page, name)
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, name


def test_a_spun_word_can_be_undone_or_swapped(page):
    original = "🌲🌲 They bought a big house and quickly began the difficult repairs."
    panel = open_tab(page, "Spin")
    panel.get_by_label("Rate").fill("1")
    result = submit(panel, original)
    prose, changes = result.locator(".prose"), result.locator(".change")
    assert prose.inner_text() != original
    for change in changes.all():
        change.click()
        page.keyboard.press("Enter")  # The original comes first.
    expect(prose).to_have_text(original)
    changes.first.click()
    other = result.locator(".menu div button").first
    word = other.inner_text()
    other.click()
    expect(changes.first).to_have_text(word)


def test_poem_segment_corpus_and_history(page, client):
    panel = open_tab(page, "Poem")
    panel.locator("[name=form]").fill("couplet")
    panel.get_by_text("More options").click()
    panel.get_by_label("Method").select_option("markov")
    assert submit(panel, "snow").locator(".poem p").count() == 2
    assert "he old house" in submit(open_tab(page, "Segment"), "theoldhouse").inner_text()
    expect(open_tab(page, "History").locator("summary b")).to_have_text(["segment", "poem"])

    with page.expect_response("**/v1/style"):
        page.get_by_label("Style", exact=True).select_option("news")
    assert client.get("/v1/style").json()["style"] == "news"
    panel = open_tab(page, "Corpus")
    expect(panel.get_by_role("heading")).to_have_text("news")
    expect(panel.locator("dt").first).to_have_text("Bytes")
    assert all(re.fullmatch(r"~?[\d,.]+", value) for value in panel.locator("dd").all_inner_texts())
    assert panel.locator("img").first.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0


def test_the_picker_does_not_show_a_style_that_was_refused(page, server):
    server.app.engine.train("passing", [File(name="a.txt", data=b"Soon gone.")])
    page.reload()
    expect(page.get_by_role("tablist")).to_be_visible()
    server.app.engine.delete_styles(None, "passing")
    page.get_by_label("Style", exact=True).select_option("passing")
    expect(page.get_by_role("alert")).to_contain_text("no style")
    expect(page.get_by_label("Style", exact=True)).to_have_value("")


def test_segment_shows_close_readings_and_sets_code_in_errors(page):
    panel = open_tab(page, "Segment")
    shown = submit(panel, "choosespain").inner_text()
    assert "choose spain" in shown
    assert "chooses pain" in shown
    assert submit(panel, "").get_by_role("alert").locator("code").inner_text() == "thisisatest"


def test_a_chosen_file_can_be_taken_back(page):
    panel = open_tab(page, "Spin")
    panel.get_by_label("Rate").fill("0")
    panel.get_by_label("File").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": b"Old."})
    expect(panel.get_by_text("Try an example")).to_be_hidden()
    panel.get_by_role("button", name="Remove").click()
    assert submit(panel, "The new text.").locator(".prose").inner_text() == "The new text."


def test_any_plugin_gets_a_form(page, server):
    panel = open_command(page, "shout")
    panel.get_by_label("Times").fill("2")
    panel.locator("[name=mark]").select_option("?")
    panel.get_by_label("Twice").select_option("yes")
    panel.get_by_label("Names").fill("Ann, Bo")
    result = submit(panel, "hi")
    expect(result.locator(".prose")).to_have_text("HI HI Ann Bo??")
    result.get_by_role("button", name="Louder").click()
    expect(result.locator(".prose")).to_have_text("HI HI Ann Bo???")
    expect(submit(open_command(page, "crash"), "model").get_by_role("alert")).to_have_text("No model.")
    server.offer("shout")
    expect(panel.locator("option", has_text="crash")).to_have_count(0)


def test_text_stays_text_and_files_come_back(page):
    panel = open_command(page, "mirror")
    panel.get_by_label("File").set_input_files(
        {"name": "a.bin", "mimeType": "x/y", "buffer": b"\xfb\xff\xfe"}
    )
    result = submit(panel, MARKUP)
    expect(result.locator(".prose")).to_have_text(MARKUP)
    expect(result.locator(".prose b")).to_have_text("é")
    expect(result.locator(".prose :is(a, img)")).to_have_count(0)
    with page.expect_download() as saved:
        result.get_by_role("link", name="Save back.bin").click()
    assert saved.value.path().read_bytes() == b"\xfe\xff\xfb"
    expect(open_tab(page, "History").locator("summary span")).to_have_text(f"(a.bin) {MARKUP}")


def test_a_long_job_shows_progress_and_can_be_stopped(page):
    panel = open_command(page, "hold")
    panel.get_by_role("button", name="Run").click()
    expect(panel.locator(".preview")).to_have_text("so far")
    panel.get_by_role("button", name="Stop").click()
    assert plugin.stopped.wait(30)


def test_erasing_asks_first(page, client):
    client.post("/v1/commands/shout", json={"text": "kept"})
    panel = open_command(page, "forget")
    page.once("dialog", lambda dialog: dialog.dismiss())
    panel.get_by_role("button", name="Run").click()
    expect(panel.locator(".result")).to_be_hidden()
    assert client.get("/v1/history").json()["entries"]
    page.once("dialog", lambda dialog: dialog.accept())
    submit(panel)
    assert not client.get("/v1/history").json()["entries"]
