"""Calls to the Bot API: paced, repeated while that can help, and failing without the token in the error."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Any, TypeVar
from urllib.parse import quote

from telegram import Bot
from telegram.error import (
    BadRequest,
    ChatMigrated,
    Conflict,
    Forbidden,
    InvalidToken,
    RetryAfter,
    TelegramError,
    TimedOut,
)

from bot.core.config import TOKEN_VARIABLE, Config
from bot.core.config_file import ConfigError
from bot.fronts.telegram.client.pacing import Pacer
from bot.fronts.telegram.client.retry import backoff
from bot.fronts.telegram.client.transport import Transport
from engine import UnavailableError

log = logging.getLogger(__name__)

T = TypeVar("T")
Json = dict[str, Any]

SPARE_PER_SECOND = 10
POLL_SECONDS = 25
TIMEOUT = 15.0
MAX_FAILURES = 60
"""A call is given up after this many failures, if other calls got through meanwhile."""
MAX_TIMEOUTS = 5
"""Or after this many time-outs, as each of those may have delivered the message."""
PACED = frozenset({"sendMessage", "editMessageText", "sendPhoto", "sendDocument"})

BAD_TOKEN = (
    f"Telegram rejected the token. Set {TOKEN_VARIABLE} to the one that @BotFather shows for your bot."
)
SECOND_POLLER = "Another program is taking this bot's updates. Stop it, or give each program its own bot."


class _Client(Bot):
    def __init__(self, root: str, token: str, read_timeout: float) -> None:
        transport = Transport(root, read_timeout)
        super().__init__(token, f"{root}/bot", f"{root}/file/bot", transport, get_updates_request=transport)

    async def call(self, method: str, parameters: Json) -> Any:
        """JSON in and out. Updates are stored as they came, and typed replies would double a send's cost."""
        return await self._post(method, parameters)

    async def fetch(self, path: str) -> bytes:
        return await self.request.retrieve(f"{self.base_file_url}/{quote(path)}")


class Api:
    def __init__(self, config: Config, token: str) -> None:
        self.rejected = asyncio.Event()
        """Set once Telegram has refused the token."""
        self._token = token
        root = config.telegram.api_url.rstrip("/")
        self._pacer = Pacer() if config.telegram.pacing else None
        self._client = _Client(root, token, TIMEOUT)
        self._poller = _Client(root, token, POLL_SECONDS + TIMEOUT)
        self._spared_until = 0.0
        self._successes = 0
        self._complaint = ""

    async def close(self) -> None:
        await self._client.request.shutdown()
        await self._poller.request.shutdown()

    async def call(self, method: str, **parameters: Any) -> Any:
        """The result, however long an outage lasts. Raises `TelegramError` if the call is hopeless."""
        return await self._persist(method, partial(self.call_once, method, **parameters))

    async def attempt(self, method: str, **parameters: Any) -> Any:
        """For what matters only now, such as progress: one try, and None if it fails."""
        with suppress(TelegramError):
            return await self.call_once(method, **parameters)
        return None

    def can_spare(self, chat: int) -> bool:
        """Whether an inessential call may go now. Under load, these would crowd out the answers."""
        now = time.monotonic()
        if self._spared_until > now + 1 or (self._pacer and not self._pacer.has_room(chat)):
            return False
        self._spared_until = max(self._spared_until, now) + 1 / SPARE_PER_SECOND
        return True

    async def call_once(self, method: str, **parameters: Any) -> Any:
        if self._pacer and method in PACED:
            await self._pacer.turn(parameters["chat_id"])
        return await self._client.call(method, parameters)

    async def poll(self, offset: int | None, kinds: list[str]) -> list[Json]:
        """Confirm the updates before `offset`, and wait for more."""
        parameters = {"offset": offset, "timeout": POLL_SECONDS, "allowed_updates": kinds}
        return list(await self._persist("getUpdates", partial(self._poller.call, "getUpdates", parameters)))

    async def download(self, file_id: str) -> bytes:
        async def fetch() -> bytes:
            found = await self.call_once("getFile", file_id=file_id)
            return await self._client.fetch(found["file_path"])

        return await self._persist("getFile", fetch)

    def describe(self, error: TelegramError) -> str:
        """The error without any page that came with it."""
        return error.message.partition(". Parsing the server")[0].replace(self._token, "[secret]")

    async def _persist(self, method: str, step: Callable[[], Awaitable[T]]) -> T:
        waits, failures, timeouts, successes = backoff(), 0, 0, self._successes
        while True:
            try:
                result = await step()
            except (BadRequest, Forbidden, ChatMigrated):
                raise
            except RetryAfter as error:
                wait = error.retry_after
                await asyncio.sleep(wait.total_seconds() if isinstance(wait, timedelta) else wait)
            except TelegramError as error:
                if self._successes > successes:
                    failures += 1
                    timeouts += isinstance(error, TimedOut)
                if failures >= MAX_FAILURES or timeouts >= MAX_TIMEOUTS:
                    raise TelegramError(self.describe(error)) from None
                successes = self._successes
                self._complain(method, error)
                await asyncio.sleep(next(waits))
            else:
                self._successes += 1
                self._complaint = ""
                return result

    def _complain(self, method: str, error: TelegramError) -> None:
        # The library also raises InvalidToken for a 404, which a proxy may give for any method.
        if isinstance(error, InvalidToken) and (method == "getMe" or "Unauthorized" in error.message):
            self.rejected.set()
            return
        complaint = SECOND_POLLER if isinstance(error, Conflict) else self.describe(error)
        if complaint != self._complaint:
            self._complaint = complaint
            log.warning("Telegram's %s failed and will be tried again. %s", method, complaint)


async def check_token(config: Config, token: str) -> str:
    """The bot's @name, or a `FrostlineError` that says why Telegram did not give it."""
    api = Api(config, token)
    try:
        return f"@{(await api.call_once('getMe'))['username']}"
    except InvalidToken:
        raise ConfigError(BAD_TOKEN) from None
    except TelegramError as error:
        raise UnavailableError(
            f"Telegram cannot be reached ({api.describe(error)}). Check the network and `telegram.api_url`."
        ) from None
    finally:
        await api.close()
