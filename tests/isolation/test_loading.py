"""Finding plugins, refusing the faulty ones, and following edits."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from bot.core.blocking import open_blocking
from bot.core.config import Config
from bot.core.conversation import Conversation
from bot.core.errors import UnknownCommandError
from bot.core.isolation import loader, pool
from bot.core.isolation.sources import RESERVED
from bot.fronts.cli import OPERATOR_COMMANDS
from tests.isolation.support import drop_in, eventually, is_running, saying


@pytest.fixture
def live(config, engine, monkeypatch):
    monkeypatch.setattr(loader, "SCAN_SECONDS", 0.05)
    with open_blocking(config, long_running=True, engine=engine) as app:
        yield app


def problems(config, engine):
    with open_blocking(config, engine=engine) as app:
        return {Path(one.source.origin).name: one.problem for one in app.app.registry.third_party()}


def test_a_file_is_followed_from_arrival_to_deletion(live, config):
    chat, registry, menus = Conversation(live, "tester"), live.app.registry, []
    registry.observers.append(lambda: menus.append("greet" in registry.names()))
    path = drop_in(config, "greet.py", saying("greet", "one"))
    eventually(lambda: menus == [True])
    assert chat.say("/greet").text == "one"
    drop_in(config, "greet.py", saying("greet", "two"))
    eventually(lambda: chat.say("/greet").text == "two")
    path.unlink()
    eventually(lambda: menus == [True, True, False])
    with pytest.raises(UnknownCommandError):
        chat.say("/greet")


def test_a_broken_edit_leaves_the_last_good_version_even_for_a_new_process(live, config, caplog):
    chat = Conversation(live, "tester")
    drop_in(config, "pack/words.py", "WORD = 'good'")
    init = "@command()\ndef pack():\n    from .words import WORD\n    return Reply(f'{WORD} {os.getpid()}')"
    drop_in(config, "pack/__init__.py", init)
    eventually(lambda: "pack" in live.app.registry)
    pid = chat.say("/pack").text.split()[1]
    drop_in(config, "pack/__init__.py", "def pack(:")
    drop_in(config, "pack/words.py", "WORD = 'bad'")
    eventually(lambda: "keeps its last good version" in caplog.text and "SyntaxError" in caplog.text)
    assert '__init__.py", line 4' in caplog.text
    os.kill(int(pid), signal.SIGKILL)
    eventually(lambda: not is_running(pid))
    assert chat.say("/pack").text.startswith("good")
    drop_in(config, "pack/__init__.py", init)
    eventually(lambda: chat.say("/pack").text.startswith("bad"))


def test_a_request_in_flight_finishes_on_the_old_code(live, config, tmp_path):
    slow = f"""
        @command()
        def slow():
            Path({str(tmp_path / "began")!r}).touch()
            while not Path({str(tmp_path / "go")!r}).exists():
                time.sleep(0.02)
            return Reply(str(os.getpid()))
    """
    drop_in(config, "slow.py", slow)
    eventually(lambda: "slow" in live.app.registry)
    with ThreadPoolExecutor() as threads:
        old = threads.submit(Conversation(live, "first").say, "/slow")
        eventually((tmp_path / "began").exists)
        drop_in(config, "slow.py", saying("quick", "new"))
        eventually(lambda: "quick" in live.app.registry)
        (tmp_path / "go").touch()
        eventually(lambda: not is_running(old.result().text))


def test_a_clash_leaves_the_name_with_its_holder_until_that_lets_go(live, config, caplog):
    chat = Conversation(live, "tester")
    holder = drop_in(config, "zebra.py", saying("stripe", "zebra"))
    eventually(lambda: "stripe" in live.app.registry)
    drop_in(config, "badger.py", saying("stripe", "badger"))
    eventually(lambda: "/stripe is already a command of the plugin `zebra`" in caplog.text)
    assert chat.say("/stripe").text == "zebra"
    holder.unlink()
    eventually(lambda: "badger" in live.app.registry.plugins)
    assert chat.say("/stripe").text == "badger"


def test_each_fault_is_named_and_spares_the_rest(config, engine, monkeypatch):
    monkeypatch.setenv("FROSTLINE_PLUGINS__FUSSY__COLOUR", "red")
    fussy = "class S(PluginSettings):\n    color: str = ''\n@command()\ndef fussy(s: S): ..."
    cases = {
        "a.py": ("time.sleep(0.3)\n" + saying("same", ""), ""),
        "b.py": (saying("same", ""), "/same is already a command of the plugin `a`"),
        "frostline_a.py": (saying("other", ""), "a.py is also called `a`"),
        "calendar.py": ("import calendar\ncalendar.isleap\n" + saying("leap", ""), ""),
        "copy of a.py": ("", "cannot name a plugin"),
        "help.py": ("", "the name of a built-in plugin"),
        "helper.py": (saying("help", ""), "/help is already a command of the plugin `help`"),
        "server.py": (saying("serve", ""), "hidden by `frostline serve`"),
        "capitals.py": (saying("Shout", ""), "'Shout' cannot name a command"),
        "empty.py": ("", "declares no command"),
        "leaves.py": ("os._exit(0)", "exited with status 0"),
        "fussy.py": (fussy, "In plugins.fussy: There is no key `colour`. Did you mean `color`?"),
        "folder/inner.py": ("", "no __init__.py"),
    }
    for name, (body, _) in cases.items():
        drop_in(config, name, body)
    drop_in(config, "_off.py", "1 / 0")
    monkeypatch.setattr(loader, "GRACE_SECONDS", 30)
    monkeypatch.setattr(pool, "IMPORT_SECONDS", 120)
    found = problems(Config(), engine)
    assert len(found) == len(cases)
    for name, (_, expected) in cases.items():
        problem = found[name.partition("/")[0]]
        assert expected in problem if expected else not problem, name


def test_files_saved_on_windows_load_or_say_why_not(config, engine):
    path = drop_in(config, "Note-Pad.py", saying("notepad", "café"))
    text = path.read_text(encoding="utf-8")
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    path.with_name("wide.py").write_text(text, encoding="utf-16")
    with open_blocking(config, engine=engine) as app:
        assert Conversation(app, "tester").say("/notepad").text == "café"
        assert "wide.py is not UTF-8" in app.app.registry.third_party()[1].problem
        with pytest.raises(UnknownCommandError, match="`wide` did not load"):
            Conversation(app, "tester").say("/wide")


def test_a_hang_at_import_holds_up_neither_start_nor_stop(config, engine, monkeypatch):
    monkeypatch.setattr(pool, "IMPORT_SECONDS", 10_000)
    drop_in(config, "asleep.py", "time.sleep(10_000)")
    drop_in(config, "awake.py", saying("awake", "yes"))
    with open_blocking(config, long_running=True, engine=engine) as app:
        assert Conversation(app, "tester").say("/awake").text == "yes"


def test_importing_has_a_time_limit(config, engine, monkeypatch):
    monkeypatch.setattr(pool, "IMPORT_SECONDS", 1)
    drop_in(config, "asleep.py", "time.sleep(10_000)")
    assert "Importing it took over 1 s" in problems(config, engine)["asleep.py"]


def test_the_first_request_waits_for_a_slow_import(config, frostline):
    drop_in(config, "late.py", "time.sleep(2)\n" + saying("late", "here"))
    assert json.loads(frostline("batch", stdin='{"command": "late"}\n').stdout) == {"text": "here"}


def test_a_built_in_command_imports_no_plugin(config, frostline, tmp_path):
    drop_in(config, "noisy.py", f"Path({str(tmp_path / 'imported')!r}).touch()\n" + saying("noisy", ""))
    frostline("cancel")
    assert not (tmp_path / "imported").exists()
    eventually(lambda: "/noisy" in frostline("help").stdout)  # A listing waits only a moment for an import.


def test_a_plugin_whose_name_a_later_subcommand_has_still_runs(config, frostline):
    assert set(OPERATOR_COMMANDS) - RESERVED == {"users"}
    drop_in(config, "crowd.py", saying("users", "Mine."))
    assert frostline("/users").stdout == "Mine.\n"
