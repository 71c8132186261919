"""A request's one path, for a chat and a placeholder alike: who asks, its progress, and how it ends."""

import asyncio
import logging
import time
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Literal, NamedTuple

from telegram.error import TelegramError

from bot.contract.reply import Action, Reply
from bot.core.caller import Address, Caller
from bot.core.chat import error_reply
from bot.core.chat.names import CANCEL as CANCEL_COMMAND
from bot.core.dispatcher import Download
from bot.core.errors import BusyError, RateLimitedError
from bot.core.policy.access import user_name
from bot.fronts.telegram.inbound.quarantine import SET_ASIDE, Quarantine, is_poison
from bot.fronts.telegram.incoming import Attachment, Incoming
from bot.fronts.telegram.interaction import Interaction
from bot.fronts.telegram.outbound.progress import CANCEL, STOPPED, ChatProgress, PlaceholderProgress
from bot.fronts.telegram.owner.commands import OwnerCommands
from bot.fronts.telegram.services import TelegramServices
from bot.store import StoreError
from engine import File, FrostlineError, UnavailableError
from engine.errors import CancelledError, TooLargeError

log = logging.getLogger(__name__)

MAX_DOWNLOAD = 20 * 2**20
ANONYMOUS = "telegram:anonymous"
"""The one share of all who post as a chat, since one person can make any number of chats."""
FINISHED = "That request is no longer running."


class Outcome(NamedTuple):
    reply: Reply
    kind: Literal["answered", "failed", "refused", "stopped"] = "answered"
    """A refusal is for want of room, and says nothing of the request itself."""


