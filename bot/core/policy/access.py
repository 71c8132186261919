"""Access control for Telegram's users: the config's lists, and the owner's decisions over them."""

import logging
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal, cast, get_args

from bot.core.config import Config
from bot.store import Database
from bot.store.access import DAY_SECONDS, USAGE_DAYS, AccessStore, Flags, Usage
from engine import InputError

log = logging.getLogger(__name__)

Mode = Literal["open", "approval", "listed"]
Standing = Literal["owner", "allowed", "visitor", "waiting", "stranger", "banned"]
"""A visitor is let in only because access is open. One who is waiting has asked for approval."""

MODES: dict[Mode, str] = {
    "open": "anyone may use the bot",
    "approval": "a stranger's request goes to the owners",
    "listed": "only those already allowed may use the bot",
}
_PREFIX = "telegram:"


def user_name(sender: int) -> str:
    """What the core calls a Telegram user, or a chat."""
    return f"{_PREFIX}{sender}"


@dataclass(frozen=True, slots=True)
class Member:
    """A person or a group, as the owner sees them."""

    id: int
    standing: Standing
    usage: Usage | None

    def __str__(self) -> str:
        line = f"{self.id} {self.usage.name}" if self.usage else str(self.id)
        line += " (a group or channel)" if self.id < 0 else ""
        line += "" if self.standing == "visitor" else f" [{self.standing}]"
        if not (self.usage and self.usage.requests):
            return line
        requests, last = self.usage.requests, datetime.fromtimestamp(self.usage.last_day * DAY_SECONDS, UTC)
        counted = "1 request" if requests == 1 else f"{requests:,} requests"
        return f"{line}: {counted}, {self.usage.seconds:,.0f} s, last on {last:%Y-%m-%d}"


class Access:
    """The one place that decides who is served. Each change returns the sentence that confirms it."""

    def __init__(self, config: Config, database: Database) -> None:
        self._settings = config.telegram
        self.store = AccessStore(database)
        lists = sorted({*self._settings.allowed_users}), sorted({*self._settings.allowed_groups})
        self._lists = str(lists)
        self._implied_mode: Mode = "listed" if any(lists) else "open"

    @property
    def mode(self) -> Mode:
        """An order to open the bot holds only while the config's lists stay as they were then."""
        mode, lists = self.store.mode() or (self._implied_mode, self._lists)
        return self._implied_mode if mode == "open" and lists != self._lists else cast(Mode, mode)

    async def start(self) -> None:
        """Drop an order that the config has overtaken, and log who is served."""
        if (order := self.store.mode()) and order[0] != self.mode:
            log.warning("The config's lists have changed since an owner opened the bot, so they hold again.")
            await self.store.drop_mode()
        if self.mode == "open" != self._implied_mode:
            log.warning(
                "An owner has opened the bot to anyone, despite the config's lists. /access closes it."
            )
        else:
            log.info("Access is %s: %s.", self.mode, MODES[self.mode])

    def is_owner(self, who: int) -> bool:
        return who in self._settings.owners

    def admits(self, sender: int, group: int | None = None) -> bool:
        """Whether the sender may be served, in that group if one is given."""
        own = self.standing(sender)
        if own in ("owner", "banned"):
            return own == "owner"
        flags = self.store.flags(group) if group else Flags()
        if flags.banned:
            return False
        return (
            own in ("allowed", "visitor")
            or flags.allowed
            or self._is_among(group, self._settings.allowed_groups)
        )

    def standing(self, who: int) -> Standing:
        return self._standing(who, self.store.flags(who), self.mode)

    async def members(self) -> list[Member]:
        """Those who wait for approval, then the heaviest users, then the rest of those decided on."""
        usage = {int(one.user.removeprefix(_PREFIX)): one for one in await self.store.usage()}
        flags, mode, settings = await self.store.all_flags(), self.mode, self._settings
        known = dict.fromkeys([*usage, *flags, *settings.allowed_users, *settings.allowed_groups])
        members = [
            Member(who, self._standing(who, flags.get(who, Flags()), mode), usage.get(who)) for who in known
        ]
        return sorted(members, key=lambda member: member.standing != "waiting")

    def summary(self, members: list[Member]) -> str:
        requests = [member.usage.requests for member in members if member.usage and member.usage.requests]
        return (
            f"Access is {self.mode}: {MODES[self.mode]}.\n"
            f"In the last {USAGE_DAYS} days: {len(requests):,} users, {sum(requests):,} requests."
        )

    async def set_mode(self, mode: str) -> str:
        if mode not in get_args(Mode):
            raise InputError(f"Access is one of: {', '.join(MODES)}.")
        await self.store.set_mode(mode, self._lists)
        return f"Access is now {mode}: {MODES[self.mode]}."

    async def allow(self, who: int) -> str:
        await self.store.set_flags(who, {"allowed": True, "banned": False, "asked": False})
        return f"Everyone may use the bot in the group {who}." if who < 0 else f"{who} may use the bot."

    async def ban(self, who: int) -> str:
        if self.is_owner(who):
            raise InputError(f"{who} is an owner. Take the id out of `telegram.owners` first.")
        await self.store.set_flags(who, {"banned": True, "asked": False})
        return f"{who} is banned."

    async def unban(self, who: int) -> str:
        if not self.store.flags(who).banned:
            raise InputError(f"{who} is not banned.")
        await self.store.set_flags(who, {"banned": False})
        return f"{who} is no longer banned{'' if self.admits(who) else ', but has not been allowed in'}."

    def _standing(self, who: int, flags: Flags, mode: Mode) -> Standing:
        if self.is_owner(who):
            return "owner"
        if flags.banned:
            return "banned"
        if flags.allowed or self._is_among(who, self._settings.allowed_users + self._settings.allowed_groups):
            return "allowed"
        if mode == "open":
            return "visitor"
        return "waiting" if flags.asked else "stranger"

    def _is_among(self, who: int | None, listed: list[int]) -> bool:
        return who is not None and any(one in listed for one in self.store.ids(who))


def read_id(typed: str) -> int:
    if not re.fullmatch(r"-?[1-9][0-9]{0,15}", typed := typed.strip().removeprefix(_PREFIX)):
        raise InputError("Give one numeric id, as the list of users shows it. A name can change hands.")
    return int(typed)
