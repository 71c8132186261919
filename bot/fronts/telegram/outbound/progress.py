"""Shows that a slow request is alive: the typing action, then its progress and the answer so far."""

import asyncio
import time
from contextlib import suppress
from typing import Self

from bot.fronts.telegram.client.api import Api
from bot.fronts.telegram.entities import muted_mentions, to_entities
from bot.fronts.telegram.interaction import Interaction
from bot.fronts.telegram.outbound.layout import MAX_LENGTH
from bot.fronts.telegram.outbound.sender import NO_PREVIEW
from engine import Progress

QUIET_SECONDS = 0.5
"""Quicker work shows nothing."""
TICK_SECONDS = 1.0
LINGER_SECONDS = 2.0
TYPING_SECONDS = 4.0
EDIT_SECONDS = 4.0
REDRAW_SECONDS = 20.0
"""A draft fades after 30 seconds."""


class ProgressShow:
    """A draft where a new message will replace it, which is in private. Elsewhere, a passing message."""

    def __init__(self, api: Api, interaction: Interaction) -> None:
        self._api = api
        self._place = interaction.place
        self._draft = interaction.version + 1 if interaction.place.private and not interaction.texts else 0
        self._message = 0
        self._latest: Progress | None = None
        self._showing: asyncio.Task[None] | None = None
        self._stopped = asyncio.Event()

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
        shown, shown_at, typed_at = "", time.monotonic(), -TYPING_SECONDS
        while not self._stopped.is_set():
            now, text = time.monotonic(), _describe(self._latest)
            if now >= typed_at + TYPING_SECONDS and self._api.can_spare(self._place.chat):
                typed_at = now
                await self._api.attempt("sendChatAction", **self._place.address, action="typing")
            pause = REDRAW_SECONDS if text == shown else 0 if self._draft else EDIT_SECONDS
            if text and now >= shown_at + pause and self._api.can_spare(self._place.chat):
                shown, shown_at = text, now
                await self._write(text)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stopped.wait(), TICK_SECONDS)
        if self._message:
            await self._api.attempt("deleteMessage", chat_id=self._place.chat, message_id=self._message)

    async def _write(self, text: str) -> None:
        if self._draft:
            await self._api.attempt(
                "sendMessageDraft", **self._place.address, draft_id=self._draft, text=text
            )
            return
        entities = to_entities(text, muted_mentions(text, ())) or None
        content = {"text": text, "entities": entities, "link_preview_options": NO_PREVIEW}
        if self._message:
            chat = self._place.chat
            await self._api.attempt("editMessageText", chat_id=chat, message_id=self._message, **content)
        elif sent := await self._api.attempt("sendMessage", **self._place.address, **content):
            self._message = sent["message_id"]


def _describe(progress: Progress | None) -> str:
    if not progress:
        return ""
    share = f": {progress.done / progress.total:.0%}" if progress.total else "…"
    return f"{progress.preview}\n\n{progress.label}{share}".strip()[-MAX_LENGTH:]
