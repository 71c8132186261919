"""Messages between a process and its child, a line of JSON each."""

import socket
from collections.abc import Callable

from engine.rpc.calls import Message, unpack

TICK_SECONDS = 0.05


class Channel:
    """Raises `ConnectionError` once the other end has gone."""

    def __init__(self, end: socket.socket, on_tick: Callable[[], None] | None = None) -> None:
        """`on_tick` is called now and then during a wait, which it may end by raising."""
        end.settimeout(TICK_SECONDS if on_tick else None)
        self._end = end
        self._on_tick = on_tick or (lambda: None)
        self._buffer = bytearray()

    def send(self, message: bytes) -> None:
        rest = memoryview(message + b"\n")
        while rest:
            try:
                rest = rest[self._end.send(rest) :]
            except TimeoutError:
                self._on_tick()

    def receive(self) -> Message:
        searched = 0
        while (end := self._buffer.find(b"\n", searched)) < 0:
            searched = len(self._buffer)
            try:
                if not (data := self._end.recv(1 << 16)):
                    raise ConnectionResetError
                self._buffer += data
            except TimeoutError:
                self._on_tick()
        line = self._buffer[:end]
        del self._buffer[: end + 1]
        return unpack(line)

    def close(self) -> None:
        self._end.close()
