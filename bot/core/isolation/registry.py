"""The registry with third-party plugins in it, which costs nothing until one of them may be needed."""

import asyncio
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING

from bot.core.config import Config
from bot.core.errors import UnknownCommandError
from bot.core.registry import Registry, Runnable

if TYPE_CHECKING:
    from bot.core.isolation.loader import Loader, Plugin

_POLL_SECONDS = 0.02


class PluginRegistry(Registry):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self._commands = Registry.with_built_ins(config.plugins)._commands
        self.built_in = self.plugins
        """The plugins that run in this process."""
        self._config = config
        self._loader: Loader | None = None
        self._starting = threading.Lock()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._loop_thread: threading.Thread | None = None
        """Set once the registry is watching. That thread then never waits for a plugin."""

    async def watch(self) -> None:
        """Load the plugins now, and follow changes to them. Otherwise they load when one is asked for."""
        self._loop, self._loop_thread = asyncio.get_running_loop(), threading.current_thread()
        await asyncio.to_thread(lambda: self._started().wait_briefly())
        self._started().watch()

    async def close(self) -> None:
        if self._loader:
            await asyncio.to_thread(self._loader.close)

    def third_party(self) -> list["Plugin"]:
        """Every plugin that is not built in, once each has loaded or failed. Blocks."""
        loader = self._started()
        loader.wait()
        return loader.plugins

    async def expect(self, name: str) -> None:
        while name not in self._commands and not all(
            plugin.attempt.over for plugin in self._started().plugins
        ):
            await asyncio.sleep(_POLL_SECONDS)

    def __contains__(self, name: str) -> bool:
        if name not in self._commands and threading.current_thread() is not self._loop_thread:
            self._started().wait(until=lambda: name in self._commands)
        return name in self._commands

    def __getitem__(self, name: str) -> Runnable:
        if name not in self and any(
            plugin.source.name == name and plugin.problem and not plugin.pool
            for plugin in self._started().plugins
        ):
            raise UnknownCommandError(f"The plugin `{name}` did not load. The operator's log says why.")
        return super().__getitem__(name)

    def names(self) -> list[str]:
        if not self._loop:
            self._started().wait_briefly()
        return super().names()

    def _started(self) -> "Loader":
        from bot.core.isolation.loader import Loader

        with self._starting:
            self._loader = self._loader or Loader(self._config, self.built_in, self._publish)
        return self._loader

    def _publish(self, plugin: str, commands: Sequence[Runnable]) -> None:
        async def on_loop() -> None:
            self.set(plugin, commands)

        if self._loop:
            asyncio.run_coroutine_threadsafe(on_loop(), self._loop).result()
        else:
            self.set(plugin, commands)
