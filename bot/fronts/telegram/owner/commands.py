"""The owner's commands. They are the front's own, so no other front or plugin can reach them."""

import re
from collections.abc import Callable

from telegram import Message, User

from bot.contract.reply import Button, Mark, Reply
from bot.core.policy.access import MODES, read_id, user_name
from bot.fronts.telegram.incoming import Incoming, Place
from bot.fronts.telegram.interaction import Interaction
from bot.fronts.telegram.outbound.sender import Sender
from bot.fronts.telegram.owner.gate import PRIVATE, decision_buttons
from bot.fronts.telegram.services import TelegramServices
from engine import InputError

PAGE_SIZE = 20
MAX_DECISIONS = 5
SUMMARIES = {
    "users": "See who uses the bot, and how much.",
    "access": "Choose who may: anyone, by approval, or listed only.",
    "allow": "Let in an id, or the whole group where you send this.",
    "ban": "Stop an id from using the bot.",
    "unban": "Lift a ban.",
    "erase": "Erase all that is stored about an id.",
}
WELCOME = "The owner has let you in. /start shows what I can do."
ADVICE = f"As an owner you also have {', '.join(f'/{name}' for name in SUMMARIES)}."


class OwnerCommands:
    def __init__(self, services: TelegramServices, stop: Callable[[int], None]) -> None:
        """`stop` cancels what a sender has running, and drops what they have waiting."""
        self._app, self._access, self._me = services.app, services.access, services.me
        self._api, self._stop = services.api, stop

    def offers(self, name: str, sender: int) -> bool:
        """A plugin that has the name keeps it."""
        return name in SUMMARIES and self._access.is_owner(sender) and name not in self._app.registry

    async def run(self, interaction: Interaction, incoming: Incoming) -> Reply:
        name, text = interaction.request.command, interaction.request.text.strip()
        if name == "users":
            if not interaction.place.private:
                raise InputError("Others would see the answer here. Send /users in a private chat.")
            return await self._users(int(text) if text.isdecimal() and len(text) < 9 else 1)
        if name == "access":
            return await self._choose_mode(text.lower())
        who = read_id(text) if text else _target(name, incoming, self._me)
        if isinstance(who, Reply):
            return who
        if name == "allow":
            return Reply(await self._let_in(who))
        if name == "unban":
            return Reply(await self._access.unban(who))
        if name == "ban":
            done = await self._access.ban(who)
            self._stop(who)
            return Reply(done)
        return await self._erase(who, interaction.request.options.get("confirm"), incoming)

    async def _let_in(self, who: int) -> str:
        """Allow the id, and tell them if they were waiting."""
        was_waiting = self._access.standing(who) == "waiting"
        done = await self._access.allow(who)
        if was_waiting:
            await Sender(self._api, Place(who)).say(Reply(WELCOME))
        return done

    async def _users(self, page: int) -> Reply:
        members = await self._access.members()
        start = (max(page, 1) - 1) * PAGE_SIZE
        shown, text, marks = members[start : start + PAGE_SIZE], self._access.summary(members) + "\n", []
        for member in shown:  # A tap copies code.
            marks.append(Mark(start=len(text) + 1, end=len(text) + 1 + len(str(member.id)), kind="code"))
            text += f"\n{member}"
        waiting = [member.id for member in shown if member.standing == "waiting"][:MAX_DECISIONS]
        turns = [Button("‹ Back", text=str(page - 1))] if page > 1 else []
        if start + PAGE_SIZE < len(members):
            turns.append(Button("More ›", text=str(page + 1)))
        return Reply(
            text, marks=marks, buttons=[*(decision_buttons(who, listed=True) for who in waiting), turns]
        )

    async def _choose_mode(self, mode: str) -> Reply:
        if mode:
            await self._access.set_mode(mode)
        current = self._access.mode
        choices = [Button(name.capitalize(), text=name, selected=name == current) for name in MODES]
        note = "" if current == "open" else "Earlier users need /allow too. /users lists their ids."
        return Reply(f"Access is {current}: {MODES[current]}.", note=note, buttons=[choices])

    async def _erase(self, who: int, confirmed: bool | None, incoming: Incoming) -> Reply:
        if confirmed is None:
            answers = [
                Button(label, text=str(who), options={"confirm": yes})
                for label, yes in (("Erase", True), ("Keep", False))
            ]
            return Reply(f"Erase the history, styles and settings of {who}, for good?", buttons=[answers])
        if not confirmed:
            return Reply("Nothing was erased.")
        if who != incoming.sender:
            self._stop(who)
        await self._app.services.erase_user(user_name(who))
        incoming.erases = True
        return Reply(f"All that was stored about {who} is erased.")


def _target(name: str, incoming: Incoming, me: User) -> int | Reply:
    """Whom an order with no id is about; or, where there is any doubt, a question."""
    message, group = incoming.message, incoming.group
    replied = message.reply_to_message if message else None
    if replied and not replied.forum_topic_created:  # Every message in a topic replies to its opening.
        if who := _subject(replied, group, me):
            return who
    elif group and name in ("allow", "unban") and not (message and message.external_reply):
        return group
    how = f"Give the id, as in /{name} 12345, or reply in a group to a message sent under their own name."
    if not group:
        raise InputError(f"Say whom. {how} /users lists the ids.")
    whole = Button(f"{name.capitalize()} this whole group", text=str(group))
    return Reply(f"Whom do you mean? {how}", buttons=[[whole]])


def _subject(replied: Message, group: int | None, me: User) -> int | None:
    """The one person or channel that a message is from, or that the bot's refusal names."""
    who, author = None, replied.from_user
    if replied.sender_chat:  # Every comment replies to the post that a channel forwarded.
        who = None if replied.is_automatic_forward else replied.sender_chat.id
    elif author == me:
        named = re.fullmatch(rf"{PRIVATE} (-?\d+)\.", replied.text or "")
        who = read_id(named[1]) if named else None
    elif group and author and not author.is_bot:
        who = author.id
    return None if who == group else who  # That would be an anonymous admin.
