import json

import pytest

from bot.contract.request import Request
from bot.core.caller import Caller
from bot.plugin import File, InputError, Mark
from tests.spin.conftest import engine_without

TEXT = "We purchased a house by the sea, and perhaps it was a difficult choice."


@pytest.fixture(scope="module")
def engine(environment):
    """These are the tests of word swaps, which are what is left where there is no model."""
    return engine_without("writer", "masked")


def covered(reply, kind):
    return [reply.text[mark.start : mark.end] for mark in reply.marks if mark.kind == kind]


def test_changes_are_marked_with_their_old_words(chat):
    reply = chat.say(f"/spin {TEXT}")
    assert covered(reply, "changed") == [change.new for change in reply.changes]
    assert [mark.value for mark in reply.marks] == [change.old for change in reply.changes]
    assert chat.say(f"/spin seed={reply.replay['seed']} {TEXT}").text == reply.text != TEXT


def test_buttons(chat):
    first = chat.say(f"/spin seed=1 {TEXT}")
    assert chat.press("Another version").replay != first.replay
    lighter = chat.press("Lighter")
    heaviest = chat.press("Heavier")
    assert len(heaviest.changes) >= len(lighter.changes)
    assert not {"Heavier", "Formal"} & {button.label for button in chat.buttons}
    clean = chat.press("Clean copy")
    assert (clean.text, clean.marks, clean.buttons) == (heaviest.text, [], [])


def test_formatting_moves_with_the_text_and_links_stay(blocking_app):
    text = "We purchased a house by the sea. And then, perhaps, they attempted to sell it."
    spans = {"bold": "purchased a house", "link": "perhaps", "italic": "sell it"}
    marks = [Mark(start=text.index(s), end=text.index(s) + len(s), kind=kind) for kind, s in spans.items()]
    request = Request(command="spin", text=text, marks=marks, options={"seed": 0, "keep": "house,sell"})
    reply = blocking_app.ask(request, Caller("tester", private=True, chat=True))
    assert [covered(reply, kind) for kind in spans] == [["bought a house"], ["perhaps"], ["sell it"]]


def test_a_file_comes_back_as_a_file(chat):
    reply = chat.say("/spin", File(name="post.md", data=b"We *purchased* it.\r\n"))
    assert reply.text == "1 change in post.md."
    assert reply.files == [File(name="post-spun.md", data=b"We *bought* it.\r\n")]


def test_variants_diff_and_spintax(chat):
    assert chat.say("/spin diff=true We purchased it.").text == "We purchased <bought> it."
    assert chat.say("/spin spintax=true We purchased it.").text == "We {purchased|bought} it."
    several = chat.say(f"/spin variants=3 {TEXT}")
    assert len(several.variants) == 3
    assert several.text.endswith(f"Version 3\n{several.variants[2]}")
    assert covered(several, "changed").count("bought") == 3
    with pytest.raises(InputError, match="spintax"):
        chat.say("/spin spintax=true diff=true We purchased it.")


def test_the_program_rewords_a_file(frostline, tmp_path, monkeypatch):
    monkeypatch.setenv("FROSTLINE_MODELS__MASKED", "none")
    (tmp_path / "in.html").write_text("<p>We <b>purchased</b> it.</p>")
    assert json.loads(frostline("spin", "--method", "neural", "in.html", "--json").stdout)["changes"] == [
        {"start": 9, "end": 18, "old": "purchased", "new": "bought"}
    ]
    frostline("spin", "--method", "neural", "in.html", "--output", "out.html")
    assert (tmp_path / "out.html").read_text() == "<p>We <b>bought</b> it.</p>"


def test_the_program_keeps_words_given_with_commas(frostline):
    text = "We purchased a big house."
    assert (
        frostline(
            "spin", "--method", "neural", "--keep", "purchased,big", "--keep", "house", text
        ).stdout.strip()
        == text
    )


def test_a_low_rate_is_named_as_the_cause_of_no_change(chat):
    assert "higher rate" in chat.say("/spin rate=0.001 seed=1 We purchased it.").note


def test_synonyms_takes_the_bold_word_over_a_link(blocking_app):
    marks = [
        Mark(start=0, end=2, kind="link", value="https://example.org"),
        Mark(start=3, end=12, kind="bold"),
    ]
    request = Request(command="synonyms", text="We purchased a car.", marks=marks)
    assert "bought" in blocking_app.ask(request, Caller("tester")).text


@pytest.mark.parametrize("text", ["We *purchased* a car.", "We **purchased** a car.", "purchased"])
def test_synonyms_finds_the_marked_word(chat, text):
    assert "bought" in chat.say(f"/synonyms {text}").text.split(", ")[:2]


def test_a_bare_command_asks_for_the_text(chat):
    assert "Send the text" in chat.say("/spin").text
    assert chat.say("We purchased it.").text == "We bought it."


def test_synonyms_asks_which_word(chat):
    with pytest.raises(InputError, match="between stars"):
        chat.say("/synonyms We purchased a car.")


@pytest.mark.parametrize(
    "linked",
    [
        "See the team about [the report](a.html) today.",
        "[the report](a.html) is worth a look.",
        "Today, see the reporter and [the report](a.html)",
    ],
)
def test_a_link_stays_on_its_words_in_the_users_own_wording(engine, linked):
    file = File(name="a.md", data=b"We began. See [the report](a.html) today.")
    words = linked.replace("[", "").replace("](a.html)", "")
    spun = engine.spin_file(file, undo=[1], wording={2: words})
    assert [sentence.links for sentence in spun.sentences] == [[], ["the report"]]
    assert spun.text == f"We began. {linked}"
