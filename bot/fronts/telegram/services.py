"""What every part of the front shares."""

from dataclasses import dataclass

from telegram import User

from bot.core.app import App
from bot.core.policy.access import Access
from bot.fronts.telegram.client.api import Api
from bot.fronts.telegram.outbound.refusals import Refusals
from bot.store.telegram import TelegramStore


@dataclass(frozen=True, slots=True)
class TelegramServices:
    app: App
    api: Api
    me: User
    store: TelegramStore
    access: Access
    refusals: Refusals

    @property
    def front(self) -> str:
        """What stored jobs call this bot. Another bot could not reach its chats."""
        return f"telegram:{self.me.id}"
