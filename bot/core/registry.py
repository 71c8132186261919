"""The commands and listeners that can be used now, built in or not."""

import importlib
import pkgutil
import threading
from collections.abc import Callable, Mapping, MutableSet, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Protocol, get_args

import bot.plugins
from bot.contract.command import PluginError, commands_in
from bot.contract.context import Context
from bot.contract.reply import Reply
from bot.contract.request import Request
from bot.contract.spec import Category, CommandSpec, Schema
from bot.contract.validation import closest
from bot.core.errors import UnknownCommandError
from bot.core.listeners.patterns import Matcher

if TYPE_CHECKING:
    from bot.core.config import Config
    from bot.core.isolation.loader import Loader, Plugin

RESERVED_PLUGINS = frozenset("account help poem predict segment spin stats styles".split())  # noqa: SIM905
RESERVED_COMMANDS = frozenset(
    "cancel card export forget help history learn poem predict privacy segment spin start stats style "  # noqa: SIM905
    "synonyms train".split()
)
"""No plugin may take these names. They never grow: an installed plugin may already have any other."""
BUILT_IN_PREFIX = "frostline."
"""Begins the name of any other built-in plugin, which so shares no storage with a third party's."""
ALIAS = "frostline_"
"""Begins a second name for any other built-in command, which it keeps if a plugin takes its first."""


class Runnable(Protocol):
    """A command, in this process or another."""

    @property
    def name(self) -> str: ...

    @property
    def spec(self) -> CommandSpec: ...

    def reply_schema(self) -> Schema: ...

    def run(self, request: Request, context: Context) -> Reply | None:
        """Answer, blocking this thread. Must return soon after `engine.work.current()` is cancelled."""


@dataclass(frozen=True, slots=True)
class _Alias:
    """Implements `Runnable`: a command under its second name."""

    _command: Runnable
    name: str

    @property
    def spec(self) -> CommandSpec:
        return replace(self._command.spec, name=self.name)

    def reply_schema(self) -> Schema:
        return self._command.reply_schema()

    def run(self, request: Request, context: Context) -> Reply | None:
        return self._command.run(request, context)


class Registry:
    """Read from any thread. Once it is watching, it is changed on the event loop."""

    def __init__(self) -> None:
        self._offers: dict[str, Sequence[Runnable]] = {}
        """By plugin."""
        self._commands: dict[str, Runnable] = {}
        """By every name that they answer to, listeners included."""
        self._overridable: frozenset[str] = frozenset()
        """The names that a built-in command holds only until a plugin takes them."""
        self.matchers: Sequence[Matcher] = ()
        """One for each listener."""
        self.observers: list[Callable[[], None]] = []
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
            if found.name.startswith("_"):
                continue
            module = importlib.import_module(f"bot.plugins.{found.name}")
            name = found.name if found.name in RESERVED_PLUGINS else BUILT_IN_PREFIX + found.name
            registry.built_in |= {name}
            registry.set(name, commands_in(module, name, configs.get(found.name, {})))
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
        return frozenset(self._offers)

    def set(self, plugin: str, commands: Sequence[Runnable]) -> None:
        """Replace all that `plugin` offers. On a clash of names nothing changes."""
        offers = {name: offer for name, offer in self._offers.items() if name != plugin}
        if commands:
            offers[plugin] = commands
        owners: dict[str, str] = {}
        named: dict[str, Runnable] = {}
        overridable: dict[str, Runnable] = {}
        for owner, offer in offers.items():
            for command in offer:
                if owner in self.built_in and command.name not in RESERVED_COMMANDS:
                    overridable[command.name] = command
                elif command.name in named:
                    raise PluginError(
                        f"/{command.name} is already a command of the plugin `{owners[command.name]}`. "
                        'Rename it, for example with `@command("another_name")`.'
                    )
                else:
                    owners[command.name], named[command.name] = owner, command
        aliases = {
            ALIAS + name: _Alias(command, ALIAS + name) if name in named else command
            for name, command in overridable.items()
        }
        matchers = [matcher for matcher in self.matchers if matcher.spec.plugin != plugin]
        # Only a listener's name has a dot. Asking each built-in for its spec would slow every start.
        self.matchers = matchers + [Matcher(command.spec) for command in commands if "." in command.name]
        self._offers, self._commands = offers, aliases | overridable | named
        self._overridable = frozenset(overridable.keys() - named.keys())
        for observer in self.observers:
            observer()

    def stable_name(self, name: str) -> str:
        """The name under which a stored job will find this command, whatever is installed by then."""
        return ALIAS + name if name in self._overridable else name

    async def expect(self, name: str) -> None:
        """Wait for a command whose plugin may still be loading."""
        if not self._is_settled(name) and (loader := self._started()):
            await loader.expect(lambda: self._is_settled(name))

    async def expect_plugin(self, plugin: str) -> None:
        if plugin not in self._offers and (loader := self._started()):
            await loader.expect(lambda: plugin in self._offers)

    def __contains__(self, name: str) -> bool:
        """Like `expect`, this waits, but never on the event loop of a registry that is watching."""
        if not self._is_settled(name) and (loader := self._started()):
            loader.wait(until=lambda: self._is_settled(name))
        return name in self._commands

    def __getitem__(self, name: str) -> Runnable:
        if name in self and (command := self._commands.get(name)):
            return command
        if name in self.failed():
            raise UnknownCommandError(f"The plugin `{name}` did not load. The operator's log says why.")
        close = closest(name[:40], self.names())
        advice = f"Did you mean /{close}?" if close else "/help lists the commands."
        if name.startswith("/"):
            advice = "Give its name without the slash."
        raise UnknownCommandError(f"There is no command `{name[:40]}`. {advice}")

    def spec(self, name: str) -> CommandSpec | None:
        return self[name].spec if name in self else None

    def loaded(self, name: str) -> Runnable | None:
        """The command, without waiting for any plugin."""
        return self._commands.get(name)

    def failed(self) -> list[str]:
        """The plugins that are installed, but of which no version has loaded."""
        return self._loader.failed() if self._loader else []

    def names(self) -> list[str]:
        return [spec.name for spec in self.specs()]

    def specs(self) -> list[CommandSpec]:
        """The commands, without the listeners: by category, writing first, and then by the alphabet."""
        self.await_start()
        specs = [command.spec for name, command in self._commands.items() if name == command.name]
        specs = [spec for spec in specs if not spec.patterns]
        return sorted(specs, key=lambda spec: (get_args(Category).index(spec.category), spec.name))

    def await_start(self) -> None:
        """Block until the plugins that were there at first have loaded, or are taking too long."""
        if loader := self._started():
            loader.wait_for_start()

    def _is_settled(self, name: str) -> bool:
        return name in self._commands and name not in self._overridable

    def _started(self) -> "Loader | None":
        with self._starting:
            if self._config and not self._loader:
                from bot.core.isolation.loader import Loader

                self._loader = Loader(self._config, self.built_in, self._set_isolated)
        return self._loader

    def _set_isolated(self, plugin: str, commands: Sequence[Runnable]) -> None:
        self.isolated.add(plugin)
        self.set(plugin, commands)
