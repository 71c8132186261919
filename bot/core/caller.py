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
    share: str = ""
    """Whose share of the machine it uses, if not the user's. Users who may be one person have one."""
    patient: bool = False
    """The request is stored, so it waits to be admitted where another would be told that the bot is busy."""
    can_confirm: bool = False
    """Outside a chat, the front can put an `UnconfirmedError`'s question to a person, and then ask again."""
