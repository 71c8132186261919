"""Puts a reply into a chat, in place of the interaction's earlier answer if there is one."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypedDict

from telegram import ForceReply, InlineKeyboardMarkup, InputFile, Message, ReplyParameters
from telegram.constants import FileSizeLimit
from telegram.error import BadRequest, ChatMigrated, Forbidden, TelegramError

from bot.contract.reply import Reply
from bot.fronts.telegram.client.api import Api
from bot.fronts.telegram.incoming import Place
from bot.fronts.telegram.interaction import Interaction
from bot.fronts.telegram.outbound.keyboard import keyboard, requests_in, under_more
from bot.fronts.telegram.outbound.layout import Piece, as_rich, lay_out
from engine import File

log = logging.getLogger(__name__)

Markup = InlineKeyboardMarkup | ForceReply | None

PROMPT_HINT = "Type or paste it here"


class SendParameters(TypedDict):
    """The parameters that every send has."""

    chat_id: int
    message_thread_id: int | None
    direct_messages_topic_id: int | None
    reply_parameters: ReplyParameters | None


def address(place: Place, quoting: int = 0) -> SendParameters:
    """In a group, the message quotes the one that it answers."""
    quote = ReplyParameters(quoting, allow_sending_without_reply=True)
    return SendParameters(
        chat_id=place.chat,
        message_thread_id=place.thread,
        direct_messages_topic_id=place.direct_topic,
        reply_parameters=quote if quoting > 0 and not place.private else None,
    )


class Sender:
    """Writes to one place. Only its first message quotes."""

    def __init__(self, api: Api, place: Place, quoting: int = 0) -> None:
        self._api, self._bot = api, api.bot
        self._place = place
        self._quoting = quoting

    async def say(self, reply: Reply) -> None:
        """Send words that nothing goes on from."""
        try:
            for piece in lay_out(reply, "message", group=not self._place.private)[0]:
                await self._send_text(piece, None)
        except TelegramError as error:
            self._give_up(error)

    async def draw(self, interaction: Interaction, reply: Reply) -> None:
        """Like `deliver`, but a failure is only logged."""
        try:
            await self.deliver(interaction, reply)
        except TelegramError as error:
            self._give_up(error)

    async def deliver(self, interaction: Interaction, reply: Reply) -> None:
        """Show the reply, and note in the interaction what can be done with it. Raises `TelegramError`."""
        interaction.buttons, interaction.follow_up = requests_in(reply.buttons), reply.follow_up
        interaction.more = under_more(reply)
        markup: Markup = keyboard(interaction, reply)
        if reply.follow_up and not markup:
            markup = ForceReply(selective=not reply.follow_up.anyone, input_field_placeholder=PROMPT_HINT)
        old_texts, old_files = interaction.texts, interaction.files
        interaction.texts, interaction.files = [], []
        pieces, files = lay_out(reply, interaction.request.command, group=not self._place.private)
        is_long = len(pieces) > 1 or len(files) > len(reply.files)
        if is_long and (rich := await self._send_rich(reply, markup)):
            interaction.texts, pieces, files = [rich], [], reply.files
        for piece in pieces:
            attached = markup if piece is pieces[-1] else None
            if old_texts and await self._edit(old_texts[0], piece, attached):
                interaction.texts.append(old_texts.pop(0))
            else:
                interaction.texts.append(await self._send_text(piece, attached))
        for file in files:
            interaction.files.append(await self._send_file(file))
        if self._place != interaction.place:  # In a group that has moved, old ids name other messages.
            interaction.place, interaction.parts = self._place, []
            return
        for message in old_texts + old_files:
            with suppress(BadRequest):  # It is gone already, or too old to delete.
                await self._bot.delete_message(self._place.chat, message)

    async def show_more(self, interaction: Interaction) -> None:
        """Put all of the answer's buttons under it."""
        markup = keyboard(interaction, Reply("", buttons=interaction.more), whole=True)
        with suppress(TelegramError):  # They are there already, after a double tap.
            await self._bot.edit_message_reply_markup(self._place.chat, interaction.texts[-1], None, markup)

    async def _edit(self, message: int, piece: Piece, markup: Markup) -> bool:
        """Whether the message now shows the piece."""
        if isinstance(markup, ForceReply):
            return False
        try:
            await self._bot.edit_message_text(
                piece.text, self._place.chat, message, entities=piece.entities, reply_markup=markup
            )
        except (BadRequest, ChatMigrated) as error:
            return "not modified" in error.message
        return True

    async def _send_rich(self, reply: Reply, markup: Markup) -> int | None:
        """None if the reply does not suit a rich message, or Telegram refuses it."""
        if not (html := as_rich(reply)):
            return None
        rich = {"html": html, "skip_entity_detection": not self._place.private}  # So an @name pings nobody.
        content = {"rich_message": rich, "reply_markup": markup}
        try:
            return await self._send(
                lambda to: self._bot.do_api_request("sendRichMessage", {**to, **content}, Message)
            )
        except BadRequest as error:
            log.info("A rich message was refused, so plain ones follow. %s", self._api.describe(error))
            return None

    async def _send_text(self, piece: Piece, markup: Markup) -> int:
        send = partial(self._bot.send_message, text=piece.text, entities=piece.entities, reply_markup=markup)
        try:
            return await self._send(lambda to: send(**to))
        except BadRequest:
            hidden = [mark for mark in piece.marks if mark.kind == "spoiler"]
            if piece.marks == hidden:
                raise
            return await self._send_text(replace(piece, marks=hidden), markup)

    async def _send_file(self, file: File) -> int:
        if not 0 < len(file.data) <= FileSizeLimit.FILESIZE_UPLOAD:
            return await self._excuse(file, "is over Telegram's limit of 50 MB" if file.data else "is empty")
        upload = InputFile(file.data, "".join(filter(str.isprintable, file.name)).replace('"', "'"))
        if file.suffix == ".png" and len(file.data) <= FileSizeLimit.PHOTOSIZE_UPLOAD:
            with suppress(BadRequest):  # Too long and thin for a photo, say.
                return await self._send(lambda to: self._bot.send_photo(photo=upload, **to))
        try:
            return await self._send(lambda to: self._bot.send_document(document=upload, **to))
        except BadRequest as error:
            return await self._excuse(file, f"was refused by Telegram ({self._api.describe(error)})")

    async def _excuse(self, file: File, problem: str) -> int:
        return await self._send_text(Piece(f"{file.name[:100]} {problem}, so I cannot send it.", []), None)

    async def _send(self, send: Callable[[SendParameters], Awaitable[Message]]) -> int:
        try:
            sent = await send(address(self._place, self._quoting))
        except ChatMigrated as moved:
            self._place, self._quoting = Place(moved.new_chat_id), 0
            sent = await send(address(self._place))
        self._quoting = 0
        return sent.message_id

    def _give_up(self, error: TelegramError) -> None:
        level = logging.INFO if isinstance(error, Forbidden) else logging.WARNING
        log.log(level, "A message could not be delivered. %s", self._api.describe(error))
