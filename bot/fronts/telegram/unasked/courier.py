"""Writes to a chat on the bot's own initiative. Implements the job runner's `Courier`."""

import logging
import secrets
from dataclasses import replace

from telegram.error import BadRequest, Forbidden, TelegramError

from bot.contract.reply import Reply
from bot.contract.request import Request
from bot.core.caller import Caller
from bot.core.jobs.runner import ChatGoneError, abandon_chat
from bot.core.policy.access import read_id, user_name
from bot.core.scheduling.retry import retry_write
from bot.fronts.telegram.incoming import Place
from bot.fronts.telegram.interaction import Interaction
from bot.fronts.telegram.outbound.sender import Sender
from bot.fronts.telegram.services import TelegramServices
from engine import UnavailableError

log = logging.getLogger(__name__)

MAX_UPDATE_ID = 2**53


class TelegramCourier:
    def __init__(self, services: TelegramServices) -> None:
        self._app, self._api, self._store = services.app, services.api, services.store
        self._access, self._groups = services.access, services.groups

    def admit(self, caller: Caller) -> Caller | None:
        user, chat = read_id(caller.user), read_id(caller.room)
        if not self._access.admits(user, chat if chat < 0 else None):
            return None
        return replace(caller, rights=self._groups.rights(chat, user))

    async def deliver(self, caller: Caller, request: Request, reply: Reply) -> None:
        address = caller.address
        try:
            await self.post(
                caller, Place(read_id(caller.room), address.thread if address else None), request, reply
            )
        except TelegramError as error:
            if isinstance(error, Forbidden) or "chat not found" in error.message.lower():
                raise ChatGoneError from None
            if isinstance(error, BadRequest) and address and address.thread:  # Only the topic may be gone.
                outside = replace(caller, address=replace(address, thread=None))
                return await self.deliver(outside, request, reply)
            log.warning("A stored job's reply was not delivered. %s", self._api.describe(error))
            raise UnavailableError(self._api.describe(error)) from None

    async def leave(self, chat: int) -> None:
        """The bot was blocked in a chat, or removed from it. What members gave to a group goes too."""
        await abandon_chat(self._app.services.jobs, self, user_name(chat))
        if chat < 0:
            await retry_write(lambda: self._app.users.erase_contributions(user_name(chat)))
            await retry_write(lambda: self._store.drop_chat(chat))
            await retry_write(self._app.database.scrub)

    async def post(
        self, caller: Caller, place: Place, request: Request, reply: Reply, answering: int = 0
    ) -> None:
        """Send a reply whose buttons work, perhaps in answer to a message. Raises `TelegramError`."""
        origin = -MAX_UPDATE_ID - secrets.randbelow(MAX_UPDATE_ID)  # No message's or press's.
        interaction = Interaction(caller.user, place, origin, caller.cause, request, unasked=not answering)
        await Sender(self._api, place, answering).deliver(interaction, reply)
        if interaction.buttons or interaction.follow_up:
            await retry_write(lambda: self._store.finish((), interaction.dump()))
