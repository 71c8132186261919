"""`POST /v1/commands/<name>`, answered as JSON or as server-sent events."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qs

from fastapi.sse import format_sse_event
from pydantic_core import from_json, to_json
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from bot.contract.request import Request
from bot.core.app import App
from bot.core.dispatcher import Caller
from bot.fronts.http.errors import refusal, status_of
from bot.fronts.programs import dispatch_with_progress, typed_request
from engine import FrostlineError, InputError, Progress
from engine.files import decode

PREFIX = "/v1/commands/"
EVENT_STREAM = "text/event-stream"
QUICK_SECONDS = 0.05
"""A request that takes longer is watched, so that it stops if its client leaves."""

_JSON_HEADERS = [(b"content-type", b"application/json")]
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
        try:
            spec = self._registry[scope["path"].removeprefix(PREFIX)].spec
            request = typed_request(spec, _parse((await receive())["body"]))
            caller = Caller(scope["user"], history=_keeps_history(scope["query_string"]))
            streamed = EVENT_STREAM.encode() in dict(scope["headers"]).get(b"accept", b"")
            with suppress(ClientDisconnect):
                await _while_connected(
                    (self._stream if streamed else self._answer)(request, caller, send), receive
                )
        except FrostlineError as error:
            await refusal(error)(scope, receive, send)

    async def _answer(self, request: Request, caller: Caller, send: Send) -> None:
        body = to_json((await self._dispatcher.dispatch(request, caller)).as_json())
        headers = [*_JSON_HEADERS, (b"content-length", b"%d" % len(body))]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        await send({"type": "http.response.body", "body": body})

    async def _stream(self, request: Request, caller: Caller, send: Send) -> None:
        """The stream opens with its first event, so a request that fails sooner keeps its own status."""
        opened = False

        async def emit(event: str, data: object) -> None:
            nonlocal opened
            if not opened:
                opened = True
                await send({"type": "http.response.start", "status": 200, "headers": _STREAM_HEADERS})
            body = format_sse_event(event=event, data_str=to_json(data, inf_nan_mode="null").decode())
            await send({"type": "http.response.body", "body": body, "more_body": event == "progress"})

        async def tell(progress: Progress) -> None:
            await emit("progress", progress)

        try:
            reply = await dispatch_with_progress(self._dispatcher, request, caller, tell)
        except FrostlineError as error:
            if not opened:
                raise
            await emit("error", {"error": str(error), "status": status_of(error)})
        else:
            await emit("reply", reply.as_json())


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


async def _while_connected(step: Awaitable[None], receive: Receive) -> None:
    """Await `step`, or cancel it and raise `ClientDisconnect`. Quick steps never pay for a second task."""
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
        await step
    except asyncio.CancelledError:
        if watcher and watcher.done() and not task.uncancel():
            raise ClientDisconnect from None
        raise
    finally:
        timer.cancel()
        if watcher:
            watcher.cancel()
