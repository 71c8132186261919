"""The Bot API client: python-telegram-bot's typed methods, paced, and retried while that can help."""

import asyncio
import logging
import math
import time
import warnings
from collections.abc import Awaitable, Callable, Coroutine
from datetime import timedelta
from functools import partial
from typing import Any, TypeVar

from cachetools import TLRUCache
from telegram import LinkPreviewOptions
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
from telegram.ext import BaseRateLimiter, Defaults, ExtBot

from bot.core.config import TOKEN_VARIABLE, Config
from bot.core.config_file import ConfigError
from bot.core.scheduling.retry import backoff
from bot.fronts.telegram.client.pacing import Pacer
from bot.fronts.telegram.client.transport import Transport
from engine import UnavailableError

log = logging.getLogger(__name__)

T = TypeVar("T")
Json = dict[str, Any]
Step = Callable[[], Awaitable[Any]]

SPARE_PER_SECOND = 10
POLL_SECONDS = 25
TIMEOUT = 15.0
MAX_FAILURES = 60
"""A call is given up after this many failures, if other calls got through meanwhile."""
MAX_TIMEOUTS = 5
"""The same for time-outs, each of which may have delivered the message."""
MAX_DOWNLOAD_TRIES = 5
PACED = frozenset({"sendMessage", "sendRichMessage", "editMessageText", "sendPhoto", "sendDocument"})
RECENT = frozenset({"sendRichMessage", "answerGuestQuery"})
"""Methods that an older self-hosted server lacks. For any other, a 404 is a proxy's passing fault."""
DEFAULTS = Defaults(link_preview_options=LinkPreviewOptions(is_disabled=True))

BAD_TOKEN = (
    f"Telegram rejected the token. Set {TOKEN_VARIABLE} to the one that @BotFather shows for your bot."
)
SECOND_POLLER = "Another program is taking this bot's updates. Stop it, or give each program its own bot."

warnings.filterwarnings("ignore", "Please use 'Bot.getUpdates'")  # `Api.poll` says why it does not.


class _Middleware(BaseRateLimiter[None]):
    """The library's hook around each call."""

    def __init__(self, around: Callable[[str, int | None, Step], Awaitable[Any]]) -> None:
        self._around = around

    async def initialize(self) -> None:
        """There is nothing to set up."""

    async def shutdown(self) -> None:
        """There is nothing to release."""

    async def process_request(
        self,
        callback: Callable[..., Coroutine[Any, Any, Any]],
        args: Any,
        kwargs: Json,
        endpoint: str,
        data: Json,
        rate_limit_args: None,
    ) -> Any:
        return await self._around(endpoint, data.get("chat_id"), partial(callback, *args, **kwargs))


class Api:
    def __init__(self, config: Config, token: str) -> None:
        root = config.telegram.api_url.rstrip("/")
        self._transports = Transport(TIMEOUT), Transport(POLL_SECONDS + TIMEOUT)
        client = partial(
            ExtBot, token, f"{root}/bot", f"{root}/file/bot", *self._transports, defaults=DEFAULTS
        )
        self.bot: ExtBot[None] = client(rate_limiter=_Middleware(self._until_done))
        """Its calls outlast any outage, and raise `TelegramError` only if they are hopeless."""
        self.once: ExtBot[None] = client(rate_limiter=_Middleware(self._try_once))
        """Its calls get one try: for what matters only now, such as progress."""
        self.rejected = asyncio.Event()
        """Set once Telegram has refused the token."""
        self._token = token
        self._pacer = Pacer() if config.telegram.pacing else None
        self._flooded: TLRUCache[int | None, float] = TLRUCache(math.inf, lambda _, wait, now: now + wait)
        """The chats that got a 429, for as long as it asked. None stands for calls with no chat."""
        self._spared_until = 0.0
        self._successes = 0
        self._complaint = ""

    async def close(self) -> None:
        for transport in self._transports:
            await transport.shutdown()

    def can_spare(self, chat: int | None) -> bool:
        """Whether an inessential call may go now. Under load, these would crowd out the answers."""
        now = time.monotonic()
        if self._spared_until > now + 1 or chat in self._flooded:
            return False
        if self._pacer and chat and not self._pacer.has_room(chat):
            return False
        self._spared_until = max(self._spared_until, now) + 1 / SPARE_PER_SECOND
        return True

    async def poll(self, offset: int | None, kinds: list[str]) -> list[Json]:
        """Confirm the updates before `offset`, and wait for more.

        They come as JSON. One update that `Bot.get_updates` cannot parse would fail its whole batch for ever,
        and put the batch's text in the log.
        """
        parameters = {"offset": offset, "timeout": POLL_SECONDS, "allowed_updates": kinds}
        return list(
            await self._retry("getUpdates", partial(self.bot.do_api_request, "getUpdates", parameters))
        )

    async def download(self, file_id: str) -> bytes:
        """A few tries only, since the user can send the file again and is waiting meanwhile."""
        waits, tries = backoff(), 0
        while True:
            try:
                file = await self.once.get_file(file_id)
                return bytes(await file.download_as_bytearray())
            except InvalidToken:  # The library's name for a 404.
                raise TelegramError("Not found") from None
            except TelegramError as error:
                tries += 1
                if isinstance(error, BadRequest | Forbidden) or tries >= MAX_DOWNLOAD_TRIES:
                    raise
                self._complain("getFile", error)
                await asyncio.sleep(next(waits))

    def describe(self, error: TelegramError) -> str:
        """The error without the token, or any page that came with it."""
        return error.message.partition(". Parsing the server")[0].replace(self._token, "[secret]")

    async def _try_once(self, method: str, chat: int | None, step: Step) -> Any:
        if self._pacer and chat and method in PACED:
            await self._pacer.turn(chat)
        try:
            return await step()
        except RetryAfter as error:
            self._flooded[chat] = _seconds_asked(error)
            raise

    async def _until_done(self, method: str, chat: int | None, step: Step) -> Any:
        return await self._retry(method, partial(self._try_once, method, chat, step))

    async def _retry(self, method: str, step: Callable[[], Awaitable[T]]) -> T:
        waits, failures, timeouts, successes = backoff(), 0, 0, self._successes
        while True:
            try:
                result = await step()
            except (BadRequest, Forbidden, ChatMigrated):
                raise
            except RetryAfter as error:
                await asyncio.sleep(_seconds_asked(error))
            except TelegramError as error:
                if isinstance(error, InvalidToken) and method in RECENT:
                    raise BadRequest(f"The server has no method {method}") from None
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
        if isinstance(error.__cause__, InvalidToken):  # `do_api_request` wraps what the server said.
            error = error.__cause__
        # The library also raises InvalidToken for a 404, which a proxy may give for any method.
        if isinstance(error, InvalidToken) and (method == "getMe" or "Unauthorized" in error.message):
            self.rejected.set()
            return
        complaint = SECOND_POLLER if isinstance(error, Conflict) else self.describe(error)
        if complaint != self._complaint:
            self._complaint = complaint
            log.warning("Telegram's %s failed and will be tried again. %s", method, complaint)


def _seconds_asked(error: RetryAfter) -> float:
    wait = error.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else wait


async def check_token(config: Config, token: str) -> str:
    """The bot's @name, or a `FrostlineError` that says why Telegram did not give it."""
    api = Api(config, token)
    try:
        return f"@{(await api.once.get_me()).username}"
    except InvalidToken:
        raise ConfigError(BAD_TOKEN) from None
    except TelegramError as error:
        raise UnavailableError(
            f"Telegram cannot be reached ({api.describe(error)}). Check the network and `telegram.api_url`."
        ) from None
    finally:
        await api.close()
