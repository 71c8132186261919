"""Runs one front's stored jobs when they are due, and has the front deliver their replies.

A job is run, its reply is stored, the reply is delivered, and only then is the job dropped or set for the
next day. So a crash loses nothing, and repeats at most the one step that it interrupted. A job
that meets a refusal waits for it to pass, and its user is told if it is given up.
"""

import asyncio
import logging
import math
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Protocol

from filelock import FileLock, Timeout

from bot.contract.jobs import zone_named
from bot.contract.reply import Reply
from bot.contract.request import Request
from bot.contract.spec import DEFAULT_DEADLINE
from bot.core.caller import Address, Caller
from bot.core.chat import error_reply
from bot.core.dispatcher import Dispatcher
from bot.core.errors import BusyError, NoReplyError, UnknownCommandError
from bot.core.jobs.calendar import is_overtaken, next_daily
from bot.core.logs import traceback_without
from bot.core.registry import ALIAS
from bot.core.scheduling.retry import retry_write
from bot.core.services import Services
from bot.store import QuotaError, StoreError, receipts
from bot.store.jobs import OUTBOX, JobRow, JobStore
from engine import FrostlineError, UnavailableError

log = logging.getLogger(__name__)

TICK_SECONDS = 0.25
"""The table is polled, which also follows other processes, a changed clock and a suspended machine."""
RETRY_SECONDS = 30.0
MAX_RETRY_SECONDS = 3600.0
PATIENCE_SECONDS = 7 * 86_400
"""How long a job waits for its user, its plugin or its chat to come back."""
ERROR_PATIENCE_SECONDS = 600
"""How long it waits for something that its command needs, such as a model server."""
MAX_RUNNING = 4
"""For each command. One that declares a long deadline runs a single job at a time."""
MAX_DELIVERING = 12
"""Enough for 30 messages a second at 0.4 s each, and the most that a user's answer queues behind."""
MAX_UNDELIVERED = 64
"""With replies due in this many chats, no more jobs are run: theirs would only grow stale."""
MAX_CRASHES = 5
MAX_QUOTED = 1000

NOT_ADMITTED = "I may no longer serve you there."
NO_PLUGIN = "Its plugin has been removed, or does not load."
CHAT_GONE = "I can no longer write in that chat."
BROKEN = "Something went wrong, and the operator's log has the details."


class ChatGoneError(Exception):
    """The bot was blocked, or removed from the chat."""


class Courier(Protocol):
    """A front that can write to a chat unasked."""

    def admit(self, caller: Caller) -> Caller | None:
        """The caller with what the front adds to it, or None if the user may no longer use the bot."""

    async def deliver(self, caller: Caller, request: Request, reply: Reply) -> None:
        """Send to `caller.address`. Raises `ChatGoneError`, or `UnavailableError` to be asked again."""


