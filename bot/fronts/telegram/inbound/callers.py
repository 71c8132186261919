"""An update's sender as the core's `Caller`."""

from dataclasses import replace

from telegram import User

from bot.core.caller import Address, Caller
from bot.core.config import Telegram
from bot.core.policy.access import user_name
from bot.fronts.telegram.inbound.groups import Groups
from bot.fronts.telegram.incoming import Incoming
from bot.fronts.telegram.interaction import Interaction

ANONYMOUS = "telegram:anonymous"
"""The one share of all who post as a chat, since one person can make any number of chats."""


def front_name(me: User) -> str:
    """What stored jobs call this bot. Another bot could not reach its chats."""
    return f"telegram:{me.id}"


class Callers:
    def __init__(self, settings: Telegram, me: User, groups: Groups) -> None:
        self._per_minute, self._front, self._groups = settings.requests_per_minute, front_name(me), groups

    def elsewhere(self, incoming: Incoming) -> Caller:
        """Where others see the answer, and nothing can go on from it."""
        # A backlog built up at the pace of the downtime, not of its users.
        per_minute = self._per_minute if incoming.crash_count is None else 0
        share = ANONYMOUS if incoming.sender < 0 else ""
        return Caller(incoming.user, private=False, per_minute=per_minute, name=incoming.name, share=share)

    def in_chat(self, incoming: Incoming, interaction: Interaction) -> Caller:
        place, press = interaction.place, incoming.update.callback_query
        caller = replace(
            self.elsewhere(incoming),
            private=place.private,
            chat=True,
            replied=interaction.replied,
            address=Address("" if place.direct else self._front, user_name(place.chat), place.thread),
            rights=self._groups.rights(place.chat, incoming.sender),
            cause=f"{place.chat}:{-incoming.id if press else interaction.origin}",
        )
        if interaction.user == incoming.user:
            return caller
        # An anonymous admin writes as the group, but presses as a person, whose name must not show.
        return replace(caller, user=interaction.user, name="", share=ANONYMOUS)
