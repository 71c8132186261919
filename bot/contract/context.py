"""What a command is handed besides its text and options."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from typing import Protocol

from pydantic import JsonValue

from bot.contract.jobs import Job, Jobs, Timing, zone_named
from bot.contract.reply import Action, Mark
from bot.contract.room import Room
from bot.contract.spec import CommandSpec
from bot.contract.storage import Storage
from engine import Engine, InputError, Style
from engine.settings import Section
from engine.work import report


class PluginSettings(Section):
    """Subclass this and annotate a parameter with it, to get `plugins.<name>` from the config, validated."""


@dataclass(frozen=True, slots=True)
class HistoryEntry:
    at: datetime
    command: str
    text: str
    options: dict[str, JsonValue]
    reply: str


@dataclass(frozen=True, slots=True)
class Export:
    """What is stored about one user, apart from the history, which may be too long to read at once."""

    style: str
    storage: dict[str, dict[str, JsonValue]]
    records: dict[str, list[dict[str, JsonValue]]] = field(default_factory=dict)
    """Their rows in every other table, by the table's name."""


@dataclass(frozen=True, slots=True)
class RepliedMessage:
    """The message that a request was sent in reply to."""

    text: str
    name: str = ""
    """Its sender's display name."""
    from_bot: bool = False
    """Whether this bot sent it."""


class Account(Protocol):
    """The asking user's account: their history, style and stored data."""

    def commands(self) -> list[CommandSpec]:
        """The commands that can be used now."""

    def choose_style(self, name: str) -> None: ...

    def history(self, skip: int, limit: int) -> list[HistoryEntry]:
        """Past requests, newest first."""

    def retention_days(self) -> int:
        """How long history is kept; 0 is until the user erases it."""

    def stored_bytes(self) -> int:
        """The size of all that is stored about the user, private styles included."""

    def export(self) -> Export: ...

    def style_text(self, name: str) -> str:
        """The text that one of the user's private styles keeps."""

    def confirm(self, question: str) -> None:
        """Call it before destroying anything, and before any other change.

        Where a person can be asked, the request ends here with that question, and on a yes it runs again
        from the start and passes. A program's request passes at once.
        """

    def clear_history(self) -> None: ...

    def forget(self) -> None:
        """Erase all that is stored about the user, private styles included."""


@dataclass(frozen=True, slots=True)
class Context:
    """Annotate a parameter with this class to receive one."""

    engine: Engine
    storage: Storage
    """The user's values, in whichever chat. `/export` and `/forget` cover them."""
    chat_storage: Storage
    """This chat's values, which all its members share."""
    contributions: Storage
    """This chat's values that hold a member's words or name. Each goes with the member who last wrote it."""
    account: Account
    jobs: Jobs
    room: Room
    user: str
    """A stable name for whoever asks, unique across fronts."""
    name: str
    """Their display name, which they choose and may change; empty where the front knows none."""
    private: bool
    """Whether only that user will see the reply."""
    chat: bool
    """Whether the reply goes into a conversation, where buttons and follow-ups work."""
    inline: bool
    """Whether the user is still typing in another chat, and will see only the buttons' texts."""
    chosen_style: str
    """The name picked with `/style`; empty if none was."""
    marks: Sequence[Mark]
    """The formatting that the request's text came with."""
    replied: RepliedMessage | None
    """The message that the request replies to, in a chat that has replies."""
    cause: str
    """Names the message or press behind the request. It comes again if that is edited or redelivered."""
    scheduled: bool
    """Whether a stored job asks, and not a person."""
    time_zone: str
    """The user's, such as Europe/Berlin; empty if it is not known."""
    timestamp: float
    """`now` in Unix seconds."""

    @property
    def now(self) -> datetime:
        """When the request began, in the user's zone or else UTC. For a job run ahead, when it is due."""
        return datetime.fromtimestamp(self.timestamp, zone_named(self.time_zone))

    def later(
        self,
        action: Action,
        *,
        after: float | timedelta | None = None,
        at: datetime | None = None,
        daily: time | str | None = None,
        key: str | None = None,
        ahead: float | timedelta = 0,
    ) -> Job:
        """Store `action`, to be run in this chat as this user. Give one of `after`, `at` and `daily`.

        Args:
            after: A delay, in seconds.
            at: A time. One with no zone is in the user's.
            daily: A time of day in the user's zone, such as "08:00".
            key: Replaces the job that this plugin stored under that key, for this user in this chat.
            ahead: Seconds by which slow work may begin early. The reply is held until its time.

        Raises:
            InputError: The front cannot deliver later, the time has passed, or the user has too many jobs.
        """
        if [after, at, daily].count(None) != 2:
            raise TypeError("`later` takes exactly one of `after`, `at` and `daily`.")
        if isinstance(daily, time) and daily.tzinfo:
            raise TypeError("`daily` is in the user's time zone, so give a time without one.")
        timing = Timing(
            after=None if after is None else _seconds(after),
            at=at,
            daily=_time_of_day(daily) if isinstance(daily, str) else daily,
            ahead=_seconds(ahead),
        )
        return self.jobs.add(action, timing, key)

    def style(self, name: str | None = None) -> Style:
        """The style called `name`, or else the chosen one. Private styles serve only in private."""
        return Style(name or self.chosen_style, self.user if self.private else None, optional=not name)

    progress = staticmethod(report)


def _seconds(span: float | timedelta) -> float:
    return span.total_seconds() if isinstance(span, timedelta) else span


def _time_of_day(text: str) -> time:
    try:
        return datetime.strptime(text.strip(), "%H:%M").time()
    except ValueError:
        raise InputError("Give the time of day as hours and minutes, such as `08:00` or `21:30`.") from None