class JobRunner:
    def __init__(self, services: Services, dispatcher: Dispatcher, front: str, courier: Courier) -> None:
        self._store, self._registry, self._clock = services.jobs, services.registry, services.clock
        self._dispatcher = dispatcher
        self._front, self._courier = front, courier
        self._lock = FileLock(services.config.data_dir / f"jobs-{front.replace(':', '-')}.lock")
        self._busy: defaultdict[str, dict[str, asyncio.Task[None]]] = defaultdict(dict)
        """By lane and chat. A lane takes one job at a time from a chat, which keeps their order."""
        self._step_ended = asyncio.Event()

    async def run(self) -> None:
        """Until cancelled. Of several processes with this front and data folder, one runs the jobs."""
        while not self._take_lock():
            await asyncio.sleep(1)
        try:
            while True:
                self._start_steps()
                await self._rest()
        finally:
            for task in (tasks := self._tasks()):
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            self._lock.release()

    async def drain(self) -> float:
        """In place of `run`: finish all that is due, and return when there will next be something to do."""
        self._start_steps()
        while self._tasks():
            await self._rest()
            self._start_steps()
        return min(self._store.lanes(self._front).values(), default=math.inf)

    def _take_lock(self) -> bool:
        with suppress(Timeout):
            self._lock.acquire(blocking=False)
        return self._lock.is_locked

    def _tasks(self) -> list[asyncio.Task[None]]:
        return [task for chats in self._busy.values() for task in chats.values()]

    async def _rest(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(TICK_SECONDS):
                await self._step_ended.wait()
        self._step_ended.clear()

    def _start_steps(self) -> None:
        store, front, now = self._store, self._front, self._clock()
        with suppress(StoreError):  # The database reports its own health, and the next tick tries again.
            lanes = [lane for lane, wake in store.lanes(front).items() if wake <= now]
            if (
                OUTBOX in lanes
                and store.chats_awaiting_delivery(front, now, MAX_UNDELIVERED) == MAX_UNDELIVERED
            ):
                lanes = [OUTBOX]
            for lane in lanes:
                busy = self._busy[lane]
                while len(busy) < self._width(lane) and (job := store.next_in(front, lane, now, busy)):
                    busy[job.chat] = asyncio.create_task(self._step(lane, job))

    def _width(self, lane: str) -> int:
        if lane == OUTBOX:
            return MAX_DELIVERING
        command = self._registry.loaded(lane)
        return MAX_RUNNING if command and command.spec.deadline <= DEFAULT_DEADLINE else 1

    async def _step(self, lane: str, job: JobRow) -> None:
        try:
            await self._advance(job)
        except Exception as error:
            log.error("A stored job failed\n%s", traceback_without(f"{job.request} {job.reply}", error))
            with suppress(Exception):
                await _tell(self._courier, job, BROKEN, _caller(job))
            await retry_write(lambda: self._finish(job))
        finally:
            del self._busy[lane][job.chat]
            self._step_ended.set()

    async def _advance(self, job: JobRow) -> None:
        await self._registry.expect(job.command)
        await self._registry.expect_plugin(job.plugin)
        command = self._registry.loaded(job.command)
        caller = self._courier.admit(_caller(job))
        can_run = job.plugin in self._registry.plugins and job.plugin not in self._registry.failed()
        request, now = Request.model_validate_json(job.request), self._clock()
        request = request.model_copy(update={"command": command.name}) if command else request
        if not caller:
            await self._wait_or_give_up(job, NOT_ADMITTED, _in_private(job))
        elif job.reply is None and not (command and can_run):
            await self._wait_or_give_up(job, NO_PLUGIN, caller)
        elif job.daily and is_overtaken(job.due, job.daily, job.zone, now):
            await retry_write(lambda: self._finish(job))
        elif job.reply is None:
            await self._run(job, caller, request)
        else:
            await self._deliver(job, caller, request, Reply.model_validate_json(job.reply))

    async def _run(self, job: JobRow, caller: Caller, request: Request) -> None:
        if not await retry_write(lambda: self._store.count_crashes(job.id, job.crashes + 1)):
            return None
        try:
            if job.crashes >= MAX_CRASHES:
                raise FrostlineError(
                    f"/{request.command} was skipped: the bot stopped each time that it ran."
                )
            reply = await self._dispatcher.dispatch(request, caller, exchange=caller.cause)
        except NoReplyError:
            return await retry_write(lambda: self._finish(job))
        except (BusyError, UnknownCommandError):  # The latter if its plugin went just now.
            return await self._wait(job)
        except FrostlineError as error:
            if self._clock() < job.due:  # It ran ahead, and so has another chance.
                return await retry_write(lambda: self._store.postpone(job, job.due))
            if isinstance(error, UnavailableError) and self._waited(job) < ERROR_PATIENCE_SECONDS:
                return await self._wait(job)
            reply = error_reply(error)
            reply.note = f"You asked for /{request.command} at this time. /jobs lists what is still to come."
        try:
            await retry_write(lambda: self._store.hold(job.id, reply.model_dump_json(exclude_defaults=True)))
        except QuotaError:  # With no room to keep it, the reply goes out now or is made again when due.
            if self._clock() < job.due:
                return await retry_write(lambda: self._store.postpone(job, job.due))
            await self._deliver(job, caller, request, reply)

    async def _deliver(self, job: JobRow, caller: Caller, request: Request, reply: Reply) -> None:
        try:
            await self._courier.deliver(caller, request, reply)
        except ChatGoneError:
            await abandon_chat(self._store, self._courier, job.chat)
        except UnavailableError:
            await self._wait_or_give_up(job, CHAT_GONE, _in_private(job))
        else:
            await retry_write(lambda: self._finish(job))

    def _waited(self, job: JobRow) -> float:
        return 0 if job.held is None else self._clock() - max(job.held, job.due)

    async def _wait(self, job: JobRow) -> None:
        """The longer it has waited, the less often it is tried."""
        now, pause = self._clock(), min(max(self._waited(job) / 10, RETRY_SECONDS), MAX_RETRY_SECONDS)
        await retry_write(lambda: self._store.postpone(job._replace(held=job.held or now), now + pause))

    async def _wait_or_give_up(self, job: JobRow, reason: str, to: Caller) -> None:
        if self._waited(job) < PATIENCE_SECONDS:
            await self._wait(job)
        else:
            await _give_up(self._store, self._courier, job, reason, to)

    async def _finish(self, job: JobRow) -> None:
        """A daily job goes on from now, and so days that were missed do not pile up."""
        if (current := self._store.get(job.id)) and current.daily:
            after = max(self._clock(), job.due)
            await self._store.repeat(job.id, next_daily(current.daily, current.zone, after))
        else:
            await self._store.delete(job.id)


async def abandon_chat(store: JobStore, courier: Courier, chat: str) -> None:
    """Give up the jobs of a chat that the bot can no longer write in, and tell their users in private."""
    for job in store.of_chat(chat):
        await _give_up(store, courier, job, CHAT_GONE, None if job.user == chat else _in_private(job))


async def _give_up(store: JobStore, courier: Courier, job: JobRow, reason: str, to: Caller | None) -> None:
    log.warning("The stored job %d, for /%s, was given up. %s", job.id, job.command, reason)
    if to:
        await _tell(courier, job, reason, to)
    await retry_write(lambda: store.delete(job.id))


async def _tell(courier: Courier, job: JobRow, reason: str, to: Caller) -> None:
    """The notice quotes the request, so that a reminder is not wholly lost."""
    request = Request.model_validate_json(job.request)
    due = datetime.fromtimestamp(job.due, zone_named(job.zone))
    asked = f"/{job.command.removeprefix(ALIAS)} {request.text[:MAX_QUOTED]}".strip()
    notice = Reply(
        f"I have given up on this, which was due at {due:%H:%M %Z on %Y-%m-%d}. {reason}\n\n{asked}"
    )
    with suppress(ChatGoneError, UnavailableError):
        await courier.deliver(to, request, notice)


def _in_private(job: JobRow) -> Caller:
    return replace(_caller(job), private=True, address=Address(job.front, job.user))


def _caller(job: JobRow) -> Caller:
    return Caller(
        job.user,
        private=bool(job.private),
        chat=True,
        name=job.name,
        address=Address(job.front, job.chat, job.thread),
        cause=f"job:{job.id}:{job.due:.0f}",
        time_zone=job.zone,
        scheduled=True,
        job=job.id,
        stored_as=receipts.of_job(job.id),
    )
