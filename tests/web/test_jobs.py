"""Spin, Poem and Segment."""

from playwright.sync_api import expect

from tests.web.steps import answered, download, open_tab, press, set_options, submit, upload

FIRST, SECOND = "🌲🌲 They purchased a house.", "We will commence the repairs in order to sell it."


def test_each_sentence_of_a_file_can_be_undone_or_reworded(page, client):
    panel = open_tab(page, "Spin")
    upload(panel, "a.md", f"# Plan\n\n{FIRST}\n\n    huge = code\n\n**{SECOND}**\n".encode())
    expect(panel.locator(".file")).to_contain_text("a.md")
    press(panel, "Quick")
    set_options(panel, rate="1")
    result = submit(panel)
    first, second = (result.locator(".sentences li", has_text=text) for text in (FIRST, SECOND))
    expect(first.locator(".old")).to_have_text(FIRST)
    expect(first.locator(".new")).not_to_have_text(FIRST)
    assert FIRST not in download(page, result).decode()

    press(first, "Undo")
    press(second, "Undo")  # Perhaps before the first is answered.
    expect(second.locator(".new")).to_have_text(SECOND)
    page.reload()
    assert download(page, result).decode() == f"# Plan\n\n{FIRST}\n\n    huge = code\n\n**{SECOND}**\n"

    press(first, "Redo")
    first.locator(".change").first.click()
    other = first.get_by_role("group", name="Alternatives").get_by_role("button").nth(1)
    word = other.inner_text()
    other.click()
    expect(first.locator(".new")).to_contain_text(word)
    second.locator(".tools button").last.click()
    second.get_by_label("Your own wording").fill("Repairs first, then the sale.")
    press(second, "Use my wording")
    expect(second.locator(".new")).to_have_text("Repairs first, then the sale.")
    saved = download(page, result).decode()
    assert word in saved
    assert "**Repairs first, then the sale.**" in saved
    assert len(client.get("/v1/history").json()["entries"]) == 1

    press(result, "Another version")
    expect(result.locator(".pager")).to_contain_text("2 of 2")
    assert "Repairs first" not in download(page, result).decode()
    press(result, "‹ Earlier")
    expect(second.locator(".new")).to_have_text("Repairs first, then the sale.")


def test_a_mode_and_a_retry(page):
    panel = open_tab(page, "Spin")
    press(panel, "Formal")
    result = submit(panel, "hey cant make it tmrw")
    expect(result.locator(".new")).to_contain_text("tomorrow")
    with page.expect_request("**/commands/spin*") as again:
        press(result, "Retry")
    sent = again.value.post_data_json
    assert (sent["mode"], sent["retry"], "seed" in sent) == ("formal", [1], True)
    press(answered(panel), "Whole text")
    expect(result.locator("mark").first).to_be_visible()


def test_word_diffs_and_articles(page):
    mended = page.evaluate("""async () => {
        const { withWord } = await import("./static/text/diff.js");
        return ["It is a\\nhuge", "A 🎉 huge", "Plan A. huge", "sofa huge"].map(
            (text) => withWord(text, text.length - 4, text.length, "enormous", "an"));
    }""")
    assert mended == ["It is an\nenormous", "An 🎉 enormous", "Plan A. enormous", "sofa enormous"]
    wrong = page.evaluate("""async () => {
        const { diff } = await import("./static/text/diff.js");
        const pieces = ["a", "big", "don't", " ", " ", "\\n", ",", "🎉", "é"];
        let state = 1;
        const draw = (limit) => (state = (state * 48271) % 2147483647) % limit;
        const text = () => Array.from({ length: draw(12) }, () => pieces[draw(pieces.length)]).join("");
        return Array.from({ length: 2000 }, () => [text(), text()]).filter((pair) => {
            const hunks = diff(...pair);
            return ["old", "new"].some((side, at) => hunks.map((hunk) => hunk[side]).join("") !== pair[at]);
        });
    }""")
    assert wrong == []


def test_a_poem_arrives_and_a_line_is_written_again(page):
    panel = open_tab(page, "Poem")
    press(panel, "Couplet")
    panel.locator("textarea").fill("first snow")
    press(panel, "Write a poem")
    expect(panel.locator(".preview h2")).to_have_text("First Snow")
    expect(lines := answered(panel).locator(".answer .line p")).to_have_count(2)
    before = lines.all_inner_texts()

    press(panel, "Write line 2 again")
    expect(panel.locator(".pager")).to_contain_text("2 of 2")
    after = lines.all_inner_texts()
    assert (after[0] == before[0], after[1] == before[1]) == (True, False)
    press(panel, "Picture")
    assert panel.locator("img").evaluate("image => image.decode().then(() => image.naturalWidth)") > 0

    press(panel, "Another")
    press(panel, "Stop")
    expect(lines).to_have_text(after)


def test_segments_other_reading_can_be_chosen(page):
    panel = open_tab(page, "Segment")
    result = submit(panel, "choosespain")
    prose, other = (
        result.locator(".prose"),
        result.get_by_role("group", name="Other readings").locator("button"),
    )
    first, second = prose.inner_text(), other.first.inner_text()
    assert {first, second} == {"choose spain", "chooses pain"}
    for reading in (second, first):
        press(result, reading)
        expect(prose).to_have_text(reading)
    assert submit(panel, "").get_by_role("alert").locator("code").inner_text() == "thisisatest"
    expect(prose).to_have_text(first)
