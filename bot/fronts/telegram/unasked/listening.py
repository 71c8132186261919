"""Hands plain messages to plugins' listeners. A group's are never stored on the way."""

import logging
from functools import partial

from telegram.error import TelegramError

from bot.contract.reply import Reply
from bot.contract.request import Request
from bot.core.caller import Caller
from bot.core.policy.access import user_name
from bot.fronts.telegram.inbound.parse import describe_replied
from bot.fronts.telegram.inbound.runner import Runner
from bot.fronts.telegram.incoming import Content, Incoming, Place
from bot.fronts.telegram.interaction import Interaction
from bot.fronts.telegram.services import TelegramServices
from bot.fronts.telegram.unasked.courier import TelegramCourier

log = logging.getLogger(__name__)


class TelegramListeners:
    def __init__(self, services: TelegramServices, runner: Runner) -> None:
        self._listeners, self._api, self._me = services.app.listeners, services.api, services.me
        self._runner, self._courier = runner, TelegramCourier(services)

    def may_hear(self, incoming: Incoming, content: Content | None = None) -> bool:
        """Other bots are not heard, or two could answer each other for ever."""
        message, content = incoming.update.message, content or incoming.content
        if not (message and content and content.text) or content.command or incoming.is_from_bot:
            return False
        return self._listeners.may_hear(content.text, user_name(message.chat.id), private=message.chat.id > 0)

    async def hear(self, incoming: Incoming, content: Content | None = None) -> bool:
        """Whether a listener answered. `content` stands for the message's own, if that began a paste."""
        message, content = incoming.update.message, content or incoming.content
        if not (message and content and self.may_hear(incoming, content)):
            return False
        place, replied = Place.of(message), describe_replied(message, self._me)
        heard = Interaction(incoming.user, place, content.message, "", Request(command=""), replied=replied)
        caller = self._runner.caller(heard, incoming)
        return await self._listeners.hear(
            content.text, content.marks, caller, partial(self._deliver, caller, heard)
        )

    async def _deliver(self, caller: Caller, heard: Interaction, request: Request, reply: Reply) -> None:
        try:
            await self._courier.post(caller, heard.place, request, reply, heard.origin)
        except TelegramError as error:
            log.warning("A listener's reply could not be delivered. %s", self._api.describe(error))
