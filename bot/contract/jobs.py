"""Stored jobs and time zones, as a command sees them."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo
from typing import Protocol
from zoneinfo import ZoneInfo

from bot.contract.reply import Action, Data

_OFFSET = re.compile(r"UTC([+-])(\d\d):(\d\d)")


def zone_named(name: str) -> tzinfo:
    """The zone with an IANA name, such as Europe/Berlin, or a fixed offset, such as UTC+05:30. "" is UTC."""
    if found := _OFFSET.fullmatch(name):
        offset = timedelta(hours=int(found[2]), minutes=int(found[3]))
        return timezone(offset if found[1] == "+" else -offset)
    return ZoneInfo(name) if name else UTC


class Timing(Data):
    """The arguments of `Context.later`, which explains them."""

    after: float | None = None
    at: datetime | None = None
    daily: time | None = None
    ahead: float = 0


@dataclass(frozen=True, slots=True)
class Job:
    id: int
    key: str | None
    """The key that this plugin stored it under. None if it gave none, or the job is another plugin's."""
    action: Action
    """What it will ask for. Someone else's job shows its command alone."""
    due: datetime
    """When its reply is next due, in `time_zone`."""
    time_zone: str
    daily: bool
    name: str
    """Its user's display name."""
    mine: bool
    here: bool
    """Whether it answers in this chat."""


class Jobs(Protocol):
    def add(self, action: Action, timing: Timing, key: str | None) -> Job:
        """What `Context.later` calls."""

    def all(self) -> list[Job]:
        """Soonest first: in private the user's jobs in every chat, and in a group every member's there."""

    def cancel(self, job: int) -> None:
        """Raises `InputError` unless the job is the user's own, or they are an admin of its group."""

    def choose_time_zone(self, name: str) -> None:
        """Set the user's zone, by an IANA name or as UTC+05:30. Their daily jobs move with it."""
