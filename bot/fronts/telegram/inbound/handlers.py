"""Answers a stored update: a message, an edit or a press of a button."""

import logging
from dataclasses import replace

from telegram import CallbackQuery, Message, User
from telegram.error import TelegramError

from bot.contract.reply import Button, Reply
from bot.contract.request import Request
from bot.core.app import App
from bot.core.chat import complaint
from bot.core.errors import BusyError, RateLimitedError
from bot.core.logs import traceback_without
from bot.fronts.telegram.client.api import Api
from bot.fronts.telegram.client.retry import retry_write
from bot.fronts.telegram.inbound import pastes
from bot.fronts.telegram.inbound.admission import Admission
from bot.fronts.telegram.inbound.parse import NO_COMMAND, offer, pressed, read, replied_to
from bot.fronts.telegram.inbound.quarantine import is_poison
from bot.fronts.telegram.inbound.sender_queues import SenderQueue
from bot.fronts.telegram.incoming import Content, Incoming, Place, migration, user_name
from bot.fronts.telegram.interaction import Interaction, read_button_id
from bot.fronts.telegram.outbound.progress import ProgressShow
from bot.fronts.telegram.outbound.refusals import Refusals
from bot.fronts.telegram.outbound.sender import Sender
from bot.store.telegram import TelegramStore
from engine import FrostlineError

log = logging.getLogger(__name__)

FOLLOW_UP_SECONDS = 3600
"""Later than this, a plain message goes on from an answer only if it replies to it."""

EXPIRED = "This button has expired. Send the command again."
NOT_YOURS = "These buttons are someone else's. Send the command yourself."
SET_ASIDE = "This request stopped the bot each time it was tried, so it has been set aside."
BROKEN = "That could not be answered. The operator's log has the details."
MAY_BE_CUT = (
    "In a group I see only the first message of a long paste. Send a .txt file, or write to me in private."
)


