"""Finds the interaction that a stored update begins or goes on with: a message, an edit or a press."""

from collections import deque
from dataclasses import replace

from telegram import CallbackQuery, Message

from bot.contract.reply import Button
from bot.contract.request import Request
from bot.core.chat.answer import NO_COMMAND, RECENT_SECONDS
from bot.core.chat.offers import pressed
from bot.fronts.telegram.inbound import pastes
from bot.fronts.telegram.inbound.parse import Parser, can_take, describe_replied, spec_of
from bot.fronts.telegram.inbound.sender_queues import Turn
from bot.fronts.telegram.incoming import Content, Incoming, Place
from bot.fronts.telegram.interaction import Interaction, read_button_id
from bot.fronts.telegram.outbound.keyboard import MORE_INDEX
from bot.fronts.telegram.outbound.sender import Sender
from bot.fronts.telegram.owner.commands import OwnerCommands
from bot.fronts.telegram.services import TelegramServices
from bot.fronts.telegram.unasked.courier import TelegramCourier
from bot.fronts.telegram.unasked.listening import TelegramListeners

EXPIRED = "This button has expired. Send the command again."


class Handlers:
    def __init__(
        self, services: TelegramServices, owner: OwnerCommands, listeners: TelegramListeners
    ) -> None:
        self._registry, self._me, self._store = services.app.registry, services.me, services.store
        self._access, self._refusals = services.access, services.refusals
        self._groups, self._courier = services.groups, TelegramCourier(services)
        self._owner, self._listeners = owner, listeners
        self._api, self._parser = services.api, Parser(services.app.services, services.me)
        self._albums: deque[str] = deque(maxlen=100)

    async def route(self, turn: Turn) -> Interaction | None:
        """The interaction with the request to run, or None if there is nothing to run."""
        incoming = turn.taken[0]
        message, content = incoming.message, incoming.content
        if incoming.left:
            await self._courier.leave(incoming.sender)
        elif incoming.discarded or not self._access.admits(incoming.sender, incoming.group):
            pass  # The owner has decided so since it was stored.
        elif incoming.joined:
            await self._groups.introduce(incoming)
        elif query := incoming.update.callback_query:
            routed = Interaction.load(self._store.route(incoming.id))
            return routed or await self._press(incoming, query, turn)
        elif message and content and incoming.update.edited_message:
            await turn.wait_for()
            return await self._edit(incoming, message, content)
        elif message and content and not self._repeats_album(message, content):
            return await self._message(incoming, message, content, turn)
        return None

    def _repeats_album(self, message: Message, content: Content) -> bool:
        """An album's pictures arrive one by one, and one answer is enough."""
        if not (message.media_group_id and content.medium):
            return False
        is_seen = message.media_group_id in self._albums
        self._albums.append(message.media_group_id)
        return is_seen and not content.text

    async def _message(
        self, incoming: Incoming, message: Message, content: Content, turn: Turn
    ) -> Interaction | None:
        place, spec, last = Place.of(message), None, None
        interaction = self._begin(incoming.user, place, content.message, Request(command=NO_COMMAND))
        is_ours, is_reply = place.private or content.mentions_bot, False
        if command := content.command:
            await self._registry.expect(command.name)
            spec = spec_of(content, self._registry)
            if not (is_ours or spec or command.bot or self._is_command(command.name, incoming.sender)):
                return None  # It may be another bot's.
        else:
            await turn.wait_for(lambda earlier: earlier.taken[0].id == turn.follows)  # It may speak of that.
            replied, latest = self._replied(interaction, message), self._latest(interaction)
            await self._follow(interaction, content, replied, latest)
            is_reply = bool(replied and replied.answer)
            last = replied if describe_replied(message, self._me) or _heads_a_forward(turn) else latest
            if not (is_ours or interaction.base or is_reply):
                await self._listeners.hear(incoming)
                return None
            spec = self._registry.spec(interaction.base.command) if interaction.base else None
        long_text = spec.long_text if spec else not command
        interaction.parts = await pastes.gather(turn, content, self._registry) if long_text else [content]
        whole = pastes.join(interaction.parts)
        if not (interaction.base or is_reply) and await self._listeners.hear(incoming, whole):
            return None
        if await self._parser.read(interaction, message, last):
            return interaction
        await self._listeners.hear(incoming, whole)
        return None

    def _is_command(self, name: str, sender: int) -> bool:
        return name in self._registry or self._owner.offers(name, sender)

    def _replied(self, interaction: Interaction, message: Message) -> Interaction | None:
        if not (replied := message.reply_to_message):
            return None
        return Interaction.load(
            self._store.interaction_answered_by(interaction.place.chat, replied.message_id)
        )

    def _latest(self, interaction: Interaction) -> Interaction | None:
        user, place = interaction.user, interaction.place
        return Interaction.load(self._store.latest_interaction(user, place.chat, place.topic, RECENT_SECONDS))

    async def _follow(
        self,
        interaction: Interaction,
        content: Content,
        replied: Interaction | None,
        latest: Interaction | None,
    ) -> None:
        """Link a plain message to the answer that waits for it, if one does."""
        guessed = interaction.place.private and not (replied and (replied.follow_up or replied.answer))
        earlier, user = latest if guessed else replied, interaction.user
        if not (earlier and earlier.follow_up and (earlier.user == user or earlier.follow_up.anyone)):
            return
        base = earlier.request.then(earlier.follow_up)
        if not (content.text or can_take(base.command, content, self._registry)):
            return
        may_leave = guessed and self._parser.understanding.may_leave(base)
        if not (may_leave and await self._is_new_subject(content, base)):
            interaction.base, interaction.attachment = base, earlier.attachment
            interaction.hidden = earlier.hidden
            interaction.row = earlier.row if earlier.user == user else interaction.row

    async def _is_new_subject(self, content: Content, base: Request) -> bool:
        """A file, a forward, a whole text or a request in words is not the next words of a sentence."""
        if content.attachment:
            return not ((spec := self._registry.spec(base.command)) and spec.files)
        return content.forwarded or await self._parser.understanding.is_new_subject(content.text)

    async def _edit(self, incoming: Incoming, message: Message, content: Content) -> Interaction | None:
        """Telegram also reports edits that leave the text as it was, and those must run nothing."""
        state = self._store.interaction_up_to(incoming.user, message.chat.id, content.message)
        if not (interaction := Interaction.load(state)):
            return None
        parts = [content if part.message == content.message else part for part in interaction.parts]
        if parts == interaction.parts:
            return None
        interaction.parts = parts
        return interaction if await self._parser.read(interaction, message) else None

    async def _press(self, incoming: Incoming, query: CallbackQuery, turn: Turn) -> Interaction | None:
        found = read_button_id(query.data or "")
        await turn.wait_for(lambda earlier: bool(found and earlier.origin == found[0]))
        state = self._store.interaction(query.message.chat.id, found[0]) if found and query.message else None
        if not (found and (interaction := Interaction.load(state))):
            await self._refusals.acknowledge(incoming, EXPIRED)
            return None
        _, version, index = found
        if index == MORE_INDEX and version == interaction.version and interaction.more:
            await self._refusals.acknowledge(incoming)
            await Sender(self._api, interaction.place).show_more(interaction)
            return None
        # The second tap of a double tap finds a newer version, and does nothing.
        button = dict(enumerate(interaction.buttons)).get(index) if version == interaction.version else None
        refusal = await self._groups.refusal_to_press(interaction.user, incoming)
        is_shared = bool(refusal and button and button.anyone)
        incoming.refused = bool(refusal) and not is_shared
        await self._refusals.acknowledge(incoming, "" if is_shared else refusal)
        if not button or incoming.refused:
            return None
        return self._after(interaction, button, incoming, is_shared)

    def _after(
        self, earlier: Interaction, button: Button, incoming: Incoming, is_shared: bool
    ) -> Interaction:
        request = pressed(earlier.request, button, self._registry)
        if button.replace and not is_shared:
            return replace(earlier, request=request, earlier=earlier.answer)
        following = self._begin(
            incoming.user if is_shared else earlier.user, earlier.place, -incoming.id, request
        )
        return replace(
            following,
            attachment=earlier.attachment,
            replied=earlier.replied,
            earlier=earlier.answer,
            hidden=earlier.hidden,
        )

    def _begin(self, user: str, place: Place, origin: int, request: Request) -> Interaction:
        return Interaction(user, place, origin, f"{self._me.id}:{place.chat}:{origin}", request)


def _heads_a_forward(turn: Turn) -> bool:
    """A comment on a forwarded message arrives just ahead of it, and speaks of that and not of an answer."""
    comment, following = turn.taken[0].message, turn.queue.waiting[0].message if turn.queue.waiting else None
    return bool(comment and following and following.forward_origin and following.chat == comment.chat)
