"""Remote procedure calls as JSON: their arguments, progress, results and errors.

A message is `[kind, body]`. The side that works sends any number of `progress` and `loading` messages, then
one `result` or `error`. Values are written as they are, and read back by the function's annotations.
"""

import inspect
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, get_type_hints

from pydantic import ConfigDict, TypeAdapter
from pydantic_core import from_json, to_json

from bot.contract.context import Account, Context
from bot.contract.jobs import Jobs
from bot.contract.room import Room
from bot.contract.storage import Storage
from engine import Engine, FrostlineError, Progress, Work, work
from engine.api import Operation

Message = tuple[str, Any]

OPERATIONS: dict[str, Operation[..., Any]] = {
    name: member for name, member in vars(Engine).items() if isinstance(member, Operation)
}

SERVICES: dict[str, type] = {
    "storage": Storage,
    "chat_storage": Storage,
    "contributions": Storage,
    "account": Account,
    "jobs": Jobs,
    "room": Room,
}
"""The members of a `Context`, besides the engine, whose methods a plugin's process calls in the bot's."""
CONTEXT_VALUES = {
    name: hint for name, hint in get_type_hints(Context).items() if name not in {"engine", "marks", *SERVICES}
}
"""The types of the members that travel with the request."""

_PLUMBING = ("<frozen ", str(Path(__file__).parents[1]))


class RemoteError(Exception):
    """A crash in another process. The message is for the operator, and holds that process's traceback."""


def pack(kind: str, body: Any = None) -> bytes:
    """One message. It holds no line break."""
    return to_json([kind, body], bytes_mode="base64")


def unpack(data: bytes | bytearray) -> Message:
    kind, body = from_json(data, cache_strings="keys")
    return kind, body


@cache
def reader(hint: Any) -> Callable[[Any], Any]:
    """What turns a value from a message back into a `hint`."""
    # Pydantic takes no config for a dataclass or a model, but does for a tuple of one.
    adapter = TypeAdapter(tuple[hint], config=ConfigDict(val_json_bytes="base64", hide_input_in_errors=True))
    return lambda value: adapter.validate_python((value,))[0]


class Signature:
    """Serialises calls to one function. Its first parameter, `self` or `resources`, is not sent."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._signature = inspect.Signature(list(inspect.signature(function).parameters.values())[1:])
        self.hints = get_type_hints(function, include_extras=True)

    def bind(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> dict[str, Any]:
        """The given arguments, by name."""
        return self._signature.bind(*args, **kwargs).arguments

    def read_arguments(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        return {name: reader(self.hints[name])(value) for name, value in arguments.items()}

    def read_result(self, result: Any) -> Any:
        return reader(self.hints["return"])(result)


signature_of = cache(Signature)


class RelayedWork(Work):
    """Work for a caller in another process, who is told of its progress and its loading."""

    def __init__(self, send: Callable[[bytes], object], *, watched: bool) -> None:
        super().__init__((lambda progress: self._tell("progress", progress)) if watched else None)
        self._send = send

    def begin_loading(self) -> None:
        self._tell("loading", True)

    def end_loading(self) -> None:
        self._tell("loading", False)

    def _tell(self, kind: str, body: Any) -> None:
        self._send(pack(kind, body))


def outcome(call: Callable[[], Any]) -> bytes:
    """Make the call, and return the message that ends it."""
    try:
        return pack("result", call())
    except FrostlineError as error:
        return pack("error", [[_name(kind) for kind in type(error).__mro__], _sendable(str(error))])
    except BaseException as error:  # `sys.exit()` in a plugin is a crash like any other.
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(_PLUMBING)]
        return pack("error", [[], _sendable("".join(report.format()).rstrip())])


def await_outcome(receive: Callable[[], Message], **handlers: Callable[[Any], object]) -> Any:
    """Follow a call to its end, on behalf of this thread's work, and return its result or raise its error.

    Any other kind of message goes to the handler of that name.
    """
    mine, loads = work.current(), 0
    try:
        while True:
            work.checkpoint()
            match receive():
                case "result", result:
                    return result
                case "error", (lineage, message):
                    raise _revive(lineage, message)
                case "progress", progress:
                    if mine.listener:
                        mine.listener(reader(Progress)(progress))
                case "loading", True:
                    loads += 1
                    mine.begin_loading()
                case "loading", False:
                    loads -= 1
                    mine.end_loading()
                case kind, body:
                    handlers[kind](body)
    finally:
        for _ in range(loads):
            mine.end_loading()


def _revive(lineage: list[str], message: str) -> Exception:
    """The error as the nearest of its classes that this process has. Nothing is imported for it."""
    known = {_name(kind): kind for kind in _family(FrostlineError)}
    for name in lineage:
        if kind := known.get(name):
            return kind.__new__(kind, message)  # Its own `__init__` may not take a message.
    return RemoteError(f"\n{message}")


def _family(kind: type[FrostlineError]) -> Iterator[type[FrostlineError]]:
    yield kind
    for child in kind.__subclasses__():
        yield from _family(child)


def _name(kind: type) -> str:
    return f"{kind.__module__}.{kind.__qualname__}"


def _sendable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()
