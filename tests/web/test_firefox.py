"""What depends most on the browser: editing, storage, dialogs and streamed replies."""

import shutil

import pytest

from tests.web.firefox import firefox_tab

DRAFT = "document.querySelector('.editor textarea')?.value"
RESULT = "document.querySelector('.tool:not([hidden]) .answer .prose')?.textContent"


@pytest.fixture
def tab(server, tmp_path):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("There is no firefox on PATH.")
    with firefox_tab(program, tmp_path / "profile") as tab:
        tab.goto(f"{server.url}/#key={server.key}")
        yield tab
        assert tab.errors == []


def test_writing_reloading_and_forgetting(tab, server):
    tab.click(".editor textarea")
    tab.type("(Thank you very muc")
    tab.click(".chips button:enabled", "much")
    tab.type(") See you tomorow at noon" + "←" * 11)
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
