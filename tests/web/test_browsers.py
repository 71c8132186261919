"""What depends most on the browser: editing, storage, dialogs and streamed replies."""

import shutil

import pytest

from tests.web.drivers import firefox_tab, webkit_tab

DRAFT = "document.querySelector('.editor textarea')?.value"
RESULT = "document.querySelector('.tool:not([hidden]) .answer .prose')?.textContent"
BROWSERS = {"firefox-esr": firefox_tab, "WebKitWebDriver": webkit_tab}


@pytest.fixture(params=BROWSERS)
def tab(server, tmp_path, request):
    if not (program := shutil.which(request.param)):
        pytest.skip(f"There is no {request.param} on PATH.")
    if request.param == "WebKitWebDriver" and not shutil.which("xvfb-run"):
        pytest.skip("There is no xvfb-run on PATH.")
    with BROWSERS[request.param](program, tmp_path / "profile") as tab:
        tab.goto(f"{server.url}/#key={server.key}")
        yield tab
        assert not tab.errors


def test_writing_reloading_and_forgetting(tab, server):
    tab.click(".editor textarea")
    tab.type("(Thank you very muc")
    tab.click(".chips button:enabled", "much")
    tab.expect(DRAFT, "(Thank you very much ")
    tab.evaluate("document.execCommand('undo')")  # WebKit leaves Ctrl+Z to the program around it.
    tab.type("h) See you tomorow at noon" + "←" * 11)
    tab.click(".chips button:enabled", "tomorrow")
    tab.type("then")
    tab.expect(DRAFT, draft := "(Thank you very much) See you tomorrow then at noon")
    assert tab.evaluate("""(() => {
        const [box, mirror] = document.querySelector(".editor").children;
        return box.scrollHeight === mirror.scrollHeight && box.clientWidth === mirror.clientWidth;
    })()""")

    tab.goto(f"{server.url}/#more/tools/shout")
    tab.click("[aria-label='Text for shout']")
    tab.type("hi")
    tab.click("button", "Run")
    tab.expect(RESULT, "HI!")
    tab.reload()
    tab.expect(RESULT, "HI!")
    tab.click("[role=tab]", "Write")
    tab.expect(DRAFT, draft)

    tab.click(".who")
    tab.click("button", "Forget me")
    tab.click("dialog button", "Erase it all")
    tab.expect("Boolean(document.querySelector('.notice'))")
    tab.click("[role=tab]", "Write")
    tab.expect(DRAFT, "")
