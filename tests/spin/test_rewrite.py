"""`rewrite` from end to end: with the 135M model as its writer, and with a scripted remote one."""

import io

import docx
import numpy as np
import pytest

from bot.contract.request import Request
from bot.core.blocking import open_blocking
from bot.core.caller import Caller
from bot.plugin import File, InputError, Mark
from engine import UnavailableError, Work, edits
from engine.errors import CancelledError
from engine.models.writer import get_writer
from engine.spin.rewrite.candidates.steering import Steering, TokenClasses

FIRST, SECOND = "We purchased a house near the coast.", "The kitchen was very large."
NEW_FIRST, NEW_SECOND = "We bought a house near the coast.", "The kitchen was very big."
TEXT = f"{FIRST} {SECOND}"


@pytest.fixture(autouse=True)
def answers(script):
    script.answers = {FIRST: NEW_FIRST, SECOND: NEW_SECOND}


def test_the_local_writer_changes_words_and_no_facts(engine):
    text = 'Ann Lee bought a big house for $90,000.\n\nShe will not sell it unless prices rise at "Elm".'
    spun = engine.spin(text, seed=0)
    assert spun.method == "rewrite"
    assert edits.apply(text, spun.changes) == spun.text != text
    assert all(fact in spun.text for fact in ("Ann Lee", "$90,000", "\n\n", "will not", "nless", '"Elm"'))


def test_decoding_cannot_invent_a_name_number_or_negation(engine):
    model = get_writer(engine.resources).model
    steering = Steering(TokenClasses(model), "We saw Paris in a big bus.", {"big"}, bonus=2)
    token = {word: model.encode(f" {word}")[-1] for word in ("Paris", "London", "7", "not", "big", "large")}
    scores = np.zeros(len(model.pieces), np.float32)
    scores[token["big"]] = 1
    steering(model.encode(" We saw"), scores)
    assert [scores[each] for each in token.values()] == [0, -np.inf, -np.inf, -np.inf, 1, 2]


def test_the_good_edit_of_a_candidate_is_kept_and_the_bad_one_is_not(script):
    old = "We purchased a house that was close to the river."
    assert script.spin(old, "We bought a house that was close to the prison.") == old.replace(
        "purchased", "bought"
    )


@pytest.mark.parametrize("rate", [0.5, 1])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The dog chased the postman down the road.", "The postman chased the dog down the road."),
        ("The court rejected her claim for damages.", "The court heard her claim for damages."),
        ("I built a cheap standing desk.", "I built a cheap standing lamp."),
        ("We sold the old piano to a school.", "Sure! Here is your rewritten sentence."),
    ],
)
def test_a_wrong_candidate_is_dropped_at_any_rate(script, old, new, rate):
    assert script.spin(old, new, rate=rate) == old


@pytest.mark.parametrize(
    ("mode", "old", "new"),
    [
        ("simple", "The work commenced in the spring.", "The work began in the spring."),
        ("shorter", "We left early in order to get a seat.", "We left early to get a seat."),
        (
            "correct",
            "i cant come on monday becuase he go to work",
            "I can't come on Monday because he goes to work.",
        ),
    ],
)
def test_modes(script, mode, old, new):
    assert script.spin(old, new, mode=mode) == new


def test_formal_falls_back_on_spelling_the_message_out(script):
    script.answers["hello I cannot make it tomorrow"] = "Hello, I cannot make it tomorrow."
    assert (
        script.engine.spin("hey cant make it tmrw", mode="formal").text == "Hello, I cannot make it tomorrow."
    )
    script.answers["can you call me tomorrow?"] = "I cannot call you on Friday."
    assert script.engine.spin("can u call me tmrw", mode="formal").text == "Can you call me tomorrow?"


def test_shorter_trims_padding_and_keeps_details(script):
    old = "We are in the process of moving all of the files to the new office."
    assert (
        script.spin(old, "We are moving.", mode="shorter") == "We are moving all the files to the new office."
    )


def test_correct_changes_no_style(script):
    spun = script.engine.spin(TEXT, mode="correct")
    assert (spun.text, spun.note) == (TEXT, "I found no mistakes.")


def test_the_note_counts_the_sentences_that_stayed(script):
    spun = script.engine.spin(f"{FIRST} It has a red door.")
    assert spun.note == "1 of 2 sentences stayed as it was: I found no safe rewrite."
    assert [(change.old, change.new) for change in spun.changes] == [("purchased", "bought")]
    assert spun.spintax == f"{{{FIRST}|{NEW_FIRST}}} It has a red door."


def test_a_long_text_fills_in_and_can_be_cancelled(script):
    text, reports = f"{TEXT} " * 8, []
    with Work(reports.append):
        spun = script.engine.spin(text)
    previews = [report.preview for report in reports if report.preview]
    assert len(previews) > 1
    assert all(spun.text.startswith(preview) for preview in previews)

    work = Work(lambda report: setattr(work, "cancelled", bool(report.preview)))
    with work, pytest.raises(CancelledError):
        script.engine.spin(text)


