"""axe-core's rules for WCAG 2.2 AA, on every panel in use."""

import pytest
from playwright.sync_api import expect

from tests.conftest import ROOT
from tests.web.steps import PHONE, agree, open_command, open_tab, press, script, submit
from tests.web.test_reword import FIRST, SECOND, quick
from tests.web.test_write import corrected

AXE = ROOT / "node_modules/axe-core/axe.min.js"
FAULTS = """async () => {
    const { violations } = await axe.run({ rules: { "target-size": { enabled: true } } });
    return violations.flatMap(({ nodes }) => nodes.map((node) => `${node.html} ${node.failureSummary}`));
}"""
POEM = {"title": "Thaw", "lines": ["The eaves drip", "all night."], "form": "couplet"}


@pytest.mark.parametrize("device", [{"color_scheme": "light"}, PHONE | {"color_scheme": "dark"}])
def test_no_panel_breaks_a_rule_or_outgrows_the_window(page):
    if not AXE.exists():
        pytest.skip("`make lint` has not installed axe-core.")
    page.evaluate(AXE.read_text())

    def check():
        assert page.evaluate(FAULTS) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]

    result, sentences = quick(page, f"{FIRST} {SECOND}")
    sentences.first.locator("ins").first.click()
    expect(result.get_by_role("button", name="↶")).to_be_visible()
    check()
    press(result, "Edit")
    result.get_by_label("Compare").check()
    check()

    script(page, "spin", corrected)
    open_tab(page, "Write").locator("textarea").fill("I am sory for teh delay. Thank you very ")
    press(page, "Check")
    expect(page.locator(".mistake")).to_have_count(2)
    expect(page.locator(".chips button:enabled")).to_have_count(5)
    check()

    script(page, "poem", lambda body: POEM | {"text": "", "alternatives": [POEM]})
    submit(open_tab(page, "Poem"), "thaw").locator(".line").first.click()
    check()
    submit(open_tab(page, "Segment"), "choosespain")
    check()
    open_tab(page, "History").locator("summary").first.click()
    check()
    expect(open_tab(page, "More", "Styles").locator(".figures")).to_be_visible()
    check()
    submit(open_command(page, "shout"), "hi")
    check()
    submit(open_command(page, "crash"), "model")
    check()
    expect(open_tab(page, "Your data").get_by_role("button", name="Turn on")).to_be_visible()
    check()
    press(page, "Sign out")
    check()
    agree(page)
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    check()
