"""Chromium, against the real server and engine."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.server.conftest import client, config, server, settings, token
from tests.web.steps import HOST, TELEGRAM_WEB

__all__ = ["client", "config", "server", "settings", "token"]

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
ELSEWHERE = ["--no-proxy-server", f"--host-resolver-rules=MAP {HOST} 127.0.0.1"]
PATIENCE_MS = 300_000  # A first run downloads and converts the models.


@pytest.fixture(scope="module")
def browser():
    """Not for longer than a module, since Playwright's event loop would be in the way of async tests."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("There is no chromium on PATH.")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET + ELSEWHERE)


@pytest.fixture
def device():
    return {}


@pytest.fixture
def context(browser, server, device):
    """A fresh profile. No script may fail, break the security policy or ask another host."""
    faults = []

    def check(request):
        if server.url not in request.url.replace(HOST, "127.0.0.1") and request.url != TELEGRAM_WEB:
            faults.append(request.url)

    # Without a GPU, an animation takes the processor from the server.
    with browser.new_context(reduced_motion="reduce", **device) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda failure: faults.append(failure.error.stack))
        context.on(
            "console", lambda line: re.search("Policy|Trusted", line.text) and faults.append(line.text)
        )
        context.on("request", check)
        yield context
    assert faults == []


@pytest.fixture
def page(context, server):
    """Signed in with the server's key."""
    page = context.new_page()
    page.goto(f"{server.url}/#key={server.key}")
    expect(page.get_by_label("Your text")).to_be_visible()
    return page
