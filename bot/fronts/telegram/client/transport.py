"""python-telegram-bot's own transport, with this bot's time-outs and two of its habits changed."""

import json
from http import HTTPStatus
from typing import Any

from telegram.error import TelegramError
from telegram.request import HTTPXRequest

from bot.core.config_file import ConfigError

CONNECT_SECONDS = 10
UPLOAD_SECONDS = 600
"""Enough for the largest file on a slow line."""
MAX_CONNECTIONS = 32
"""httpx scans its pool for every request, so more would only cost time at 30 messages a second."""


class Transport(HTTPXRequest):
    def __init__(self, read_seconds: float) -> None:
        try:
            super().__init__(
                connection_pool_size=MAX_CONNECTIONS,
                connect_timeout=CONNECT_SECONDS,
                read_timeout=read_seconds,
                write_timeout=read_seconds,
                media_write_timeout=UPLOAD_SECONDS,
                pool_timeout=None,
            )
        except ValueError:  # Its message quotes the address, with any password in it.
            raise ConfigError(
                "HTTPS_PROXY, HTTP_PROXY or ALL_PROXY names no http://, https:// or socks5:// proxy."
            ) from None

    async def do_request(self, *args: Any, **kwargs: Any) -> tuple[int, bytes]:
        """A 413 counts as a refusal. The library takes it for a network fault, which would be retried."""
        status, payload = await super().do_request(*args, **kwargs)
        if status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
            return HTTPStatus.BAD_REQUEST, b'{"description": "Too large for the server (413)"}'
        return status, payload

    @staticmethod
    def parse_json_payload(payload: bytes) -> dict[str, Any]:
        """The library would log a body that is not JSON, and a proxy's error page may quote the token."""
        try:
            return dict(json.loads(payload))
        except (ValueError, TypeError):
            raise TelegramError("The answer is not the Bot API's") from None
