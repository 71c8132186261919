"""What the two fronts for programs, HTTP and MCP, have in common."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from bot.contract.reply import Reply
from bot.contract.request import Request
from bot.contract.spec import CommandSpec
from bot.core.caller import Caller
from bot.core.dispatcher import Dispatcher
from engine import InputError, Progress

SECONDS_BETWEEN_REPORTS = 0.1

_JSON_TYPES: dict[type, tuple[str, ...]] = {
    bool: ("boolean",),
    int: ("integer", "number"),
    float: ("number", "integer"),
    str: ("string",),
    list: ("array",),
    dict: ("object",),
}


def typed_request(spec: CommandSpec, body: Mapping[str, Any]) -> Request:
    """The request in a program's JSON, held to the published schema.

    Commands convert their options, since a chat gives them all as text. JSON has types of its own, so
    here `true` is no number and `0` is not false.
    """
    if spec.text == "required" and "text" not in body and body.get("file") is None:
        raise InputError('`text` is required, as in {"text": "…"}.')
    request = Request.from_json(spec.name, body)
    for name, value in request.options.items():
        if value is not None and name in spec.request_schema["properties"]:
            types = [form.get("type") for form in spec.forms(name)]
            if all(types) and not any(given in types for given in _JSON_TYPES[type(value)]):
                raise InputError(f"`{name}` must be a JSON {' or '.join(map(str, types))}.")
    return request


async def dispatch_with_progress(
    dispatcher: Dispatcher, request: Request, caller: Caller, tell: Callable[[Progress], Awaitable[None]]
) -> Reply:
    """`Dispatcher.dispatch`, passing on the latest progress. A slow listener misses steps and holds none."""
    latest: deque[Progress] = deque(maxlen=1)
    answer = asyncio.create_task(dispatcher.dispatch(request, caller, on_progress=latest.append))
    try:
        while not answer.done():
            await asyncio.wait([answer], timeout=SECONDS_BETWEEN_REPORTS)
            if latest:
                await tell(latest.pop())
        return answer.result()
    finally:
        answer.cancel()
