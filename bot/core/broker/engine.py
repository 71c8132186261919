"""The bot's end of the broker: an engine whose operations run on workers."""

import asyncio
import logging
import time
from collections.abc import Callable
from typing import Any, TypeVar, cast

from taskiq.kicker import AsyncKicker

from bot.core.broker.copies import Originals
from bot.core.broker.redis_bus import (
    HEARTBEAT_SECONDS,
    TASK,
    TIMEOUT_SECONDS,
    BrokerDownError,
    Inbox,
    RedisBus,
    reaching_redis,
)
from bot.core.config import Config
from engine import Engine, Settings, Style, UnavailableError, work
from engine.api import Operation
from engine.rpc.calls import Message, await_outcome, pack, signature_of

log = logging.getLogger(__name__)

R = TypeVar("R")

LOCAL_OPERATIONS = frozenset({"styles", "train", "delete_styles", "learn", "forget_session"})
"""Operations on what is stored about styles and users, which stays with the bot."""
BROADCAST_OPERATIONS = frozenset({"delete_styles", "forget_session"})
"""Those that every worker repeats, on its own copies and caches."""

ATTEMPTS = 3
"""How many workers a job is tried on. It is limited in case the job is what kills them."""
ABSENCE_SECONDS = 3.0
"""How long a job waits for a worker to appear."""
UNCLAIMED_SECONDS = 2.0
"""After this a ticket is queued again, in case it was drawn by a worker that died at once."""
SILENCE_SECONDS = 10.0
"""After this a worker counts as dead, although Redis has not noticed. A killed process is noticed at once."""


class _WorkerLostError(Exception):
    pass


class BrokerEngine(Engine):
    """Call it from any thread but that of `loop`, on which it queues its tickets."""

    def __init__(self, config: Config, loop: asyncio.AbstractEventLoop) -> None:
        super().__init__(config)
        self._bus, self._loop = RedisBus(config), loop
        self._originals = Originals(config)
        self._choices = config.model_dump(mode="json", include=set(Settings.model_fields))

    def run(self, operation: Operation[..., R], /, *args: Any, **kwargs: Any) -> R:
        signature = signature_of(operation.function)
        arguments = signature.bind(args, kwargs)
        with reaching_redis():
            if operation.name not in LOCAL_OPERATIONS:
                return cast(R, signature.read_result(self._delegate(operation.name, arguments)))
            result = super().run(operation, *args, **kwargs)
            if operation.name in BROADCAST_OPERATIONS:
                self._broadcast(operation.name, arguments)
            return result

    async def close(self) -> None:
        await self._bus.close()

    def _delegate(self, operation: str, arguments: dict[str, Any]) -> Any:
        owners = {None, *(value.owner for value in arguments.values() if isinstance(value, Style))}
        job = {
            "operation": operation,
            "arguments": arguments,
            "settings": self._choices,
            "listings": [(owner, self._originals.listing(owner)) for owner in owners],
            "watched": bool(work.current().listener),
            "share": work.current().share,
            "background": work.current().background,
        }
        for _ in range(ATTEMPTS):
            with self._bus.inbox() as inbox:
                try:
                    return self._follow(inbox, self._claim_worker(inbox), pack("job", job))
                except _WorkerLostError:
                    log.warning("A worker was lost during `%s`.", operation)
        raise UnavailableError(f"{ATTEMPTS} workers in a row died on this request. Try a smaller one.")

    def _claim_worker(self, inbox: Inbox) -> str:
        """Queue a ticket, and return the address of the first worker to answer it."""
        while True:
            self._require_a_worker()
            self._queue_ticket(inbox.address)
            limit = time.monotonic() + UNCLAIMED_SECONDS
            while time.monotonic() < limit:
                work.checkpoint()
                if (message := inbox.poll()) and message[0] == "offer":
                    return str(message[1])

    def _require_a_worker(self) -> None:
        limit = time.monotonic() + ABSENCE_SECONDS
        while not self._bus.listeners(self._bus.workers):
            if time.monotonic() > limit:
                raise UnavailableError("No worker is running. The operator should start `frostline worker`.")
            work.checkpoint()
            time.sleep(HEARTBEAT_SECONDS)

    def _queue_ticket(self, address: str) -> None:
        kicker: AsyncKicker[..., None] = AsyncKicker(TASK, self._bus.queue, labels={})
        queued = asyncio.wait_for(kicker.kiq(address), TIMEOUT_SECONDS)
        try:
            asyncio.run_coroutine_threadsafe(queued, self._loop).result()
        except TimeoutError:
            raise BrokerDownError from None

    def _follow(self, inbox: Inbox, worker: str, job: bytes) -> Any:
        """See the job through. Leaving the inbox is what tells the worker to stop."""

        def tell(message: bytes) -> None:
            if not self._bus.send(worker, message):
                raise _WorkerLostError

        def answer(method: Callable[..., Any]) -> Callable[[list[Any]], None]:
            return lambda arguments: tell(pack("answer", method(*arguments)))

        tell(job)
        return await_outcome(
            lambda: self._hear_from(worker, inbox),
            beat=lambda _: None,
            offer=lambda another: self._bus.send(another, pack("declined")),
            listing=answer(self._originals.listing),
            chunk=answer(self._originals.chunk),
        )

    def _hear_from(self, worker: str, inbox: Inbox) -> Message:
        since, gone = time.monotonic(), False
        while not (message := inbox.poll()):
            work.checkpoint()
            silence = time.monotonic() - since
            if gone or silence > SILENCE_SECONDS:
                raise _WorkerLostError
            # It also leaves on finishing, so its last word gets one more tick to arrive.
            gone = silence > 2 * HEARTBEAT_SECONDS and not self._bus.listeners(worker)
        return message

    def _broadcast(self, operation: str, arguments: dict[str, Any]) -> None:
        """A worker that is not listening has lost Redis, and on losing it erased all that it held."""
        with self._bus.inbox() as inbox:
            notice = pack("notice", [operation, arguments, inbox.address])
            waiting = self._bus.send(self._bus.workers, notice)
            limit = time.monotonic() + TIMEOUT_SECONDS
            while waiting and time.monotonic() < limit:
                waiting -= inbox.poll() == ("result", None)
        if waiting:
            log.warning("Workers that have not yet confirmed `%s`: %d.", operation, waiting)
