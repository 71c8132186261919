"""Reword: going through a result, and taking away what is shown."""

import io

import docx
from playwright.sync_api import expect

from tests.documents.support import parts
from tests.web.steps import (
    answered,
    copied,
    declare,
    download,
    held,
    open_tab,
    press,
    script,
    set_options,
    submit,
    upload,
)

FIRST, SECOND = "🌲🌲 They purchased a house.", "We will commence the repairs in order to sell it."


def quick(page, text=None, **file):
    """Word swaps, which need no writer."""
    panel = open_tab(page, "Reword")
    if file:
        upload(panel, **file)
        expect(panel.locator(".file")).to_contain_text(file["name"])
    press(panel, "Quick")
    set_options(panel, rate="1")
    result = submit(panel, text)
    return result, result.locator(".sentence")


def tools(sentence):
    if sentence.get_attribute("aria-expanded") == "false":
        sentence.press("Enter")
    return sentence.page.locator(".menu:visible")


def edit(sentence, words):
    press(tools(sentence), "Edit")
    expect(box := sentence.page.get_by_label("Your own wording")).to_be_focused()
    box.fill(words)


def test_what_is_copied_is_what_is_shown(page, client):
    result, sentences = quick(page, f"{FIRST}\n\n  {SECOND}")
    first, second = sentences.all()
    expect(result.locator(".caption")).to_contain_text("Quick")
    expect(first).not_to_have_text(FIRST)
    with held(page, "spin"):  # No change to a text waits for the server.
        press(tools(first), "Undo")
        expect(first).to_be_focused()
        assert copied(page, result) == f"{FIRST}\n\n  {second.text_content()}"

    first.get_by_text("house").click()
    synonyms = result.get_by_role("group", name="Synonyms").get_by_role("button")
    expect(synonyms.first).to_be_visible()
    page.keyboard.press("Escape")
    expect(first).to_be_focused()
    tools(first).get_by_label("Word to replace").select_option(label="purchased")
    word = synonyms.first.inner_text()
    synonyms.first.click()
    expect(first).to_have_text(FIRST.replace("purchased", word))
    page.keyboard.press("ArrowDown")
    expect(second).to_be_focused()
    assert len(client.get("/v1/history").json()["entries"]) == 1


def test_own_words_outlast_another_box_a_reload_and_a_retry(page):
    result, sentences = quick(page, f"{FIRST} {SECOND}")
    first, second = sentences.all()
    edit(first, "My first.")
    edit(second, "My second.")
    page.reload()
    for sentence, words in ((first, "My first."), (second, "My second.")):
        press(tools(sentence), "Use my wording")
        expect(sentence).to_have_text(words)

    press(tools(second), "Retry")
    expect(second).not_to_have_text("My second.")
    press(tools(second), "My second.")
    press(result, "Another version")
    expect(result.locator(".pager")).to_contain_text("2 of 2")
    expect(result).to_be_focused()
    press(result, "‹ Earlier")
    expect(result.get_by_role("button", name="Earlier")).to_be_focused()
    assert copied(page, result) == "My first. My second."


def test_half_of_a_moved_phrase_is_undone_whole(page):
    old, new = "The board met on Friday.", "On Friday, the board met."
    sentence = {"number": 1, "start": 0, "end": len(old), "old": old, "new": new}
    sent = script(page, "spin", lambda body: {"text": new, "sentences": [sentence]})
    press(panel := open_tab(page, "Reword"), "Formal")
    result = submit(panel, old)
    assert sent[0]["mode"] == "formal"
    expect(result.locator(".caption")).to_contain_text("Formal")
    result.locator(".sentence").get_by_text("Friday", exact=True).click()
    result.get_by_role("button", name="↶").click()
    expect(result.locator(".sentence")).to_have_text(old)


def test_a_files_link_is_shown_and_stays_on_its_words(page):
    markdown = "    huge = code\n\n**{}**\n\nSee [the report](a.html) today.\n"
    result, sentences = quick(page, name="a.md", data=markdown.format(FIRST).encode())
    expect(result.locator(".caption")).to_contain_text("a.md")
    assert FIRST not in download(page, result).decode()
    expect(sentences.last.locator(".link")).to_have_text(["the", "report"])
    edit(sentences.last, "Read all of it.")
    expect(result.get_by_role("button", name="Use my wording")).to_be_disabled()
    page.get_by_label("Your own wording").fill("See the team about the report today.")
    page.keyboard.press("Enter")
    press(tools(sentences.first), "Undo")
    page.reload()
    expected = markdown.format(FIRST).replace("See", "See the team about")
    assert copied(page, result) == download(page, answered(page)).decode() == expected


def test_a_reviewed_word_file_is_saved_with_tracked_changes(page):
    document, saved = docx.Document(), io.BytesIO()
    document.add_paragraph(f"{FIRST} {SECOND}")
    document.save(saved)
    result, sentences = quick(page, name="a.docx", data=saved.getvalue())
    press(tools(sentences.first), "Undo")
    edit(sentences.last, own := SECOND.replace("repairs", "plastering"))
    press(result, "Use my wording")

    tracked = parts(download(page, result, "tracked changes"))["word/document.xml"].decode()
    assert (tracked.count("<w:ins "), tracked.count("<w:del ")) == (1, 1)
    assert "plastering" in tracked.partition("<w:ins ")[2].partition("</w:ins>")[0]
    assert docx.Document(io.BytesIO(download(page, result))).paragraphs[0].text == f"{FIRST} {own}"


def test_a_translation_is_asked_for_in_words_and_can_be_edited(page, client):
    def with_translate(listing, specs):
        schema = {"properties": {name: {"type": "string"} for name in ("text", "to", "instruction")}}
        if "translate" not in specs:
            listing["commands"].append(specs["spin"] | {"name": "translate", "request_schema": schema})

    declare(page, client, with_translate)
    sentence = {"number": 1, "start": 0, "end": 7, "old": "Thanks.", "new": "Merci."}
    sent = script(page, "translate", lambda body: {"text": "Merci.", "sentences": [sentence]})
    press(panel := open_tab(page, "Reword"), "Translate")
    panel.get_by_label("Into").fill("French")
    panel.get_by_label("Say what to change").fill("politely")
    result = submit(panel, "Thanks.")
    assert sent == [{"text": "Thanks.", "to": "French", "instruction": "politely"}]
    expect(result.locator(".caption")).to_contain_text("Into French")
    edit(result.locator(".sentence"), "Merci bien.")
    page.keyboard.press("Enter")
    assert copied(page, result) == "Merci bien."


def test_with_no_writer_only_what_works_is_offered(page, client):
    declare(page, client, lambda listing, specs: listing.update(abilities={"writer": False}))
    expect(page.get_by_role("button", name="Finish sentence")).to_be_visible()
    expect(page.get_by_role("button", name="Check")).to_have_count(0)
    expect(open_tab(page, "Reword").get_by_role("button", name="Reword")).to_be_visible()
    expect(page.get_by_role("button", name="Formal")).to_have_count(0)
