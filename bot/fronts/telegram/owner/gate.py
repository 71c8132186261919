"""What happens to those whom `Access` does not admit: a refusal, or a request to the owners."""

import logging

from telegram.error import TelegramError

from bot.contract.reply import Button, Reply
from bot.contract.request import Request
from bot.core.policy.access import user_name
from bot.core.policy.rate_limit import RateLimiter
from bot.core.scheduling.retry import retry_write
from bot.fronts.telegram.incoming import Incoming, Place
from bot.fronts.telegram.interaction import Interaction
from bot.fronts.telegram.outbound.sender import Sender
from bot.fronts.telegram.services import TelegramServices

log = logging.getLogger(__name__)

MAX_REQUESTS_PER_MINUTE = 10
"""From all strangers together, so that a crowd cannot flood the owners."""

BANNED = "The owner has not let you use this bot."
PRIVATE = "This bot is private. To use it, ask its operator to allow the id"
ASKED = "This bot is private. I have asked its owner to let you in."
CROWDED = "This bot is private, and many are asking to be let in. Try again in a few minutes."


class AccessGate:
    def __init__(self, services: TelegramServices) -> None:
        self._owners = services.app.config.telegram.owners
        self._api, self._access = services.api, services.access
        self._store, self._refusals = services.store, services.refusals
        self._rates = RateLimiter()
        self._asking: set[int] = set()

    async def turn_away(self, incoming: Incoming) -> None:
        """An inline query is sent at every letter, so it never asks."""
        who, reason = incoming.sender, ASKED
        standings = [self._access.standing(one) for one in (who, incoming.group or who)]
        if "banned" in standings:
            reason = BANNED
        elif self._access.mode != "approval" or incoming.update.inline_query:
            reason = f"{PRIVATE} {who}."
        elif standings[0] == "stranger" and who not in self._asking and not await self._ask(incoming):
            reason = CROWDED
        await self._refusals.tell(incoming, reason)

    async def _ask(self, incoming: Incoming) -> bool:
        if not self._rates.allows("", MAX_REQUESTS_PER_MINUTE):
            return False
        who, name = incoming.sender, incoming.known_as
        self._asking.add(who)
        try:
            await retry_write(lambda: self._access.store.count(incoming.user, name, 0, 0))
            await retry_write(lambda: self._access.store.set_flags(who, {"asked": True}))
        finally:
            self._asking.discard(who)
        asks = "I was asked to serve the group" if who < 0 else "Someone asks to use the bot"
        question = Reply(f"{asks}: {name}, id {who}.", buttons=[decision_buttons(who)])
        for owner in self._owners:
            await self._put(question, owner, incoming.id)
        return True

    async def _put(self, question: Reply, owner: int, update_id: int) -> None:
        place = Place(owner)
        interaction = Interaction(user_name(owner), place, -update_id, "", Request(command="users"))
        try:
            await Sender(self._api, place).deliver(interaction, question)
        except TelegramError as error:
            problem = self._api.describe(error)
            log.warning("Owner %d was not told of a request, and must /start the bot. %s", owner, problem)
        else:
            await retry_write(lambda: self._store.finish((), interaction.dump()))


def decision_buttons(who: int, *, listed: bool = False) -> list[Button]:
    """In a list, they say whom they are about and leave the list standing."""
    return [
        Button(f"{label} {who}" if listed else label, command=name, text=str(who), replace=not listed)
        for label, name in (("Allow", "allow"), ("Decline", "ban"))
    ]
