"""One child, as the bot sees it: started without secrets, and sure to die with the bot."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

from bot.core.config import TOKEN_VARIABLE, Config, telegram_token
from engine import work
from engine.rpc.calls import Message, RemoteError, await_outcome
from engine.rpc.channel import Channel

_START = (
    "import sys; sys.path[:] = sys.argv[3:]; "
    "from bot.core.isolation.child import main; main(*map(int, sys.argv[1:3]))"
)
_GUARD = ["/bin/sh", "-c", "read _; kill -s KILL 0"]
"""Leads the child's process group, and kills it when its input closes, as it does however the bot ends.

A thread in the child could not do this while the plugin was stuck in code that holds the GIL.
"""
_STDERR = 2
_MIN_SECRET_LENGTH = 8


def environment_for(config: Config) -> dict[str, str]:
    """Our environment, without Frostline's settings or a copy of a secret under another name."""
    hidden = (config.telegram.webhook_secret, config.broker.url)
    secrets = [telegram_token() or "", *(secret.get_secret_value() for secret in hidden if secret)]
    return {
        name: value
        for name, value in os.environ.items()
        if not name.upper().startswith(("FROSTLINE_", TOKEN_VARIABLE))
        and not any(secret in value for secret in secrets if len(secret) >= _MIN_SECRET_LENGTH)
    }


class Process:
    def __init__(self, environment: dict[str, str]) -> None:
        self.answered = False
        """Whether the child's last word ended a call, so that what it says next belongs to the next one."""
        self._limit: float | None = None
        ours, theirs = socket.socketpair()
        self._channel = Channel(ours, self._check)
        with theirs, ExitStack() as stack:
            stack.callback(self._channel.close)
            self._stack_file = stack.enter_context(tempfile.TemporaryFile())
            self._guard = stack.enter_context(
                subprocess.Popen(_GUARD, stdin=subprocess.PIPE, stdout=_STDERR, env={}, process_group=0)
            )
            descriptors = (theirs.fileno(), self._stack_file.fileno())
            self._child = subprocess.Popen(
                [sys.executable, "-u", "-c", _START, *map(str, [*descriptors, *sys.path])],
                stdin=subprocess.DEVNULL,
                stdout=_STDERR,  # Our own standard output may carry a protocol.
                env=environment,
                pass_fds=descriptors,
                process_group=self._guard.pid,
            )
            self._held = stack.pop_all()

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

    def ask(self, message: bytes, seconds: float | None = None, **handlers: Callable[[Any], object]) -> Any:
        """The child's answer to `message`. Raises `TimeoutError` if it takes over `seconds`."""
        self._limit = None if seconds is None else time.monotonic() + seconds
        self.answered = False
        try:
            self.send(message)
            return await_outcome(self._receive, **handlers)
        except ConnectionError:
            self._linger()
            raise RemoteError(
                f"The plugin's process {self._exit_reason()}.\n{self._stack()}".rstrip()
            ) from None

    def send(self, message: bytes) -> None:
        self._channel.send(message)

    def interrupt(self) -> str:
        """End a child that is stuck, and say where it was."""
        self._child.send_signal(signal.SIGUSR1)
        self._linger()
        return self._stack()

    def kill(self) -> None:
        """End the child and all that it started."""
        with suppress(ProcessLookupError, PermissionError):  # What a group of zombies answers, by system.
            os.killpg(self._guard.pid, signal.SIGKILL)
        self._child.kill()
        self._child.wait()
        self._held.close()

    def _receive(self) -> Message:
        message = self._channel.receive()
        self.answered = message[0] in ("result", "error")
        return message

    def _check(self) -> None:
        work.checkpoint()
        if not self.alive:  # A process that it forked may be holding the channel open.
            raise ConnectionResetError
        if self._limit and time.monotonic() > self._limit:
            raise TimeoutError

    def _linger(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(1)

    def _exit_reason(self) -> str:
        status = self._child.returncode
        if status is None:
            return "closed its channel"
        return f"exited with status {status}" if status >= 0 else f"died: {signal.strsignal(-status)}"

    def _stack(self) -> str:
        self._stack_file.seek(0)
        return self._stack_file.read().decode(errors="replace").rstrip()
