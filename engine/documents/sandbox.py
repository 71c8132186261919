"""Runs a parser in a child process, which the kernel stops at a limit on processor time or memory.

A small file can be built to make any parser take minutes or gigabytes, or crash. Here that costs one refusal.
The child is killed when its request is cancelled.
"""

import importlib
import math
import os
import resource
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from typing import TypeVar, get_args, get_type_hints

from engine import work
from engine.errors import InputError, TooLargeError
from engine.files import MB
from engine.rpc.calls import Message, RelayedWork, follow, outcome, pack, reader, sendable
from engine.rpc.channel import Channel

BASE_SECONDS, SECONDS_PER_MB = 4, 3
BASE_BYTES, BYTES_PER_BYTE = 320 * MB, 16
"""What one file may take: several times what the most demanding real ones do."""

_START = "import sys; sys.path[:] = sys.argv[3:]; from engine.documents.sandbox import serve; serve()"
_INHERITED = ("PATH", "HOME", "LANG", "LC_ALL", "LC_CTYPE", "LD_LIBRARY_PATH", "PYTHONHOME")

R = TypeVar("R")

_parent: Channel | None = None
"""In the child, where its messages go."""
_largest = 0
"""Its largest file so far. The limit on memory never falls, since freed memory may stay with a process."""


def stream(parse: Callable[..., Iterator[R]], *arguments: object) -> Iterator[R]:
    """What `parse(*arguments)` yields in the child. It is a module's function whose types fit in JSON."""
    read_part, name = reader(get_args(get_type_hints(parse)["return"])[0]), "The file"
    ours, theirs = socket.socketpair()
    with theirs:
        child = subprocess.Popen(
            [sys.executable, "-c", _START, parse.__module__, parse.__name__, *sys.path],
            stdin=theirs.fileno(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,  # A library's warning may quote the user's text.
            env={key: os.environ[key] for key in _INHERITED if key in os.environ} | {"OMP_NUM_THREADS": "1"},
            process_group=0,
        )

    def receive() -> Message:
        try:
            return channel.receive()
        except ConnectionError:
            return "result", "time" if child.wait() == -signal.SIGXCPU else "crash"

    with child, closing(Channel(ours, work.checkpoint)) as channel:
        try:
            with suppress(ConnectionError):
                channel.send(pack("request", arguments))
            for kind, body in follow(receive):
                if kind == "part":
                    yield read_part(body)
                elif kind == "file":
                    name = body
                elif body:
                    raise _failure(body, name)
                else:
                    return
        finally:
            child.kill()


def seconds(size: int) -> float:
    """The time that a file may take, and so what it queues for: a small one may be costly."""
    return BASE_SECONDS + SECONDS_PER_MB * size / MB


def allow(name: str, size: int, extra: int = 0) -> None:
    """Start the limits afresh for a file of `size` bytes. A parser calls this before each file.

    `extra` bytes count towards the time alone.
    """
    global _largest
    if _parent:
        _parent.send(pack("file", sendable(name)))
        _set_limit(resource.RLIMIT_CPU, math.ceil(time.process_time() + seconds(size + extra)))
        _largest = max(_largest, size)
        _set_limit(resource.RLIMIT_DATA, BASE_BYTES + BYTES_PER_BYTE * _largest)


def serve() -> None:
    """The child's whole life."""
    global _parent
    _parent = parent = Channel(socket.socket(fileno=0))
    _set_limit(resource.RLIMIT_CORE, 0)
    with RelayedWork(parent.send, watched=True):
        parent.send(outcome(lambda: _parse(parent)))


def _parse(parent: Channel) -> str:
    """Send what the parser yields. Returns what it ran out of, if anything."""
    try:
        parse = getattr(importlib.import_module(sys.argv[1]), sys.argv[2])
        given = zip(get_type_hints(parse).values(), parent.receive()[1], strict=False)
        for part in parse(*(reader(hint)(value) for hint, value in given)):
            parent.send(pack("part", part))
    except InputError:
        raise
    except (MemoryError, RecursionError):
        return "memory"
    except Exception as error:  # Its message may quote the user's text.
        raise RuntimeError(type(error).__name__).with_traceback(error.__traceback__) from None
    return ""


def _set_limit(kind: int, value: int) -> None:
    hard = resource.getrlimit(kind)[1]
    with suppress(ValueError):  # macOS refuses a limit on memory.
        resource.setrlimit(kind, (value if hard == resource.RLIM_INFINITY else min(value, hard), hard))


def _failure(cause: str, name: str) -> InputError:
    remedy = "Save it again in a simpler form, such as plain text, or send it in parts."
    if cause == "crash":
        return InputError(f"{name} is damaged, or takes too much memory to read. {remedy}")
    return TooLargeError(f"{name} takes too much {cause} to read. {remedy}")
