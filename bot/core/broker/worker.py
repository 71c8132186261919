"""The far end of the broker: draws tickets, and does the work on an engine of its own."""

import asyncio
import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from redis import RedisError
from taskiq.receiver import Receiver

from bot.core.broker.copies import Copies, erase_abandoned, folder_for_copies
from bot.core.broker.redis_bus import (
    HEARTBEAT_SECONDS,
    TASK,
    BrokerDownError,
    Inbox,
    RedisBus,
    reaching_redis,
)
from bot.core.config import Config
from bot.core.scheduling.lanes import Lanes
from engine import Engine, Settings, Work
from engine.api import OPERATIONS
from engine.errors import CancelledError
from engine.rpc.calls import RelayedWork, outcome, pack, signature_of

log = logging.getLogger(__name__)

RETRY_SECONDS = 1.0


async def serve(config: Config, jobs: int, stop: asyncio.Event) -> None:
    """Do up to `jobs` jobs at once until `stop` is set, and then finish those in hand.

    Redis must be there at the start. If it is lost later, the worker erases all that it holds, since it may
    miss a /forget, and starts afresh when Redis is back.
    """
    connected = asyncio.Event()
    while not stop.is_set():
        try:
            with reaching_redis():
                await _serve_while_connected(config, jobs, stop, connected)
        except BrokerDownError:
            if not connected.is_set():
                raise
            await asyncio.sleep(RETRY_SECONDS)


async def _serve_while_connected(
    config: Config, jobs: int, stop: asyncio.Event, connected: asyncio.Event
) -> None:
    async with AsyncExitStack() as stack:
        bus = RedisBus(config)
        stack.push_async_callback(bus.close)
        worker = Worker(config, bus, stack.enter_context(folder_for_copies(config)), Lanes(jobs))
        notices = stack.enter_context(bus.inbox(bus.workers))
        threads = stack.enter_context(ThreadPoolExecutor(jobs, "job"))
        stack.callback(worker.abandon_jobs)
        # Taskiq renames the function that it is given, which a method does not allow.
        bus.queue.register_task(lambda address: worker.answer_ticket(address), TASK)
        drawing = asyncio.create_task(Receiver(bus.queue, threads, max_async_tasks=jobs).listen(stop))
        stack.push_async_callback(lambda: asyncio.gather(drawing, return_exceptions=True))
        stack.callback(drawing.cancel)
        connected.set()
        log.info("The worker is ready.")
        await asyncio.to_thread(worker.attend, notices, drawing.done)
        try:
            drawing.result()
        except ExceptionGroup as group:  # Taskiq draws in a task group, which wraps a lost connection.
            raise group.exceptions[0] from None


class Worker:
    def __init__(self, config: Config, bus: RedisBus, data_dir: Path, lanes: Lanes) -> None:
        self._config, self._bus, self._data_dir = config, bus, data_dir
        self._lanes = lanes
        self._copies = Copies()
        self._jobs: dict[Work, str] = {}
        """Each job in hand, with the bot's address for it."""
        self._choosing = threading.Lock()
        self._choices: dict[str, Any] = {}
        self._engine = self._engine_with(config.model_dump(include=set(Settings.model_fields)))

    def answer_ticket(self, address: str) -> None:
        """Offer to do the job of the bot at `address`, and do it if the bot is still there and agrees."""
        tell = partial(self._bus.send, address)
        with suppress(RedisError, CancelledError), self._bus.inbox() as inbox, Work() as waiting:
            if not tell(pack("offer", inbox.address)):
                return
            with self._heartbeats(waiting, address):
                kind, job = inbox.receive()
            if kind == "job":
                with RelayedWork(tell, watched=job["watched"]) as doing, self._heartbeats(doing, address):
                    doing.queue, doing.finishes_builds = self._lanes.reserve, True
                    doing.share, doing.background = job["share"], job["background"]
                    tell(outcome(partial(self._do, job, tell, inbox)))

    def attend(self, notices: Inbox, finished: Callable[[], bool]) -> None:
        """Until `finished`, act on notices, and keep in touch with the bot about each job."""
        next_beat = 0.0
        with ThreadPoolExecutor(1, "notice") as heeding:
            while not finished():
                if notice := notices.poll():
                    heeding.submit(self._handle_notice, *notice[1])
                if time.monotonic() > next_beat:
                    next_beat = time.monotonic() + HEARTBEAT_SECONDS
                    for job, address in self._jobs.copy().items():
                        job.cancelled |= not self._bus.send(address, pack("beat"))

    def abandon_jobs(self) -> None:
        for job in self._jobs.copy():
            job.cancelled, job.finishes_builds = True, False

    @contextmanager
    def _heartbeats(self, job: Work, address: str) -> Iterator[None]:
        self._jobs[job] = address
        try:
            yield
        finally:
            del self._jobs[job]

    def _do(self, job: dict[str, Any], tell: Callable[[bytes], object], inbox: Inbox) -> Any:
        def ask(question: str, arguments: list[Any]) -> Any:
            tell(pack(question, arguments))
            return inbox.receive()[1]

        with self._choosing:
            if job["settings"] != self._choices:
                self._engine, self._choices = self._engine_with(job["settings"]), job["settings"]
            engine = self._engine
        for owner, listing in job["listings"]:
            self._copies.update(engine, owner, listing, ask)
        operation = OPERATIONS[job["operation"]]
        return engine.run(operation, **signature_of(operation.function).read_arguments(job["arguments"]))

    def _handle_notice(self, operation: str, arguments: dict[str, Any], address: str) -> None:
        try:
            if operation == "delete_styles":
                self._copies.delete(self._engine, **arguments)
                erase_abandoned(self._data_dir.parent)
            else:
                self._engine.run(OPERATIONS[operation], **arguments)
            self._bus.send(address, pack("result"))
        except Exception:
            log.exception("`%s` failed.", operation)

    def _engine_with(self, choices: dict[str, Any]) -> Engine:
        """An engine with the bot's settings, but for those that describe this machine."""
        own = {
            "data_dir": self._data_dir,
            "cache_dir": self._config.cache_dir,
            "corpora": self._config.corpora,
            "models": choices["models"] | {"threads": self._config.models.threads},
            "styles": choices["styles"] | {"per_user": sys.maxsize},  # The quota is for originals.
        }
        return Engine(Settings.model_validate(choices | own))
