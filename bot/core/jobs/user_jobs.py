"""`ctx.jobs`: adding, listing and cancelling stored jobs, from a command's thread."""

import secrets
from datetime import datetime
from zoneinfo import ZoneInfoNotFoundError

from bot.contract.jobs import Job, Timing, zone_named
from bot.contract.reply import Action
from bot.contract.request import Request
from bot.contract.room import Room
from bot.contract.spec import CommandSpec
from bot.core.caller import Caller
from bot.core.context.receipt import Receipt
from bot.core.context.storage import PluginStorage
from bot.core.jobs.calendar import LATE_SECONDS, next_daily
from bot.core.registry import ALIAS
from bot.core.services import Services
from bot.store.database.quota import CORE
from bot.store.jobs import JobRow
from engine import InputError
from engine.errors import CancelledError, TooLargeError

MAX_JOBS_PER_USER = 100
MAX_REQUEST_BYTES = 500_000
MAX_YEARS = 10
MAX_AHEAD_SECONDS = 12 * 3600
MAX_PAST_SECONDS = 60
"""A time that passed less long ago than this still means now."""

_TIME_ZONE = "time_zone"
_UNNAMED = "#"
"""Begins the key that a job gets when its plugin gives none."""


def time_zone_of(services: Services, caller: Caller) -> str:
    """The zone that the user chose, or else the one that their front knows; empty if neither."""
    return str(services.users.value(caller.user, CORE, _TIME_ZONE, caller.time_zone))


def request_time(services: Services, caller: Caller) -> float:
    """The time now; or the time when a job is due, if it runs ahead or is daily and a little late."""
    now, job = services.clock(), None if caller.job is None else services.jobs.get(caller.job)
    return job.due if job and now < job.due + (LATE_SECONDS if job.daily else 0) else now


class UserJobs:
    """Implements `Jobs`."""

    def __init__(
        self,
        services: Services,
        caller: Caller,
        spec: CommandSpec,
        request: Request,
        room: Room,
        receipt: Receipt,
    ) -> None:
        self._services, self._store, self._wait = services, services.jobs, services.wait
        self._caller, self._plugin, self._request, self._room = caller, spec.plugin, request, room
        self._receipt, self._listener = receipt, f" {spec.name}" if spec.patterns else ""
        self._added = 0
        self.assumed_utc = False
        """Whether a time of day was read as UTC, for want of the user's zone."""

    def add(self, action: Action, timing: Timing, key: str | None) -> Job:
        caller, address = self._caller, self._caller.address
        if not (address and address.front):
            raise InputError(
                "I cannot send anything later from here. "
                "Ask in the terminal chat, or in a Telegram chat that I am a member of."
            )
        if caller.job is not None and not self._store.get(caller.job):
            raise CancelledError("The job was cancelled.")  # Or one that renews itself could never stop.
        request, zone = self._checked(self._request.then(action)), time_zone_of(self._services, caller)
        self._added += 1
        # An edited message replaces the jobs that it stored before. Each of its listeners stores its own.
        key = key or f"{_UNNAMED}{self._added} {caller.cause or secrets.token_hex(8)}{self._listener}"
        row = JobRow(
            user=caller.user,
            name=caller.name,
            front=address.front,
            chat=address.chat,
            thread=address.thread,
            private=caller.private,
            plugin=self._plugin,
            key=key,
            command=self._services.registry.stable_name(request.command),
            request=request.model_dump_json(exclude_defaults=True),
            due=self._receipt.read("due", lambda: self._due(timing, zone)),
            daily=timing.daily.isoformat() if timing.daily else None,
            zone=zone,
            ahead=min(max(timing.ahead, 0), MAX_AHEAD_SECONDS),
        )
        if len(row.request) > MAX_REQUEST_BYTES:
            raise TooLargeError(
                f"That is too long to keep for later: the limit is {MAX_REQUEST_BYTES:,} bytes."
            )
        if not self._receipt.write("add a job", self._store.add, row, MAX_JOBS_PER_USER, caller.job):
            raise InputError(
                f"You have {MAX_JOBS_PER_USER} jobs waiting, which is the limit. /jobs cancels some."
            )
        self.assumed_utc |= not zone and bool(timing.daily or (timing.at and not timing.at.tzinfo))
        return self._describe(row._replace(id=self._store.id_of(row)))

    def all(self) -> list[Job]:
        rows = self._receipt.read("jobs", lambda: [row._replace(reply=None) for row in self._visible()])
        return [self._describe(JobRow(*row)) for row in rows]

    def cancel(self, job: int) -> None:
        owners = self._receipt.read(
            f"owner of {job}", lambda: [(row.user, row.name) for row in self._visible() if row.id == job]
        )
        if not owners:
            raise InputError("There is no such job. It may have run already. /jobs lists them.")
        [(user, name)] = owners
        if user != self._caller.user and not self._room.is_admin():
            raise InputError(f"Only {name or 'the member who set it'} or an admin can stop that.")
        # A job that cancels itself still has its last reply to deliver.
        step = self._store.stop_repeating if job == self._caller.job else self._store.delete
        self._receipt.write(f"cancel {job}", step, job)

    def choose_time_zone(self, name: str) -> None:
        try:
            zone_named(name)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise InputError(
                f"There is no time zone `{name[:40]}`. Give one such as Europe/Berlin."
            ) from None
        PluginStorage(self._services, self._receipt, self._caller.user, CORE).set(_TIME_ZONE, name)
        now, rows = self._services.clock(), self._store.of_user(self._caller.user)
        dues = {row.id: next_daily(row.daily, name, now) for row in rows if row.daily}
        self._wait(self._store.move, name, dues)

    def _visible(self) -> list[JobRow]:
        caller = self._caller
        return self._store.of_user(caller.user) if caller.private else self._store.of_chat(caller.room)

    def _checked(self, request: Request) -> Request:
        """Refuse now what could only fail later."""
        spec = self._services.registry[request.command].spec
        if spec.private and not self._caller.private:
            raise InputError(f"Others would see the answer to /{spec.name} here. Ask in a private chat.")
        return request

    def _due(self, timing: Timing, zone: str) -> float:
        now = max(self._services.clock(), request_time(self._services, self._caller))
        if timing.daily:
            due = next_daily(timing.daily.isoformat(), zone, now)
        elif timing.at:
            due = timing.at.replace(tzinfo=timing.at.tzinfo or zone_named(zone)).timestamp()
        else:
            due = now + (timing.after or 0)
        if due < now - MAX_PAST_SECONDS:
            raise InputError("That time has passed. Give a later one.")
        if not due <= now + MAX_YEARS * 366 * 86_400:  # Written so as to refuse NaN.
            raise InputError(f"That is too far off: the limit is {MAX_YEARS} years.")
        return due

    def _describe(self, row: JobRow) -> Job:
        registry, mine = self._services.registry, row.user == self._caller.user
        request = Request.model_validate_json(row.request)
        command = registry[row.command].name if row.command in registry else row.command.removeprefix(ALIAS)
        return Job(
            id=row.id,
            key=row.key if row.plugin == self._plugin and not (row.key or "").startswith(_UNNAMED) else None,
            action=Action(command=command, text=request.text, options=request.options)
            if mine
            else Action(command=command),
            due=datetime.fromtimestamp(row.due, zone_named(row.zone)),
            time_zone=row.zone or "UTC",
            daily=bool(row.daily),
            name=row.name,
            mine=mine,
            here=row.chat == self._caller.room,
        )
