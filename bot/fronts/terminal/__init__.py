"""The bot in a terminal: the same commands as Telegram, with numbered choices in place of buttons.

prompt   line editing and completion
screen   replies as terminal text
"""

import asyncio
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from zoneinfo import ZoneInfo

import tzlocal
from pydantic import JsonValue

from bot.contract.reply import Button, Reply
from bot.contract.request import Request
from bot.core.blocking import BlockingApp, open_blocking
from bot.core.caller import Address, Caller
from bot.core.chat.answer import RECENT_SECONDS, Answer
from bot.core.chat.display import at_first
from bot.core.config import Config
from bot.core.conversation import Conversation, Turn
from bot.core.jobs.runner import JobRunner
from bot.core.registry import Registry
from bot.fronts.local import LOCAL_USER, names_a_file, read_file
from bot.fronts.progress import progress_bar
from bot.fronts.terminal.screen import Screen
from bot.store.users import LAST_ANSWER
from engine import File, FrostlineError
from engine.files import decode

GREETING = (
    "Frostline. Say what you want, or paste a text. /help lists the commands, Tab completes them, "
    "a number picks a choice, and Ctrl-D leaves."
)
FRONT = "terminal"


def run_terminal(config: Config) -> None:
    with open_blocking(config, long_running=True) as app:
        terminal, screen = _Terminal(app), Screen()
        if interactive := sys.stdin.isatty():
            screen.remark(GREETING)
        runner = JobRunner(app.app.services, app.app.dispatcher, FRONT, terminal)
        with app.running(runner.run()):
            for line in _lines(app.app.registry):
                if line.lower() in ("/quit", "/exit") or (
                    line in ("quit", "exit") and not terminal.listening
                ):
                    break
                try:
                    terminal.answer(line)
                except FrostlineError as error:
                    screen.error(str(error))
                except KeyboardInterrupt:
                    if not interactive:
                        raise
                    screen.remark("Stopped.")


class _Terminal:
    """Shows the answers to typed lines and, between them, those of stored jobs. Implements `Courier`."""

    def __init__(self, app: BlockingApp) -> None:
        caller = Caller(
            LOCAL_USER, chat=True, address=Address(FRONT, LOCAL_USER), time_zone=_local_time_zone()
        )
        self._unshown: list[Turn] = []
        self._conversation = Conversation(app, caller, show=self._unshown.append)
        self._app, self._screen = app, Screen()
        self._choices: list[Button] = []
        self._folded: list[Button] = []
        self._busy = threading.Lock()

    @property
    def listening(self) -> bool:
        return self._conversation.listening

    def answer(self, line: str) -> None:
        with self._busy:
            if self._folded and line == str(len(self._choices) + 1):
                self._choices, self._folded = self._choices + self._folded, []
                self._screen.offer(self._choices, has_more=False)
                return
            choices = {str(number): button for number, button in enumerate(self._choices, 1)}
            conversation = self._conversation
            conversation.answer = last = self._recall()
            try:
                with progress_bar() as listener:
                    if line in choices:
                        conversation.press(choices[line], listener)
                    else:
                        conversation.ask(*_detach_file(line), listener)
            finally:
                self._show()
            if conversation.answer is not last:
                self._remember(conversation.answer)

    def _recall(self) -> Answer | None:
        """The last answer is kept in the database, and so can be changed after a restart."""
        stored = self._app.app.users.value(LOCAL_USER, *LAST_ANSWER, None)
        if isinstance(stored, dict) and time.time() < float(str(stored["at"])) + RECENT_SECONDS:
            return self._conversation.answer or Answer.model_validate(stored["answer"])
        if stored:
            self._remember(None)
        last = self._conversation.answer
        return last if last and last.request.file else None

    def _remember(self, answer: Answer | None) -> None:
        users, key = self._app.app.users, (LOCAL_USER, *LAST_ANSWER)
        with suppress(FrostlineError):  # With no room, it lasts until the chat closes.
            if answer and not answer.request.file:
                value: JsonValue = {"at": time.time(), "answer": answer.model_dump(mode="json")}
                self._app.wait(users.set_value(*key, value))
            elif users.stored_value(*key):
                self._app.wait(users.erase_value(*key))

    def admit(self, caller: Caller) -> Caller:
        return caller

    async def deliver(self, caller: Caller, request: Request, reply: Reply) -> None:
        while not self._busy.acquire(blocking=False):  # To block would stop the loop that the answer needs.
            await asyncio.sleep(0.1)
        try:
            self._conversation.receive(request, reply)
            self._show()
        finally:
            self._busy.release()

    def _show(self) -> None:
        while self._unshown:
            turn = self._unshown.pop(0)
            shown = [one for row in at_first(turn.reply.buttons) for one in row if one.kind == "request"]
            folded = [button for button in turn.buttons if button not in shown]
            self._screen.show(turn.reply)
            self._screen.offer(shown, has_more=bool(folded))
            if turn.buttons == self._conversation.buttons:
                self._choices, self._folded = shown, folded


def _local_time_zone() -> str:
    try:
        return str(ZoneInfo(tzlocal.get_localzone_name())).replace("Etc/UTC", "UTC")
    except (LookupError, ValueError, TypeError):  # The system's zone has no IANA name.
        return ""


def _lines(registry: Registry) -> Iterator[str]:
    if sys.stdin.isatty():
        from bot.fronts.terminal.prompt import typed_lines

        lines = typed_lines(registry)
    else:
        lines = (decode(line, "The input") for line in sys.stdin.buffer)
    return filter(None, map(str.strip, lines))


def _detach_file(line: str) -> tuple[str, File | None]:
    """A line that ends in `@` and a path attaches that file."""
    before, at, path = f" {line}".rpartition(" @")
    path = path.strip("'\"")
    return (before.strip(), read_file(path)) if at and names_a_file(path) else (line, None)
