"""One person's chat, where only the latest reply can be answered: the terminal's, and a test's."""

import secrets
from collections.abc import Callable

from bot.contract.reply import Button, Reply
from bot.contract.request import Request
from bot.core.blocking import BlockingApp
from bot.core.chat import follow, parse
from bot.core.dispatcher import Caller
from engine import File, InputError, Progress

Listener = Callable[[Progress], None] | None


class Conversation:
    def __init__(self, app: BlockingApp, user: str, *, private: bool = True) -> None:
        self._app = app
        self._caller = Caller(user, private=private, chat=True)
        self._last: tuple[Request, Reply, str] | None = None

    @property
    def buttons(self) -> list[Button]:
        """The latest reply's buttons that make a request, row after row."""
        rows = self._last[1].buttons if self._last else []
        return [button for row in rows for button in row if button.kind == "request"]

    @property
    def listening(self) -> bool:
        """Whether the latest reply is waiting for a plain message."""
        return bool(self._last and self._last[1].follow_up)

    def say(self, line: str, file: File | None = None, on_progress: Listener = None) -> Reply:
        """Send `/command options text`, or a plain message that the latest reply is waiting for."""
        if line.startswith("/"):
            name, *rest = line.split(maxsplit=1)
            spec = self._app.app.registry[name[1:].lower()].spec
            return self._ask(parse(spec, "".join(rest), file=file), None, on_progress)
        if self._last and (action := self._last[1].follow_up):
            return self._ask(follow(self._last[0], action, line, file=file), self._last[2], on_progress)
        raise InputError("Start with a command, as in `/predict the old`. /help lists them.")

    def press(self, button: Button | str, on_progress: Listener = None) -> Reply:
        """Press one of the latest reply's buttons, given itself or its label."""
        found = next((other for other in self.buttons if button in (other, other.label)), None)
        if not (found and self._last):
            raise InputError(
                f"There is no such button. There are: {[other.label for other in self.buttons]}."
            )
        request, _, exchange = self._last
        return self._ask(request.then(found), exchange if found.replace else None, on_progress)

    def _ask(self, request: Request, exchange: str | None, on_progress: Listener) -> Reply:
        exchange = exchange or secrets.token_hex(8)
        reply = self._app.ask(request, self._caller, exchange=exchange, on_progress=on_progress)
        self._last = (request, reply, exchange)
        return reply
