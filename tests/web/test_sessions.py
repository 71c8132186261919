"""State belongs to one signed-in user, in every tab, and nothing of theirs is lost."""

from playwright.sync_api import expect

from bot.store.keys import Keys
from tests.telegram.conftest import until
from tests.web.steps import HOST, agree, open_command, open_tab, press, stored, submit


def test_a_draft_is_its_users_alone_in_every_tab(page, context, server):
    assert server.key not in page.url
    page.get_by_label("Your text").fill("My secret")
    other = context.new_page()
    other.goto(server.url)
    expect(other.get_by_label("Your text")).to_have_value("My secret")
    other.get_by_label("Your text").fill("My secret plan")
    expect(page.get_by_label("Your text")).to_have_value("My secret plan")

    page.goto(f"{server.url}/#key={server.new_key('second')}")
    for tab in (page, other):
        expect(tab.locator(".who")).to_have_text("second")
        expect(tab.get_by_label("Your text")).to_have_value("")

    link = server.wait(Keys(server.app.database).create_link("test"))
    page.goto(f"{server.url}/#key={link}")
    expect(other.get_by_label("Your text")).to_have_value("My secret plan")
    page.goto(f"{server.url}/#key={link}")
    expect(page.get_by_role("alert")).to_contain_text("has been used")
    expect(page.locator(".who")).to_have_text("test")

    press(page, "Sign out")
    with page.expect_response(lambda response: response.request.method == "DELETE"):
        agree(page)
    for tab in (page, other):
        expect(tab.get_by_role("heading", name="Sign in")).to_be_visible()
    assert "secret" not in stored(page)
    assert "session_" not in stored(page)


def test_signing_out_leaves_nothing_of_an_earlier_key(context, server):
    page = context.new_page()
    page.goto(f"{server.url}/#key={server.wait(Keys(server.app.database).create_link('test'))}")
    page.get_by_label("Your text").fill("My secret")
    earlier = page.evaluate("localStorage['frostline.key']")
    page.goto(f"{server.url}/#key={server.new_key('second')}")
    expect(page.locator(".who")).to_have_text("second")
    press(page, "Sign out")
    agree(page)
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    assert "secret" not in stored(page)
    until(lambda: not Keys(server.app.database).find(earlier))


def test_plain_http_from_another_machine(context, server):
    page = context.new_page()
    page.goto(f"{server.url.replace('127.0.0.1', HOST)}/#key={server.key}")
    assert page.evaluate("[isSecureContext, Boolean(navigator.clipboard)]") == [False, False]
    press(submit(panel := open_command(page, "shout"), "hi"), "Copy")
    expect(panel.get_by_role("button", name="Copied")).to_be_visible()
    open_tab(page, "Write").locator("textarea").press("Control+v")
    page.reload()
    expect(page.get_by_label("Your text")).to_have_value("HI!")


def test_a_revoked_key_leaves_nothing_for_the_next(page, server):
    page.get_by_label("Your text").fill("My secret")
    server.revoke("test")
    page.reload()
    expect(page.get_by_role("alert").locator("code")).to_have_text("frostline keys create NAME")
    assert "secret" not in stored(page)
    page.get_by_label("Or paste a link or key").fill(server.new_key("second"))
    page.keyboard.press("Enter")
    expect(page.get_by_label("Your text")).to_have_value("")


def test_forgetting_elsewhere_reaches_the_browser(page, client):
    for notice in (page.reload, lambda: page.evaluate("dispatchEvent(new Event('focus'))")):
        page.get_by_label("Your text").fill("My secret")
        until(lambda: "epoch" in stored(page))
        client.post("/v1/commands/forget", json={})
        notice()
        expect(page.get_by_label("Your text")).to_have_value("")
        assert "secret" not in stored(page)
        assert client.get("/v1/session").json()["epoch"] == ""


def test_work_outlasts_the_tab_until_the_user_is_forgotten(page, context, server, client):
    page.get_by_label("Your text").fill("A secret draft")
    panel = open_command(page, "shout")
    panel.get_by_label("Times").fill("2")
    submit(panel, "secret")
    open_tab(page, "Reword").locator("textarea").fill("A secret article")
    page.close()

    page, other = context.new_page(), context.new_page()
    for tab in (page, other):
        tab.goto(f"{server.url}/#reword")
        expect(tab.get_by_label("Text to reword")).to_have_value("A secret article")
    panel = open_command(page, "shout")
    expect(panel.get_by_label("Times")).to_have_value("2")
    expect(panel.locator(".result .prose")).to_have_text("SECRET!!")

    press(open_tab(page, "Your data"), "Forget me")
    press(page.get_by_role("dialog"), "Cancel")
    assert client.get("/v1/history").json()["entries"]
    press(page, "Forget me")
    agree(page)
    expect(page.locator(".notice")).to_contain_text("erased")
    expect(other.get_by_label("Text to reword")).to_have_value("")
    expect(open_tab(page, "Write").locator("textarea")).to_have_value("")
    assert "secret" not in stored(page).lower()
    assert not client.get("/v1/history").json()["entries"]
