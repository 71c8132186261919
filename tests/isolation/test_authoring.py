"""The scaffold, the pytest fixture and the plugin author's page."""

import re
import subprocess
import sys
import tomllib

import pytest

from bot.contract.command import PluginError
from tests.conftest import ROOT
from tests.isolation.support import HEADER, drop_in

RHYMES, RHYMES_TEST, TLDR, TALLY, CAFE, REMIND, CHAT_TESTS = re.findall(
    r"```python\n(.*?)```", (ROOT / "docs/plugins.md").read_text(encoding="utf-8"), re.DOTALL
)


def run_pytest(folder):
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_the_tutorial_works_as_written(config, frostline, tmp_path):
    drop_in(config, "rhymes.py", "").write_text(RHYMES)
    assert len(frostline("rhymes", "snow", "--top", 3).stdout.split(", ")) == 3
    mine = tmp_path / "mine"
    mine.mkdir()
    files = {
        "rhymes": RHYMES,
        "test_rhymes": RHYMES_TEST,
        "cafe": CAFE,
        "remind": REMIND,
        "test_chat": CHAT_TESTS,
    }
    for name, code in files.items():
        (mine / f"{name}.py").write_text(code)
    run_pytest(mine)


def test_a_plugin_writes_with_the_bots_model(plugin_chat, tmp_path):
    (tmp_path / "tldr.py").write_text(TLDR)
    asked = "/tldr Ann missed the bus, so she walked to work."
    [line] = plugin_chat(tmp_path / "tldr.py").say(asked).text.splitlines()
    assert len(line.split()) > 1


def test_a_plugin_is_asked_for_and_amended_in_words(plugin_chat, tmp_path):
    (tmp_path / "tldr.py").write_text(TLDR)
    chat = plugin_chat(tmp_path / "tldr.py")
    first = chat.ask("summarize this: Ann missed the bus, so she walked to work.")
    chat.reply_to(first, "no names")
    chat.amend("be blunt")
    asked = chat.answer.request
    assert (asked.command, asked.text) == ("tldr", "Ann missed the bus, so she walked to work.")
    assert asked.options == {"instruction": "no names\nbe blunt"}


def test_a_destructive_commands_example_is_of_its_answer_and_not_of_the_question(plugin_chat, tmp_path):
    code = "@command(examples={'': 'Wiped.'}, destructive=True)\ndef wipe():\n    return Reply('Wiped.')\n"
    (tmp_path / "wipe.py").write_text(HEADER + code)
    chat = plugin_chat(tmp_path / "wipe.py")
    chat.run_examples()
    assert "cannot be undone" in chat.say("/wipe").text


def test_the_settings_example_works_as_written(plugin_chat, tmp_path):
    (tmp_path / "tally.py").write_text(TALLY)
    chat = plugin_chat(tmp_path / "tally.py", daily_goal=10)
    assert chat.say("/tally one of the").text == "3 of 10 words."
    assert chat.as_user("ann").say("/tally the").words == 1
    with pytest.raises(AssertionError, match=r"answered '2 of 10 words\.', but its example says '2 of 500"):
        chat.run_examples()


def test_the_fixture_says_why_a_plugin_does_not_load(plugin_chat, tmp_path):
    (tmp_path / "faulty.py").write_text(HEADER + "import no_such_module")
    with pytest.raises(PluginError, match="No module named 'no_such_module'"):
        plugin_chat(tmp_path / "faulty.py")


def test_the_fixture_is_light_to_import():
    check = "import sys, bot.testing; assert not {'pydantic', 'engine'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_a_new_package_passes_its_tests_and_loads_by_its_entry_point(frostline, tmp_path, monkeypatch):
    frostline("plugins", "new", "word-count")
    project = tmp_path / "word-count"
    declared = tomllib.loads((project / "pyproject.toml").read_text())["project"]
    ((group, points),) = declared["entry-points"].items()
    record = project / "frostline_word_count-0.1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text(f"Name: {declared['name']}\nVersion: {declared['version']}\n")
    (record / "entry_points.txt").write_text(f"[{group}]\nword_count = {points['word_count']}\n")
    monkeypatch.setenv("PYTHONPATH", str(project))
    assert frostline("word_count", "hi").stdout == "HI!\n"
    listed = frostline("plugins", "list").stdout
    assert re.search(
        r"word_count +/word_count +\(frostline_word_count, from frostline-word-count 0.1.0", listed
    )
    assert re.search(r"help +/cancel /help /start +\(built in\)", listed)
    run_pytest(project)
    assert "File exists" in frostline("plugins", "new", "word-count", status=1).stderr


@pytest.mark.parametrize(
    ("name", "error"),
    [("../up", "cannot name a plugin"), ("serve", "would be hidden"), ("forget", "is a built-in command")],
)
def test_a_new_plugin_needs_a_usable_name(frostline, tmp_path, name, error):
    assert error in frostline("plugins", "new", name, status=1).stderr
    assert not (tmp_path / name).exists()


def test_the_list_says_what_is_wrong(config, frostline):
    drop_in(config, "faulty.py", "1 / 0")
    assert re.search(
        r"(?s)faulty +not loaded.*line 4.*ZeroDivisionError", frostline("plugins", "list").stdout
    )
