"""Keeps the registry in step with the plugins on disk. Each one loads on a thread of its own."""

import asyncio
import logging
import math
import threading
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from bot.contract.command import PluginError
from bot.contract.spec import title
from bot.contract.validation import suggest
from bot.core.config import Config
from bot.core.isolation.pool import IsolatedCommand, Pool
from bot.core.isolation.sources import PluginSource, check_command, check_name, dropped_in, installed
from engine import FrostlineError, Work
from engine.rpc.calls import RemoteError

log = logging.getLogger(__name__)

SCAN_SECONDS = 0.4
POLL_SECONDS = 0.05
GRACE_SECONDS = 1.0
"""How long one plugin's import may hold up start-up and the plugins after it."""


@dataclass(slots=True)
class LoadAttempt:
    """One try at loading a plugin."""

    work: Work = field(default_factory=Work)
    overdue_at: float = math.inf
    over: bool = False

    def start_clock(self) -> None:
        self.overdue_at = time.monotonic() + GRACE_SECONDS

    def holds_up_others(self) -> bool:
        return not self.over and time.monotonic() < self.overdue_at


@dataclass(slots=True)
class Plugin:
    source: PluginSource
    attempt: LoadAttempt = field(default_factory=LoadAttempt)
    pool: Pool | None = None
    """The last version that loaded."""
    commands: list[str] = field(default_factory=list)
    problem: str = ""
    """What is wrong with the latest version."""
    clashed: bool = False


