"""The page inside Telegram: who gets in, and the protocol of its native and web clients."""

import hashlib
import hmac
import json
import time
from html import escape
from urllib.parse import urlencode

import httpx
import pytest
from playwright.sync_api import expect

from bot.core.policy.access import Access
from tests.telegram.fake_api import TOKEN, FakeTelegram
from tests.web.steps import PHONE, TELEGRAM_WEB, held, open_command, open_tab, press, submit, upload

ANN, BOB, STRANGER = 1, 2, 3
NIGHT = {"bg_color": "#17212b", "secondary_bg_color": "#232e3c", "text_color": "#f5f5f5"}
DAY = {"bg_color": "#ffffff", "secondary_bg_color": "#efeff4", "text_color": "#000000"}
WEBVIEW = """
    delete AbortSignal.any;  // iOS 16 has none of these.
    delete String.prototype.toWellFormed;
    window.posted = [];
    window.TelegramWebviewProxy = { postEvent: (type, data) => posted.push([type, JSON.parse(data)]) };
"""


@pytest.fixture
def api():
    with FakeTelegram() as api:
        yield api


@pytest.fixture
def token():
    return TOKEN


@pytest.fixture
def settings(api):
    return {
        "TELEGRAM__API_URL": api.url,
        "TELEGRAM__PACING": "false",
        "TELEGRAM__ALLOWED_USERS": f"{ANN},{BOB}",
        "TELEGRAM__REQUESTS_PER_MINUTE": "10",
        "SERVER__PUBLIC_URL": "https://bot.example.org/",
    }


def init_data(user=ANN, *, age=0, token=TOKEN, **changed):
    """Signed as Telegram signs it. A field that is None is left out."""
    fields = {
        "user": json.dumps(
            {"id": user, "first_name": "Zoë &", "last_name": f"Co+{user}"}, ensure_ascii=False
        ),
        "auth_date": int(time.time() - age),
        "signature": "by-telegram-for-third-parties",
        "start_param": "",
    } | changed
    fields = {name: value for name, value in fields.items() if value is not None}
    secret = hmac.new(b"WebAppData", token.encode(), hashlib.sha256).digest()
    lines = "\n".join(f"{name}={fields[name]}" for name in sorted(fields))
    return urlencode(fields | {"hash": hmac.new(secret, lines.encode(), hashlib.sha256).hexdigest()})


def launch_url(server, data, theme=NIGHT):
    parameters = {"tgWebAppData": data, "tgWebAppVersion": "9.0", "tgWebAppThemeParams": json.dumps(theme)}
    return f"{server.url}/#{urlencode(parameters)}"


def ask(server, data, path="/v1/session", **body):
    method, headers = "POST" if body else "GET", {"Authorization": f"tma {data}"}
    return httpx.request(method, server.url + path, headers=headers, json=body, trust_env=False, timeout=300)


def test_only_fresh_data_signed_for_this_bot_gets_in(server):
    session = ask(server, init_data(age=3600)).json()
    assert (session["user"], session["name"]) == ("telegram:1", "Zoë & Co+1")
    refused = [
        "&",
        "hash=%C3%A9",
        init_data(token="1:another-bot"),
        init_data().replace("%3A+1%2C", "%3A+2%2C"),
        init_data() + "&" + urlencode({"user": json.dumps({"id": BOB})}),
        init_data().rpartition("&hash")[0],
        init_data(auth_date=None),
        init_data(user=-5),
        init_data(age=13 * 3600),
    ]
    assert [ask(server, data).status_code for data in refused] == [401] * len(refused)
    assert "open it again" in ask(server, refused[-1]).json()["error"]
    assert [ask(server, init_data(), path).status_code for path in ("/metrics", "/mcp")] == [403, 403]


def test_the_chats_access_rules_and_rate_limit_hold(server, client):
    access = Access(server.app.config, server.app.database)
    assert ask(server, init_data(STRANGER)).status_code == 403
    server.wait(access.allow(STRANGER))
    server.wait(access.ban(BOB))
    assert [ask(server, init_data(user)).status_code for user in (STRANGER, BOB)] == [200, 403]

    answers = [ask(server, init_data(), "/v1/commands/shout", text="hi") for _ in range(20)]
    assert answers[0].status_code == 200
    assert 429 in [answer.status_code for answer in answers]
    typing = ask(server, init_data(), "/v1/commands/predict", text="Thank you", method="kneser-ney")
    assert typing.status_code == 200
    assert [usage.user for usage in server.wait(access.store.usage())] == ["telegram:1"]
    assert client.post("/v1/telegram/messages", json={"text": "hi"}).status_code == 403


