"""Writes to a chat on the bot's own initiative. Implements the job runner's `Courier`."""

import logging
import secrets
from dataclasses import replace

from telegram.error import BadRequest, Forbidden, TelegramError

from bot.contract.reply import Reply
from bot.contract.request import Request
from bot.core.caller import Caller
from bot.core.jobs.runner import ChatGoneError
from bot.core.policy.access import read_id
from bot.fronts.telegram.client.retry import retry_write
from bot.fronts.telegram.inbound.groups import Groups
from bot.fronts.telegram.incoming import Place
from bot.fronts.telegram.interaction import Interaction
from bot.fronts.telegram.outbound.sender import Sender
from bot.fronts.telegram.services import TelegramServices
from engine import UnavailableError

log = logging.getLogger(__name__)

MAX_UPDATE_ID = 2**53


class TelegramCourier:
    def __init__(self, services: TelegramServices, groups: Groups) -> None:
        self._api, self._store, self._access, self._groups = (
            services.api,
            services.store,
            services.access,
            groups,
        )

    def admit(self, caller: Caller) -> Caller | None:
        user, chat = read_id(caller.user), read_id(caller.room)
        if not self._access.admits(user, chat if chat < 0 else None):
            return None
        return replace(caller, rights=self._groups.rights(chat, user))

    async def deliver(self, caller: Caller, request: Request, reply: Reply) -> None:
        place = Place(read_id(caller.room), caller.address.thread if caller.address else None)
        try:
            await self.post(caller.user, place, request, reply)
        except Forbidden:
            raise ChatGoneError from None
        except BadRequest as error:  # To try again would not help, and the topic may be all that is gone.
            if "chat not found" in error.message.lower():
                raise ChatGoneError from None
            if place.topic:
                await self.deliver(
                    replace(caller, address=caller.address and replace(caller.address, thread=None)),
                    request,
                    reply,
                )
            else:
                log.warning("A stored job's reply was refused. %s", self._api.describe(error))
        except TelegramError as error:
            raise UnavailableError(self._api.describe(error)) from None

    async def post(self, user: str, place: Place, request: Request, reply: Reply, answering: int = 0) -> None:
        """Send a reply whose buttons work, perhaps in answer to a message. Raises `TelegramError`."""
        origin = -MAX_UPDATE_ID - secrets.randbelow(MAX_UPDATE_ID)  # No message's or press's.
        interaction = Interaction(user, place, origin, secrets.token_hex(8), request, unasked=not answering)
        await Sender(self._api, place, answering).deliver(interaction, reply)
        if interaction.buttons or interaction.follow_up:
            await retry_write(lambda: self._store.finish((), interaction.dump()))