class Loader:
    def __init__(
        self,
        config: Config,
        built_in: Collection[str],
        publish: Callable[[str, Sequence[IsolatedCommand]], None],
    ) -> None:
        """Begin to load every plugin. `publish` is `Registry.set`."""
        self._config, self._built_in, self._set = config, built_in, publish
        self._plugins: dict[str, Plugin] = {}
        self._threads: list[threading.Thread] = []
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._watcher = threading.Thread(target=self._watch, name="plugin watcher", daemon=True)
        self._loop: asyncio.AbstractEventLoop | None = None
        self._loop_thread: threading.Thread | None = None
        self._room_made = False
        self._installed = installed()
        self._seen = self._find()
        self._update(self._seen)
        self._first_attempts = [plugin.attempt for plugin in self.plugins]
        known = [
            *(name.rpartition(".")[2] for name in built_in),
            *(source.name for source in self._seen.values()),
        ]
        for name in config.plugins.keys() - known:
            log.warning(
                "The config has plugins.%s, but there is no such plugin. %s", name, suggest(name, known)
            )

    @property
    def plugins(self) -> list[Plugin]:
        return list(self._plugins.values())

    def failed(self) -> list[str]:
        return [plugin.source.name for plugin in self.plugins if plugin.problem and not plugin.pool]

    def wait(self, until: Callable[[], bool] = lambda: False) -> None:
        """Block until no plugin is loading, or `until` holds. The loop that they need is never blocked."""
        if threading.current_thread() is not self._loop_thread:
            self._wait_for(lambda: until() or self._settled())

    async def expect(self, until: Callable[[], bool]) -> None:
        """`wait`, for a coroutine."""
        while not (until() or self._settled()):
            await asyncio.sleep(POLL_SECONDS)

    def wait_for_start(self) -> None:
        """Block until each plugin that was there at first has loaded, failed or outstayed its grace."""
        if self._first_attempts:
            self._wait_on(self._first_attempts)
            self._first_attempts = []

    async def watch(self) -> None:
        """From now on, follow the folder. It is polled, which also works on network and container mounts."""
        self._loop, self._loop_thread = asyncio.get_running_loop(), threading.current_thread()
        await asyncio.to_thread(self.wait_for_start)
        self._watcher.start()

    async def close(self) -> None:
        await asyncio.to_thread(self._close)

    def _settled(self) -> bool:
        return all(plugin.attempt.over for plugin in self.plugins)

    def _publish(self, name: str, commands: Sequence[IsolatedCommand]) -> None:
        async def on_loop() -> None:
            self._set(name, commands)

        if self._loop:
            asyncio.run_coroutine_threadsafe(on_loop(), self._loop).result()
        else:
            self._set(name, commands)

    def _close(self) -> None:
        with self._changed:
            self._closed.set()
            for plugin in self.plugins:
                plugin.attempt.work.cancelled = True
        for thread in filter(threading.Thread.is_alive, [self._watcher, *self._threads]):
            thread.join()
        for plugin in self.plugins:
            if plugin.pool:
                plugin.pool.close()

    def _find(self) -> dict[str, PluginSource]:
        found = [*dropped_in(self._config.data_dir / "plugins"), *self._installed]
        return {source.origin: source for source in found}

    def _watch(self) -> None:
        while not self._closed.wait(SCAN_SECONDS):
            self._update(self._find())
            for plugin in self.plugins:
                if pool := plugin.pool:
                    pool.reap()

    def _update(self, found: dict[str, PluginSource]) -> None:
        """Act on what two scans in a row agree on: an editor may empty or remove a file to save it."""
        with self._changed:
            if self._closed.is_set():
                return
            for origin in self._plugins.keys() - found.keys() - self._seen.keys():
                self._remove(self._plugins.pop(origin))
            earlier: list[LoadAttempt] = []
            for origin, source in found.items():
                plugin = self._plugins.get(origin)
                due = not plugin or plugin.source != source or (plugin.clashed and self._room_made)
                if due and source == self._seen.get(origin):
                    earlier.append(
                        self._begin(self._plugins.setdefault(origin, Plugin(source)), source, earlier)
                    )
            self._seen, self._room_made = found, False

    def _remove(self, plugin: Plugin) -> None:
        plugin.attempt.work.cancelled = True
        if plugin.pool:
            self._publish(plugin.source.name, [])
            self._swap(plugin, None, [])
            log.info("The plugin `%s` was removed.", plugin.source.name)

    def _begin(self, plugin: Plugin, source: PluginSource, earlier: Sequence[LoadAttempt]) -> LoadAttempt:
        plugin.attempt.work.cancelled = True
        plugin.source, plugin.attempt, plugin.clashed = source, LoadAttempt(), False
        task = (plugin, source, plugin.attempt, list(earlier))
        thread = threading.Thread(target=self._load, args=task, name="plugin loader", daemon=True)
        thread.start()
        self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
        return plugin.attempt

    def _load(
        self, plugin: Plugin, source: PluginSource, attempt: LoadAttempt, earlier: Sequence[LoadAttempt]
    ) -> None:
        pool = None
        try:
            check_name(source.name, self._built_in)
            pool = Pool(source.name, source.read(), self._config)
            with attempt.work:
                commands = pool.open(attempt.start_clock)
            for command in commands:
                check_command(command.name)
            self._wait_on(earlier)  # So that a clash goes the same way at every start.
            with self._changed:
                if not attempt.work.cancelled:
                    self._adopt(plugin, pool, commands)
                    pool = None
        except (FrostlineError, RemoteError, OSError, ValueError) as error:
            if not attempt.work.cancelled:
                plugin.problem = str(error).strip()
                state = "keeps its last good version" if plugin.pool else "was not loaded"
                log.error("The plugin `%s` (%s) %s.\n%s", source.name, source.origin, state, plugin.problem)
        finally:
            if pool:
                pool.close()
            with self._changed:
                attempt.over = True
                self._changed.notify_all()

    def _adopt(self, plugin: Plugin, pool: Pool, commands: Sequence[IsolatedCommand]) -> None:
        name, plugin.clashed = plugin.source.name, True
        for other in self.plugins:
            if other is not plugin and other.pool and other.source.name == name:
                raise PluginError(f"{other.source.origin} is also called `{name}`. Rename or remove one.")
        self._publish(name, commands)
        self._swap(plugin, pool, [command.name for command in commands])
        log.info("The plugin `%s` offers %s.", name, ", ".join(map(title, plugin.commands)))

    def _swap(self, plugin: Plugin, pool: Pool | None, commands: list[str]) -> None:
        if plugin.pool:
            plugin.pool.close()
            self._room_made = True
        plugin.pool, plugin.commands, plugin.problem, plugin.clashed = pool, commands, "", False

    def _wait_on(self, attempts: Sequence[LoadAttempt]) -> None:
        self._wait_for(lambda: not any(attempt.holds_up_others() for attempt in attempts))

    def _wait_for(self, condition: Callable[[], bool]) -> None:
        with self._changed:
            while not self._changed.wait_for(condition, POLL_SECONDS):
                pass
