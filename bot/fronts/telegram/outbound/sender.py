"""Puts a reply into a chat, in place of the interaction's earlier answer if there is one."""

import logging
from contextlib import suppress
from dataclasses import replace
from typing import Any

from telegram import InputFile
from telegram.constants import FileSizeLimit
from telegram.error import BadRequest, ChatMigrated, Forbidden, TelegramError

from bot.contract.reply import Reply
from bot.fronts.telegram.client.api import Api, Json
from bot.fronts.telegram.entities import to_entities
from bot.fronts.telegram.incoming import Place
from bot.fronts.telegram.interaction import Interaction
from bot.fronts.telegram.outbound.keyboard import keyboard, requests_in
from bot.fronts.telegram.outbound.layout import Piece, lay_out
from engine import File

log = logging.getLogger(__name__)

FORCE_REPLY = {"force_reply": True, "selective": True}
NO_PREVIEW = {"is_disabled": True}


class Sender:
    """Writes to one place. In a group its first message quotes the one that it answers."""

    def __init__(self, api: Api, place: Place, quoting: int = 0) -> None:
        self._api = api
        self._place = place
        self._quoting = 0 if place.private else max(quoting, 0)

    async def say(self, text: str) -> None:
        """Send words that nothing goes on from."""
        try:
            for piece in lay_out(Reply(text), "message", group=not self._place.private)[0]:
                await self._send_text(piece, None)
        except TelegramError as error:
            self._give_up(error)

    async def draw(self, interaction: Interaction, reply: Reply) -> None:
        """Show the reply, and note in the interaction what can be done with it."""
        pieces, files = lay_out(reply, interaction.request.command, group=not self._place.private)
        interaction.buttons = requests_in(reply.buttons)
        interaction.follow_up = reply.follow_up
        keys = keyboard(interaction, reply)
        markup = keys.to_dict() if keys else FORCE_REPLY if reply.follow_up else None
        old_texts, old_files, interaction.texts, interaction.files = (
            interaction.texts,
            interaction.files,
            [],
            [],
        )
        try:
            for piece in pieces:
                attached = markup if piece is pieces[-1] else None
                if (
                    old_texts
                    and attached is not FORCE_REPLY
                    and await self._edit(old_texts[0], piece, attached)
                ):
                    interaction.texts.append(old_texts.pop(0))
                else:
                    interaction.texts.append(await self._send_text(piece, attached))
            for file in files:
                interaction.files.append(await self._send_file(file))
            for message in old_texts + old_files:
                with suppress(BadRequest):  # It is gone already, or too old to delete.
                    await self._api.call("deleteMessage", chat_id=self._place.chat, message_id=message)
        except TelegramError as error:
            self._give_up(error)
        if self._place != interaction.place:  # In a group that has moved, the origin names another message.
            interaction.place, interaction.parts = self._place, []

    async def _edit(self, message: int, piece: Piece, markup: Json | None) -> bool:
        """Whether the message now shows the piece."""
        try:
            await self._api.call(
                "editMessageText", chat_id=self._place.chat, message_id=message, **_content(piece, markup)
            )
        except (BadRequest, ChatMigrated) as error:
            return "not modified" in error.message
        return True

    async def _send_text(self, piece: Piece, markup: Json | None) -> int:
        try:
            return await self._send("sendMessage", **_content(piece, markup))
        except BadRequest:
            if not piece.marks:
                raise
            return await self._send("sendMessage", **_content(replace(piece, marks=[]), markup))

    async def _send_file(self, file: File) -> int:
        if not 0 < len(file.data) <= FileSizeLimit.FILESIZE_UPLOAD:
            problem = "is over Telegram's limit of 50 MB" if file.data else "is empty"
            return await self._send_text(
                Piece(f"{file.name[:100]} {problem}, so I cannot send it.", []), None
            )
        upload = InputFile(file.data, file.name)
        if file.suffix == ".png" and len(file.data) <= FileSizeLimit.PHOTOSIZE_UPLOAD:
            with suppress(BadRequest):  # Too long and thin for a photo, say.
                return await self._send("sendPhoto", photo=upload)
        return await self._send("sendDocument", document=upload)

    async def _send(self, method: str, **content: Any) -> int:
        quote = {"message_id": self._quoting, "allow_sending_without_reply": True} if self._quoting else None
        try:
            sent = await self._api.call(method, **self._place.address, reply_parameters=quote, **content)
        except ChatMigrated as moved:
            self._place = Place(moved.new_chat_id)
            sent = await self._api.call(method, **self._place.address, **content)
        self._quoting = 0
        return int(sent["message_id"])

    def _give_up(self, error: TelegramError) -> None:
        level = logging.INFO if isinstance(error, Forbidden) else logging.WARNING
        log.log(level, "A message could not be delivered. %s", self._api.describe(error))


def _content(piece: Piece, markup: Json | None) -> Json:
    return {
        "text": piece.text,
        "entities": to_entities(piece.text, piece.marks) or None,
        "link_preview_options": NO_PREVIEW if "." in piece.text or piece.marks else None,
        "reply_markup": markup,
    }
