"""Decides what becomes of each update, and stores those that need an answer before they are confirmed."""

import asyncio
import json
import logging
from collections import Counter
from collections.abc import Sequence

from telegram import Message, Update, User

from bot.core.config import Telegram
from bot.core.errors import BusyError
from bot.fronts.telegram.client.api import Json
from bot.fronts.telegram.inbound.inline import Inline
from bot.fronts.telegram.inbound.sender_queues import SenderQueues
from bot.fronts.telegram.incoming import Content, Incoming, migration
from bot.fronts.telegram.outbound.refusals import Refusals
from bot.fronts.telegram.tasks import Tasks
from bot.store.telegram import TelegramStore, Waiting

log = logging.getLogger(__name__)

KINDS = ["message", "edited_message", "callback_query", "inline_query"]
MAX_ERRANDS = 2000
"""Refusals and inline answers that may be under way. Past this they are dropped."""
SPINNER_SECONDS = 1.0


class Intake:
    def __init__(
        self,
        settings: Telegram,
        me: User,
        store: TelegramStore,
        queues: SenderQueues,
        inline: Inline,
        refusals: Refusals,
        errands: Tasks,
    ) -> None:
        self._allowed = frozenset(settings.allowed_users)
        self._max_backlog = settings.max_backlog
        self._max_per_sender = max(settings.max_backlog // 5, 50)
        self._me, self._store = me, store
        self._queues, self._inline, self._refusals, self._errands = queues, inline, refusals, errands

    async def recover(self) -> None:
        """Queue what an earlier run left unanswered."""
        dropped = []
        for waiting in await self._store.backlog():
            if (incoming := _read(json.loads(waiting.body))) and self._is_allowed(incoming):
                incoming.crash_count = waiting.crash_count
                self._queues.add(incoming)
            else:
                dropped.append(waiting.update_id)
        if dropped:
            await self._store.finish(dropped, None)

    async def accept(self, updates: Sequence[Json]) -> None:
        """Once this returns, the updates may be confirmed. On `StoreError` nothing has been done."""
        fresh = {raw["update_id"]: raw for raw in updates if not self._store.has_seen(raw["update_id"])}
        kept: list[Incoming] = []
        passing: list[tuple[Incoming, str]] = []
        added: Counter[int] = Counter()
        for incoming in filter(None, map(_read, fresh.values())):
            held = self._queues.held_by(incoming.sender) + added[incoming.sender]
            is_ours = not incoming.message or self._is_for_us(incoming.message)
            # In a group, a sender with a request in hand may be sending the rest of a paste.
            if not (is_ours or (held and incoming.message and not Content.of(incoming.message).command)):
                continue
            refusal = self._refusal(incoming, held, len(self._queues) + len(kept))
            if not (refusal or incoming.update.inline_query):
                kept.append(incoming)
                added[incoming.sender] += 1
            elif is_ours and not incoming.update.edited_message:
                passing.append((incoming, refusal))
        if seen := [incoming.id for incoming in kept] + [incoming.id for incoming, _ in passing]:
            await self._store.accept(seen, [Waiting(one.id, json.dumps(fresh[one.id])) for one in kept])
        for incoming in kept:
            self._queue(incoming)
        for incoming, refusal in passing[: max(MAX_ERRANDS - len(self._errands), 0)]:
            if refusal:
                self._errands.start(self._refusals.tell(incoming, refusal))
            elif query := incoming.update.inline_query:
                self._inline.take(query)

    def _is_for_us(self, message: Message) -> bool:
        if migration(message):
            return True
        if command := Content.of(message).command:
            return command.bot in ("", (self._me.username or "").lower())
        if message.chat.id > 0:
            return bool(message.text or message.effective_attachment)
        # Every message in a topic replies to the one that opened it, which has no text.
        replied = message.reply_to_message
        return bool(replied and replied.text and replied.from_user and replied.from_user.id == self._me.id)

    def _is_allowed(self, incoming: Incoming) -> bool:
        return not self._allowed or incoming.sender in self._allowed or _is_migration(incoming)

    def _refusal(self, incoming: Incoming, held: int, backlog: int) -> str:
        if not self._is_allowed(incoming):
            return f"This bot is private. To use it, ask its operator to allow the id {incoming.sender}."
        is_full = backlog >= self._max_backlog or held >= self._max_per_sender
        return str(BusyError()) if is_full and not _is_migration(incoming) else ""

    def _queue(self, incoming: Incoming) -> None:
        if incoming.update.callback_query and self._queues.held_by(incoming.sender):
            self._errands.start(self._stop_spinner(incoming))
        self._queues.add(incoming)

    async def _stop_spinner(self, incoming: Incoming) -> None:
        """A press that waits behind a slow request would be too old to answer when its turn came."""
        await asyncio.sleep(SPINNER_SECONDS)
        await self._refusals.acknowledge(incoming, "I will do this after your earlier request.")


def _is_migration(incoming: Incoming) -> bool:
    return bool(incoming.message and migration(incoming.message))


def _read(raw: Json) -> Incoming | None:
    """An update that the library cannot parse must not block those behind it."""
    try:
        return Incoming.of(Update.de_json(raw))
    except Exception as error:
        log.warning(
            "Update %d could not be read (%s), and was skipped.", raw["update_id"], type(error).__name__
        )
        return None
