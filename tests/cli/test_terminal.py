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
    assert "Start with a command" in shown
    assert "Cannot read gone.md" in shown
    assert "[1] the" in shown
    assert "one of the best" in shown
    assert "cold morning" in shown
    assert sorted(path.name for path in tmp_path.glob("*.json")) == [
        "frostline-export-2.json",
        "frostline-export.json",
    ]
    assert "operator" not in shown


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
