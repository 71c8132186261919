"""Shows that a slow request is alive: the typing action, the answer so far, and a Cancel button."""

import asyncio
import math
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from typing import Self

from telegram import MessageEntity
from telegram.constants import ChatAction
from telegram.error import TelegramError

from bot.contract.request import Request
from bot.fronts.telegram.client.api import Api
from bot.fronts.telegram.entities import muted_mentions, to_entities
from bot.fronts.telegram.interaction import Interaction
from bot.fronts.telegram.outbound.keyboard import one_row
from bot.fronts.telegram.outbound.layout import MAX_LENGTH
from bot.fronts.telegram.outbound.sender import address
from bot.fronts.telegram.outbound.spoilers import hidden_in
from engine import Progress

QUIET_SECONDS = 0.5
"""Quicker work shows nothing."""
TICK_SECONDS = 1.0
LINGER_SECONDS = 2.0
TYPING_SECONDS = 4.0
DRAFT_SECONDS = 8.0
"""A draft can hold no button, so longer work moves to a message."""
PRIVATE_EDIT_SECONDS = 2.0
EDIT_SECONDS = 4.0
"""A group takes 20 messages or edits a minute."""
CANCEL = "cancel:"
"""Opens a Cancel button's data. The id of the update being answered follows, then any shortcut's label."""
STOPPED = "Stopped."
WORKING = Progress("Working")


class ProgressDisplay(ABC):
    def __init__(self, api: Api, request: Request, update_id: int, shortcuts: Sequence[str] = ()) -> None:
        self._api = api
        self._cancel = one_row(
            {label: f"{CANCEL}{update_id}:{label}" for label in shortcuts}
            | {"Cancel": f"{CANCEL}{update_id}"}
        )
        self._hides_preview = bool(hidden_in(request))
        self._latest = WORKING
        self._showing: asyncio.Task[None] | None = None
        self._stopped = asyncio.Event()
        self._started = self._written_at = time.monotonic()
        self._written = ""

    def listen(self, progress: Progress) -> None:
        """Called on a worker thread."""
        self._latest = progress

    async def __aenter__(self) -> Self:
        self._timer = asyncio.get_running_loop().call_later(QUIET_SECONDS, self._start)
        return self

    async def __aexit__(self, *_: object) -> None:
        """Let a call in flight end, or it could land after the answer."""
        self._timer.cancel()
        self._stopped.set()
        if self._showing:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._showing, LINGER_SECONDS)

    def _start(self) -> None:
        self._showing = asyncio.create_task(self._show())

    async def _show(self) -> None:
        while not self._stopped.is_set():
            with suppress(TelegramError):
                await self._tick(time.monotonic())
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stopped.wait(), TICK_SECONDS)
        with suppress(TelegramError):
            await self._clear()

    def _due(self, pause: float, chat: int | None) -> str:
        """The text to write, if it is new and `pause` seconds have passed since the last."""
        progress, now = self._latest, time.monotonic()
        text = f"{'' if self._hides_preview else progress.preview}\n\n{progress}".strip()
        text = text if len(text) <= MAX_LENGTH else f"…{text[1 - MAX_LENGTH :]}"
        if text == self._written or now < self._written_at + pause or not self._api.can_spare(chat):
            return ""
        self._written_at = now
        return text

    async def _edit(
        self, text: str, chat: int | None, message: int | None, inline: str | None = None
    ) -> None:
        await self._api.once.edit_message_text(
            text, chat, message, inline, entities=_muted(text), reply_markup=self._cancel
        )
        self._written = text

    @abstractmethod
    async def _tick(self, now: float) -> None: ...

    @abstractmethod
    async def _clear(self) -> None: ...


class ChatProgress(ProgressDisplay):
    """A silent message that makes way for the answer, which then notifies. In private, a draft first."""

    def __init__(self, api: Api, interaction: Interaction, shortcuts: Sequence[str]) -> None:
        super().__init__(api, interaction.request, interaction.version, shortcuts)
        self._hides_preview |= bool(interaction.hidden)
        self._place, self._origin = interaction.place, interaction.origin
        # Only a new message clears a draft, and an earlier answer would be edited instead.
        can_draft = self._place.private and not (interaction.texts or shortcuts)
        self._draft = interaction.version + 1 if can_draft else 0
        self._message = 0
        self._typed_at = -math.inf

    async def _tick(self, now: float) -> None:
        bot, place = self._api.once, self._place
        pause = PRIVATE_EDIT_SECONDS if place.private else EDIT_SECONDS
        if self._message:
            if text := self._due(pause, place.chat):
                await self._edit(text, place.chat, self._message)
            return
        if now >= self._typed_at + TYPING_SECONDS and not place.direct and self._api.can_spare(place.chat):
            self._typed_at = now
            await bot.send_chat_action(place.chat, ChatAction.TYPING, place.thread)
        if self._draft and now < self._started + DRAFT_SECONDS:
            if self._latest is not WORKING and (text := self._due(0, place.chat)):
                await bot.send_message_draft(place.chat, self._draft, text, place.thread)
                self._written = text
            return
        self._written = ""
        if text := self._due(0 if self._draft else pause / 2, place.chat):
            sent = await bot.send_message(
                text=text,
                entities=_muted(text),
                reply_markup=self._cancel,
                disable_notification=True,
                **address(place, self._origin),
            )
            self._message, self._written = sent.message_id, text

    async def _clear(self) -> None:
        if self._message:
            await self._api.once.delete_message(self._place.chat, self._message)


class PlaceholderProgress(ProgressDisplay):
    """In an inline or guest message, which the answer will then fill."""

    def __init__(self, api: Api, request: Request, update_id: int, inline_message: str) -> None:
        super().__init__(api, request, update_id)
        self._inline_message = inline_message

    async def _tick(self, now: float) -> None:
        if text := self._due(EDIT_SECONDS if self._written else 0, None):
            await self._edit(text, None, None, self._inline_message)

    async def _clear(self) -> None:
        """The answer takes its place."""


def _muted(text: str) -> list[MessageEntity] | None:
    return to_entities(text, muted_mentions(text, ())) or None
