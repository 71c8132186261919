"""The commands that can be used now, built in or not."""

import importlib
import pkgutil
import threading
from collections.abc import Callable, Mapping, MutableSet, Sequence
from typing import TYPE_CHECKING, Any, Protocol, get_args

import bot.plugins
from bot.contract.command import PluginError, commands_in
from bot.contract.context import Context
from bot.contract.reply import Reply
from bot.contract.request import Request
from bot.contract.spec import Category, CommandSpec, Schema
from bot.contract.validation import closest
from bot.core.errors import UnknownCommandError

if TYPE_CHECKING:
    from bot.core.config import Config
    from bot.core.isolation.loader import Loader, Plugin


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
    """Read from any thread. Once it is watching, it is changed on the event loop."""

    def __init__(self) -> None:
        self._commands: dict[str, tuple[str, Runnable]] = {}
        self.listeners: list[Callable[[], None]] = []
        """Called after each change."""
        self.built_in: frozenset[str] = frozenset()
        self.isolated: MutableSet[str] = set()
        """The plugins that have loaded in processes of their own."""
        self._config: Config | None = None
        self._loader: Loader | None = None
        self._starting = threading.Lock()

    @classmethod
    def with_built_ins(cls, configs: Mapping[str, Mapping[str, Any]]) -> "Registry":
        registry = cls()
        for found in pkgutil.iter_modules(bot.plugins.__path__):
            module = importlib.import_module(f"bot.plugins.{found.name}")
            registry.set(found.name, commands_in(module, found.name, configs.get(found.name, {})))
        registry.built_in = registry.plugins
        return registry

    async def admit_third_party(self, config: "Config", *, watch: bool) -> None:
        """With `watch`, load those plugins now and follow changes. Without, wait until a lookup needs one."""
        self._config = config
        if watch and (loader := self._started()):
            await loader.watch()

    async def close(self) -> None:
        if self._loader:
            await self._loader.close()

    def third_party(self) -> list["Plugin"]:
        """Every plugin that is not built in, once each has loaded or failed. Blocks."""
        if loader := self._started():
            loader.wait()
        return loader.plugins if loader else []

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
        """Wait for a command whose plugin may still be loading."""
        if name not in self._commands and (loader := self._started()):
            await loader.expect(lambda: name in self._commands)

    def __contains__(self, name: str) -> bool:
        """Like `expect`, this waits, but never on the event loop of a registry that is watching."""
        if name not in self._commands and (loader := self._started()):
            loader.wait(until=lambda: name in self._commands)
        return name in self._commands

    def __getitem__(self, name: str) -> Runnable:
        if name in self and (entry := self._commands.get(name)):
            return entry[1]
        if self._loader and self._loader.has_failed(name):
            raise UnknownCommandError(f"The plugin `{name}` did not load. The operator's log says why.")
        close = closest(name[:40], self.names())
        advice = f"Did you mean /{close}?" if close else "/help lists the commands."
        if name.startswith("/"):
            advice = "Give its name without the slash."
        raise UnknownCommandError(f"There is no command `{name[:40]}`. {advice}")

    def names(self) -> list[str]:
        return [spec.name for spec in self.specs()]

    def specs(self) -> list[CommandSpec]:
        """By category, writing first, and then by the alphabet."""
        if loader := self._started():
            loader.wait_for_start()
        specs = [command.spec for _, command in self._commands.values()]
        return sorted(specs, key=lambda spec: (get_args(Category).index(spec.category), spec.name))

    def _started(self) -> "Loader | None":
        with self._starting:
            if self._config and not self._loader:
                from bot.core.isolation.loader import Loader

                self._loader = Loader(self._config, self.built_in, self._set_isolated)
        return self._loader

    def _set_isolated(self, plugin: str, commands: Sequence[Runnable]) -> None:
        self.isolated.add(plugin)
        self.set(plugin, commands)
