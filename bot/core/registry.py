"""The commands that can be used now, built in or not."""

import importlib
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

import bot.plugins
from bot.contract.command import PluginError, commands_in
from bot.contract.context import Context
from bot.contract.reply import Reply
from bot.contract.request import Request
from bot.contract.spec import CommandSpec, Schema
from bot.contract.validation import suggest
from bot.core.errors import UnknownCommandError


class Runnable(Protocol):
    """A command, in this process or another."""

    @property
    def name(self) -> str: ...

    @property
    def spec(self) -> CommandSpec: ...

    def reply_schema(self) -> Schema: ...

    def run(self, request: Request, context: Context) -> Reply:
        """Answer, blocking this thread. Must return soon after `engine.work.current()` is cancelled."""


class Registry:
    """Read from any thread; changed on the event loop."""

    def __init__(self) -> None:
        self._commands: dict[str, tuple[str, Runnable]] = {}
        self.listeners: list[Callable[[], None]] = []
        """Called after each change."""

    @classmethod
    def with_built_ins(cls, configs: Mapping[str, Mapping[str, Any]]) -> "Registry":
        registry = cls()
        for found in pkgutil.iter_modules(bot.plugins.__path__):
            module = importlib.import_module(f"bot.plugins.{found.name}")
            registry.set(found.name, commands_in(module, found.name, configs.get(found.name, {})))
        return registry

    @property
    def plugins(self) -> frozenset[str]:
        return frozenset(plugin for plugin, _ in self._commands.values())

    def set(self, plugin: str, commands: Sequence[Runnable]) -> None:
        """Replace all that `plugin` offers. On a clash of names nothing changes."""
        updated = {name: entry for name, entry in self._commands.items() if entry[0] != plugin}
        for command in commands:
            if command.name in updated:
                raise PluginError(
                    f"/{command.name} is already a command of the plugin `{updated[command.name][0]}`. "
                    'Rename it, for example with `@command("another_name")`.'
                )
            updated[command.name] = (plugin, command)
        self._commands = updated
        for listener in self.listeners:
            listener()

    async def expect(self, name: str) -> None:
        """Wait for a command whose plugin may still be loading. Built-in ones never are."""

    def __contains__(self, name: str) -> bool:
        return name in self._commands

    def __getitem__(self, name: str) -> Runnable:
        if entry := self._commands.get(name):
            return entry[1]
        raise UnknownCommandError(f"There is no command `{name[:40]}`. {suggest(name[:40], self.names())}")

    def names(self) -> list[str]:
        """The commands that work on text, then those about the bot itself; each by the alphabet."""
        return sorted(self._commands, key=lambda name: (not self[name].spec.history, name))

    def specs(self) -> list[CommandSpec]:
        return [self[name].spec for name in self.names()]
