"""The real server on a loopback port, in this process so that tests can change its registry."""

import asyncio
from contextlib import AsyncExitStack
from dataclasses import dataclass, field

import httpx
import pytest

from bot.contract.command import commands_in
from bot.core.blocking import BlockingApp
from bot.core.config import Config, Server
from bot.fronts.http.listener import bind
from bot.fronts.service import serving
from bot.store.keys import Keys
from tests.server import plugin


@dataclass
class Running:
    blocking: BlockingApp
    url: str
    key: str = ""
    fronts: AsyncExitStack = field(default_factory=AsyncExitStack)

    @property
    def app(self):
        return self.blocking.app

    def wait(self, step):
        return asyncio.run_coroutine_threadsafe(step, self.blocking.loop).result(60)

    def stop(self):
        self.wait(self.fronts.aclose())

    def new_key(self, name):
        return self.wait(Keys(self.app.database).create(name))

    def revoke(self, name):
        self.wait(Keys(self.app.database).revoke(name))

    def offer(self, *names):
        """Make these the only commands of the test plugin."""

        async def change():
            commands = commands_in(plugin, "testing", {})
            self.app.registry.set("testing", [each for each in commands if each.name in names])

        self.wait(change())


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


@pytest.fixture
def settings():
    """Variables for the server's config. Parametrize this to change them."""
    return {}


@pytest.fixture
def config(config, settings, monkeypatch):
    for name, value in settings.items():
        monkeypatch.setenv(f"FROSTLINE_{name}", value)
    return Config()


@pytest.fixture
def token():
    """The bot's. With one, the server runs the Telegram front too."""
    return


@pytest.fixture
def server(blocking_app, token):
    for event in (plugin.started, plugin.stopped, plugin.release):
        event.clear()
    with bind(Server(port=0)) as bound:
        running = Running(blocking_app, f"http://127.0.0.1:{bound.getsockname()[1]}")
        running.key = running.new_key("test")
        running.offer("shout", "mirror", "hold", "dawdle", "crash")
        running.wait(running.fronts.enter_async_context(serving(running.app, bound, token)))
        yield running
        plugin.release.set()
        running.stop()


@pytest.fixture
def client(server):
    with httpx.Client(
        base_url=server.url, headers=bearer(server.key), timeout=300, trust_env=False
    ) as client:
        yield client
