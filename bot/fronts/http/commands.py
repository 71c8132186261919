"""`POST /v1/commands/<name>`, answered as JSON or as server-sent events."""

import asyncio
import time
from collections.abc import Awaitable
from dataclasses import replace
from functools import partial
from typing import Any

from fastapi.sse import format_sse_event
from pydantic_core import from_json, to_json
from starlette.datastructures import QueryParams
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from bot.contract.reply import Reply
from bot.core.app import App
from bot.fronts.http.errors import refusal, status_of
from bot.fronts.http.mini_app import MiniApp
from bot.fronts.programs import dispatch_with_progress, typed_request
from engine import FrostlineError, InputError, Progress, UnavailableError
from engine.files import decode

PREFIX = "/v1/commands/"
EVENT_STREAM = "text/event-stream"

_STREAM_HEADERS = [
    (b"content-type", EVENT_STREAM.encode()),
    (b"cache-control", b"no-store"),
    (b"x-accel-buffering", b"no"),
]


class Commands:
    """An ASGI endpoint for every command in the registry, behind the `Gate`."""

    def __init__(self, app: App, mini_app: MiniApp | None) -> None:
        self._mini_app = mini_app
        self._registry = app.registry
        self._dispatcher = app.dispatcher

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        streamed = EVENT_STREAM.encode() in dict(scope["headers"]).get(b"accept", b"")
        events = _Events(send)
        try:
            await self._registry.expect(name := scope["path"].removeprefix(PREFIX))
            spec = self._registry[name].spec
            request = typed_request(spec, _parse((await receive())["body"]))
            query = QueryParams(scope["query_string"])
            caller = replace(
                scope["caller"],
                per_minute=0 if spec.inline else scope["caller"].per_minute,  # Those come at each keystroke.
                history=_flag(query, "history", default=True),
                can_confirm=_flag(query, "ask", default=False),
            )
            if streamed:
                answer = dispatch_with_progress(self._dispatcher, request, caller, events.tell)
            else:
                answer = self._dispatcher.dispatch(request, caller)
            started = time.monotonic()
            try:
                reply = (await _while_wanted(answer, receive)).as_json()
            finally:
                if self._mini_app and scope["from_telegram"]:
                    await self._mini_app.count(caller, spec, time.monotonic() - started)
        except FrostlineError as error:
            if events.opened:
                await events.emit("error", {"error": str(error), "status": status_of(error)})
            else:
                await refusal(error)(scope, receive, send)
        except ClientDisconnect:
            return
        else:
            if streamed:
                await events.emit("reply", reply)
            else:
                await Response(_as_json(reply), media_type="application/json")(scope, receive, send)


class _Events:
    """The stream opens with its first event, so a request that fails sooner keeps its own status."""

    def __init__(self, send: Send) -> None:
        self._send = send
        self.opened = False

    async def emit(self, event: str, data: object) -> None:
        if not self.opened:
            self.opened = True
            await self._send({"type": "http.response.start", "status": 200, "headers": _STREAM_HEADERS})
        body = format_sse_event(event=event, data_str=_as_json(data).decode())
        await self._send({"type": "http.response.body", "body": body, "more_body": event == "progress"})

    async def tell(self, progress: Progress) -> None:
        await self.emit("progress", progress)


_as_json = partial(to_json, inf_nan_mode="null")


def _parse(body: bytes) -> dict[str, Any]:
    try:
        parsed = from_json(decode(body, "The body"), allow_inf_nan=False) if body else {}
    except ValueError as error:
        raise InputError(f'The body is not JSON ({error}). Send an object such as {{"text": "…"}}.') from None
    if not isinstance(parsed, dict):
        raise InputError('The body must be a JSON object, such as {"text": "…"}.')
    return parsed


def _flag(query: QueryParams, name: str, *, default: bool) -> bool:
    if (given := query.getlist(name)) not in ([], ["true"], ["false"]):
        raise InputError(f"`{name}` must be true or false.")
    return given == ["true"] if given else default


async def _while_wanted(answer: Awaitable[Reply], receive: Receive) -> Reply:
    """Await the answer, unless the client leaves or the server stops."""
    answering, leaving = asyncio.ensure_future(answer), asyncio.ensure_future(receive())
    try:
        await asyncio.wait([answering, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not answering.done():
            raise ClientDisconnect
        return answering.result()
    except asyncio.CancelledError:
        raise UnavailableError("The server stopped before the answer was ready. Try again.") from None
    finally:
        answering.cancel()
        leaving.cancel()
