import json
import subprocess
import sys


def labels(reply):
    return [button.label for row in reply.buttons for button in row]


def test_a_button_switches_sentences_off_and_on(chat):
    assert chat.say("/segment wewenttolondononfriday").text == "We went to London on Friday."
    assert chat.press("Spaces only").text == "we went to london on friday"
    assert chat.press("Add stops and capitals").text == "We went to London on Friday."


def test_a_close_reading_is_a_button_and_so_is_the_way_back(chat):
    first = chat.say("/segment choosespain")
    other = labels(first)[0]
    second = chat.press(other)
    assert second.text == other != first.text
    assert first.text in labels(second)


def test_an_unchanged_text_gets_the_reason(chat):
    assert "stay whole" in chat.say("/segment ann@cheapgardentools.com").note
    assert not chat.say("/segment cheapgardentools.com").note


def test_programs_get_fields_and_no_buttons(frostline):
    request = {"command": "segment", "text": "choosespain"}
    lines = f"{json.dumps(request)}\n{json.dumps(request | {'reading': 9})}\n"
    reply, refusal = map(json.loads, frostline("batch", stdin=lines).stdout.splitlines())
    assert reply["sentences"] is False
    assert {reply["text"], *reply["alternatives"]} >= {"choose spain", "chooses pain"}
    assert "buttons" not in reply
    assert "no reading 9" in refusal["error"]


def test_a_trained_tagger_needs_no_numba(engine):
    engine.segment("warmup", method="tagger")
    program = (
        "import sys; from bot.core.config import Config; from engine import Engine;"
        "print(Engine(Config()).segment('goodnight,world', method='tagger').text, 'numba' in sys.modules)"
    )
    output = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    assert output.endswith(", world False\n")


def test_damage_is_offered_a_repair(chat):
    text = "the report of the com-\nmittee is late."
    assert chat.say(f"/segment method=search {text}").text == text
    assert chat.press("Mend lines and words").text == "the report of the committee is late."


def test_a_hashtag_can_be_had_in_camel_case(chat):
    assert chat.say("/segment method=search #myfirstiphone").text == "#my first iphone"
    assert chat.press("As a hashtag").text == "#MyFirstiPhone"
    assert chat.say("/segment hashtag=true method=search it's Friday!").text == "#ItsFriday"


def test_a_file_comes_back_in_its_format(frostline, tmp_path):
    (tmp_path / "a.md").write_text("# Notes\n\nI went **tothe** store, and `boughtsome` milk.\n")
    frostline("segment", "--method", "search", "a.md", "--output", "b.md")
    assert (tmp_path / "b.md").read_text() == "# Notes\n\nI went **to the** store, and `boughtsome` milk.\n"
