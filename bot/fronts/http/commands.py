"""`POST /v1/commands/<name>`, answered as JSON or as server-sent events."""

import asyncio
from collections.abc import Awaitable
from functools import partial
from typing import Any
from urllib.parse import parse_qs

from fastapi.sse import format_sse_event
from pydantic_core import from_json, to_json
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from bot.contract.reply import Reply
from bot.core.app import App
from bot.core.dispatcher import Caller
from bot.fronts.http.errors import refusal, status_of
from bot.fronts.programs import dispatch_with_progress, typed_request
from engine import FrostlineError, InputError, Progress, UnavailableError
from engine.files import decode

PREFIX = "/v1/commands/"
EVENT_STREAM = "text/event-stream"
QUICK_SECONDS = 0.05
"""A request that takes longer is watched, so that it stops if its client leaves."""

_STREAM_HEADERS = [
    (b"content-type", EVENT_STREAM.encode()),
    (b"cache-control", b"no-store"),
    (b"x-accel-buffering", b"no"),
]


class Commands:
    """An ASGI endpoint for every command in the registry, behind the `Gate`."""

    def __init__(self, app: App) -> None:
        self._registry = app.registry
        self._dispatcher = app.dispatcher

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        streamed = EVENT_STREAM.encode() in dict(scope["headers"]).get(b"accept", b"")
        events = _Events(send)
        try:
            await self._registry.expect(name := scope["path"].removeprefix(PREFIX))
            request = typed_request(self._registry[name].spec, _parse((await receive())["body"]))
            caller = Caller(scope["user"], history=_keeps_history(scope["query_string"]))
            if streamed:
                answer = dispatch_with_progress(self._dispatcher, request, caller, events.tell)
            else:
                answer = self._dispatcher.dispatch(request, caller)
            reply = (await _while_wanted(answer, receive)).as_json()
        except FrostlineError as error:
            if events.opened:
                await events.emit("error", {"error": str(error), "status": status_of(error)})
            else:
                await refusal(error)(scope, receive, send)
        except ClientDisconnect:
            return
        else:
            await (events.emit("reply", reply) if streamed else _send_json(reply, send))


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


async def _send_json(data: object, send: Send) -> None:
    body = _as_json(data)
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": 200, "headers": headers})
    await send({"type": "http.response.body", "body": body})


def _parse(body: bytes) -> dict[str, Any]:
    try:
        parsed = from_json(decode(body, "The body"), allow_inf_nan=False) if body else {}
    except ValueError as error:
        raise InputError(f'The body is not JSON ({error}). Send an object such as {{"text": "…"}}.') from None
    if not isinstance(parsed, dict):
        raise InputError('The body must be a JSON object, such as {"text": "…"}.')
    return parsed


def _keeps_history(query: bytes) -> bool:
    given = parse_qs(query.decode("latin-1"), keep_blank_values=True).get("history") if query else None
    if given not in (None, ["true"], ["false"]):
        raise InputError("`history` must be true or false.")
    return given != ["false"]


async def _while_wanted(answer: Awaitable[Reply], receive: Receive) -> Reply:
    """Await the answer, unless the client leaves or the server stops. A quick one costs no second task."""
    task = asyncio.current_task()
    assert task
    watcher: asyncio.Task[None] | None = None

    async def watch() -> None:
        await receive()
        task.cancel()

    def start_watching() -> None:
        nonlocal watcher
        watcher = asyncio.create_task(watch())

    timer = asyncio.get_running_loop().call_later(QUICK_SECONDS, start_watching)
    try:
        return await answer
    except asyncio.CancelledError:
        task.uncancel()
        if watcher and watcher.done():
            raise ClientDisconnect from None
        raise UnavailableError("The server stopped before the answer was ready. Try again.") from None
    finally:
        timer.cancel()
        if watcher:
            watcher.cancel()
