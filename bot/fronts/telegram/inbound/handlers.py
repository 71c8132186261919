"""Finds the interaction that a stored update begins or goes on with: a message, an edit or a press."""

from collections import deque
from dataclasses import replace

from telegram import CallbackQuery, Message

from bot.contract.reply import Button
from bot.contract.request import Request
from bot.core.chat.intent import understand
from bot.fronts.telegram.inbound import pastes
from bot.fronts.telegram.inbound.groups import Groups
from bot.fronts.telegram.inbound.parse import NO_COMMAND, can_take, pressed, read, spec_of
from bot.fronts.telegram.inbound.sender_queues import Turn
from bot.fronts.telegram.incoming import Content, Incoming, Place
from bot.fronts.telegram.interaction import Interaction, read_button_id
from bot.fronts.telegram.owner.commands import OwnerCommands
from bot.fronts.telegram.services import TelegramServices
from bot.fronts.telegram.unasked.courier import TelegramCourier
from bot.fronts.telegram.unasked.listening import TelegramListeners

FOLLOW_UP_SECONDS = 3600
"""Later than this, a plain message goes on from an answer only if it replies to it."""
MIN_REQUEST_WORDS = 3
"""Fewer, such as "hello", may be the next words of a sentence even though they would do as a request."""

EXPIRED = "This button has expired. Send the command again."


class Handlers:
    def __init__(
        self,
        services: TelegramServices,
        owner: OwnerCommands,
        groups: Groups,
        listeners: TelegramListeners,
        courier: TelegramCourier,
    ) -> None:
        self._registry, self._me, self._store = services.app.registry, services.me, services.store
        self._access, self._refusals = services.access, services.refusals
        self._owner, self._groups, self._listeners, self._courier = owner, groups, listeners, courier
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
            return Interaction.load(self._store.route(incoming.id)) or await self._press(
                incoming, query, turn
            )
        elif message and content and incoming.update.edited_message:
            await turn.wait_for()
            return self._edit(incoming, message, content)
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
        place, spec = Place.of(message), None
        interaction = self._begin(incoming.user, place, content.message, Request(command=NO_COMMAND))
        is_ours = place.private or content.mentions_bot
        if command := content.command:
            await self._registry.expect(command.name)
            spec = spec_of(content, self._registry)
            if not (is_ours or spec or command.bot or self._is_command(command.name, incoming.sender)):
                return None  # It may be another bot's.
        else:
            await turn.wait_for(lambda earlier: earlier.taken[0].id == turn.follows)  # It may speak of that.
            self._follow(interaction, message, content)
            if not (is_ours or interaction.base):
                await self._listeners.hear(incoming)
                return None
            if interaction.base and interaction.base.command in self._registry:
                spec = self._registry[interaction.base.command].spec
        long_text = spec.long_text if spec else not command
        interaction.parts = await pastes.gather(turn, content, self._registry) if long_text else [content]
        if not interaction.base and await self._listeners.hear(incoming, pastes.join(interaction.parts)):
            return None
        read(interaction, message, self._me, self._registry)
        return interaction

    def _is_command(self, name: str, sender: int) -> bool:
        return name in self._registry or self._owner.offers(name, sender)

    def _follow(self, interaction: Interaction, message: Message, content: Content) -> None:
        """Link a plain message to the answer that waits for it, if one does."""
        user, place, replied = interaction.user, interaction.place, message.reply_to_message
        state = self._store.interaction_answered_by(place.chat, replied.message_id) if replied else None
        earlier, guessed = Interaction.load(state), False
        if place.private and not (earlier and earlier.follow_up):
            state = self._store.latest_interaction(user, place.chat, place.topic, FOLLOW_UP_SECONDS)
            earlier, guessed = Interaction.load(state), True
        if not (earlier and earlier.follow_up and (earlier.user == user or earlier.follow_up.anyone)):
            return
        base = earlier.request.then(earlier.follow_up)
        if not (content.text or can_take(base.command, content, self._registry)):
            return
        if not (guessed and base.text and self._is_new_subject(content, base)):
            interaction.base, interaction.attachment = base, earlier.attachment
            interaction.row = earlier.row if earlier.user == user else interaction.row

    def _is_new_subject(self, content: Content, base: Request) -> bool:
        """A file, an article or a request in words is not the next words of a sentence."""
        if content.attachment:
            return not (base.command in self._registry and self._registry[base.command].spec.files)
        is_request = len(content.text.split()) >= MIN_REQUEST_WORDS and understand(
            content.text, (), self._registry
        )
        return bool(is_request) or pastes.is_long(content)

    def _edit(self, incoming: Incoming, message: Message, content: Content) -> Interaction | None:
        """Telegram also reports edits that leave the text as it was, and those must run nothing."""
        state = self._store.interaction_up_to(incoming.user, message.chat.id, content.message)
        if not (interaction := Interaction.load(state)):
            return None
        parts = [content if part.message == content.message else part for part in interaction.parts]
        if parts == interaction.parts:
            return None
        interaction.parts = parts
        read(interaction, message, self._me, self._registry)
        return interaction

    async def _press(self, incoming: Incoming, query: CallbackQuery, turn: Turn) -> Interaction | None:
        found = read_button_id(query.data or "")
        await turn.wait_for(lambda earlier: bool(found and earlier.origin == found[0]))
        state = self._store.interaction(query.message.chat.id, found[0]) if found and query.message else None
        if not (found and (interaction := Interaction.load(state))):
            await self._refusals.acknowledge(incoming, EXPIRED)
            return None
        _, version, index = found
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
            return replace(earlier, request=request)
        following = self._begin(
            incoming.user if is_shared else earlier.user, earlier.place, -incoming.id, request
        )
        return replace(following, attachment=earlier.attachment, replied=earlier.replied)

    def _begin(self, user: str, place: Place, origin: int, request: Request) -> Interaction:
        return Interaction(user, place, origin, f"{self._me.id}:{place.chat}:{origin}", request)
