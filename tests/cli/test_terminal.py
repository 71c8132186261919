from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from bot.fronts.local import printable
from bot.fronts.terminal.prompt import CommandCompleter


def test_piped_lines_are_a_chat_with_numbered_choices(frostline, tmp_path):
    (tmp_path / "my tags.txt").write_text("coldmorning")
    lines = [
        "hello",
        "/spin @gone.md",
        "/predict method=backoff one of",
        "1",
        "best",
        "/segment @my tags.txt",
        "/export",
        "/export",
    ]
    shown = frostline(stdin="\n".join([*lines, "/quit", "/privacy"])).stdout
    assert "I am Frostline" in shown
    assert "Cannot read gone.md" in shown
    assert "[1] the" in shown
    assert "one of the best" in shown
    assert "cold morning" in shown
    assert sorted(path.name for path in tmp_path.glob("*.json")) == [
        "frostline-export-2.json",
        "frostline-export.json",
    ]
    assert "operator" not in shown


def test_the_last_answer_outlives_a_restart_but_not_the_history(frostline, config):
    plugins = config.data_dir / "plugins"
    plugins.mkdir(parents=True)
    (plugins / "cheer.py").write_text(
        "from bot.plugin import Action, Button, Reply, command\n"
        "@command()\n"
        "def cheer(text: str, instruction: str = '') -> Reply:\n"
        "    quiet = Button('Quiet', text='hush', more=True)\n"
        "    return Reply(f'{text}! {instruction}', amend=Action(text=f'{text}!'), buttons=[[quiet]])\n"
    )
    first = frostline(stdin="/cheer go\n1\n1").stdout
    assert first.index("[1] More") < first.index("[1] Quiet") < first.index("hush!")
    assert "hush!! make it funnier" in frostline(stdin="make it funnier").stdout
    assert "hush" not in frostline(stdin="/history clear=true\n1\nmake it sadder").stdout


def test_completion_offers_commands_options_and_values(blocking_app):
    def offered(typed):
        completer = CommandCompleter(blocking_app.app.registry)
        return [found.text for found in completer.get_completions(Document(typed), CompleteEvent())]

    assert offered("/pre") == ["/predict"]
    assert offered("/predict top=2 me") == ["method="]
    assert offered("/predict method=k") == ["method=kneser-ney"]
    assert offered("/predict tell me") == []


def test_text_cannot_command_the_terminal():
    assert printable("a\x1b[2J\rb\r\n\tc") == "a\ufffd[2J\ufffdb\r\n\tc"
