"""The bot in a terminal: the same commands as Telegram, with numbered choices in place of buttons."""

import sys
from collections.abc import Iterator

from bot.contract.reply import Reply
from bot.core.blocking import open_blocking
from bot.core.config import Config
from bot.core.conversation import Conversation
from bot.core.registry import Registry
from bot.fronts.local import LOCAL_USER, names_a_file, read_file
from bot.fronts.progress import progress_bar
from bot.fronts.terminal.screen import Screen
from engine import File, FrostlineError
from engine.files import decode

GREETING = (
    "Frostline. /help lists the commands, Tab completes them, a number picks a choice, and Ctrl-D leaves."
)


def run_terminal(config: Config) -> None:
    with open_blocking(config, lasting=True) as app:
        conversation, screen = Conversation(app, LOCAL_USER), Screen()
        if interactive := sys.stdin.isatty():
            screen.remark(GREETING)
        for line in _lines(app.app.registry):
            if line.lower() in ("/quit", "/exit") or (
                line in ("quit", "exit") and not conversation.listening
            ):
                break
            try:
                screen.show(_answer(conversation, line))
            except FrostlineError as error:
                screen.error(str(error))
            except KeyboardInterrupt:
                if not interactive:
                    raise
                screen.remark("Stopped.")


def _lines(registry: Registry) -> Iterator[str]:
    if sys.stdin.isatty():
        from bot.fronts.terminal.prompt import typed_lines

        lines = typed_lines(registry)
    else:
        lines = (decode(line, "The input") for line in sys.stdin.buffer)
    return filter(None, map(str.strip, lines))


def _answer(conversation: Conversation, line: str) -> Reply:
    choices = {str(number): button for number, button in enumerate(conversation.buttons, 1)}
    with progress_bar() as listener:
        if line in choices:
            return conversation.press(choices[line], listener)
        return conversation.say(*_detach_file(line), listener)


def _detach_file(line: str) -> tuple[str, File | None]:
    """A line that ends in `@` and a path attaches that file."""
    before, at, path = f" {line}".rpartition(" @")
    path = path.strip("'\"")
    return (before.strip(), read_file(path)) if at and names_a_file(path) else (line, None)
