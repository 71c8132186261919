"""One person's chat, where only the latest reply can be answered: the terminal's, and a test's."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from bot.contract.context import RepliedMessage
from bot.contract.reply import Button, Reply
from bot.contract.request import Request
from bot.core.blocking import BlockingApp
from bot.core.caller import Caller
from bot.core.chat import follow
from bot.core.chat.answer import Answer
from bot.core.chat.names import CANCEL, can_fix_stops, command_in
from bot.core.chat.offers import pressed
from bot.core.chat.understanding import Setting, Understanding
from engine import File, InputError, Progress

OnProgress = Callable[[Progress], None] | None

NO_COMMAND = "Start with a command, as in `/predict the old`. /help lists them."


def _new_id() -> str:
    return secrets.token_hex(8)


@dataclass(frozen=True, slots=True)
class Turn:
    """A request and its reply."""

    user: str
    request: Request
    reply: Reply
    exchange: str = field(default_factory=_new_id)
    """Names the row in the user's history."""

    @property
    def buttons(self) -> list[Button]:
        """Those that make a request, row after row."""
        return [button for row in self.reply.buttons for button in row if button.kind == "request"]


class Conversation:
    def __init__(
        self,
        app: BlockingApp,
        user: str | Caller,
        *,
        private: bool = True,
        show: Callable[[Turn], None] | None = None,
    ) -> None:
        """`show` is given every reply, also those that come unasked, and then on the event loop's thread."""
        self._app = app
        self._caller = user if isinstance(user, Caller) else Caller(user, private=private, chat=True)
        self._show = show or (lambda turn: None)
        self._latest: Turn | None = None
        self._waiting: Turn | None = None
        """The turn whose follow-up takes the next plain message."""
        self._understanding = Understanding(app.app.services)
        self.answer: Answer | None = None
        """The last piece of writing, which a plain message may change."""
        self._before: Answer | None = None

    @property
    def buttons(self) -> list[Button]:
        """The latest reply's."""
        return self._latest.buttons if self._latest else []

    @property
    def listening(self) -> bool:
        """Whether a reply is waiting for a plain message."""
        return self._waiting is not None

    def say(
        self,
        line: str,
        file: File | None = None,
        on_progress: OnProgress = None,
        replied: RepliedMessage | None = None,
    ) -> Reply | None:
        """Send `/command options text`, or a plain message: for the reply that waits, or else for listeners.

        Returns the last reply, or None if there are listeners and none of them answers.
        """
        caller = replace(self._caller, replied=replied, cause=_new_id())
        if line.startswith("/"):
            name, app = line.split()[0][1:].lower(), self._app.app
            has_writer = self._app.wait(can_fix_stops(name, app.engine))
            request = command_in(line, app.registry, has_writer) or Request(command=name)
            return self._ask(request.model_copy(update={"file": file}), caller, None, on_progress)
        if (turn := self._waiting) and (action := turn.reply.follow_up):
            request = follow(turn.request, action, line, file=file)
            return self._ask(request, caller, self._row_of(turn), on_progress)
        return self._tell_listeners(line, caller)

    def ask(self, line: str, file: File | None = None, on_progress: OnProgress = None) -> Reply:
        """Like `say`, but a plain message that nothing else takes is read for what it asks."""
        app, turn = self._app, self._waiting
        base = turn.request.then(turn.reply.follow_up) if turn and turn.reply.follow_up else None
        may_leave = base and not (file or line.startswith("/")) and self._understanding.may_leave(base)
        if may_leave and app.wait(self._understanding.is_new_subject(line)):
            self._waiting = None
        app.app.registry.await_start()
        is_taken = line.startswith("/") or self._waiting or (app.app.registry.matchers and not file)
        if is_taken and (reply := self.say(line, file, on_progress)):
            return reply
        setting = Setting(self._caller.user, self.answer, self._before, private=self._caller.private)
        meaning = app.wait(self._understanding.of(Request(command="", text=line, file=file), setting))
        assert meaning, "Only what was overheard goes unanswered."
        if not meaning.reply:
            return self._ask(meaning.request, replace(self._caller, cause=_new_id()), None, on_progress)
        self._take(Turn(self._caller.user, meaning.request, meaning.reply), meaning.answer)
        return meaning.reply

    def amend(self, words: str, on_progress: OnProgress = None) -> Reply:
        """Change the last answer, as a message does that is taken for an amendment."""
        if not (self.answer and (request := self.answer.to_amend())):
            raise InputError("There is no answer here that can be changed.")
        return self._ask(request.instructed(words), replace(self._caller, cause=_new_id()), None, on_progress)

    def press(self, button: Button | str, on_progress: OnProgress = None) -> Reply:
        """Press one of the latest reply's buttons, given itself or its label."""
        found = next((other for other in self.buttons if button in (other, other.label)), None)
        if not (found and (turn := self._latest)):
            raise InputError(
                f"There is no such button. There are: {[other.label for other in self.buttons]}."
            )
        if turn.user != self._caller.user and not found.anyone:
            raise InputError("That button is someone else's.")
        caller = replace(self._caller, cause=_new_id())
        request = pressed(turn.request, found, self._app.app.registry)
        return self._ask(request, caller, self._row_of(turn) if found.replace else None, on_progress)

    def receive(self, request: Request, reply: Reply) -> None:
        """Take a reply that came unasked. It leaves alone a prompt that the user may be answering."""
        turn = Turn(self._caller.user, request, reply)
        self._latest = turn if turn.buttons else self._latest
        self._waiting = self._waiting or (turn if reply.follow_up else None)
        self._show(turn)

    def _row_of(self, turn: Turn) -> str | None:
        return turn.exchange if turn.user == self._caller.user else None

    def _tell_listeners(self, line: str, caller: Caller) -> Reply | None:
        self._app.app.registry.await_start()
        if not self._app.app.registry.matchers:
            raise InputError(NO_COMMAND)
        turns: list[Turn] = []

        async def keep(request: Request, reply: Reply) -> None:
            turns.append(Turn(caller.user, request, reply))

        try:
            self._app.wait(self._app.app.listeners.hear(line, (), caller, keep, quiet=False))
        finally:
            for turn in turns:
                self._take(turn)
        return turns[-1].reply if turns else None

    def _ask(self, request: Request, caller: Caller, exchange: str | None, on_progress: OnProgress) -> Reply:
        exchange = exchange or _new_id()
        reply = self._app.ask(request, caller, exchange=exchange, on_progress=on_progress)
        if request.command == CANCEL:
            self.answer = self._before = None
        answer = Answer.of(request, reply, self._app.app.registry.spec(request.command))
        self._take(Turn(caller.user, request, reply, exchange), answer)
        return reply

    def _take(self, turn: Turn, answer: Answer | None = None) -> None:
        if answer and answer is not self.answer:
            self.answer, self._before = answer, self.answer
        self._latest, self._waiting = turn, turn if turn.reply.follow_up else None
        self._show(turn)
