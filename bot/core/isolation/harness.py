"""A throwaway bot around one plugin, for that plugin's tests."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from bot.contract.command import PluginError
from bot.contract.context import RepliedMessage
from bot.contract.examples import check_example
from bot.contract.reply import Reply
from bot.contract.request import Request
from bot.contract.spec import CommandSpec
from bot.core.blocking import BlockingApp, open_blocking
from bot.core.caller import Address, Caller
from bot.core.chat.answer import Answer
from bot.core.config import Config
from bot.core.conversation import Conversation, Turn
from bot.core.isolation.sources import plugin_name
from bot.core.jobs.runner import JobRunner
from bot.core.policy import confirmation
from engine import Engine

START = datetime(2030, 1, 7, 12, tzinfo=UTC)
"""Where a test's clock stands at first: a Monday, at noon."""
_FRONT = "test"


@dataclass(slots=True)
class _Clock:
    now: float = START.timestamp()

    def __call__(self) -> float:
        return self.now


@dataclass(frozen=True, slots=True)
class _Rights:
    """Implements `Rights`."""

    admin: bool

    async def is_admin(self) -> bool:
        return self.admin

    async def is_deaf(self) -> bool:
        return False


class _Bot:
    """What a test's chats share. Implements `Courier`."""

    def __init__(self, app: BlockingApp, clock: _Clock) -> None:
        self.app, self.clock = app, clock
        self.specs: Sequence[CommandSpec] = ()
        """The commands and listeners of the plugin under test."""
        self.runner = JobRunner(app.app.services, app.app.dispatcher, _FRONT, self)
        self.turns: defaultdict[str, list[Turn]] = defaultdict(list)
        """By chat."""
        self.members: dict[tuple[str, str], tuple[Caller, PluginChat]] = {}
        """By chat and user."""

    def admit(self, caller: Caller) -> Caller:
        return replace(caller, rights=self.members[caller.room, caller.user][0].rights)

    async def deliver(self, caller: Caller, request: Request, reply: Reply) -> None:
        self.members[caller.room, caller.user][1].receive(request, reply)


class PluginChat(Conversation):
    """A chat with a plugin that runs as it does in earnest: in its own process, with a real database."""

    def __init__(self, bot: _Bot, caller: Caller) -> None:
        self._bot, self._turns = bot, bot.turns[caller.room]
        super().__init__(bot.app, caller, show=self._record)
        self._latest = self._turns[-1] if self._turns else None
        bot.members[caller.room, caller.user] = (caller, self)

    @property
    def messages(self) -> list[Reply]:
        """All that the bot has sent to this chat, oldest first."""
        return [turn.reply for turn in self._turns]

    @property
    def now(self) -> datetime:
        return datetime.fromtimestamp(self._bot.clock.now, UTC)

    def as_user(
        self, user: str, *, private: bool = True, group: str = "", name: str = "", admin: bool = False
    ) -> "PluginChat":
        """Someone else's chat with the same bot. All who are not `private`, or name one `group`, share it."""
        private = private and not group
        return PluginChat(self._bot, _caller(user, user if private else f"group:{group}", name, admin))

    def reply_to(self, message: Reply | RepliedMessage, line: str) -> Reply | None:
        """Say `line` in reply to one of the bot's `messages`, or to a person's."""
        if isinstance(message, RepliedMessage):
            return self.say(line, replied=message)
        turn = next(turn for turn in self._turns if turn.reply is message)
        if message.follow_up and (message.follow_up.anyone or turn.user == self._caller.user):
            self._waiting = turn
        elif message.amend and not line.startswith("/"):
            self.answer = Answer.of(turn.request, message, None)
            return self.amend(line)
        return self.say(line, replied=RepliedMessage(message.text, "Frostline", from_bot=True))

    def advance(self, by: float | timedelta | datetime, *, down: bool = False) -> list[Reply]:
        """Move the clock by seconds, or up to a time, and return what stored jobs sent to this chat.

        With `down`, the bot is stopped for all that time, and catches up at its end.
        """
        if not isinstance(by, datetime):
            by = self.now + (by if isinstance(by, timedelta) else timedelta(seconds=by))
        bot, seen, end = self._bot, len(self._turns), by.timestamp()
        while not down and (wake := bot.app.wait(bot.runner.drain())) < end:
            bot.clock.now = wake
        bot.clock.now = end
        bot.app.wait(bot.runner.drain())
        return self.messages[seen:]

    def run_examples(self) -> None:
        """Say each of the plugin's `examples` as a new user, and check the reply where one is given."""
        examples = [(spec, typed) for spec in self._bot.specs for typed in spec.examples]
        if not examples:
            raise AssertionError("The plugin has no examples. Give some in `@command(examples={...})`.")
        for number, (spec, typed) in enumerate(examples):
            chat = self.as_user(f"example-{number}")
            reply = chat.say(typed if spec.patterns else f"/{spec.name} {typed}")
            if reply and confirmation.is_question(reply):
                reply = chat.press(confirmation.YES)
            if spec.patterns:  # Another listener may have answered too.
                reply = next((turn.reply for turn in chat._turns if turn.request.command == spec.name), None)
            if not reply:
                raise AssertionError(f"The listener {spec.name} did not answer its example {typed!r}.")
            check_example(spec, typed, reply)

    def _record(self, turn: Turn) -> None:
        """Everyone in the chat sees the reply, and may try its buttons."""
        self._turns.append(turn)
        for (chat, _), (_, member) in self._bot.members.items():
            if chat == self._caller.room and any(button.anyone for button in turn.buttons):
                member._latest = turn


def _caller(user: str, chat: str, name: str = "", admin: bool = False) -> Caller:
    return Caller(
        user,
        private=chat == user,
        chat=True,
        name=name or user.title(),
        address=Address(_FRONT, chat),
        rights=_Rights(admin),
    )


@contextmanager
def open_bot(config: Config, engine: Engine) -> Iterator[PluginChat]:
    """A private chat with a bot whose clock stands still."""
    clock = _Clock()
    with open_blocking(config, engine=engine, clock=clock) as app:
        yield PluginChat(_Bot(app, clock), _caller("tester", "tester"))


@contextmanager
def open_chat(
    path: Path, settings: Mapping[str, Any], data_dir: Path, engine: Engine
) -> Iterator[PluginChat]:
    """Load the plugin at `path` into a bot whose data folder is the empty `data_dir`."""
    path = path.resolve(strict=True)
    link = data_dir / "plugins" / path.name
    link.parent.mkdir()
    link.symlink_to(path)
    name = plugin_name(path.name.removesuffix(".py"))
    config = Config().model_copy(update={"data_dir": data_dir, "plugins": {name: settings}})
    with open_bot(config, engine) as chat:
        registry = chat._app.app.registry
        plugin = next((found for found in registry.third_party() if found.source.origin == str(link)), None)
        if not plugin or plugin.problem:
            problem = (
                plugin.problem if plugin else "Give a .py file or a package whose name starts with a letter."
            )
            raise PluginError(f"{path} was not loaded.\n{problem}")
        chat._bot.specs = [registry[command].spec for command in plugin.commands]
        yield chat
