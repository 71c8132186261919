"""Tells a sender why an update gets no answer, but never so often that the refusals are a flood."""

from contextlib import suppress

from telegram import InlineQueryResultsButton, Message
from telegram.constants import CallbackQueryLimit
from telegram.error import TelegramError

from bot.contract.reply import Reply
from bot.core.policy.rate_limit import RateLimiter
from bot.fronts.telegram.client.api import Api
from bot.fronts.telegram.incoming import Incoming, Place
from bot.fronts.telegram.outbound.articles import article
from bot.fronts.telegram.outbound.layout import as_one
from bot.fronts.telegram.outbound.sender import Sender

PER_MINUTE = 2
OPEN_THE_CHAT = InlineQueryResultsButton("I cannot answer here. Open the chat", start_parameter="inline")


class Refusals:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._rates = RateLimiter()

    async def tell(self, incoming: Incoming, reason: str) -> None:
        update, message = incoming.update, incoming.update.effective_message
        with suppress(TelegramError):
            if update.inline_query:
                await self._api.once.answer_inline_query(
                    update.inline_query.id, [], cache_time=0, is_personal=True, button=OPEN_THE_CHAT
                )
            elif update.callback_query and not incoming.acknowledged:
                await self.acknowledge(incoming, reason)
            elif not (isinstance(message, Message) and self._rates.allows(incoming.user, PER_MINUTE)):
                return
            elif message.guest_query_id:
                result = article("0", "Refused", as_one(Reply(reason)))
                await self._api.once.answer_guest_query(message.guest_query_id, result)
            else:
                await Sender(self._api, Place.of(message), message.message_id).say(Reply(reason))

    async def acknowledge(self, incoming: Incoming, toast: str = "") -> None:
        """Stop a pressed button's spinner, which can be done only once."""
        if (press := incoming.update.callback_query) and not incoming.acknowledged:
            incoming.acknowledged = True
            toast = toast[: CallbackQueryLimit.ANSWER_CALLBACK_QUERY_TEXT_LENGTH]
            with suppress(TelegramError):
                await self._api.once.answer_callback_query(press.id, toast or None)
