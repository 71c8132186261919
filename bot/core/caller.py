"""What a front tells the core about a request, besides the request itself."""

from dataclasses import dataclass
from typing import Protocol

from bot.contract.context import RepliedMessage


@dataclass(frozen=True, slots=True)
class Address:
    """Where a chat is."""

    front: str
    """Names the front that runs the chat's stored jobs; empty if nothing can be sent there later."""
    chat: str
    """Unique across fronts. A private chat has its user's name, so what it stores is theirs."""
    thread: int | None = None


class Rights(Protocol):
    """What a front can find out about a group. It is asked only when a command wants to know."""

    async def is_admin(self) -> bool:
        """Whether the caller is one."""

    async def is_deaf(self) -> bool:
        """Whether the group's plain messages are kept from the bot."""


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
    address: Address | None = None
    rights: Rights | None = None
    cause: str = ""
    stored_as: str = ""
    """Names a request that is run again after a crash, as `bot.store.receipts` does. It then acts once."""
    time_zone: str = ""
    """The front's guess, for a user who has chosen none."""
    job: int | None = None
    """The id of the stored job that asks."""
    scheduled: bool = False
    """A stored job asks, so nobody is waiting and it may give way to those who are."""
    share: str = ""
    """Whose share of the machine it uses, if not the user's. Users who may be one person have one."""
    can_wait: bool = False
    """The request is stored, so it waits to be admitted where another would be told that the bot is busy."""
    can_confirm: bool = False
    """Outside a chat, the front can put an `UnconfirmedError`'s question to a person, and then ask again."""

    @property
    def room(self) -> str:
        """The chat's name. Where there is no chat, the user is alone in one."""
        return self.address.chat if self.address else self.user
