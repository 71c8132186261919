"""Hands a request to the dispatcher: with a way to fetch its file, and a way to cancel it."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial

from telegram.error import TelegramError

from bot.contract.reply import Reply
from bot.contract.request import Request
from bot.core.app import App
from bot.core.caller import Caller
from bot.core.dispatcher import Download
from bot.core.policy.access import Access
from bot.fronts.telegram.client.api import Api
from bot.fronts.telegram.inbound.callers import Callers
from bot.fronts.telegram.inbound.quarantine import Quarantine
from bot.fronts.telegram.incoming import Attachment, Incoming
from bot.fronts.telegram.interaction import Interaction
from bot.fronts.telegram.owner.gate import known_as
from bot.store import StoreError
from engine import File, Progress, UnavailableError
from engine.errors import CancelledError, TooLargeError

log = logging.getLogger(__name__)

MAX_DOWNLOAD = 20 * 2**20

Listener = Callable[[Progress], None]


class Admission:
    def __init__(self, app: App, api: Api, access: Access, callers: Callers, quarantine: Quarantine) -> None:
        self.callers = callers
        self._app, self._api, self._access, self._quarantine = app, api, access, quarantine
        self._running: dict[Incoming, asyncio.Task[Reply]] = {}

    async def in_chat(self, interaction: Interaction, incoming: Incoming, on_progress: Listener) -> Reply:
        caller, crashes = (
            replace(self.callers.in_chat(incoming, interaction), can_wait=True),
            incoming.crash_count,
        )
        async with nullcontext() if crashes is None else self._quarantine.watching(incoming.id, crashes):
            return await self.run(
                interaction.request, caller, incoming, on_progress, interaction.attachment, interaction.row
            )

    async def run(
        self,
        request: Request,
        caller: Caller,
        incoming: Incoming,
        on_progress: Listener,
        attachment: Attachment | None = None,
        row: str | None = None,
    ) -> Reply:
        """Raises the engine's `CancelledError` if `cancel` stopped it."""
        download = self._download(attachment) if attachment and request.file else None
        started = time.monotonic()
        self._running[incoming] = task = asyncio.create_task(
            self._app.dispatcher.dispatch(
                request, caller, exchange=row, on_progress=on_progress, download=download
            )
        )
        try:
            return await task
        except asyncio.CancelledError:
            if (outer := asyncio.current_task()) and outer.cancelling():
                raise
            raise CancelledError("The request was cancelled.") from None
        finally:
            del self._running[incoming]
            if not (incoming.discarded or self._is_destructive(request)):
                await self._count(incoming, time.monotonic() - started)

    def running(self, sender: int | None = None) -> list[Incoming]:
        """The updates whose requests run now, or wait in the core's queue: one sender's, or all."""
        return [incoming for incoming in self._running if sender in (None, incoming.sender)]

    def cancel(self, incoming: Incoming) -> None:
        if task := self._running.get(incoming):
            task.cancel()

    def _is_destructive(self, request: Request) -> bool:
        registry = self._app.registry
        return request.command in registry and registry[request.command].spec.destructive

    async def _count(self, incoming: Incoming, seconds: float) -> None:
        try:
            await self._access.store.count(incoming.user, known_as(incoming.author), 1, seconds)
        except StoreError as error:
            log.error("A request was not counted. %s", error)

    def _download(self, attachment: Attachment) -> Download:
        if attachment.size > MAX_DOWNLOAD:
            raise TooLargeError(
                f"{attachment.name[:100]} is over 20 MB, Telegram's limit for a bot. Send it in parts."
            )
        return Download(attachment.size, partial(self._fetch, attachment))

    async def _fetch(self, attachment: Attachment) -> File:
        try:
            return File(name=attachment.name, data=await self._api.download(attachment.file_id))
        except (TelegramError, OSError) as error:
            reason = self._api.describe(error) if isinstance(error, TelegramError) else error.strerror
            log.warning(
                "A file was not fetched (%s). A self-hosted Bot API server must run with --local, "
                "and its folder must be readable here under the same path.",
                reason,
            )
            raise UnavailableError(
                f"Telegram did not hand over {attachment.name[:100]} ({reason}). "
                "Send it again, or paste its text."
            ) from None
