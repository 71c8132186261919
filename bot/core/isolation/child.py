"""A plugin's process. It imports one plugin, and then serves its requests one at a time."""

import faulthandler
import os
import signal
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar, cast

from bot.contract.command import Command, PluginError, commands_in
from bot.contract.context import Context
from bot.contract.reply import Reply
from bot.contract.request import Request
from bot.contract.storage import Storage
from bot.core.isolation.importer import import_plugin
from bot.core.isolation.members import CONTEXT_VALUES, SERVICES
from bot.core.isolation.sources import Code
from bot.core.listeners.patterns import vet_patterns
from engine import Engine, Settings
from engine.api import Operation
from engine.rpc.calls import RelayedWork, await_outcome, outcome, pack, reader, signature_of
from engine.rpc.channel import Channel

R = TypeVar("R")

_OURS = str(Path(__file__).parents[2])
"""The bot's own frames would only clutter a plugin's traceback."""


def main(channel_fd: int, stack_fd: int) -> None:
    """Serve the bot on one descriptor. On a fatal signal or SIGUSR1, dump the stack to the other."""
    os.set_inheritable(channel_fd, False)
    faulthandler.enable(stack_fd)
    faulthandler.register(signal.SIGUSR1, stack_fd, chain=True)
    channel = Channel(socket.socket(fileno=channel_fd))
    os.register_at_fork(after_in_child=channel.close)
    with suppress(ConnectionError):
        plugin = _Plugin(**channel.receive()[1])
        channel.send(pack("importing"))
        channel.send(outcome(plugin.load, _OURS))
        while True:
            _, job = channel.receive()
            link = _Link(channel)
            with RelayedWork(link.send, watched=job["watched"]):
                link.finish(outcome(partial(plugin.answer, link, job["request"], job["context"]), _OURS))


class _Plugin:
    def __init__(self, name: str, code: dict[str, Any], config: dict[str, Any], settings: Any) -> None:
        self._name, self._code, self._config, self._settings = name, Code(**code), config, settings
        self._commands: dict[str, Command] = {}

    def load(self) -> Any:
        """Import the plugin, and describe its commands."""
        commands = commands_in(import_plugin(self._code), self._name, self._config)
        if not commands:
            raise PluginError("It declares no command. Put `@command()` or `@listen(...)` above a function.")
        for command in commands:
            vet_patterns(command.spec)
        self._commands = {command.name: command for command in commands}
        return [(command.spec, command.reply_schema()) for command in commands]

    def answer(self, link: "_Link", fields: dict[str, Any], facts: dict[str, Any]) -> Reply | None:
        request = Request.model_validate(fields)
        members = {name: reader(CONTEXT_VALUES[name])(value) for name, value in facts.items()}
        for name, protocol in SERVICES.items():
            members[name] = (_StorageProxy if protocol is Storage else _Proxy)(link, name, protocol)
        context = Context(engine=_BotsEngine(link, self._engine_settings), marks=request.marks, **members)
        return self._commands[request.command].run(request, context)

    @cached_property
    def _engine_settings(self) -> Settings:
        return Settings.model_validate(self._settings)


class _Link:
    """One request's use of the channel, from any thread.

    It ends with the request, so that a thread which the plugin left running cannot act as the next user.
    """

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._open = True
        self._calling, self._sending = threading.Lock(), threading.RLock()

    def send(self, message: bytes) -> None:
        with self._sending:
            if not self._open:
                raise RuntimeError("A Context works only until its command returns.")
            self._channel.send(message)

    def call(self, target: str, name: str, function: Callable[..., R], /, *args: Any, **kwargs: Any) -> R:
        signature = signature_of(function)
        with self._calling:
            self.send(pack("call", [target, name, signature.bind(args, kwargs)]))
            return cast(R, signature.read_result(await_outcome(self._channel.receive)))

    def finish(self, message: bytes) -> None:
        with self._calling, self._sending:
            self.send(message)
            self._open = False


class _BotsEngine(Engine):
    """The engine in the bot's process, with the models that are already loaded there."""

    def __init__(self, link: _Link, settings: Settings) -> None:
        super().__init__(settings)
        self._link = link

    def run(self, operation: Operation[..., R], /, *args: Any, **kwargs: Any) -> R:
        return self._link.call("engine", operation.name, operation.function, *args, **kwargs)


class _Proxy:
    """A member of the bot's own `Context`, with the methods of `protocol`."""

    def __init__(self, link: _Link, target: str, protocol: type) -> None:
        self._link, self._target, self._protocol = link, target, protocol

    def __getattr__(self, name: str) -> Callable[..., Any]:
        return partial(self._link.call, self._target, name, getattr(self._protocol, name))


class _StorageProxy(_Proxy):
    update = Storage.update
    """Its function cannot travel, so it runs here, over `get` and `swap`."""
