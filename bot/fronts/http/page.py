"""Serves the web page's files, under a policy that lets them load nothing else."""

from fastapi import FastAPI
from starlette.requests import Request
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from bot.fronts.http.gate import OPEN_FOLDER
from bot.fronts.web import STATIC

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' blob:; "
    "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
)
TELEGRAM_WEB = "https://web.telegram.org"
"""The one client that shows a Mini App in a frame. The others have a WebView."""
HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",  # Revalidated each time, so an upgrade never mixes old modules with new.
}


class _Files(StaticFiles):
    def __init__(self, ancestors: str) -> None:
        super().__init__(directory=STATIC)
        self._headers = HEADERS | {"Content-Security-Policy": f"{POLICY}; frame-ancestors {ancestors}"}

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(self._headers)
        return response


def add_page(api: FastAPI, *, in_telegram: bool) -> None:
    files = _Files(TELEGRAM_WEB if in_telegram else "'none'")

    async def index(request: Request) -> Response:
        return await files.get_response("index.html", request.scope)

    api.add_route("/", index)
    api.mount(OPEN_FOLDER.rstrip("/"), files)
