"""The bot's place in a group: what it can see there, who the admins are, and its introduction."""

from contextlib import suppress
from dataclasses import dataclass

from telegram import ChatMember, ChatMemberAdministrator, ChatMemberOwner, User
from telegram.error import TelegramError

from bot.contract.reply import Reply
from bot.core.app import App
from bot.core.caller import Rights
from bot.core.chat.names import abilities_of, menu
from bot.core.policy.access import Access, user_name
from bot.core.scheduling.retry import retry_write
from bot.fronts.telegram.client.api import Api
from bot.fronts.telegram.incoming import Incoming, Place
from bot.fronts.telegram.outbound.sender import Sender

NOT_YOURS = "These buttons are someone else's. Send the command yourself."
CANNOT_TELL = (
    "These buttons are an anonymous admin's, whom I can recognise only if I am an admin too. "
    "Make me one, or send the command under your own name."
)

Admin = ChatMemberOwner | ChatMemberAdministrator


class Groups:
    def __init__(self, app: App, api: Api, me: User, access: Access) -> None:
        self._app, self._api, self._me, self._access = app, api, me, access

    def rights(self, chat: int, user: int) -> Rights | None:
        return _Rights(self, chat, user) if chat < 0 else None

    async def is_admin(self, chat: int, user: int) -> bool:
        """One who posts as the group is an anonymous admin."""
        return user == chat or await self._admin(chat, user) is not None

    async def refusal_to_press(self, asker: str, press: Incoming) -> str:
        """Why this press may not act for the asker; empty if it may.

        An anonymous admin writes as the group, but presses as a person. Telegram promises to say who is one
        only to a bot that is an admin itself.
        """
        if not press.group or asker != user_name(press.group):
            return "" if asker == press.user else NOT_YOURS
        if (admin := await self._admin(press.group, press.sender)) and admin.is_anonymous:
            return ""
        return NOT_YOURS if await self.is_admin(press.group, self._me.id) else CANNOT_TELL

    async def is_deaf(self, chat: int) -> bool:
        """Whether privacy mode hides mentions and plain messages here. It can change while the bot runs."""
        with suppress(TelegramError):
            self._me = await self._api.once.get_me()
        return not (self._me.can_read_all_group_messages or await self.is_admin(chat, self._me.id))

    async def advice(self, chat: int) -> str:
        """What an admin could change; empty if the bot sees everything."""
        if not await self.is_deaf(chat):
            return ""
        return (
            "Privacy mode hides mentions and plain messages from me, "
            f"so end a command with @{self._me.username}. "
            "Admins: to change that, make me an admin. I need no rights."
        )

    async def introduce(self, joined: Incoming) -> None:
        """Once for each group, though Telegram announces a join twice, and again after an upgrade."""
        chat = joined.sender
        await retry_write(lambda: self._access.store.count(joined.user, joined.known_as, 0, 0))
        if self._access.store.flags(chat).greeted:
            return
        tasks = menu(self._app.registry, await abilities_of(self._app.engine), private=False)
        lines = [f"/{name}@{self._me.username} — {summary}" for name, summary in tasks.items()]
        text = "\n".join(
            [
                "Hello, I am Frostline. I help with writing.",
                "",
                *lines[:12],
                "",
                "Put the text after a command, or send the command as a reply to a message. "
                "Reply to an answer of mine to have it changed.",
            ]
        )
        await Sender(self._api, Place(chat)).say(Reply(text, note=await self.advice(chat)))
        await retry_write(lambda: self._access.store.set_flags(chat, {"greeted": True}))

    async def migrate(self, old: int, new: int) -> None:
        """The group has become a supergroup. Telegram says so twice, and twice does no harm."""
        await self._access.store.move(old, new)
        await self._app.users.rename(user_name(old), user_name(new))

    async def _admin(self, chat: int, user: int) -> Admin | None:
        """getChatMember is sure only for a bot that is an admin. The list omits anonymous admins."""
        with suppress(TelegramError):
            if isinstance(member := await self._api.bot.get_chat_member(chat, user), Admin):
                return member
            if member.status == ChatMember.MEMBER:
                return None
        with suppress(TelegramError):
            for member in await self._api.bot.get_chat_administrators(chat):
                if member.user.id == user and isinstance(member, Admin):
                    return member
        return None


@dataclass(frozen=True, slots=True)
class _Rights:
    groups: Groups
    chat: int
    user: int

    async def is_admin(self) -> bool:
        return await self.groups.is_admin(self.chat, self.user)

    async def is_deaf(self) -> bool:
        return await self.groups.is_deaf(self.chat)