class Handlers:
    def __init__(
        self, app: App, api: Api, me: User, store: TelegramStore, admission: Admission, refusals: Refusals
    ) -> None:
        self._database, self._users, self._registry = app.database, app.users, app.registry
        self._api = api
        self._me = me
        self._store = store
        self._admission = admission
        self._refusals = refusals

    async def handle(self, queue: SenderQueue) -> None:
        """Answer the update that the queue has taken, and only then drop it from the database."""
        incoming, row = queue.taken[0], None
        try:
            interaction = await self._route(incoming, queue)
            row = interaction.dump() if interaction else None
        except FrostlineError as error:
            await self._refusals.tell(incoming, str(error))
        except Exception as error:
            sent = " ".join(str(taken.update.to_dict()) for taken in queue.taken).replace("\\n", " ")
            log.error("An update failed\n%s", traceback_without(sent, error))
            await self._refusals.tell(incoming, BROKEN)
        done = [taken.id for taken in queue.taken]
        if is_poison(incoming):
            log.error("Update %d was set aside: the process died each time it was run.", incoming.id)
            await retry_write(lambda: self._store.set_aside(done, incoming.user))
        else:
            await retry_write(lambda: self._store.finish(done, row))
        if incoming.erases:
            await retry_write(self._database.scrub)

    async def _route(self, incoming: Incoming, queue: SenderQueue) -> Interaction | None:
        if query := incoming.update.callback_query:
            return await self._press(incoming, query)
        if not (message := incoming.message):
            return None
        if moved := migration(message):
            await retry_write(lambda: self._users.rename(user_name(moved[0]), user_name(moved[1])))
            return None
        if incoming.update.edited_message:
            return await self._edit(incoming, message)
        return await self._message(incoming, message, queue)

    async def _message(self, incoming: Incoming, message: Message, queue: SenderQueue) -> Interaction | None:
        content, place = Content.of(message), Place.of(message)
        interaction = self._begin(incoming.user, place, content.message, Request(command=NO_COMMAND))
        if command := content.command:
            name = command.name
            await self._registry.expect(name)
            if not (name in self._registry or command.bot or place.private):
                return None  # It may be another bot's.
        else:
            self._follow(interaction, message, content)
            if not (interaction.base or place.private):
                return None
            name = interaction.base.command if interaction.base else NO_COMMAND
        long_text = name == NO_COMMAND or (name in self._registry and self._registry[name].spec.long_text)
        interaction.parts = await pastes.gather(queue, content, self._registry) if long_text else [content]
        read(interaction, replied_to(message), self._registry)
        sees_all = place.private or self._me.can_read_all_group_messages or len(interaction.parts) > 1
        may_be_cut = long_text and not sees_all and pastes.may_go_on(content)
        return await self._answer(interaction, incoming, MAY_BE_CUT if may_be_cut else "")

    def _follow(self, interaction: Interaction, message: Message, content: Content) -> None:
        """Link a plain message to the answer that waits for it, if one does."""
        user, place, replied = interaction.user, interaction.place, message.reply_to_message
        state = self._store.interaction_answered_by(user, place.chat, replied.message_id) if replied else None
        earlier, guessed = Interaction.load(state), False
        if place.private and not (earlier and earlier.follow_up):
            state = self._store.latest_interaction(user, place.chat, place.topic, FOLLOW_UP_SECONDS)
            earlier, guessed = Interaction.load(state), True
        if not (earlier and earlier.follow_up and (content.text or content.attachment)):
            return
        base = earlier.request.then(earlier.follow_up)
        # A file or an article is a new subject, not the next words of a sentence.
        if not (guessed and base.text and self._is_new_subject(content, base)):
            interaction.base, interaction.row, interaction.attachment = base, earlier.row, earlier.attachment

    def _is_new_subject(self, content: Content, base: Request) -> bool:
        wants_file = base.command in self._registry and self._registry[base.command].spec.files
        return not wants_file if content.attachment else pastes.may_go_on(content)

    async def _edit(self, incoming: Incoming, message: Message) -> Interaction | None:
        """Telegram also reports edits that leave the text as it was, and those must run nothing."""
        content = Content.of(message)
        interaction = Interaction.load(
            self._store.interaction_up_to(incoming.user, message.chat.id, content.message)
        )
        if not interaction:
            return None
        parts = [content if part.message == content.message else part for part in interaction.parts]
        if parts == interaction.parts:
            return None
        interaction.parts = parts
        read(interaction, replied_to(message), self._registry)
        return await self._answer(interaction, incoming)

    async def _press(self, incoming: Incoming, query: CallbackQuery) -> Interaction | None:
        found, interaction, button, toast = read_button_id(query.data or ""), None, None, EXPIRED
        if found and query.message:
            interaction = Interaction.load(self._store.interaction(query.message.chat.id, found[0]))
        if found and interaction:
            _, version, index = found
            if not await self._may_press(interaction, incoming):
                toast = NOT_YOURS
            else:  # The second tap of a double tap finds a newer version, and does nothing.
                toast = ""
                button = (
                    dict(enumerate(interaction.buttons)).get(index)
                    if version == interaction.version
                    else None
                )
        await self._refusals.acknowledge(incoming, toast)
        return (
            await self._answer(self._after(interaction, button, incoming), incoming)
            if interaction and button
            else None
        )

    async def _may_press(self, interaction: Interaction, incoming: Incoming) -> bool:
        """An anonymous admin writes as the group, but presses as a person."""
        if interaction.user != user_name(interaction.place.chat) or interaction.place.private:
            return interaction.user == incoming.user
        try:
            member = await self._api.call(
                "getChatMember", chat_id=interaction.place.chat, user_id=incoming.sender
            )
        except TelegramError:
            return False
        return bool(member.get("is_anonymous"))

    def _after(self, interaction: Interaction, button: Button, incoming: Incoming) -> Interaction:
        request = pressed(interaction.request, button, self._registry)
        if button.replace:
            return replace(interaction, request=request)
        following = self._begin(interaction.user, interaction.place, -incoming.id, request)
        return replace(following, attachment=interaction.attachment)

    def _begin(self, user: str, place: Place, origin: int, request: Request) -> Interaction:
        return Interaction(user, place, origin, f"{self._me.id}:{place.chat}:{origin}", request)

    async def _answer(
        self, interaction: Interaction, incoming: Incoming, note: str = ""
    ) -> Interaction | None:
        """Run the request and draw what comes of it. Returns the interaction if it can go on."""
        sender, name = Sender(self._api, interaction.place, interaction.origin), interaction.request.command
        is_redrawn = bool(interaction.texts)
        interaction.version, interaction.failed = incoming.id, False
        try:
            reply = await self._reply(interaction, incoming)
        except (RateLimitedError, BusyError) as error:
            await self._refusals.tell(incoming, str(error))
            return None
        except FrostlineError as error:
            if incoming.update.callback_query:  # The answer that holds the button stays as it is.
                await sender.say(complaint(error).text)
                return None
            reply, interaction.failed = complaint(error), True
        reply.note = f"{reply.note} {note}".strip()
        await sender.draw(interaction, reply)
        # A command that acts rather than answers, such as erasing a user, leaves no row and is never rerun.
        spec = self._registry[name].spec if name in self._registry else None
        incoming.erases = bool(spec and spec.destructive)
        if (spec and spec.history) or interaction.failed or interaction.buttons or interaction.follow_up:
            return interaction
        if is_redrawn:
            await retry_write(
                lambda: self._store.drop_interaction(interaction.place.chat, interaction.origin)
            )
        return None

    async def _reply(self, interaction: Interaction, incoming: Incoming) -> Reply:
        if is_poison(incoming):
            raise FrostlineError(SET_ASIDE)
        if interaction.request.command == NO_COMMAND:
            return offer(interaction.request, self._registry)
        async with ProgressShow(self._api, interaction) as progress:
            return await self._admission.in_chat(interaction, incoming, progress.listen)