def test_with_no_writer_a_mode_is_an_error_and_the_default_swaps_words(plain):
    assert plain.spin(FIRST).method == "neural"
    for options in ({"mode": "simple"}, {"method": "rewrite"}):
        with pytest.raises(UnavailableError, match=r"needs a writer.*`models.writer` is none"):
            plain.spin(FIRST, **options)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"mode": "pirate"}, "no mode"),
        ({"mode": "simple", "method": "neural"}, "only swaps words"),
        ({"undo": [3]}, "no sentence 3"),
        ({"retry": [1] * 51}, "up to 50"),
        ({"wording": {1: "x" * 999}}, "wording"),
    ],
)
def test_bad_options_are_explained(script, options, cause):
    with pytest.raises(InputError, match=cause):
        script.engine.spin(TEXT, **options)


def test_forgetting_drops_the_rewrites_that_memory_holds(script, scripted_chat):
    scripted_chat.say(f"/spin seed=1 {TEXT}")
    script.asked.clear()
    scripted_chat.say(f"/spin seed=1 {TEXT}")
    assert not script.asked
    scripted_chat.say("/forget")
    scripted_chat.press("Yes, go ahead")
    scripted_chat.say(f"/spin seed=1 {TEXT}")
    assert FIRST in script.asked


def test_a_review_puts_one_sentence_back_and_tries_another_again(script, scripted_chat):
    chat = scripted_chat
    assert chat.say(f"/spin {TEXT}").text == f"{NEW_FIRST} {NEW_SECOND}"
    script.asked.clear()
    assert chat.press("Review sentences").text == f"Sentence 1 of 2\n\nBefore: {FIRST}\n\nAfter: {NEW_FIRST}"
    assert chat.press("Put back").text.endswith(f"After: {FIRST}")
    assert chat.press("Next").text.endswith(NEW_SECOND)
    assert not script.asked
    script.answers[SECOND] = "The kitchen was extremely large."
    chat.press("Try again")
    assert set(script.asked) == {SECOND}
    done = chat.press("Done")
    assert done.text.startswith(f"{FIRST} The kitchen was extremely")
    clean = chat.press("Clean copy")
    assert (clean.text, clean.marks, clean.buttons) == (done.text, [], [])


def test_buttons_switch_between_modes_and_the_quick_method(scripted_chat):
    scripted_chat.say(f"/spin {TEXT}")
    assert scripted_chat.press("Correct").text == TEXT
    assert scripted_chat.press("Quick").method == "neural"
    assert "Heavier" not in [button.label for button in scripted_chat.buttons]
    assert scripted_chat.press("Standard").method == "rewrite"


def test_an_unknown_option_is_not_spun(scripted_chat):
    with pytest.raises(InputError, match=r"no option `tone`.*formal"):
        scripted_chat.say(f"/spin tone=formal {TEXT}")


def test_a_sentence_in_the_users_own_words_reaches_the_file(script):
    file = File(name="a.md", data=f"# Home\n\n{FIRST} *{SECOND}*\n".encode())
    spun = script.engine.spin_file(file, undo=[2], wording={3: "The hall was very large."})
    assert spun.versions[0].file.data == f"# Home\n\n{FIRST} *The hall was very large.*\n".encode()
    assert spun.original[spun.sentences[1].start : spun.sentences[1].end] == FIRST


def test_formatting_follows_a_clause_that_moves(config, script):
    file = File(name="a.md", data=b"The [gate](g.html) stays shut unless a **senior guard** is present.\n")
    moved = b"Unless a **senior guard** is present, the [gate](g.html) stays shut.\n"
    assert script.engine.spin_file(file, seed=0).versions[0].file.data == moved

    text = "The gate stays shut unless a senior guard is present."
    marks = [
        Mark(start=4, end=8, kind="link", value="https://example.org"),
        Mark(start=29, end=41, kind="bold"),
    ]
    with open_blocking(config, engine=script.engine) as app:
        reply = app.ask(
            Request(command="spin", text=text, marks=marks, options={"seed": 0}), Caller("tester")
        )
    assert reply.text.startswith("Unless")
    assert [reply.text[mark.start : mark.end] for mark in reply.marks[:2]] == ["gate", "senior guard"]


def test_a_docx_comes_back_with_tracked_changes(scripted_chat):
    document, data = docx.Document(), io.BytesIO()
    document.add_paragraph(FIRST)
    document.save(data)
    scripted_chat.say("/spin", File(name="a.docx", data=data.getvalue()))
    (file,) = scripted_chat.press("Tracked changes").files
    body = docx.Document(io.BytesIO(file.data)).element
    assert body.xpath("//w:ins//w:t/text()") == ["bought"]
    assert body.xpath("//w:del//w:delText/text()") == ["purchased"]
