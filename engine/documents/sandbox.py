"""Runs a parser in a child process, which the kernel stops at a limit on processor time or memory.

A small file can be built to make any parser take minutes or gigabytes, or crash. Here that costs one refusal.
The child answers in lines of JSON, and is killed when its request is cancelled.
"""

import importlib
import json
import math
import os
import resource
import selectors
import signal
import subprocess
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import fields
from typing import IO, Any, TypeVar, get_args, get_type_hints

from pydantic import TypeAdapter

from engine import work
from engine.errors import FrostlineError, InputError, TooLargeError
from engine.files import MB

BASE_SECONDS, SECONDS_PER_MB = 4, 3
BASE_BYTES, BYTES_PER_BYTE = 320 * MB, 16
"""What one file may take: several times what the most demanding real ones do."""
POLL_SECONDS = 0.1

_START = "import sys; sys.path[:] = sys.argv[3:]; from engine.documents.sandbox import serve; serve()"
_INHERITED = ("PATH", "HOME", "LANG", "LC_ALL", "LC_CTYPE", "LD_LIBRARY_PATH", "PYTHONHOME")
_ERRORS: dict[str, type[InputError]] = {"InputError": InputError, "TooLargeError": TooLargeError}

A = TypeVar("A")
R = TypeVar("R")

_parent: IO[bytes] | None = None
"""In the child, where its messages go."""
_largest = 0
"""Its largest file so far. The limit on memory never falls, since freed memory may stay with a process."""


def stream(parse: Callable[[A], Iterator[R]], request: A) -> Iterator[R]:
    """What `parse(request)` yields in the child. It is a module's function, with types that fit in JSON."""
    request_type, result_type = _types(parse)
    name = "The file"
    with subprocess.Popen(
        [sys.executable, "-c", _START, parse.__module__, parse.__name__, *sys.path],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # A library's warning may quote the user's text.
        env={key: os.environ[key] for key in _INHERITED if key in os.environ} | {"OMP_NUM_THREADS": "1"},
        process_group=0,
    ) as child:
        assert child.stdin
        assert child.stdout
        try:
            with suppress(BrokenPipeError), child.stdin:
                child.stdin.write(request_type.dump_json(request))
            for kind, value in map(json.loads, _lines(child.stdout)):
                if kind == "result":
                    yield result_type.validate_python(value)
                elif kind == "file":
                    name = value
                elif kind == "progress":
                    work.report(*value)
                elif kind == "done":
                    return
                else:
                    raise _failure(kind, value, name)
            raise _failure("time" if child.wait() == -signal.SIGXCPU else "crash", "", name)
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
        _send("file", name)
        _set_limit(resource.RLIMIT_CPU, math.ceil(time.process_time() + seconds(size + extra)))
        _largest = max(_largest, size)
        _set_limit(resource.RLIMIT_DATA, BASE_BYTES + BYTES_PER_BYTE * _largest)


def serve() -> None:
    """The child's whole life."""
    global _parent
    _parent = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must not pass for a message.
    _set_limit(resource.RLIMIT_CORE, 0)
    try:
        parse = getattr(importlib.import_module(sys.argv[1]), sys.argv[2])
        request = _types(parse)[0].validate_json(sys.stdin.buffer.read())
        with work.Work(lambda step: _send("progress", [step.label, step.done, step.total])):
            for result in parse(request):
                _send("result", result)
        last = "done", ""
    except InputError as error:
        last = type(error).__name__, str(error)
    except (MemoryError, RecursionError):
        last = "memory", ""
    except Exception as error:
        last = "bug", f"{''.join(traceback.format_tb(error.__traceback__))}{type(error).__name__}"
    _send(*last)


def _types(parse: Callable[..., Any]) -> tuple[TypeAdapter[Any], TypeAdapter[Any]]:
    request, results = get_type_hints(parse).values()
    return TypeAdapter(request), TypeAdapter(get_args(results)[0])


def _set_limit(kind: int, value: int) -> None:
    hard = resource.getrlimit(kind)[1]
    with suppress(ValueError):  # macOS refuses a limit on memory.
        resource.setrlimit(kind, (value if hard == resource.RLIM_INFINITY else min(value, hard), hard))


def _send(kind: str, value: object) -> None:
    def as_dict(record: Any) -> dict[str, object]:
        return {field.name: getattr(record, field.name) for field in fields(record)}

    assert _parent
    _parent.write(json.dumps([kind, value], default=as_dict).encode() + b"\n")
    _parent.flush()


def _lines(pipe: IO[bytes]) -> Iterator[bytes]:
    """Whole lines, with a checkpoint while waiting for each."""
    held: list[bytes] = []
    with selectors.DefaultSelector() as selector:
        selector.register(pipe, selectors.EVENT_READ)
        while True:
            work.checkpoint()
            if not selector.select(POLL_SECONDS):
                continue
            if not (chunk := os.read(pipe.fileno(), MB)):
                return
            *ends, rest = chunk.split(b"\n")
            for end in ends:
                yield b"".join([*held, end])
                held = []
            held.append(rest)


def _failure(kind: str, message: str, name: str) -> FrostlineError | RuntimeError:
    remedy = "Save it again in a simpler form, such as plain text, or send it in parts."
    if kind in ("time", "memory"):
        return TooLargeError(f"{name} takes too much {kind} to read. {remedy}")
    if kind == "crash":
        return InputError(f"{name} is damaged, or takes too much memory to read. {remedy}")
    return _ERRORS.get(kind, RuntimeError)(message)