@pytest.mark.parametrize("settings", [{}])
def test_without_a_public_url_there_is_no_mini_app(server, client):
    assert ask(server, init_data()).status_code == 401
    assert "frame-ancestors 'none'" in client.get("/").headers["Content-Security-Policy"]


@pytest.mark.parametrize("device", [PHONE])
def test_in_a_phones_webview(context, server, api):
    ann = api.person(ANN)
    ann.ask("/style news")
    ann.ask("/shout from the chat")
    context.add_init_script(WEBVIEW)
    page = context.new_page()
    page.goto(launch_url(server, init_data()))
    expect(page.locator(".who")).to_have_text("Zoë & Co+1")
    expect(page.get_by_label("Style", exact=True)).to_have_value("news")
    expect(page.get_by_role("button", name="Sign out")).to_have_count(0)
    assert "tgWebAppData" not in page.url
    assert {"web_app_ready", "web_app_expand"} <= {event for event, _ in page.evaluate("posted")}
    expect(page.locator(".write")).to_have_css("background-color", "rgb(23, 33, 43)")
    page.evaluate("theme => Telegram.WebView.receiveEvent('theme_changed', { theme_params: theme })", DAY)
    expect(page.locator(".write")).to_have_css("background-color", "rgb(255, 255, 255)")

    page.get_by_label("Your text").fill("Tea & cake?")
    page.reload()
    press(page, "Send to a chat")
    assert page.evaluate("posted.at(-1)") == [
        "web_app_open_tg_link",
        {"path_full": "/share/url?url=Tea%20%26%20cake%3F"},
    ]
    page.get_by_label("Your text").fill(long := "Tea <b>& cake. " * 150 + "End.")
    press(page, "Send to a chat")
    expect(page.get_by_role("button", name="Sent to your chat")).to_be_visible()
    assert ann.read()["text"] == long
    page.get_by_label("Your text").fill("@bob hello")  # Telegram Desktop would open no picker for it.
    with held(page, "messages"):
        press(page, "Send to a chat")
        expect(page.get_by_role("button", name="Still trying")).to_be_visible()
    expect(page.get_by_role("button", name="Sent to your chat")).to_be_visible()
    assert ann.read()["text"] == "@bob hello"
    page.get_by_label("Your text").fill(long)
    expect(open_tab(page, "History").locator("summary span")).to_have_text(["from the chat"])

    upload(panel := open_command(page, "mirror"), "a.bin", b"abc")
    expect(panel.locator(".file")).to_be_visible()
    press(submit(panel, "hi"), "Send me back.bin")
    expect(panel.get_by_role("button", name="Sent to your chat")).to_be_visible()
    assert len(api.called("sendDocument")) == 1

    page.goto(launch_url(server, init_data(BOB)))  # Telegram's accounts share one WebView's storage.
    expect(page.locator(".who")).to_have_text("Zoë & Co+2")
    expect(page.get_by_label("Your text")).to_have_value("")
    page.goto(launch_url(server, init_data(age=13 * 3600)))
    expect(page.get_by_role("alert")).to_contain_text("open it again")
    page.goto(launch_url(server, init_data()))
    expect(page.get_by_label("Your text")).to_have_value(long)


def test_in_the_web_clients_frame(context, server):
    context.grant_permissions(["local-network-access"])
    client = f"""
        <script>posted = []; onmessage = ({{ data }}) => posted.push(JSON.parse(data));</script>
        <iframe src="{escape(launch_url(server, init_data()))}" width=400 height=600
            allow="local-network-access" sandbox="allow-scripts allow-same-origin allow-forms"></iframe>
    """
    context.route(TELEGRAM_WEB, lambda route: route.fulfill(body=client, content_type="text/html"))
    page = context.new_page()
    page.goto(TELEGRAM_WEB)
    app = page.frame_locator("iframe")
    app.get_by_label("Your text").fill("Hello")
    press(app, "Send to a chat")
    page.wait_for_function("posted.at(-1).eventData.path_full === '/share/url?url=Hello'")
    event = json.dumps({"eventType": "theme_changed", "eventData": {"theme_params": DAY}})
    page.evaluate("event => frames[0].postMessage(event, '*')", event)
    expect(app.locator("html")).to_have_css("color-scheme", "light")
