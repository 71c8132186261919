"""What a command is handed besides its text and options."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from pydantic import JsonValue

from bot.contract.reply import Mark
from bot.contract.spec import CommandSpec
from engine import Engine, Style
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


@dataclass(frozen=True, slots=True)
class RepliedMessage:
    """The message that a request was sent in reply to."""

    text: str
    name: str = ""
    """Its sender's display name."""
    from_bot: bool = False
    """Whether this bot sent it."""


class Storage(Protocol):
    """JSON values that belong to this plugin and this user. `/export` and `/forget` cover them."""

    def get(self, key: str, default: JsonValue = None) -> JsonValue: ...

    def set(self, key: str, value: JsonValue) -> None: ...

    def delete(self, key: str) -> None:
        """Erase the value from the disk."""


class Account(Protocol):
    """The asking user's standing with the bot."""

    def commands(self) -> list[CommandSpec]:
        """The commands that can be used now."""

    def choose_style(self, name: str) -> None: ...

    def history(self, skip: int, limit: int) -> list[HistoryEntry]:
        """Past requests, newest first."""

    def retention_days(self) -> int:
        """How long history is kept; 0 is until the user erases it."""

    def export(self) -> Export: ...

    def forget(self) -> None:
        """Erase all that is stored about the user, private styles included."""


@dataclass(frozen=True, slots=True)
class Context:
    """Annotate a parameter with this class to receive one."""

    engine: Engine
    storage: Storage
    account: Account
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

    def style(self, name: str | None = None) -> Style:
        """The style called `name`, or else the chosen one. Private styles serve only in private."""
        return Style(name or self.chosen_style, self.user if self.private else None, optional=not name)

    progress = staticmethod(report)
