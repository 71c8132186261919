"""What every request passes first: its key, its rate limit and its size, in that order."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress

from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bot.core.caller import Caller
from bot.core.config import Server
from bot.core.policy.rate_limit import RateLimiter
from bot.fronts.http.errors import KeyRefusedError, refusal
from bot.fronts.http.mini_app import SCHEME, MiniApp
from bot.store.keys import Keys
from engine import FrostlineError
from engine.errors import TooLargeError

log = logging.getLogger(__name__)

SIGN_IN_PATH = "/v1/sign-in"
OPEN_PATHS = frozenset({"/", "/healthz", "/telegram", SIGN_IN_PATH})
"""These, and the page's files, need no key. Telegram's webhook has a secret of its own."""
OPEN_FOLDER = "/static/"
OPEN_BODY_MB = 1
OPTIONS_BYTES = 1 << 16
LINGER_SECONDS = 5


class Gate:
    """ASGI middleware that says who asks, and hands on the whole body as one message.

    It sets `caller` in the scope, their `user`, and whether they come `from_telegram`.
    """

    def __init__(
        self,
        inner: ASGIApp,
        keys: Keys,
        mini_app: MiniApp | None,
        settings: Server,
        count: Callable[[int], None],
    ) -> None:
        self._inner = inner
        self._keys = keys
        self._mini_app = mini_app
        self._settings = settings
        self._count = count
        self._rates = RateLimiter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()

        async def observed(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._count(message["status"])
                if log.isEnabledFor(logging.DEBUG):
                    _log(scope, message["status"], time.perf_counter() - started)
            await send(message)

        try:
            body = await self._admit(scope, receive)
        except FrostlineError as error:
            await _turn_away(refusal(error), receive, observed)
        except ClientDisconnect:
            return
        else:
            await self._inner(scope, _replay(body, receive), observed)

    async def _admit(self, scope: Scope, receive: Receive) -> bytes:
        headers = dict(scope["headers"])
        if scope["path"] in OPEN_PATHS or scope["path"].startswith(OPEN_FOLDER):
            megabytes = OPEN_BODY_MB
        else:
            megabytes = self._settings.max_body_mb
            caller, from_telegram = self._identify(
                headers.get(b"authorization", b"").decode("latin-1"), scope["path"]
            )
            scope.update(caller=caller, user=caller.user, from_telegram=from_telegram)
            if self._settings.requests_per_minute:
                self._rates.spend(scope["user"], self._settings.requests_per_minute)
        return await _read(receive, int(headers.get(b"content-length", 0)), megabytes)

    def _identify(self, authorization: str, path: str) -> tuple[Caller, bool]:
        scheme, _, init_data = authorization.partition(" ")
        if scheme.lower() == SCHEME:
            if not self._mini_app:
                raise KeyRefusedError("The Mini App is off. It needs a bot token and `server.public_url`.")
            return self._mini_app.identify(init_data, path), True
        if key := self._keys.find(bearer_secret(authorization)):
            return Caller(key.user), False
        raise KeyRefusedError("The key is wrong or revoked. `frostline keys create NAME` makes a new one.")


def bearer_secret(authorization: str) -> str:
    scheme, _, secret = authorization.partition(" ")
    if scheme.lower() != "bearer":
        raise KeyRefusedError(
            "Send a key as `Authorization: Bearer KEY`. `frostline keys create NAME` makes one."
        )
    return secret.strip()


async def _read(receive: Receive, declared: int, megabytes: int) -> bytes:
    """The body, of which nothing past the limit is kept, and nothing at all if it is `declared` too large."""
    chunks: list[bytes] = []
    size, more = 0, True
    while max(declared, size) <= megabytes << 20:
        if not more:
            return b"".join(chunks)
        message = await receive()
        if message["type"] == "http.disconnect":
            raise ClientDisconnect
        chunks.append(message["body"])
        size, more = size + len(message["body"]), message["more_body"]
    raise TooLargeError(
        f"The request is over the limit of {megabytes} MB. A file grows by a third in base64, "
        f"so it may have {max_file_bytes(megabytes) * 10 // 2**20 / 10} MB. Send it in parts."
    )


def max_file_bytes(body_megabytes: int) -> int:
    """The largest file that fits in a body, in base64 and with room for the options."""
    return ((body_megabytes << 20) - OPTIONS_BYTES) * 3 // 4


def _replay(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body, "more_body": False}]

    async def again() -> Message:
        return unread.pop() if unread else await receive()

    return again


async def _turn_away(response: Response, receive: Receive, send: Send) -> None:
    """Answer at once, but let the client finish sending: many read nothing until they have."""
    await send(
        {"type": "http.response.start", "status": response.status_code, "headers": response.raw_headers}
    )
    await send({"type": "http.response.body", "body": response.body, "more_body": True})
    with suppress(TimeoutError):
        async with asyncio.timeout(LINGER_SECONDS):
            while (await receive()).get("more_body"):
                pass
    await send({"type": "http.response.body"})


def _log(scope: Scope, status: int, seconds: float) -> None:
    """A path is the client's own text, so it is logged only when it led somewhere."""
    path = scope["path"] if status < 400 or status == 422 else "-"
    fields = {"path": path, "status": status, "ms": round(seconds * 1000, 1), "user": scope.get("user")}
    log.debug("%s %s %d", scope["method"], path, status, extra={"fields": fields})
