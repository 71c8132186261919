"""Runs requests for the front: a bounded number at once, with their files fetched."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from contextlib import nullcontext

from telegram.error import TelegramError

from bot.contract.reply import Reply
from bot.contract.request import Request
from bot.contract.spec import CommandSpec
from bot.core.app import App
from bot.core.dispatcher import Caller
from bot.fronts.telegram.client.api import Api
from bot.fronts.telegram.inbound.quarantine import Quarantine
from bot.fronts.telegram.incoming import Attachment, Incoming
from bot.fronts.telegram.interaction import Interaction
from engine import File, Progress, UnavailableError
from engine.errors import TooLargeError

MAX_DOWNLOAD = 20 * 2**20
FILES_AT_ONCE = 4
"""For each command, as a file is held in memory."""


class Admission:
    def __init__(self, app: App, api: Api, quarantine: Quarantine) -> None:
        self._app = app
        self._api = api
        self._quarantine = quarantine
        # Stored updates wait here, and so leave the dispatcher room for the other fronts. Each command
        # has a queue of its own, or a crowd that wants a slow one would shut the quick ones out.
        limit = app.config.limits.max_requests
        self._all = asyncio.Semaphore(max(limit * 3 // 4, 1))
        self._commands: dict[str, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(max(limit // 8, 1))
        )
        self._files: dict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(FILES_AT_ONCE))

    async def in_chat(
        self, interaction: Interaction, incoming: Incoming, on_progress: Callable[[Progress], None]
    ) -> Reply:
        request, crash_count, registry = interaction.request, incoming.crash_count, self._app.registry
        spec = registry[request.command].spec if request.command in registry else None
        # A backlog built up at the pace of the downtime, not of its users.
        per_minute = self._app.config.telegram.requests_per_minute if crash_count is None else 0
        caller = Caller(interaction.user, private=interaction.place.private, chat=True, per_minute=per_minute)
        async with self._queue(spec, request), self._all:
            if spec and request.file and interaction.attachment and request.file.suffix in spec.endings:
                request = request.model_copy(update={"file": await self._fetch(interaction.attachment)})
            async with (
                nullcontext() if crash_count is None else self._quarantine.watching(incoming.id, crash_count)
            ):
                return await self._app.dispatcher.dispatch(
                    request, caller, exchange=interaction.row, on_progress=on_progress
                )

    async def inline(self, spec: CommandSpec, request: Request, caller: Caller) -> Reply:
        async with self._queue(spec, request), self._all:
            return await self._app.dispatcher.dispatch(request, caller)

    def _queue(self, spec: CommandSpec | None, request: Request) -> asyncio.Semaphore:
        return (self._files if request.file else self._commands)[spec.name if spec else ""]

    async def _fetch(self, attachment: Attachment) -> File:
        name = attachment.name[:100]
        if attachment.size > MAX_DOWNLOAD:
            raise TooLargeError(
                f"{name} is over 20 MB, the most that Telegram gives a bot. Send it in parts."
            )
        try:
            return File(name=attachment.name, data=await self._api.download(attachment.file_id))
        except TelegramError as error:
            reason = self._api.describe(error)
            raise UnavailableError(f"Telegram did not hand over {name} ({reason}). Send it again.") from None
