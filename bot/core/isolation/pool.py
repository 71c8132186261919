"""One version of a plugin: its commands, and the children that serve them."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bot.contract.command import PluginError
from bot.contract.context import Context
from bot.contract.reply import Reply
from bot.contract.request import Request
from bot.contract.spec import CommandSpec, Schema
from bot.core.config import Config
from bot.core.isolation.members import CONTEXT_VALUES, SERVICES
from bot.core.isolation.process import Process, environment_for
from bot.core.isolation.sources import Code
from engine import FrostlineError, Settings, work
from engine.api import OPERATIONS
from engine.errors import CancelledError
from engine.rpc.calls import RemoteError, outcome, pack, reader, signature_of

log = logging.getLogger(__name__)

IMPORT_SECONDS = 15.0
IDLE_SECONDS = 300.0
SPAWN_AFTER_SECONDS = 0.1
"""How long a request waits for a busy child before it starts another, which takes longer than that."""


class Pool:
    """A process pool, which grows with the requests that the `RequestScheduler` admits at once."""

    def __init__(self, name: str, code: Code, config: Config) -> None:
        settings = {key: getattr(config, key) for key in Settings.model_fields}
        self._introduction = pack(
            "load", {"name": name, "code": code, "config": config.plugins.get(name, {}), "settings": settings}
        )
        self._environment = environment_for(config)
        self._changed = threading.Condition()
        self._idle: deque[tuple[Process, float]] = deque()
        self._busy = 0
        self._closed = False

    def open(self, on_importing: Callable[[], None]) -> list["IsolatedCommand"]:
        """Start the first child, and learn the commands from it."""
        process, described = self._start(on_importing)
        self._keep(process)
        return [IsolatedCommand(reader(CommandSpec)(spec), schema, self) for spec, schema in described]

    def run(self, spec: CommandSpec, request: Request, context: Context) -> Reply | None:
        process = self._borrow()
        try:
            return self._run_on(process or self._restart(), spec, request, context)
        finally:
            with self._changed:
                self._busy -= 1

    def reap(self) -> None:
        """End the children that have had nothing to do for a while."""
        with self._changed:
            while self._idle and (self._closed or time.monotonic() - self._idle[0][1] > IDLE_SECONDS):
                self._idle.popleft()[0].kill()

    def close(self) -> None:
        """End the idle children now, and the others as their requests finish."""
        self._closed = True
        self.reap()

    def _run_on(
        self, process: Process, spec: CommandSpec, request: Request, context: Context
    ) -> Reply | None:
        mine, sound = work.current(), False
        facts = {name: getattr(context, name) for name in CONTEXT_VALUES}
        started = time.monotonic() - mine.loading_seconds
        try:
            reply = process.ask(
                pack("request", {"request": request, "context": facts, "watched": bool(mine.listener)}),
                call=lambda call: process.send(outcome(lambda: _serve(context, *call))),
            )
            sound = True
            return None if reply is None else Reply.model_validate(reply)
        except CancelledError:
            # The deadline's own clock started a little before this one.
            if time.monotonic() - mine.loading_seconds - started > 0.8 * spec.deadline:
                log.error("/%s was stopped here\n%s", spec.name, process.interrupt())
            raise
        except FrostlineError:
            sound = process.answered
            raise
        finally:
            if sound:
                self._keep(process)
            else:
                process.kill()

    def _borrow(self) -> Process | None:
        """The child that was used last, so that those which a burst started grow old."""
        with self._changed:
            if self._busy:
                self._changed.wait_for(lambda: self._idle, SPAWN_AFTER_SECONDS)
            self._busy += 1
            while self._idle:
                process, _ = self._idle.pop()
                if process.alive:
                    return process
                process.kill()
            return None

    def _keep(self, process: Process) -> None:
        with self._changed:
            self._idle.append((process, time.monotonic()))
            self._changed.notify()
        self.reap()

    def _restart(self) -> Process:
        try:
            with work.loading():
                return self._start(lambda: None)[0]
        except PluginError as error:  # It is for the operator's eyes.
            raise RemoteError(f"The plugin could not be imported again. {error}") from None

    def _start(self, on_importing: Callable[[], None]) -> tuple[Process, Any]:
        process = Process(self._environment)
        try:
            try:
                return process, process.ask(
                    self._introduction, IMPORT_SECONDS, importing=lambda _: on_importing()
                )
            except TimeoutError:
                raise PluginError(
                    f"Importing it took over {IMPORT_SECONDS:g} s. Move slow work into the command.\n"
                    + process.interrupt()
                ) from None
        except BaseException:
            process.kill()
            raise


@dataclass(frozen=True, slots=True)
class IsolatedCommand:
    """Implements `Runnable`."""

    spec: CommandSpec
    _reply_schema: Schema
    _pool: Pool

    @property
    def name(self) -> str:
        return self.spec.name

    def reply_schema(self) -> Schema:
        return self._reply_schema

    def run(self, request: Request, context: Context) -> Reply | None:
        return self._pool.run(self.spec, request, context)


def _serve(context: Context, target: str, name: str, arguments: dict[str, Any]) -> Any:
    """Make a call that a child made on its `Context`."""
    function = OPERATIONS[name].function if target == "engine" else getattr(SERVICES[target], name)
    return getattr(getattr(context, target), name)(**signature_of(function).read_arguments(arguments))
