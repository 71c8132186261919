"""Puts a reply into a chat, in place of the exchange's earlier answer if there is one."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any

from telegram import InputFile
from telegram.constants import FileSizeLimit, InlineKeyboardMarkupLimit
from telegram.error import BadRequest, ChatMigrated, Forbidden, TelegramError

from bot.contract.reply import Button, Reply
from bot.fronts.telegram.api import Api, Json
from bot.fronts.telegram.entities import to_entities
from bot.fronts.telegram.exchange import Exchange
from bot.fronts.telegram.incoming import Place
from bot.fronts.telegram.layout import Piece, lay_out
from engine import File

log = logging.getLogger(__name__)

ROW = int(InlineKeyboardMarkupLimit.BUTTONS_PER_ROW)
MAX_BUTTONS = int(InlineKeyboardMarkupLimit.TOTAL_BUTTON_NUMBER)
MAX_LABEL = 64
FORCE_REPLY = {"force_reply": True, "selective": True}
NO_PREVIEW = {"is_disabled": True}


class Pen:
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

    async def draw(self, exchange: Exchange, reply: Reply) -> None:
        """Show the reply, and note in the exchange what can be done with it."""
        pieces, files = lay_out(reply, exchange.request.command, group=not self._place.private)
        exchange.buttons = [button for row in reply.buttons for button in row][:MAX_BUTTONS]
        exchange.follow_up = reply.follow_up
        markup = _keyboard(exchange, reply.buttons) or (FORCE_REPLY if reply.follow_up else None)
        old_texts, old_files, exchange.texts, exchange.files = exchange.texts, exchange.files, [], []
        try:
            for piece in pieces:
                attached = markup if piece is pieces[-1] else None
                if (
                    old_texts
                    and attached is not FORCE_REPLY
                    and await self._edit(old_texts[0], piece, attached)
                ):
                    exchange.texts.append(old_texts.pop(0))
                else:
                    exchange.texts.append(await self._send_text(piece, attached))
            for file in files:
                exchange.files.append(await self._send_file(file))
            for message in old_texts + old_files:
                with suppress(BadRequest):  # It is gone already, or too old to delete.
                    await self._api.call("deleteMessage", chat_id=self._place.chat, message_id=message)
        except TelegramError as error:
            self._give_up(error)
        if self._place != exchange.place:  # In a group that has moved, the origin names another message.
            exchange.place, exchange.parts = self._place, []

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


def _keyboard(exchange: Exchange, rows: Sequence[Sequence[Button]]) -> Json | None:
    numbers, keyboard = count(), []
    for row in rows:
        keys = [_key(exchange, button, at) for button in row if (at := next(numbers)) < MAX_BUTTONS]
        keyboard += [keys[start : start + ROW] for start in range(0, len(keys), ROW)]
    return {"inline_keyboard": keyboard} if keyboard else None


def _key(exchange: Exchange, button: Button, index: int) -> Json:
    label = button.label.strip()[:MAX_LABEL] or "…"
    key = {"text": label, "callback_data": exchange.button_id(index)}
    return key | {"text": f"✓ {label}", "style": "primary"} if button.selected else key
