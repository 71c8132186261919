"""What a front tells the core about a request, besides the request itself."""

from dataclasses import dataclass

from bot.contract.context import RepliedMessage


@dataclass(frozen=True, slots=True)
class Caller:
    """Who asks, and in what setting. `Context` explains the fields that a command sees."""

    user: str
    private: bool = True
    chat: bool = False
    inline: bool = False
    history: bool = True
    per_minute: int = 0
    """The user's rate limit; 0 is none."""
    name: str = ""
    replied: RepliedMessage | None = None
    scheduled: bool = False
    """A stored job asks, so nobody is waiting and it may give way to those who are."""
