"""What a user does on the page."""

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 320, "height": 568}, "is_mobile": True, "has_touch": True}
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
        panel.locator("form textarea").fill(text)
    panel.locator("form button.primary").click()
    return answered(panel)


def set_options(panel, **options):
    panel.get_by_text("More options").click()
    for name, value in options.items():
        control = panel.locator(f"[name={name}]")
        is_menu = control.evaluate("control => control.tagName") == "SELECT"
        (control.select_option if is_menu else control.fill)(value)


def upload(panel, name, data):
    panel.get_by_label("Choose a file").set_input_files({"name": name, "mimeType": "x/y", "buffer": data})


def download(page, place):
    with page.expect_download() as saved:
        place.get_by_role("link", name="Save").click()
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
