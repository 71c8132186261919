"""Tells a sender why an update gets no answer, but never so often that the refusals are a flood."""

from telegram import Message
from telegram.constants import CallbackQueryLimit

from bot.core.errors import RateLimitedError
from bot.core.rate_limit import RateLimiter
from bot.fronts.telegram.client.api import Api
from bot.fronts.telegram.incoming import Incoming, Place
from bot.fronts.telegram.outbound.sender import Sender

PER_MINUTE = 2


class Refusals:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._rates = RateLimiter()

    async def tell(self, incoming: Incoming, reason: str) -> None:
        if query := incoming.update.inline_query:
            await self._api.attempt(
                "answerInlineQuery", inline_query_id=query.id, results=[], cache_time=0, is_personal=True
            )
            return
        if incoming.update.callback_query and not incoming.acknowledged:
            await self.acknowledge(incoming, reason)
            return
        message = incoming.update.effective_message
        if isinstance(message, Message) and self._is_due(incoming.user):
            await Sender(self._api, Place.of(message), message.message_id).say(reason)

    async def acknowledge(self, incoming: Incoming, toast: str) -> None:
        """Stop a pressed button's spinner, which can be done only once."""
        if (press := incoming.update.callback_query) and not incoming.acknowledged:
            incoming.acknowledged = True
            toast = toast[: CallbackQueryLimit.ANSWER_CALLBACK_QUERY_TEXT_LENGTH]
            await self._api.attempt("answerCallbackQuery", callback_query_id=press.id, text=toast or None)

    def _is_due(self, user: str) -> bool:
        try:
            self._rates.spend(user, PER_MINUTE)
        except RateLimitedError:
            return False
        return True
