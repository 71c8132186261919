"""The chat that a request came from, as a command sees it."""

from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True, slots=True)
class Listening:
    """A plugin that has listeners."""

    plugin: str
    summaries: list[str]
    """The first line of each listener's docstring."""
    on: bool
    """Whether it listens in this chat."""


class Room(Protocol):
    def is_admin(self) -> bool:
        """Whether the user runs this chat. In a private one they do."""

    def is_deaf(self) -> bool:
        """Whether this chat's plain messages are kept from the bot, as by Telegram's privacy mode."""

    def listeners(self) -> list[Listening]: ...

    def set_listening(self, plugin: str, on: bool) -> None:
        """Raises `InputError` unless the user is an admin."""
