"""Remote procedure calls as JSON: their arguments, progress, results and errors.

A message is `[kind, body]`. The side that works sends any number of `progress` and `loading` messages, then
one `result` or `error`. Values are written as they are, and read back by the function's annotations.
"""

import inspect
import traceback
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cache
from typing import Any, get_type_hints

from pydantic import ConfigDict, TypeAdapter
from pydantic_core import from_json, to_json

from engine import work
from engine.errors import FrostlineError
from engine.work import Progress, Work

Message = tuple[str, Any]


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


def outcome(call: Callable[[], Any], plumbing: str = __file__) -> bytes:
    """Make the call, and return the message that ends it. A traceback leaves out the folder `plumbing`."""
    try:
        return pack("result", call())
    except FrostlineError as error:
        return pack("error", [[_name(kind) for kind in type(error).__mro__], sendable(str(error))])
    except BaseException as error:  # `sys.exit()` in a plugin is a crash like any other.
        report, hidden = traceback.TracebackException.from_exception(error), ("<frozen ", __file__, plumbing)
        report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(hidden)]
        return pack("error", [[], sendable("".join(report.format()).rstrip())])


def await_outcome(receive: Callable[[], Message], **handlers: Callable[[Any], object]) -> Any:
    """`follow` a call, and return its result. Any other kind of message goes to the handler of that name."""
    with closing(follow(receive)) as messages:
        while True:
            kind, body = next(messages)
            if kind == "result":
                return body
            handlers[kind](body)


def follow(receive: Callable[[], Message]) -> Generator[Message, None, None]:
    """A call's messages. Its progress and loading go to this thread's work, and its error is raised."""
    mine, loads = work.current(), 0
    try:
        while True:
            work.checkpoint()
            match receive():
                case "error", (lineage, words):
                    raise _revive(lineage, words)
                case "progress", progress:
                    if mine.listener:
                        mine.listener(reader(Progress)(progress))
                case "loading", True:
                    loads += 1
                    mine.begin_loading()
                case "loading", False:
                    loads -= 1
                    mine.end_loading()
                case message:
                    yield message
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


def sendable(text: str) -> str:
    """JSON here cannot hold half a surrogate pair, as a file's name may."""
    return text.encode(errors="backslashreplace").decode()
