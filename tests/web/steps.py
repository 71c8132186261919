"""What a user does on the page."""

import json
from contextlib import contextmanager

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 320, "height": 568}, "is_mobile": True, "has_touch": True}
HOST = "desk.test"
"""The browser takes it for loopback's address, and for another machine's name."""
TELEGRAM_WEB = "https://web.telegram.org/k/"
"""Tests answer for it themselves, so nothing is sent there."""


def open_tab(page, *names):
    for name in names:
        page.get_by_role("tab", name=name, exact=True).click()
    return page.get_by_role("tabpanel", name=names[-1], exact=True)


def open_command(page, name):
    panel = open_tab(page, "More", "Commands")
    panel.get_by_label("Command").select_option(name)
    return panel.locator(".tool:visible")


def press(place, label):
    place.get_by_role("button", name=label, exact=True).first.click()


def answered(panel):
    """The result's card, once the answer is in it."""
    expect(result := panel.locator(".result").first).to_have_attribute("aria-busy", "false")
    return result


def submit(panel, text=None):
    if text is not None:
        panel.locator("form.card textarea").fill(text)
    panel.locator("form.card button.primary").click()
    return answered(panel)


def set_options(panel, **options):
    panel.get_by_text("More options").click()
    for name, value in options.items():
        control = panel.locator(f"[name={name}]")
        is_menu = control.evaluate("control => control.tagName") == "SELECT"
        (control.select_option if is_menu else control.fill)(value)


def upload(panel, name, data):
    panel.get_by_label("Choose a file").set_input_files({"name": name, "mimeType": "x/y", "buffer": data})


def download(page, place, name="Save"):
    with page.expect_download() as saved:
        place.get_by_role("button", name=name).first.click()
    return saved.value.path().read_bytes()


def agree(page):
    page.get_by_role("dialog").locator(".primary").click()


def stored(page):
    """All that the browser keeps for the site, as one string."""
    return page.evaluate("""async () => {
        const { createStore, entries } = await import("./static/vendor/idb-keyval.js");
        const databases = await indexedDB.databases();
        const kept = await Promise.all(databases.map(({ name }) => entries(createStore(name, "work"))));
        return JSON.stringify([kept, localStorage, sessionStorage]);
    }""")


def copied(page, place):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    place.get_by_role("button", name="Copy", exact=True).click()
    expect(place.get_by_role("button", name="Copied")).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()")


def script(page, command, answer):
    """Stand in for a command whose wording a test needs to know. Returns the bodies that it is sent."""
    bodies = []

    def fulfil(route):
        bodies.append(route.request.post_data_json)
        route.fulfill(body=f"event: reply\ndata: {json.dumps(answer(bodies[-1]))}\n\n")

    page.route(f"**/v1/commands/{command}?*", fulfil)
    return bodies


@contextmanager
def held(page, path):
    """Requests to the end of a path, such as a command's name, reach the server only when the block ends."""
    waiting, is_open = [], []
    page.route(f"**/v1/**/{path}*", lambda route: route.fallback() if is_open else waiting.append(route))
    yield
    is_open.append(True)
    for route in waiting:
        route.fallback()


@contextmanager
def server_down(page):
    page.context.set_offline(True)
    yield
    page.context.set_offline(False)
    page.evaluate("dispatchEvent(new Event('focus'))")


def declare(page, client, change):
    """Have the page see another list of commands, which `change` makes by editing the server's."""
    listing = client.get("/v1/commands").json()
    change(listing, {spec["name"]: spec for spec in listing["commands"]})
    page.route("**/v1/commands", lambda route: route.fulfill(json=listing))
    page.reload()
