"""What every part of the front shares."""

from dataclasses import dataclass

from telegram import User

from bot.core.app import App
from bot.core.policy.access import Access
from bot.fronts.telegram.client.api import Api
from bot.fronts.telegram.inbound.groups import Groups
from bot.fronts.telegram.inbound.sender_queues import SenderQueues
from bot.fronts.telegram.outbound.refusals import Refusals
from bot.fronts.telegram.tasks import Tasks
from bot.store.telegram import TelegramStore


@dataclass(frozen=True, slots=True)
class TelegramServices:
    app: App
    api: Api
    me: User
    store: TelegramStore
    access: Access
    groups: Groups
    refusals: Refusals
    queues: SenderQueues
    background: Tasks
    """Tasks that would be worthless after a restart, and so are never stored."""

    @property
    def front(self) -> str:
        """What stored jobs call this bot. Another bot could not reach its chats."""
        return f"telegram:{self.me.id}"
