"""python-telegram-bot's HTTP on aiohttp. Its own client takes more CPU than all the rest of a request."""

import json
from io import BytesIO
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import httpx
from telegram.error import NetworkError, TelegramError, TimedOut
from telegram.request import BaseRequest, RequestData

CONNECT_SECONDS = 10
TOTAL_SECONDS = 600
"""Enough to upload the largest file on a slow line."""


class Transport(BaseRequest):
    """Keeps one time-out for all calls. No error of its making quotes the address, which holds the token."""

    def __init__(self, root: str, read_timeout: float) -> None:
        address = urlsplit(root)
        self._timeout = aiohttp.ClientTimeout(
            TOTAL_SECONDS, sock_connect=CONNECT_SECONDS, sock_read=read_timeout
        )
        # The same certificates and proxy variables as with the library's own client.
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                ssl=httpx.create_ssl_context() if address.scheme == "https" else True
            ),
            proxy=None if proxy_bypass(address.netloc) else getproxies().get(address.scheme),
            timeout=self._timeout,
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    @property
    def read_timeout(self) -> float | None:
        return self._timeout.sock_read

    async def initialize(self) -> None:
        """The session is open from the start."""

    async def shutdown(self) -> None:
        await self._session.close()

    async def do_request(
        self, url: str, method: str, request_data: RequestData | None = None, *_: Any, **__: Any
    ) -> tuple[int, bytes]:
        body = _form(request_data) if request_data else None
        try:
            async with self._session.request(method, url, data=body, allow_redirects=False) as response:
                return response.status, await response.read()
        except aiohttp.ConnectionTimeoutError:  # Unlike after `TimedOut`, nothing can have been delivered.
            raise NetworkError("No connection was made in time") from None
        except TimeoutError:
            raise TimedOut from None
        except aiohttp.ClientConnectorError as error:
            raise NetworkError(str(error)) from None
        except aiohttp.ClientError as error:
            raise NetworkError(f"The connection failed: {type(error).__name__}") from None

    @staticmethod
    def parse_json_payload(payload: bytes) -> dict[str, Any]:
        """The library would log a body that is not JSON, and a proxy's error page may quote the token."""
        try:
            return dict(json.loads(payload))
        except (ValueError, TypeError):
            raise TelegramError("The answer is not the Bot API's") from None


def _form(request: RequestData) -> aiohttp.FormData:
    form = aiohttp.FormData(request.json_parameters, quote_fields=False)
    for field, (name, content, kind) in request.multipart_data.items():
        upload = BytesIO(content) if isinstance(content, bytes) else content
        form.add_field(field, upload, filename="".join(filter(str.isprintable, name)), content_type=kind)
    return form
