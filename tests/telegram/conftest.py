"""The real front and library against the fake Bot API, with the toy commands beside the built-in ones."""

import asyncio
import time
from contextlib import AsyncExitStack, ExitStack

import pytest

from bot.contract.command import commands_in
from bot.core.blocking import open_blocking
from bot.core.config import Config
from bot.core.scheduling import retry
from bot.fronts.telegram import front, run_telegram
from bot.fronts.telegram.elsewhere import inline
from bot.fronts.telegram.inbound import intake, pastes
from bot.fronts.telegram.outbound import progress
from tests.telegram.fake_api import TOKEN, FakeTelegram
from tests.telegram.plugins import toys

PATIENCE = [
    (front, "GRACE_SECONDS"),
    (inline, "QUICK_SECONDS"),
    (intake, "SPINNER_SECONDS"),
    (intake, "QUEUED_SECONDS"),
    (progress, "DRAFT_SECONDS"),
    (pastes, "WAIT_SECONDS"),
    (pastes, "MAX_SECONDS_APART"),
    (progress, "QUIET_SECONDS"),
    (progress, "LINGER_SECONDS"),
]
"""Times after which the front acts otherwise. A slow machine must not reach them; a test of one lowers it."""


def until(condition):
    """Wait for something that the fake cannot see."""
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return value


class Bot:
    """The front on a thread of its own, so that tests can be plain functions."""

    def __init__(self, api, engine, monkeypatch):
        self._api, self.engine, self._monkeypatch = api, engine, monkeypatch
        self._stack = ExitStack()

    def start(self, token=TOKEN, **settings):
        """Start or restart, with settings of the `telegram` section."""
        self.stop()
        for name, value in ({"api_url": self._api.url, "pacing": False} | settings).items():
            self._monkeypatch.setenv(f"FROSTLINE_TELEGRAM__{name.upper()}", str(value))
        blocking = self._stack.enter_context(open_blocking(Config(), engine=self.engine))
        self.app, self.loop, fronts = blocking.app, blocking.loop, AsyncExitStack()
        self.app.registry.set("toys", commands_in(toys, "toys", {}))
        self.app.registry.names()
        self.front = self.run(fronts.enter_async_context(run_telegram(self.app, token)))
        self._stack.callback(lambda: self.run(fronts.aclose()))
        return self

    def stop(self):
        self._stack.close()

    def run(self, step):
        return asyncio.run_coroutine_threadsafe(step, self.loop).result(60)

    def settle(self):
        """Wait until every update has been confirmed and dealt with."""
        self._api.wait(lambda: not self._api.unconfirmed)
        until(lambda: not self.front.backlog)

    def history(self, user, field="reply"):
        self.settle()
        return [getattr(entry, field) for entry in self.run(self.app.users.history(f"telegram:{user}"))]


@pytest.fixture
def api():
    with FakeTelegram() as api:
        yield api


@pytest.fixture
def stopped_bot(api, config, engine, monkeypatch, caplog):
    """Afterwards, fails the test if a handler crashed or Telegram refused what the test did not expect."""
    monkeypatch.setattr(retry, "MIN_BACKOFF_SECONDS", 0.02)
    monkeypatch.setattr(retry, "MAX_BACKOFF_SECONDS", 0.2)
    for module, name in PATIENCE:
        monkeypatch.setattr(module, name, 50)
    monkeypatch.setenv("FROSTLINE_PREDICT__METHOD", "kneser-ney")
    bot = Bot(api, engine, monkeypatch)
    yield bot
    for gate in list(toys.gates.values()):
        gate.set()
    monkeypatch.setattr(front, "GRACE_SECONDS", 1)
    monkeypatch.setattr(front, "BACKGROUND_GRACE_SECONDS", 0.05)  # The timers of `PATIENCE` never end.
    bot.stop()
    toys.gates.clear()
    toys.running.clear()
    assert [refusal for refusal in api.refused if refusal[0] != "getUpdates"] == []
    assert not [
        record for record in caplog.get_records("call") if record.exc_info or "Traceback" in record.message
    ]


@pytest.fixture
def bot(stopped_bot):
    return stopped_bot.start()


@pytest.fixture
def ann(api):
    return api.person(1)


@pytest.fixture
def bob(api):
    return api.person(2)
