"""Messages that are sent first and filled in later: a slow inline result, or the answer in guest mode."""

import asyncio
import logging
import secrets
from contextlib import suppress
from typing import NamedTuple

from cachetools import TTLCache
from telegram import CallbackQuery, InlineQueryResultArticle, Message
from telegram.error import TelegramError
from telegram.ext import ExtBot

from bot.contract.reply import Reply
from bot.contract.request import Request
from bot.contract.spec import CommandSpec
from bot.core.chat.answer import NO_COMMAND
from bot.core.chat.names import command_in
from bot.fronts.telegram.inbound.groups import NOT_YOURS
from bot.fronts.telegram.inbound.parse import Parser
from bot.fronts.telegram.inbound.runner import Runner
from bot.fronts.telegram.incoming import Content, Incoming, Place
from bot.fronts.telegram.interaction import Interaction
from bot.fronts.telegram.outbound.articles import article
from bot.fronts.telegram.outbound.keyboard import one_row
from bot.fronts.telegram.outbound.layout import Piece, as_one
from bot.fronts.telegram.outbound.spoilers import covered
from bot.fronts.telegram.services import TelegramServices

log = logging.getLogger(__name__)

KEEP_SECONDS = 900
MAX_OFFERS = 10_000
MAX_FILLS_PER_SENDER = 3
LAST_WORD_SECONDS = 2.0

WRITING = Piece("Writing…", [])
"""It does not quote the query, which the sender may not want the chat to see."""
EXPIRED = "This has expired. Type the request again."
TOO_MANY = "I am still writing your earlier ones. Ask again when they are done."
INTERRUPTED = "I was restarted before I finished. Please ask again."
NO_FILES = "The answer has a file, which I can send only in a chat that I have joined."


class _Offer(NamedTuple):
    sender: int
    typed: str


class Placeholders:
    def __init__(self, services: TelegramServices, runner: Runner) -> None:
        self._registry, self._api = services.app.registry, services.api
        self._runner, self._refusals = runner, services.refusals
        self._parser = Parser(services.app.services, services.me)
        self._offers: TTLCache[str, _Offer] = TTLCache(MAX_OFFERS, KEEP_SECONDS)
        """The query behind each result that was offered, since a button's data is too short to hold it."""
        self._filling: dict[str, int] = {}
        """The sender of each message that is being filled."""

    @staticmethod
    def can_run(spec: CommandSpec | None) -> bool:
        return bool(spec and spec.works_on_text and not (spec.private or spec.destructive))

    def offer(self, sender: int, typed: str, spec: CommandSpec) -> InlineQueryResultArticle:
        """Telegram says that a result was sent only if inline feedback is on. The button works without."""
        token = secrets.token_urlsafe(12)
        self._offers[token] = _Offer(sender, typed)
        title = f"Send, and I will fill in /{spec.name}"
        return article(token, title, WRITING, spec.summary, one_row({"Tap to start": token}))

    async def take(self, incoming: Incoming) -> None:
        update = incoming.update
        if update.guest_message and incoming.content:
            await self._guest(incoming, update.guest_message, incoming.content)
        elif (chosen := update.chosen_inline_result) and chosen.inline_message_id:
            self._offers.pop(chosen.result_id, None)
            await self._fill_inline(incoming, chosen.inline_message_id, chosen.query)
        elif (press := update.callback_query) and press.inline_message_id:
            await self._press(incoming, press, press.inline_message_id)

    async def _press(self, incoming: Incoming, press: CallbackQuery, message: str) -> None:
        offer = self._offers.get(token := press.data or "")
        if not offer:
            await self._refusals.acknowledge(incoming, "" if message in self._filling else EXPIRED)
        elif offer.sender != incoming.sender:
            await self._refusals.acknowledge(incoming, NOT_YOURS)
        else:
            self._offers.pop(token, None)
            await self._refusals.acknowledge(incoming)
            await self._fill_inline(incoming, message, offer.typed)

    async def _fill_inline(self, incoming: Incoming, message: str, typed: str) -> None:
        request = command_in(typed, self._registry)
        if request and self.can_run(self._registry.spec(request.command)) and message not in self._filling:
            await self._fill(incoming, message, Interaction(incoming.user, Place(0), 0, "", request))

    async def _guest(self, incoming: Incoming, message: Message, content: Content) -> None:
        """The query must be answered within seconds, and only once."""
        interaction = Interaction(
            incoming.user, Place(0), 0, "", Request(command=NO_COMMAND), parts=[content]
        )
        await self._parser.read(interaction, message)
        runs = self.can_run(self._registry.spec(interaction.request.command))
        if not (runs or content.mentions_bot or content.command):
            return  # A reply to the bot's message, which may be meant for the others.
        result = article("0", "Frostline", WRITING if runs else as_one(Reply(self._how_to_ask())))
        try:
            sent = await self._api.bot.answer_guest_query(message.guest_query_id or "", result)
        except TelegramError as error:
            log.warning("A guest query was not answered. %s", self._api.describe(error))
            return
        if runs:
            await self._fill(incoming, sent.inline_message_id, interaction)

    async def _fill(self, incoming: Incoming, message: str, interaction: Interaction) -> None:
        if list(self._filling.values()).count(incoming.sender) >= MAX_FILLS_PER_SENDER:
            await self._write(self._api.bot, message, Piece(TOO_MANY, []))
            return
        self._filling[message] = incoming.sender
        try:
            await self._write(self._api.bot, message, await self._answer(incoming, message, interaction))
        except asyncio.CancelledError:
            with suppress(TimeoutError):
                last_word = self._write(self._api.once, message, Piece(INTERRUPTED, []))
                await asyncio.wait_for(last_word, LAST_WORD_SECONDS)
            raise
        finally:
            del self._filling[message]

    async def _answer(self, incoming: Incoming, message: str, interaction: Interaction) -> Piece:
        reply, kind = await self._runner.run(interaction, incoming, message)
        reply = covered(reply, interaction.hidden) if kind == "answered" else reply
        if reply.files:
            return as_one(reply.model_copy(update={"note": NO_FILES}))
        return (
            for_sending(reply) if kind == "answered" and not incoming.update.guest_message else as_one(reply)
        )

    async def _write(self, bot: ExtBot[None], message: str, piece: Piece) -> None:
        try:
            await bot.edit_message_text(piece.text, inline_message_id=message, entities=piece.entities)
        except TelegramError as error:
            log.warning("A placeholder was not filled in. %s", self._api.describe(error))

    def _how_to_ask(self) -> str:
        specs = [spec for spec in self._registry.specs() if spec.history and self.can_run(spec)]
        lines = "\n".join(f"/{spec.name} — {spec.summary}" for spec in specs[:12])
        return f"Put a command after my name, then the text, or use it in a reply.\n\n{lines}"


def for_sending(reply: Reply) -> Piece:
    """An inline result is the user's own message, so it has no note and its changes are not marked."""
    return as_one(Reply(reply.text, marks=[mark for mark in reply.marks if mark.kind != "changed"]))
