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
from bot.fronts.telegram import pastes
from bot.fronts.telegram.answering import Answering
from bot.fronts.telegram.api import Api
from bot.fronts.telegram.drawing import Pen
from bot.fronts.telegram.exchange import Exchange, read_button_id
from bot.fronts.telegram.incoming import Content, Incoming, Place, migration, user_name
from bot.fronts.telegram.lanes import Lane
from bot.fronts.telegram.patience import once_stored
from bot.fronts.telegram.progress import ProgressShow
from bot.fronts.telegram.reading import NO_COMMAND, offer, pressed, read, replied_to
from bot.fronts.telegram.refusals import Refusals
from bot.fronts.telegram.trials import is_convicted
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


class Chats:
    def __init__(
        self, app: App, api: Api, me: User, store: TelegramStore, answering: Answering, refusals: Refusals
    ) -> None:
        self._database, self._users, self._registry = app.database, app.users, app.registry
        self._api = api
        self._me = me
        self._store = store
        self._answering = answering
        self._refusals = refusals

    async def handle(self, lane: Lane) -> None:
        """Answer the update that the lane has taken, and only then drop it from the database."""
        incoming, row = lane.taken[0], None
        try:
            exchange = await self._route(incoming, lane)
            row = exchange.dump() if exchange else None
        except FrostlineError as error:
            await self._refusals.tell(incoming, str(error))
        except Exception as error:
            sent = " ".join(str(taken.update.to_dict()) for taken in lane.taken).replace("\\n", " ")
            log.error("An update failed\n%s", traceback_without(sent, error))
            await self._refusals.tell(incoming, BROKEN)
        done = [taken.id for taken in lane.taken]
        if is_convicted(incoming):
            log.error("Update %d was set aside: the process died each time it was run.", incoming.id)
            await once_stored(lambda: self._store.set_aside(done, incoming.user))
        else:
            await once_stored(lambda: self._store.finish(done, row))
        if incoming.erases:
            await once_stored(self._database.scrub)

    async def _route(self, incoming: Incoming, lane: Lane) -> Exchange | None:
        if query := incoming.update.callback_query:
            return await self._press(incoming, query)
        if not (message := incoming.message):
            return None
        if moved := migration(message):
            await once_stored(lambda: self._users.rename(user_name(moved[0]), user_name(moved[1])))
            return None
        if incoming.update.edited_message:
            return await self._edit(incoming, message)
        return await self._message(incoming, message, lane)

    async def _message(self, incoming: Incoming, message: Message, lane: Lane) -> Exchange | None:
        content, place = Content.of(message), Place.of(message)
        exchange = self._begin(incoming.user, place, content.message, Request(command=NO_COMMAND))
        if command := content.command:
            name = command.name
            await self._registry.expect(name)
            if not (name in self._registry or command.bot or place.private):
                return None  # It may be another bot's.
        else:
            self._follow(exchange, message, content)
            if not (exchange.base or place.private):
                return None
            name = exchange.base.command if exchange.base else NO_COMMAND
        long_text = name == NO_COMMAND or (name in self._registry and self._registry[name].spec.long_text)
        exchange.parts = await pastes.gather(lane, content, self._registry) if long_text else [content]
        read(exchange, replied_to(message), self._registry)
        sees_all = place.private or self._me.can_read_all_group_messages or len(exchange.parts) > 1
        may_be_cut = long_text and not sees_all and pastes.may_go_on(content)
        return await self._answer(exchange, incoming, MAY_BE_CUT if may_be_cut else "")

    def _follow(self, exchange: Exchange, message: Message, content: Content) -> None:
        """Link a plain message to the answer that waits for it, if one does."""
        user, place, replied = exchange.user, exchange.place, message.reply_to_message
        state = self._store.exchange_answered_by(user, place.chat, replied.message_id) if replied else None
        earlier, guessed = Exchange.load(state), False
        if place.private and not (earlier and earlier.follow_up):
            state = self._store.latest_exchange(user, place.chat, place.topic, FOLLOW_UP_SECONDS)
            earlier, guessed = Exchange.load(state), True
        if not (earlier and earlier.follow_up and (content.text or content.attachment)):
            return
        base = earlier.request.then(earlier.follow_up)
        # A file or an article is a new subject, not the next words of a sentence.
        if not (guessed and base.text and self._is_new_subject(content, base)):
            exchange.base, exchange.row, exchange.attachment = base, earlier.row, earlier.attachment

    def _is_new_subject(self, content: Content, base: Request) -> bool:
        wants_file = base.command in self._registry and self._registry[base.command].spec.files
        return not wants_file if content.attachment else pastes.may_go_on(content)

    async def _edit(self, incoming: Incoming, message: Message) -> Exchange | None:
        """Telegram also reports edits that leave the text as it was, and those must run nothing."""
        content = Content.of(message)
        exchange = Exchange.load(self._store.exchange_up_to(incoming.user, message.chat.id, content.message))
        if not exchange:
            return None
        parts = [content if part.message == content.message else part for part in exchange.parts]
        if parts == exchange.parts:
            return None
        exchange.parts = parts
        read(exchange, replied_to(message), self._registry)
        return await self._answer(exchange, incoming)

    async def _press(self, incoming: Incoming, query: CallbackQuery) -> Exchange | None:
        found, exchange, button, toast = read_button_id(query.data or ""), None, None, EXPIRED
        if found and query.message:
            exchange = Exchange.load(self._store.exchange(query.message.chat.id, found[0]))
        if found and exchange:
            _, version, index = found
            if not await self._may_press(exchange, incoming):
                toast = NOT_YOURS
            else:  # The second tap of a double tap finds a newer version, and does nothing.
                toast = ""
                button = dict(enumerate(exchange.buttons)).get(index) if version == exchange.version else None
        await self._refusals.acknowledge(incoming, toast)
        return (
            await self._answer(self._after(exchange, button, incoming), incoming)
            if exchange and button
            else None
        )

    async def _may_press(self, exchange: Exchange, incoming: Incoming) -> bool:
        """An anonymous admin writes as the group, but presses as a person."""
        if exchange.user != user_name(exchange.place.chat) or exchange.place.private:
            return exchange.user == incoming.user
        try:
            member = await self._api.call(
                "getChatMember", chat_id=exchange.place.chat, user_id=incoming.sender
            )
        except TelegramError:
            return False
        return bool(member.get("is_anonymous"))

    def _after(self, exchange: Exchange, button: Button, incoming: Incoming) -> Exchange:
        request = pressed(exchange.request, button, self._registry)
        if button.replace:
            return replace(exchange, request=request)
        following = self._begin(exchange.user, exchange.place, -incoming.id, request)
        return replace(following, attachment=exchange.attachment)

    def _begin(self, user: str, place: Place, origin: int, request: Request) -> Exchange:
        return Exchange(user, place, origin, f"{self._me.id}:{place.chat}:{origin}", request)

    async def _answer(self, exchange: Exchange, incoming: Incoming, note: str = "") -> Exchange | None:
        """Run the request and draw what comes of it. Returns the exchange if anything can go on from it."""
        pen, name = Pen(self._api, exchange.place, exchange.origin), exchange.request.command
        is_redrawn = bool(exchange.texts)
        exchange.version, exchange.failed = incoming.id, False
        try:
            reply = await self._reply(exchange, incoming)
        except (RateLimitedError, BusyError) as error:
            await self._refusals.tell(incoming, str(error))
            return None
        except FrostlineError as error:
            if incoming.update.callback_query:  # The answer that holds the button stays as it is.
                await pen.say(complaint(error).text)
                return None
            reply, exchange.failed = complaint(error), True
        reply.note = f"{reply.note} {note}".strip()
        await pen.draw(exchange, reply)
        # A command that acts rather than answers, such as erasing a user, leaves no row and is never rerun.
        spec = self._registry[name].spec if name in self._registry else None
        incoming.erases = bool(spec and spec.destructive)
        if (spec and spec.history) or exchange.failed or exchange.buttons or exchange.follow_up:
            return exchange
        if is_redrawn:
            await once_stored(lambda: self._store.drop_exchange(exchange.place.chat, exchange.origin))
        return None

    async def _reply(self, exchange: Exchange, incoming: Incoming) -> Reply:
        if is_convicted(incoming):
            raise FrostlineError(SET_ASIDE)
        if exchange.request.command == NO_COMMAND:
            return offer(exchange.request, self._registry)
        async with ProgressShow(self._api, exchange) as progress:
            return await self._answering.in_chat(exchange, incoming, progress.listen)