class Runner:
    def __init__(self, services: TelegramServices) -> None:
        self._services, self._app, self._api = services, services.app, services.api
        self._queues, self._groups = services.queues, services.groups
        self._quarantine = Quarantine(services.store)
        self.owner = OwnerCommands(services, self._drop_all)
        self._running: dict[Incoming, asyncio.Task[Reply]] = {}

    def caller(self, interaction: Interaction, incoming: Incoming) -> Caller:
        # A backlog built up at the pace of the downtime, not of its users.
        per_minute = self._app.config.telegram.requests_per_minute if incoming.crash_count is None else 0
        # An anonymous admin writes as the group, but presses as a person, whose name must not show.
        is_own = interaction.user == incoming.user
        caller = Caller(
            interaction.user,
            private=False,
            per_minute=per_minute,
            name=incoming.name if is_own else "",
            share="" if is_own and incoming.sender > 0 else ANONYMOUS,
            replied=interaction.replied,
        )
        if incoming.is_elsewhere:  # Others see the answer, and nothing can go on from it.
            return replace(caller, history=bool(incoming.update.guest_message))
        place, press = interaction.place, incoming.update.callback_query
        room = user_name(self._services.access.store.ids(place.chat)[0])
        return replace(
            caller,
            private=place.private,
            chat=True,
            address=Address("" if place.direct else self._services.front, room, place.thread),
            rights=self._groups.rights(place.chat, incoming.sender),
            cause=f"{place.chat}:{-incoming.id if press else interaction.origin}",
            stored_as=self._services.store.stored_as(incoming.id) if self._queues.holds(incoming) else "",
        )

    async def run(self, interaction: Interaction, incoming: Incoming, placeholder: str = "") -> Outcome:
        """Progress is shown in the inline message `placeholder`, or else in the interaction's chat."""
        try:
            return Outcome(await self._reply(interaction, incoming, placeholder))
        except CancelledError:
            return Outcome(Reply(STOPPED), "stopped")
        except (RateLimitedError, BusyError) as error:
            return Outcome(Reply(str(error)), "refused")
        except FrostlineError as error:
            return Outcome(error_reply(error), "failed")

    def is_busy(self, sender: int) -> bool:
        """Whether a request of the sender's is running in a chat."""
        return bool(self._in_chat(sender))

    def is_cancel(self, incoming: Incoming) -> bool:
        """With nothing to stop, /cancel is an ordinary command."""
        if press := incoming.update.callback_query:
            return (press.data or "").startswith(CANCEL)
        command = incoming.content.command if incoming.content and incoming.update.message else None
        return bool(command and command.name == CANCEL_COMMAND and self.is_busy(incoming.sender))

    async def cancel(self, incoming: Incoming) -> None:
        """Act on /cancel, the Cancel button or a shortcut, none of which waits behind what it stops."""
        if not (press := incoming.update.callback_query):
            for task in self._in_chat(incoming.sender):
                task.cancel()
            return
        update_id, _, shortcut = (press.data or "").removeprefix(CANCEL).partition(":")
        named = next((running for running in self._running if str(running.id) == update_id), None)
        refusal = await self._groups.refusal_to_press(named.user, incoming) if named else FINISHED
        if named in self._running and named and not refusal:
            named.shortcut = shortcut
            self._running[named].cancel()
        await self._services.refusals.acknowledge(incoming, refusal)

    def _drop_all(self, sender: int) -> None:
        """Cancel what the sender has running, and drop what they have waiting, without a word to them."""
        for incoming in (*self._queues.newest_first(sender), *self._running):
            if incoming.sender == sender:
                incoming.discarded = True
                if task := self._running.get(incoming):
                    task.cancel()

    def _in_chat(self, sender: int) -> list[asyncio.Task[Reply]]:
        return [task for one, task in self._running.items() if one.sender == sender and not one.is_elsewhere]

    async def _reply(self, interaction: Interaction, incoming: Incoming, placeholder: str) -> Reply:
        request, spec = interaction.request, self._app.registry.spec(interaction.request.command)
        if incoming.discarded:
            raise CancelledError(STOPPED)
        if is_poison(incoming):
            raise FrostlineError(SET_ASIDE)
        if interaction.ready:
            return interaction.ready
        if self.owner.offers(request.command, incoming.sender):
            return await self.owner.run(interaction, incoming)
        shortcuts = spec.shortcuts if spec and not (placeholder or incoming.shortcut) else {}
        labels = [
            label for label, options in shortcuts.items() if not options.items() <= request.options.items()
        ]
        try:
            return await self._dispatch(interaction, incoming, placeholder, labels)
        except CancelledError:
            if incoming.shortcut not in labels:
                raise
        interaction.request = request.then(Action(options=shortcuts[incoming.shortcut]))
        return await self._reply(interaction, incoming, placeholder)

    async def _dispatch(
        self, interaction: Interaction, incoming: Incoming, placeholder: str, shortcuts: list[str]
    ) -> Reply:
        request, attachment, crashes = interaction.request, interaction.attachment, incoming.crash_count
        caller = replace(self.caller(interaction, incoming), can_wait=not placeholder)
        dispatch = partial(
            self._app.dispatcher.dispatch,
            request,
            caller,
            exchange=interaction.row or None,
            download=self._download(attachment) if attachment and request.file else None,
        )
        progress = (
            PlaceholderProgress(self._api, request, incoming.id, placeholder)
            if placeholder
            else ChatProgress(self._api, interaction, shortcuts)
        )
        async with (
            progress,
            nullcontext() if crashes is None else self._quarantine.watching(incoming.id, crashes),
        ):
            started = time.monotonic()
            self._running[incoming] = asyncio.create_task(dispatch(on_progress=progress.listen))
            try:
                return await self._running[incoming]
            except asyncio.CancelledError:
                if (outer := asyncio.current_task()) and outer.cancelling():
                    raise
                raise CancelledError(STOPPED) from None
            finally:
                task = self._running.pop(incoming)
                await self._count(interaction, incoming, time.monotonic() - started, _was_stopped(task))

    async def _count(
        self, interaction: Interaction, incoming: Incoming, seconds: float, stopped: bool
    ) -> None:
        """A request that erased its user, or was stopped by their erasure, must not bring their name back."""
        store, spec = self._services.access.store, self._app.registry.spec(interaction.request.command)
        try:
            if stopped or incoming.discarded or (spec and spec.destructive):
                await store.count_if_known(incoming.user, seconds)
            else:
                await store.count(incoming.user, incoming.known_as, 1, seconds)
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


def _was_stopped(task: asyncio.Task[Reply]) -> bool:
    return not task.done() or task.cancelled() or isinstance(task.exception(), CancelledError)
